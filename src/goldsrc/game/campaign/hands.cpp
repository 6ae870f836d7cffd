// The use key, the crowbar and the gauss.

#include "goldsrc/game/campaign/campaign_frame.hpp"
#include "goldsrc/game/entities/knife.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr double kFullChargeSeconds = 4;
constexpr double kLongestChargeSeconds = 10;

// Blows that stay held keep an even pace.
void pause_crowbar(WorldFrame& frame, double seconds) {
  Gear& gear = frame.player->gear;
  const double since = gear.last_blow == 0 || gear.slash_wait == -1 ? 0 : frame.now - gear.last_blow;
  gear.slash_wait = gear.last_wait = since > 0 ? r(seconds - (since - gear.last_wait)) : seconds;
  gear.last_blow = r(frame.now);
}

// One that the console gave has had no slot so far.
EntityState& edit_crowbar(WorldFrame& frame) {
  if (registers_in(frame.level, frame.state).crowbar == kNobody)
    carry(frame, create(frame, EntityKind::carried, frame.level.entities[0]), Tool::crowbar);
  return frame.edit(registers_in(frame.level, frame.state).crowbar);
}

// The crowbar is `ready` once it has rested for a second, which doubles a blow of the anniversary build.
bool swing_crowbar(WorldFrame& frame) {
  const Trace hit = aim_blow(frame, kCrowbar.reach);
  if (hit.fraction == 1) return false;
  EntityState& crowbar = edit_crowbar(frame);
  const bool is_doubled = frame.level.build == Build::anniversary && frame.now >= crowbar.ready;
  double blow = is_doubled ? 2 * kCrowbar.damage : kCrowbar.damage;
  if (const auto health = health_left(frame.level, frame.state, hit.entity);
      health && frame.level.blueprints[hit.entity].has_flag(kBreaksAtOneBlow))
    blow = 2 * *health;
  crowbar.due = 0;
  crowbar.ready = r(frame.now + 1.25);
  strike(frame, hit.entity, blow);
  pause_crowbar(frame, 0.25);
  return true;
}

void wield_crowbar(WorldFrame& frame) {
  if (frame.player->gear.slash_wait > 0 || swing_crowbar(frame)) return;
  pause_crowbar(frame, 0.5);
  EntityState& crowbar = edit_crowbar(frame);
  crowbar.ready = r(frame.now + 1.5);
  think_at(crowbar, Think::act, frame.now + 0.1);
}

void fire_gauss(WorldFrame& frame) {
  Player& player = *frame.player;
  const double seconds = r(frame.now - player.gear.charge_start);
  const double power = seconds > kFullChargeSeconds ? 200 : r(seconds / kFullChargeSeconds * 200);
  const Vec3 forward =
      axes_of(frame.level.build, r(frame.view + Vec3{player.punch_pitch, 0, player.punch_roll})).forward;
  player.velocity.x = r(player.velocity.x - r(forward.x * power * 5));
  player.velocity.y = r(player.velocity.y - forward.y * power * 5);
  player.gear.set(kCharging, false);
  frame.events.flags |= kRecoiled;
}

void charge_gauss(WorldFrame& frame) {
  Gear& gear = frame.player->gear;
  if (frame.player->water_level == 3) return gear.set(kCharging, false);
  if (!gear.has(kCharging)) {
    if (gear.cells == 0) return;
    gear.set(kCharging, true);
    gear.charge_start = r(frame.now);
    gear.stab_wait = 0.5;
    gear.cells_burnt = 0;
    --gear.cells;
    return;
  }
  const double seconds = frame.now - gear.charge_start;
  if (gear.stab_wait > 0) return;
  if (const double due = 0.5 + 0.3 * gear.cells_burnt;
      seconds >= due && due < kFullChargeSeconds && gear.cells > 0) {
    ++gear.cells_burnt;
    --gear.cells;
  }
  if (gear.cells > 0 && seconds < kLongestChargeSeconds) return;
  gear.cells == 0 ? fire_gauss(frame) : harm(frame, 50);
  gear.set(kCharging, false);
  gear.drawing = 1;
}

void hold_use(WorldFrame& frame, int buttons, bool is_new) {
  Player& player = *frame.player;
  if (is_new && player.gear.has(kDriving)) return player.gear.set(kDriving, false);
  if (is_new && (buttons & kJump) == 0 && is_at_controls(frame, player.ground))
    return player.gear.set(kDriving, true);
  press_use_key(frame, is_new);
}

}  // namespace

void use_hands(WorldFrame& frame, int buttons, int fresh) {
  Gear& gear = frame.player->gear;
  if ((buttons & kUse) != 0) hold_use(frame, buttons, (fresh & kUse) != 0);
  if ((buttons & kAttack) == 0 && gear.last_blow != 0) {
    gear.last_blow = gear.last_wait = 0;
    gear.slash_wait = std::max(gear.slash_wait, 0.0F);
  }
  if (gear.tool == Tool::crowbar && (buttons & kAttack) != 0) wield_crowbar(frame);
  if (gear.tool != Tool::gauss) return;
  if ((buttons & kAttack2) != 0) {
    charge_gauss(frame);
  } else if ((buttons & kAttack) == 0 && gear.has(kCharging) && gear.stab_wait <= 0) {
    fire_gauss(frame);
  }
}

void swing_again(WorldFrame& frame) {
  frame.has_seen_player = true;
  if (frame.player != nullptr && frame.player->gear.tool == Tool::crowbar) swing_crowbar(frame);
}

}  // namespace strafeopt::goldsrc
