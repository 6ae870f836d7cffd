#pragma once

#include "engine/problem.hpp"
#include "formats/hltas/write.hpp"
#include "goldsrc/autostrafe/game.hpp"
#include "goldsrc/route.hpp"

namespace strafeopt::goldsrc {

// The part of a script that is already written, and what is left to do after it.
struct Resumption {
  std::string text;
  hltas::Game game;
  // Starts from the game's state, and has what remains of the goal.
  Scenario rest;
  // Not `running` when the written part has already ended the run.
  Verdict verdict = Verdict::running;
};

// Plays a script to its end. Where it leaves something that would act on later lines (a count, an override, a
// 0 ms frame that is due), frames that put an end to that are added to it.
Resumption resume_after(const Scenario& scenario, std::string text, const std::string& file);

// The scenario from a later state of a run.
Scenario remainder_of(const Scenario& scenario, const Player& player, const Progress& progress);

// A frame on its way into a script: explicit, or one frame of a line with auto-actions.
struct DraftFrame {
  Command command;
  std::optional<hltas::Bulk> line;
};

struct Draft {
  std::vector<DraftFrame> frames;
  // Frames that could not be given the style asked for.
  int plain_frames = 0;
  std::uint64_t simulated_frames = 0;

  void add(std::span<const Command> commands);
  void write_frame(std::size_t index, hltas::LineWriter& writer) const;
  // All but the standing of the plain script.
  Restyling summary() const;
};

// The route in a style. A route that arrives still does.
Draft draft_route(const Resumption& from, const Route& route, Style style, const search::Options& options);

}  // namespace strafeopt::goldsrc
