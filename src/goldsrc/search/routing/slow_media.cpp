// The estimate for a player who swims, climbs or rides a lift, or is about to start or stop. A beam stalls
// before any place where the estimate rises, so each case is made to meet the next.

#include "goldsrc/search/routing/heuristic.hpp"

namespace strafeopt::goldsrc {
namespace {

// A corner this near is as good as passed.
constexpr double kNearCorner = 32;
// The share of its speed that water takes from a player in a second.
constexpr double kDrag = 4;
constexpr float kWaterJumpSpeed = 200;

}  // namespace

const Way* Heuristic::slow_way_at(const Field& field, const Vec3& p, Span::Medium medium) const {
  const int way = field.first_way(terrain_->span_at(p));
  return way != Way::kNone && field.ways[way].medium == medium ? &field.ways[way] : nullptr;
}

std::optional<CostToGo> Heuristic::near_slow_medium(const Leg& leg, const WayCost& way_cost) const {
  const Way& way = *way_cost.way;
  const Player& player = *way_cost.player;
  const Vec3 p = player.position;
  const Vec3f aim{way_cost.aim_x, way_cost.aim_y, 0};
  if (player.water_jump_timer != 0) return CostToGo{in_water_jump(leg, way_cost), aim};
  if (way.is_slow()) return through_slow_medium(leg, way, p, motion_of(player));
  // A ladder's spans end where a ducked player loses it, and a standing one holds on for longer.
  if (const Way* ladder =
          player.climbing ? slow_way_at(leg.field, p - Vec3{0, 0, 20}, Span::Medium::ladder) : nullptr)
    return through_slow_medium(leg, *ladder, p - Vec3{0, 0, 9}, {});
  if (way.anchor == Way::kNone || leg.field.ways[way.anchor].medium != Span::Medium::water)
    return std::nullopt;

  // Just above a way along the surface, a player is sharking rather than waiting to fall in.
  const Way& water = leg.field.ways[way.anchor];
  if (p.z < water.at.z + 48 && horizontal_length(water.at - p) < 48 && water.anchor != Way::kNone &&
      leg.field.ways[water.anchor].at.z >= water.at.z)
    return through_slow_medium(leg, water, with_z(p, water.at.z), motion_of(player));
  const auto seconds = player.on_ground() ? std::nullopt : after_dive(leg, player, water.at.z);
  if (!seconds || *seconds > way_cost.seconds + 1) return std::nullopt;
  return CostToGo{*seconds, aim};
}

// If the player's arc ends in water whose top slice is at this depth.
std::optional<float> Heuristic::after_dive(const Leg& leg, const Player& player, float depth) const {
  const Vec3 v = motion_of(player);
  const float surface = depth + 16;
  const double gravity = std::max(1.0, scenario_.settings.gravity * player.gravity_scale);
  const double sinking = std::sqrt(v.z * v.z + 2 * gravity * std::max(0.0F, player.position.z - surface));
  const double seconds = (v.z + sinking) / gravity;
  const Vec3 entry = with_z(player.position + v * seconds, surface);
  const Way* way = slow_way_at(leg.field, with_z(entry, depth), Span::Medium::water);
  if (way == nullptr) return std::nullopt;
  return seconds + through_slow_medium(leg, *way, entry, with_z(v, -sinking)).seconds;
}

// The player is lifted to the bank, and starts from rest there.
float Heuristic::in_water_jump(const Leg& leg, const WayCost& way_cost) const {
  const Way* way = way_cost.way;
  while (way->is_slow() && way->anchor != Way::kNone) way = &leg.field.ways[way->anchor];
  const float rise = std::clamp(way->landing + 18 - way_cost.player->position.z, 0.0F, 64.0F);
  return leg.rest + way->rest + rise / kWaterJumpSpeed + sprint_.time(0, way->run + leg.run);
}

CostToGo Heuristic::through_slow_medium(const Leg& leg, const Way& way, Vec3 p, Vec3 v) const {
  const Field& field = leg.field;
  const bool swims = way.medium == Span::Medium::water;
  // A lift's ways go from slice to slice, and looking a few on evens out their steps.
  const auto is_passed = [&](const Way& other) {
    return other.is_slow() && !other.is_brink &&
           (&other == &way || !way.is_sloping() || length(other.at - p) < kNearCorner);
  };
  const Way* anchor = &way;
  for (int step = 0; step < 3 && anchor->anchor != Way::kNone && is_passed(*anchor); ++step)
    anchor = &field.ways[anchor->anchor];
  const bool is_last = anchor->anchor == Way::kNone && is_passed(*anchor);
  const Vec3 corner = is_last ? field.target.nearest(p) : Vec3(anchor->at);

  double seconds = 0;
  // A player who is faster than a stroke can only drift until the water has slowed them.
  if (const double speed = length(v); swims && speed > kSwimSpeed) {
    const double drift = std::min((speed - kSwimSpeed) / kDrag, length(corner - p));
    seconds = drift / (speed - kDrag * drift / 2);
    p = p + v * (drift / speed);
    v = v * (kSwimSpeed / speed);
  }
  Vec3 aim = anchor->is_slow() ? corner - p : horizontal(corner - p);
  const double detour = anchor->exit_detour(static_cast<float>(p.z));
  seconds +=
      (length(aim) + detour) / way.slow_speed() + (swims && !is_last ? field.swerve_at(*anchor, aim) : 0);
  aim.z += detour / 2;
  const double beyond = is_last ? sprint_.time(kExitSpeed, leg.run)
                                : anchor->rest + sprint_.time(kExitSpeed, anchor->run + leg.run);
  // A ladder forgets a velocity at once.
  if (way.medium != Span::Medium::ladder) {
    const double closing = length(aim) > 0 ? dot(v, aim) / length(aim) : 0;
    seconds += (1 - std::min(closing / way.slow_speed(), 2.0)) * std::min(kWaterLag, beyond + seconds);
  }
  return {static_cast<float>(leg.rest + beyond + std::max(0.0, seconds)), r(aim)};
}

}  // namespace strafeopt::goldsrc
