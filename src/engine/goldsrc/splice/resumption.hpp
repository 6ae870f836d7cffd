#pragma once

#include <string>

#include "hltas/play/game.hpp"

namespace strafeopt::goldsrc {

// The part of a script that is already written, and what is left to do after it.
struct Resumption {
  std::string text;
  hltas::Game game;
  // Starts from the game's state, and has what remains of the goal.
  Scenario rest;
  // Not `running` when the written part has already ended the run.
  Verdict verdict = Verdict::running;
  // Console commands for the next frame, which turn off what the search does not know; and those for the last
  // new frame, which turn it on again for an author's later lines.
  std::string first_commands;
  std::string last_commands;
};

// Plays a script to its end. Where it leaves something that would act on later lines (a count, an override, a
// 0 ms frame that is due), frames that put an end to that are added to it.
Resumption resume_after(const Scenario& scenario, std::string text, const std::string& file);

// The scenario from a later state of a run.
Scenario remainder_of(const Scenario& scenario, const SimState& state, const Progress& progress);

}  // namespace strafeopt::goldsrc
