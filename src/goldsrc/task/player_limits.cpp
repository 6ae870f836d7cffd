#include "goldsrc/task/player_limits.hpp"

#include "goldsrc/game/world/trace.hpp"
#include "goldsrc/task/technique.hpp"

namespace strafeopt::goldsrc {
namespace {

int sign_of(int move) { return static_cast<int>(move > 0) - static_cast<int>(move < 0); }

std::uint16_t steps_of(double degrees) {
  return static_cast<std::uint16_t>(std::llround(degrees / kDegreesPerStep));
}

// A wall, or a floor that rises, holds the player too.
bool is_held_at(const Scene& scene, const Player& player, const Vec3& shift) {
  const Vec3f place = r(player.position + shift);
  const Trace below = trace(scene, player.hull(), place, r(place - Vec3{0, 0, 4 + length(shift)}));
  return below.started_solid || below.fraction < 1;
}

}  // namespace

void KeyAxis::hold(int move, int msec) {
  held_ms = static_cast<std::uint8_t>(std::min(UINT8_MAX, (sign_of(move) == sign ? held_ms : 0) + msec));
  sign = static_cast<std::int8_t>(sign_of(move));
}

Hands Hands::looking_at(double yaw_degrees) { return {.yaw = steps_of(yaw_degrees)}; }

void Hands::follow(const Command& command, const Events& events) {
  const bool was_turned = events.has(kViewTurned);
  yaw = was_turned ? steps_of(events.view_yaw) : command.yaw;
  pitch = static_cast<std::int16_t>(was_turned ? steps_of(events.view_pitch) : command.pitch);
  forward.hold(command.forward, command.msec);
  side.hold(command.side, command.msec);
}

const char* breach_by_hands(const PlayerLimits& limits, const Hands& hands, const Command& command,
                            int key_move) {
  if (command.msec == 0) return "it lasts 0 ms";
  for (const int move : {command.forward, command.side, command.up}) {
    if (move != 0 && std::abs(move) < key_move) return "a move is less than a whole key's";
  }
  if (!hands.forward.may_become(sign_of(command.forward), limits) ||
      !hands.side.may_become(sign_of(command.side), limits))
    return "a movement key changes too soon";
  const std::int64_t yaw = turn_between(hands.yaw, command.yaw);
  const std::int64_t pitch = turn_between(hands.pitch, command.pitch);
  const std::int64_t most = limits.most_turn(command.msec);
  return yaw * yaw + pitch * pitch > most * most ? "the view turns too fast" : nullptr;
}

const char* breach_by_feet(const PlayerLimits& limits, const World& world, const WorldState& state,
                           const Player& before, const Player& after, const Events& events) {
  const bool is_timed = limits.timing_margin_ms > 0;
  if (is_timed && (events.has(kJumpbugged) || is_edgebug(after, events))) return "it needs one exact frame";
  const bool jumps = is_timed && before.on_ground() && events.has(kJumped);
  const bool lands = limits.landing_margin > 0 && !before.on_ground() && after.on_ground();
  if ((!jumps && !lands) || events.has(kTeleported)) return nullptr;
  static thread_local Scene scratch;
  const Scene& near = scene_around(world, after, state, scratch);
  if (jumps) {
    const Vec3 later = horizontal(before.velocity) * (limits.timing_margin_ms * 0.001);
    return is_held_at(near, before, later) ? nullptr : "the jump is too near the edge";
  }
  for (const double x : {-limits.landing_margin, limits.landing_margin}) {
    for (const double y : {-limits.landing_margin, limits.landing_margin}) {
      if (!is_held_at(near, after, {x, y, 0})) return "the landing is too near the edge";
    }
  }
  return nullptr;
}

}  // namespace strafeopt::goldsrc
