#pragma once

#include <functional>

#include "goldsrc/task/scenario.hpp"
#include "hltas/play/auto_actions.hpp"
#include "hltas/play/client.hpp"
#include "hltas/play/loading.hpp"

namespace strafeopt::goldsrc::hltas {

// The game with Bunnymod XT in it, between two frames of a script.
struct Game {
  const Scene* scene = nullptr;
  Settings settings;
  Player player;
  AutoActions pilot;
  Client client;
  float zero_frame_seconds = kZeroFrameSeconds;
  // Taken to be on until a script says otherwise.
  bool cheats = true;
  // Frames played, and the last of them on which the console changed the settings or moved the player.
  int frames = 0;
  int last_intervention = 0;
  const World* world = nullptr;
  WorldState world_state;
  // The fractions of a millisecond that were cut off the frames so far, and not yet paid out.
  double remainder = 0;
  std::array<bool, 4> teleport_switches{false, true, false, true};

  // The frames of the script that will pass unplayed, since the level has just changed.
  int frames_to_lose = 0;

  Lobby lobby;
  CustomTriggers triggers;

  explicit Game(const Scenario& scenario);

  // The line's commands run after its keys are chosen and before the player moves, but most settings act
  // only from the next frame.
  Frame play(const Bulk& bulk, bool first_frame, const Effects& effects = {});
  // Plays a command as the explicit line for it would.
  Frame send(const Command& command);
  // The same for a line of the lead-in, on which nothing moves.
  void wait(const Bulk& bulk, const Effects& effects);
  // Commands between two frames.
  void run_console(const Effects& effects);
  bool teleports_keep_momentum() const { return cheats && teleport_switches[kKeepsMomentum]; }
};

// Sees each frame with the game after it and the index of its line. Returns whether to go on.
using FrameVisitor = std::function<bool(const Frame& frame, const Game& game, std::size_t line)>;

// Plays a script from the scenario's start. Both must outlive the result. If the script loads the map, that
// start is taken to be what its header makes: see `as_loaded_by`.
Game play_script(const Scenario& scenario, const Script& script, const FrameVisitor& visit);

// Plays the lines before the run in full, from a newly loaded map, and then the cheats that set the run's
// start.
// `see` is shown each of those frames.
Game play_lead_in(const Scenario& scenario, const Script& script,
                  const std::function<void(const Frame&, const Game&)>& see);

}  // namespace strafeopt::goldsrc::hltas
