#pragma once

#include "engine/goldsrc/restyle/line_plan.hpp"
#include "hltas/play/game.hpp"

namespace strafeopt::goldsrc::hltas {

// A run of lines, between two spans.
struct LineRun {
  Game game;
  Progress progress;
  Verdict verdict = Verdict::running;
  // The latest line, and how many there have been.
  Bulk line;
  int lines = 0;
  int msec = 0;
  // Once the goal is reached.
  double score = 0;
};

struct SpanOutcome {
  bool arrives = false;
  // The least distance from where the span ends.
  double closest = kUnlimited;
};

// Plays a plan until the span ends, or the run has lost the route. `lines` gains one for each frame.
SpanOutcome play_span(const Scenario& scenario, const KnownRoute& route, const Span& span,
                      const LinePlan& plan, LineRun& run, std::vector<Bulk>* lines = nullptr);

}  // namespace strafeopt::goldsrc::hltas
