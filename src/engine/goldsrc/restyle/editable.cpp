#include "engine/goldsrc/restyle/editable.hpp"

#include "engine/goldsrc/inputs.hpp"
#include "engine/goldsrc/pipeline.hpp"
#include "engine/goldsrc/restyle/line_search.hpp"

namespace strafeopt::goldsrc {
namespace {

// How often a lost route is searched for anew, from where the lines have come.
constexpr int kMostNewRoutes = 3;

// Lines that need explicit frames to finish them are not worth a longer run than this share of the route.
constexpr double kLongestMixedRun = 1.03;

// As in the scripts that Bunnymod XT itself starts.
constexpr const char* kSmoothViewLines = "strafing vectorial\ntarget_yaw velocity_lock";

// A draft, with the game and what is left of the scenario after it.
struct LineDraft {
  Draft draft;
  hltas::Game game;
  Scenario rest;

  void begin(const Command& command) {
    Referee referee(rest);
    referee.see(game.send(command));
    draft.frames.push_back({command});
    move_on(referee);
  }

  void add(std::vector<hltas::Bulk> lines) {
    Referee referee(rest);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const Frame frame = game.play(lines[i], true);
      draft.frames.push_back({frame.command, lines[i]});
      // Whatever follows must not find a 0 ms frame due.
      if (referee.see(frame) && i + 1 == lines.size() && game.pilot.next_is_zero) {
        lines.push_back(lines[i]);
        lines.back().actions = {};
      }
    }
    move_on(referee);
  }

  void move_on(const Referee& referee) {
    rest = remainder_of(rest, SimState{game.player, game.world_state}, referee.progress());
  }

  Draft finished_by(std::span<const Command> commands) const {
    Draft whole = draft;
    whole.add(commands);
    whole.plain_frames = static_cast<int>(commands.size());
    return whole;
  }
};

}  // namespace

Draft editable_lines(const Resumption& from, std::span<const Command> route, const search::Options& options,
                     bool smooth) {
  LineDraft lined{{}, from.game, from.rest};
  Draft best = lined.finished_by(route);
  best.stopped_early = options.should_stop && options.should_stop();
  if (route.size() < 2 || best.stopped_early) return best;
  // A strafe is chosen before its line's commands set anything, so the first frame stays explicit.
  lined.begin(route[0]);
  if (smooth) {
    lined.game.pilot.steering.vectorial = true;
    lined.game.pilot.steering.camera.follow(hltas::ViewRule{hltas::ViewRule::Kind::locked_velocity});
  }
  const bool can_arrive = standing_of(from.rest, route).reached;
  search::Options quick = options;
  quick.effort = search::Effort::quick;
  quick.checkpoint = nullptr;
  std::vector<Command> plan(route.begin() + 1, route.end());
  std::uint64_t simulated = 0;
  for (int routes = 0; routes < kMostNewRoutes; ++routes) {
    hltas::FoundLines found = hltas::find_lines(lined.rest, lined.game, plan, options);
    simulated += found.simulated_frames;
    best.stopped_early = found.stopped_early;
    if (found.stopped_early) break;
    lined.add(std::move(found.lines));
    if (found.arrives || !can_arrive) {
      best = lined.draft;
      break;
    }
    ++quick.seed;
    const Route other = search_route(lined.rest, quick);
    simulated += other.simulated_frames;
    best.stopped_early = other.stopped_early;
    if (!standing_of(lined.rest, other.commands).reached) break;
    plan = other.commands;
    Draft mixed = lined.finished_by(plan);
    if (static_cast<double>(mixed.frames.size()) <= kLongestMixedRun * static_cast<double>(route.size()))
      best = std::move(mixed);
  }
  best.simulated_frames = simulated;
  best.sets_view_rule = smooth && best.frames.size() > 1 && best.frames[1].line;
  if (best.sets_view_rule) best.frames[1].heading = kSmoothViewLines;
  return best;
}

}  // namespace strafeopt::goldsrc
