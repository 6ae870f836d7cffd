#include "goldsrc/search/steering/use_key.hpp"

#include "goldsrc/game/entities/changes.hpp"
#include "goldsrc/game/entities/knife.hpp"
#include "goldsrc/lanes/yaw.hpp"

namespace strafeopt::goldsrc {
namespace {

// On a ladder the view is part of the move.
bool is_climbing(const Player& player, const Command& command) {
  return player.climbing && command.side != 0;
}

Command turned_to(const Vec3& direction, Command command, int button) {
  const Vec3f way = r(direction);
  constexpr int kEighth = kAngleSteps / 8;
  // A side key's push is first made the forward key's.
  if (command.side != 0 || command.forward < 0) {
    command.yaw += yaw_of(command.forward, static_cast<float>(-command.side));
    command.forward = static_cast<std::int16_t>(std::max(std::abs(command.forward), std::abs(command.side)));
  }
  const int eighths = ((yaw_of(way.x, way.y) - command.yaw + kEighth / 2) & (kAngleSteps - 1)) / kEighth;
  command.yaw = static_cast<std::uint16_t>(command.yaw + eighths * kEighth);
  constexpr int kSteepest = 88 * kAngleSteps / 360;
  command.pitch =
      std::clamp<int>(static_cast<std::int16_t>(yaw_of(static_cast<float>(horizontal_length(way)), -way.z)),
                      -kSteepest, kSteepest);
  constexpr int kCosines[] = {1, 1, 0, -1, -1, -1, 0, 1};
  const int size = command.forward;
  command.forward = static_cast<std::int16_t>(size * kCosines[eighths]);
  command.side = static_cast<std::int16_t>(size * kCosines[(eighths + 6) % 8]);
  const int ahead = command.forward > 0 ? kForward : command.forward < 0 ? kBack : 0;
  const int aside = command.side > 0 ? kMoveRight : command.side < 0 ? kMoveLeft : 0;
  command.buttons = static_cast<std::uint16_t>(
      (command.buttons & ~(kForward | kBack | kMoveLeft | kMoveRight)) | ahead | aside | button);
  return command;
}

}  // namespace

std::optional<Command> pressing(const Scenario& scenario, const Player& player, const WorldState& world,
                                Command command, Slot button) {
  const EntityState& entity = entity_in(*scenario.world->level, world, button);
  const Box box{entity.box.min, entity.box.max};
  const Vec3 next = player.position + player.velocity * (command.msec * 0.001);
  // Ducking and standing up move the centre too.
  const double slack = player.ducking || player.ducked ? 20 : 4;
  const bool is_held =
      entity.kind == EntityKind::crate || (entity.kind == EntityKind::wheel && !scenario.goal.level.empty());
  if (((player.buttons & kUse) != 0 && !is_held) || box.distance(next) > kUseReach + slack ||
      is_climbing(player, command))
    return std::nullopt;
  return turned_to(box.centre() - next - Vec3{0, 0, player.eye}, command, kUse);
}

// A stab does the most, but leaves the longest wait, so it is best kept for last.
std::optional<Command> knifing(const Scenario& scenario, const Player& player, const WorldState& world,
                               Command command, Slot brush) {
  const Level& level = *scenario.world->level;
  const EntityState& entity = placed_in(level, world, brush);
  const Vec3 eye = player.position + player.velocity * (command.msec * 0.001) + Vec3{0, 0, player.eye};
  const Vec3 way = Box{entity.box.min, entity.box.max}.nearest(eye) - eye;
  if (length(way) > kSlash.reach) return std::nullopt;
  const auto health = health_left(level, world, brush);
  const bool has_crowbar = player.gear.tool == Tool::crowbar;
  if (!health || is_climbing(player, command) || (!has_crowbar && !holds_knife(scenario.settings, player)))
    return std::nullopt;
  const bool slashes =
      *health <= kSlash.damage || (*health > kStab.damage && *health <= kStab.damage + 2 * kSlash.damage);

  const KnifeBlow& blow = has_crowbar ? kCrowbar : slashes ? kSlash : kStab;
  if (length(way) > blow.reach || !is_knife_ready(player, blow)) return std::nullopt;
  return turned_to(way, command, blow.button);
}

}  // namespace strafeopt::goldsrc
