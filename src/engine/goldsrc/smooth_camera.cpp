#include "engine/goldsrc/smooth_camera.hpp"

#include "engine/goldsrc/inputs.hpp"
#include "engine/goldsrc/search.hpp"
#include "goldsrc/autostrafe/angles.hpp"
#include "goldsrc/autostrafe/move_vector.hpp"
#include "goldsrc/camera_path.hpp"
#include "goldsrc/view.hpp"

namespace strafeopt::goldsrc {
namespace {

// Steps of yaw that the view may stray from its path: 0.13 degrees. Each offers other move vectors, and among
// so many one usually gives the route's next state to the bit.
constexpr int kYawSlack = 24;
constexpr double kLargestDrift = 0.25;
constexpr int kMostRepairs = 4;

double drift_between(const Player& a, const Player& b) {
  if (a.on_ground() != b.on_ground() || a.ducked != b.ducked) return kUnlimited;
  return length(a.position - b.position) + length(a.velocity - b.velocity);
}

// The command that asks for the same push from another view.
Command seen_from(const Settings& settings, const Command& command, int pitch, std::uint16_t yaw) {
  Command result = command;
  result.pitch = pitch;
  result.yaw = yaw;
  result.buttons &= ~(kForward | kBack | kMoveLeft | kMoveRight);
  const SinCos* table = yaw_table(settings.build);
  const auto ahead = [&](std::uint16_t angle) -> Vec3 { return forward_vector({}, table[angle]); };
  const Vec3 wish = ahead(command.yaw) * command.forward + right_vector(table[command.yaw]) * command.side;
  const double size = length(wish);
  if (size == 0) return result;
  const double forward = dot(wish, ahead(yaw));
  const double side = dot(wish, right_vector(table[yaw]));
  if (size >= std::floor(settings.max_speed) && command.up == 0) {
    const hltas::MoveVector move = hltas::nearest_move_vector(forward / size, side / size);
    result.forward = static_cast<std::int16_t>(move.forward);
    result.side = static_cast<std::int16_t>(move.side);
  } else {
    result.forward = static_cast<std::int16_t>(std::lround(forward));
    result.side = static_cast<std::int16_t>(std::lround(side));
  }
  return hltas::sendable(result);
}

// Follows the frames of a route for as long as it can stay on them.
std::vector<Frame> follow_route(const Scenario& scenario, std::span<const Frame> route, const Aim& first_aim,
                                std::uint64_t& simulated) {
  const std::vector<Aim> path = camera_path(scenario.start, first_aim, route);
  std::vector<Frame> frames;
  Player player = scenario.start;
  for (std::size_t i = 0; i < route.size(); ++i) {
    const Frame& wanted = route[i];
    Frame best;
    double least = kUnlimited;
    const auto consider = [&](const Command& command) {
      Frame frame{command, player};
      frame.events = step(scenario.scene(), scenario.settings, frame.player, command);
      ++simulated;
      const double drift = drift_between(frame.player, wanted.player);
      if (drift >= least) return;
      least = drift;
      best = frame;
    };
    for (int tried = 0; !path[i].fixed && tried <= 2 * kYawSlack && least > 0; ++tried) {
      const int stray = tried % 2 == 0 ? tried / 2 : -(tried + 1) / 2;
      consider(seen_from(scenario.settings, wanted.command, path[i].pitch, path[i].yaw + stray));
    }
    if (least > kLargestDrift) consider(wanted.command);
    if (least > kLargestDrift) break;
    frames.push_back(best);
    player = best.player;
  }
  return frames;
}

}  // namespace

Draft smooth_camera(const Resumption& from, std::span<const Command> route, const search::Options& options) {
  const bool arrives = standing_of(from.rest, route).reached;
  const hltas::View view = from.game.pilot.steering.view;
  Aim aim{static_cast<int>(view.pitch * hltas::kStepsPerDegree),
          hltas::whole_steps(view.yaw * hltas::kStepsPerDegree)};
  Draft draft;
  Draft fallback{.plain_frames = static_cast<int>(route.size())};
  fallback.add(route);
  Scenario rest = from.rest;
  std::vector<Command> plan(route.begin(), route.end());
  for (int repair = 0;; ++repair) {
    const auto wanted = simulate(rest.scene(), rest.settings, rest.start, plan);
    const auto frames = follow_route(rest, wanted, aim, draft.simulated_frames);
    Referee whole(rest);
    for (const Frame& frame : frames) whole.see(frame);
    const bool done = whole.standing().reached || (!arrives && frames.size() == plan.size());

    // A repair starts a little before the drift showed, so that it has room to act.
    const std::size_t kept =
        done ? whole.progress().frame : frames.size() - std::min<std::size_t>(frames.size(), 30);
    Referee referee(rest);
    for (std::size_t i = 0; i < kept; ++i) {
      draft.frames.push_back({frames[i].command});
      draft.plain_frames += is_aimed(i == 0 ? rest.start : frames[i - 1].player, frames[i]) ? 1 : 0;
      referee.see(frames[i]);
      aim = {frames[i].command.pitch, frames[i].command.yaw};
    }
    if (done) return draft;
    if (repair == kMostRepairs || !arrives) break;
    if (kept > 0) rest = remainder_of(rest, frames[kept - 1].player, referee.progress());
    search::Options quick = options;
    quick.effort = search::Effort::quick;
    quick.seed += repair + 1;
    const Route mended = improve_route(rest, std::span(plan).subspan(kept), quick);
    draft.simulated_frames += mended.simulated_frames;
    plan = mended.commands;
    if (!standing_of(rest, plan).reached) break;
    fallback = draft;
    fallback.add(plan);
    fallback.plain_frames += static_cast<int>(plan.size());
  }
  fallback.simulated_frames = draft.simulated_frames;
  return fallback;
}

}  // namespace strafeopt::goldsrc
