#include "goldsrc/game/campaign/campaign_frame.hpp"
#include "goldsrc/game/entities/knife.hpp"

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
    harm(frame, r(blow / 4), &breakable.box);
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
  const Blueprint& keys = frame.keys(breakable);
  if (keys.amount == kUnbreakableGlass) return;
  SolidExtent above = breakable.box;
  above.min.z = above.max.z;
  above.max.z += 8;
  frame.has_seen_player = true;
  if (frame.player != nullptr && !player_box(frame).is_apart_from(above)) frame.player->ground = kNoEntity;
  wake_crates(frame, above, true);

  breakable.solidity = Solidity::passable;
  if (!frame.rules.has_cs_entities) breakable.name = 0;
  fire_targets(frame, breakable, kNobody);
  if (breakable.kind == EntityKind::crate) {
    doom(frame, breakable);
  } else {
    think_after(breakable, frame.rules.has_cs_entities ? Think::nothing : Think::vanish, 0.1);
  }
  if (keys.spawn_object != 0) leave_item(frame, breakable);
  if (keys.blast > 0) set_off_charge(frame, breakable);
}

void damage(WorldFrame& frame, int slot, double amount) {
  if (!frame.level.owns(slot)) return;
  const EntityKind kind = frame.get(slot).kind;
  if (kind == EntityKind::button) return strike_button(frame, slot);
  if (kind == EntityKind::button_target) return use(frame, slot, {kThePlayer, kThePlayer});
  if (!health_left(frame.level, frame.state, slot)) return;
  EntityState& brush = frame.edit(slot);
  brush.health = r(brush.health - amount);
  if (brush.health > 0) return;
  const FiringGuard guard(frame, brush);
  if (!frame.rules.has_cs_entities) doom(frame, brush);
  shatter(frame, brush);
}

}  // namespace strafeopt::goldsrc
