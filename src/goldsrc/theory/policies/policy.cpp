#include "goldsrc/theory/policies/policy.hpp"

#include <numbers>

#include "goldsrc/game/movement/move.hpp"
#include "goldsrc/theory/pushes.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr int kLongestFlightMsec = 120'000;

}  // namespace

Command PolicyView::forward(int yaw) const {
  Command command = no_keys(yaw);
  command.forward = static_cast<std::int16_t>(std::min<double>(scenario_.settings.speed_limit(), kMaxMove));
  command.buttons = kForward;
  return command;
}

Command PolicyView::no_keys(int yaw) const {
  return {.msec = static_cast<std::uint8_t>(scenario_.frame_ms), .yaw = static_cast<std::uint16_t>(yaw)};
}

Frame PolicyView::attempt(const Command& command) {
  ++trials_;
  Frame frame{command, player_, {}, world_};
  frame.events = step(*scenario_.world, scenario_.settings, frame.player, frame.world, command);
  return frame;
}

double PolicyView::tau() const { return split_frame(scenario_.frame_ms).tau; }

bool PolicyView::on_ground() const { return categorised(scenario_.scene(), player_).on_ground(); }

frame::Push PolicyView::push() const {
  const double wish_speed = forward(0).forward * (player_.ducked ? kDuckedShare : 1);
  frame::Push push = (on_ground() ? ground_push : air_push)(scenario_.settings, tau(), wish_speed);
  push.size *= player_.friction_scale;
  return push;
}

Vec3 PolicyView::velocity_before_push() const {
  Player player = categorised(scenario_.scene(), player_);
  player.velocity.z = 0;
  Events events;
  Move move{.scene = scenario_.scene(),
            .settings = scenario_.settings,
            .player = player,
            .events = events,
            .tau = tau()};
  if (player.on_ground()) apply_friction(move);
  return player.velocity;
}

Vec3 PolicyView::heading() const {
  const Goal& goal = scenario_.goal;
  const Vec3 wanted = goal.reach       ? goal.reach->centre() - player_.position
                      : goal.objective ? goal.objective->direction * (goal.objective->minimize ? -1 : 1)
                                       : Vec3{};
  for (const Vec3& way : {horizontal(player_.velocity), horizontal(wanted)}) {
    if (length(way) > 0) return way * (1 / length(way));
  }
  const SinCos facing = game_sincos(scenario_.settings.build, scenario_.start_yaw);
  return {facing.cos, facing.sin, 0};
}

int nearest_yaw(const Vec3& direction) {
  return static_cast<int>(
      std::lround(std::atan2(direction.y, direction.x) * kAngleSteps / (2 * std::numbers::pi)));
}

int yaw_between(const Vec3& ahead, const Vec3& aside, double cosine) {
  return nearest_yaw(ahead * cosine + aside * frame::sine_of(cosine));
}

bool stopped_dead(const Frame& frame) {
  return frame.events.contact != Vec3f{} && frame.player.velocity.x == 0 && frame.player.velocity.y == 0;
}

Route run_policy(const Scenario& scenario, const Policy& policy, const std::function<bool()>& should_stop) {
  const Goal& goal = scenario.goal;
  const int frames = goal.objective ? goal.objective->frames : kLongestFlightMsec / scenario.frame_ms;
  Route route;
  Player player = scenario.start;
  WorldState world = scenario.start_world;
  Progress progress;
  while (progress.frame < frames && !route.stopped_early) {
    PolicyView view(scenario, player, world);
    const Frame frame = view.attempt(policy(view));
    route.commands.push_back(frame.command);
    route.simulated_frames += view.trials();
    if (judge(goal, progress, frame.player, frame.events) != Verdict::running) break;
    if (!goal.objective && frame.player == player) break;
    player = frame.player;
    world = frame.world;
    route.stopped_early = should_stop && should_stop();
  }
  return route;
}

}  // namespace strafeopt::goldsrc
