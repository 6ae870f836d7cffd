#include "goldsrc/game/entities/world_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr double kFullHealth = 100;

void knock_back(WorldFrame& frame, const EntityState& pusher, double damage) {
  Player& player = *frame.player;
  const Vec3f source = r(centre_of(pusher.box) - Vec3{0, 0, 10});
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

void harm(WorldFrame& frame, double amount, const EntityState* pusher) {
  Player& player = *frame.player;
  const double whole = std::trunc(amount);
  player.health = r(player.health - whole);
  if (frame.rules.has_cs_entities) return;
  player.punch_pitch = -2;
  if (pusher != nullptr) knock_back(frame, *pusher, whole);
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
    harm(frame, 2 + player.gasps);
    player.next_gasp = r(frame.now + 1);
  }
  if (player.water_kind == kSlime) harm(frame, 4 * player.water_level);
  if (player.water_kind == kLava) harm(frame, 10 * player.water_level);
}

void suffer_fall(WorldFrame& frame, double falling) {
  Player& player = *frame.player;
  if (!player.on_ground() || falling <= frame.rules.safe_fall || player.water_kind == kWater) return;
  harm(frame, frame.rules.fall_damage(falling));
  player.punch_pitch = 0;
}

}  // namespace strafeopt::goldsrc
