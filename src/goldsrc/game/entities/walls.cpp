#include "goldsrc/game/entities/world_frame.hpp"

namespace strafeopt::goldsrc {

void use_wall_toggle(WorldFrame& frame, EntityState& wall, const Message& message) {
  const bool was_solid = wall.solidity == Solidity::solid;
  if (!message.switches(was_solid)) return;
  wall.solidity = was_solid ? Solidity::passable : Solidity::solid;
  place(frame, wall);
}

void touch_breakable(WorldFrame& frame, int slot) {
  const Blueprint& keys = frame.level.blueprints[slot];
  if (!frame.get(slot).listens || keys.amount == kUnbreakableGlass) return;
  const double blow = r(length(frame.player->velocity) * 0.01);
  if (keys.has_flag(kBreaksOnImpact) && blow >= frame.get(slot).health) {
    EntityState& breakable = frame.edit(slot);
    breakable.listens = false;
    if (!frame.rules.has_cs_entities) doom(frame, breakable);
    frame.events.broken = breakable.slot;
    shatter(frame, breakable);
    harm(frame, r(blow / 4), &breakable);
  }
  if (keys.has_flag(kBreaksUnderfoot) && player_box(frame).min.z >= keys.maxs.z - 2.0) {
    EntityState& breakable = frame.edit(slot);
    breakable.listens = false;
    frame.events.broken = breakable.slot;
    if (breakable.delay == 0) breakable.delay = r(0.1);
    think_after(breakable, Think::shatter, breakable.delay);
  }
}

void shatter(WorldFrame& frame, EntityState& breakable) {
  if (frame.keys(breakable).amount == kUnbreakableGlass) return;
  SolidExtent above = breakable.box;
  above.min.z = above.max.z;
  above.max.z += 8;
  frame.has_seen_player = true;
  if (frame.player != nullptr && !player_box(frame).is_apart_from(above)) frame.player->ground = kNoEntity;

  breakable.solidity = Solidity::passable;
  if (!frame.rules.has_cs_entities) breakable.name = 0;
  fire_targets(frame, breakable, kNobody);
  think_after(breakable, frame.rules.has_cs_entities ? Think::nothing : Think::vanish, 0.1);
}

}  // namespace strafeopt::goldsrc
