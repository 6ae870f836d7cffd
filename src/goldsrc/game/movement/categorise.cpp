#include "goldsrc/game/movement/move.hpp"

namespace strafeopt::goldsrc {

void check_water(Move& move) {
  Player& player = move.player;
  const Scene& scene = move.scene;
  player.water_level = 0;
  player.water_kind = kEmpty;
  if (scene.world_contents == kEmpty && scene.volumes.empty()) return;
  const Vec3f feet = r(with_z(player.position, player.position.z - move.height() + 1));
  const int contents = scene.contents(feet);
  if (!is_wet(contents)) return;

  player.water_kind = static_cast<std::int8_t>(contents);
  player.water_level = 1;
  if (is_wet(scene.contents(player.position))) {
    player.water_level = is_wet(scene.contents(move.raised(player.eye))) ? 3 : 2;
  }
  const int own = contents_in(scene.node_data(), scene.world_contents, feet);
  if (is_current(own))
    player.base_velocity = r(player.base_velocity + 50.0 * player.water_level * flow_of(own));
}

void categorise(Move& move) {
  check_water(move);
  Player& player = move.player;
  player.ground = kNoEntity;
  if (player.velocity.z > 180) return;
  const Trace below = move.trace_to(move.raised(-2));
  move.note_impact(below);
  if (below.normal.z < move.rules().floor_normal) return;
  player.ground = below.entity;
  player.water_jump_timer = 0;
  if (player.water_level < 2 && !below.started_solid) player.position = below.end;
}

}  // namespace strafeopt::goldsrc
