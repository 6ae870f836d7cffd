#pragma once

#include "engine/goldsrc/restyle/line_plan.hpp"
#include "hltas/play/game.hpp"

namespace strafeopt::goldsrc::hltas {

// The line that a piece of a span's plan is in this game, after the line `before`.
Bulk line_for(const Scenario& scenario, const KnownRoute& route, const Span& span, const Piece& piece,
              const Game& game, const Bulk& before);

// The frame that makes a press, in the course of a line.
Bulk pressing_line(const KnownRoute::Press& press, const Bulk& line, const Player& player);

}  // namespace strafeopt::goldsrc::hltas
