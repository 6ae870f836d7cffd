#include "goldsrc/lanes/airborne_step.hpp"

#include <bit>

#include "goldsrc/game/movement/move.hpp"

namespace strafeopt::goldsrc {
namespace {

// Whether the ground probe crosses no plane that could be stood on, and the leaf it starts in is not solid.
bool is_aloft_in(const Node* nodes, int node, const Vec3& p, const Vec3& below, bool holds_start) {
  while (node >= 0) {
    const Node& here = nodes[node];
    const double height = here.plane.height(p);
    const int near = height < 0 ? 1 : 0;
    if ((here.plane.height(below) < 0) != (height < 0)) {
      const bool is_level = here.plane.type == 2 || std::abs(here.plane.normal.z) >= kFloorNormal;
      if (is_level || !is_aloft_in(nodes, here.children[1 - near], p, below, false)) return false;
    }
    node = here.children[near];
  }
  return !holds_start || node != kSolid;
}

bool is_aloft(const Move& move) {
  const Vec3f below = move.raised(-2);
  return std::all_of(move.scene.solids.begin(), move.scene.solids.end(), [&](const Body& solid) {
    return solid.axes == nullptr &&
           is_aloft_in(move.scene.nodes.data(), solid.head(move.player.hull()),
                       r(move.player.position - solid.origin), r(below - solid.origin), true);
  });
}

}  // namespace

std::optional<Events> step_airborne(const Scene& scene, const BatchRules& rules, Player& player,
                                    const Command& command) {
  Events events;
  Move move{scene,
            rules.settings,
            player,
            events,
            rules.msec,
            command.buttons,
            rules.tau,
            rules.settings.speed_limit(),
            player.gravity_scale};
  if (!is_plain(player) || player.on_ground() || !is_aloft(move)) return std::nullopt;

  const Player before = player;
  count_down(move);
  player.fall_speed = -player.velocity.z;
  duck(move);
  first_half_of_gravity(move);
  if (command.forward != 0) {
    const KeyPush& push =
        rules.pushes[move.rules().is_slowed(before.ducked, before.ducking || move.holds(kDuck)) ? 1 : 0]
                    [command.yaw >> std::countr_zero(0U + rules.yaw_stride)];
    push_in_air(move, {{push.x, push.y, 0}, push.wish_speed});
  }
  slide(move);
  // Standing up may have found ground.
  const bool stays_aloft = !player.on_ground() && is_aloft(move);
  clamp_velocity(move);
  second_half_of_gravity(move);
  player.water_level = 0;
  player.water_kind = kEmpty;
  player.pushed = player.climbing = false;
  player.buttons = command.buttons;
  touch_triggers(move);
  if (stays_aloft && !events.has(kTeleported)) return events;
  player = before;
  return std::nullopt;
}

}  // namespace strafeopt::goldsrc
