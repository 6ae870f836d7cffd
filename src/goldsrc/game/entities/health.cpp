#include "goldsrc/game/entities/world_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr double kFullHealth = 100;

void knock_back(WorldFrame& frame, const SolidExtent& from, double damage) {
  Player& player = *frame.player;
  const Vec3f source = r(centre_of(from) - Vec3{0, 0, 10});
  const Vec3 centre = centre_of(player_box(frame));
  const double force = -std::min(1000.0, (player.ducked ? 10 : 5) * damage);
  if (!frame.rules.is_windows) {
    player.velocity = r(player.velocity + r(toward(toward(r(source - centre))) * force));
    return;
  }
  const Gap gap = gap_between(centre, source);
  const Vec3 way = gap.length == 0 ? Vec3f{0, 0, 1} : unit(r(gap.way * (1 / gap.length)));
  player.velocity = r(player.velocity + Vec3{way.x * force, r(way.y * force), r(way.z * force)});
}

}  // namespace

void harm(WorldFrame& frame, double amount, const SolidExtent* source) {
  if (float& armor = frame.player->gear.armor; armor != 0) {
    const double passed = amount * r(0.2);
    const double cost = (amount - passed) / 2;
    amount = cost > armor ? r(amount - 2.0 * armor) : r(passed);
    armor = cost > armor ? 0 : r(armor - cost);
  }
  harm_past_armor(frame, amount, source);
}

void harm_past_armor(WorldFrame& frame, double amount, const SolidExtent* source) {
  Player& player = *frame.player;
  const double whole = std::trunc(amount);
  player.health = r(player.health - whole);
  if (frame.rules.has_cs_entities) return;
  player.punch_pitch = -2;
  if (source != nullptr) knock_back(frame, *source, whole);
}

void hurt(WorldFrame& frame, Slot victim, double amount, const SolidExtent& source) {
  victim == kThePlayer ? harm(frame, amount, &source) : damage(frame, victim, amount);
}

void suffer_poison(WorldFrame& frame) {
  Gear& gear = frame.player->gear;
  if (std::abs(frame.now - gear.last_dose) < 2) return;
  gear.last_dose = r(frame.now);
  const SolidExtent own = player_box(frame);
  harm(frame, 2, &own);
  gear.doses = gear.doses == 0 ? 5 : gear.doses - 1;
  gear.set(kPoisoned, gear.doses > 0);
}

void heal(WorldFrame& frame, double amount) {
  float& health = frame.player->health;
  if (health < kFullHealth) health = std::min(kFullHealth, r(health + amount));
}

// The game keeps two times, when the air runs out and when the next gasp may come. Only the later matters.
void breathe(WorldFrame& frame) {
  Player& player = *frame.player;
  if (player.water_level < 3) {
    player.next_gasp = r(frame.now + 12);
    player.gasps = 0;
  } else if (frame.now > player.next_gasp) {
    player.gasps = static_cast<std::int8_t>(std::min(3, player.gasps + 1));
    harm_past_armor(frame, 2 + player.gasps);
    player.next_gasp = r(frame.now + 1);
  }
  if (player.water_kind == kSlime) harm(frame, 4 * player.water_level);
  if (player.water_kind == kLava) harm(frame, 10 * player.water_level);
}

void suffer_fall(WorldFrame& frame, double falling) {
  Player& player = *frame.player;
  if (!player.on_ground() || falling <= frame.rules.safe_fall || player.water_kind == kWater) return;
  harm_past_armor(frame, frame.rules.fall_damage(falling));
  player.punch_pitch = 0;
}

}  // namespace strafeopt::goldsrc
