// The estimate itself: what a way is worth to a player who moves as this one does.

#include "goldsrc/guide/guide.hpp"

namespace strafeopt::goldsrc {

struct Guide::Motion {
  Vec3f p;
  Vec3f v;
  float speed = 0;
  float gravity = 0;
  float height_worth = 0;
  float target_height = 0;
  // The height of the centre above that of a ducked player with the same feet.
  float stance = 0;
  bool on_ground = false;

  // The time until the player has fallen to a height, which may be none.
  float fall_seconds(float height) const {
    return (v.z + std::sqrt(v.z * v.z + 2 * gravity * std::max(0.0F, p.z - height))) / gravity;
  }
};

namespace {

// What a unit of missing height costs, and one of missing energy.
constexpr float kSecondsPerHeight = 0.01F;
constexpr float kSecondsPerEnergy = 0.002F;
constexpr float kOffFieldSeconds = 3;

float flat_length(float x, float y) { return std::sqrt(x * x + y * y); }

// A place on a way, from which to follow its anchors.
struct Corner {
  Corner(const Field& field, const Way& way, const Vec3f& from)
      : anchor(way.anchor == Way::kNone ? nullptr : &field.ways[way.anchor]),
        point(anchor != nullptr ? anchor->at : r(field.target.nearest(from))),
        distance(flat_length(point.x - from.x, point.y - from.y)) {}

  const Way* anchor;
  Vec3f point;
  float distance;
};

// From `p` to the point some way along the route, which after the box goes on in the direction `onward`.
Vec3f aim_along(const Field& field, Corner corner, const Vec3f& p, float look_ahead, const Vec3f& onward) {
  Vec3f from = p;
  for (int count = 0; count < 6 && corner.distance < look_ahead; ++count) {
    if (corner.anchor == nullptr || corner.anchor->medium == Span::Medium::portal) break;
    look_ahead -= corner.distance;
    from = corner.point;
    corner = Corner(field, *corner.anchor, from);
  }
  const float share = corner.distance > look_ahead ? look_ahead / corner.distance : 1;
  const float beyond = corner.anchor == nullptr ? std::max(0.0F, look_ahead - corner.distance) : 0;
  return {from.x + (corner.point.x - from.x) * share + onward.x * beyond - p.x,
          from.y + (corner.point.y - from.y) * share + onward.y * beyond - p.y, 0};
}

}  // namespace

int Guide::first_way_at(const Field& field, const Vec3f& p) const {
  const double x = terrain_->grid_x(p.x) + 1.5;
  const double y = terrain_->grid_y(p.y) + 1.5;
  if (!(x >= 0 && y >= 0 && x < 1e9 && y < 1e9)) return Way::kNone;
  const int near_x = static_cast<int>(x);
  const int near_y = static_cast<int>(y);
  const auto way_in = [&](int dx, int dy, float slack) {
    const auto [first, end] = terrain_->spans_of(terrain_->column(near_x - 1 + dx, near_y - 1 + dy));
    for (int index = first; index < end; ++index) {
      const Span& span = terrain_->span(index);
      if (p.z <= span.high + slack && p.z >= span.low - slack && span.medium != Span::Medium::portal)
        return field.first_way(index);
    }
    return Way::kNone;
  };
  if (const int way = way_in(0, 0, 1); way != Way::kNone) return way;

  // Beside a wall or on a slope, the nearest column is solid at this height.
  const int dx = x - near_x < 0.5 ? -1 : 1;
  const int dy = y - near_y < 0.5 ? -1 : 1;
  const int others[][2] = {{dx, 0}, {0, dy}, {dx, dy}, {0, 0}, {-dx, 0}, {0, -dy}, {dx, -dy}, {-dx, dy}};
  for (const float slack : {1.0F, 24.0F}) {
    for (const auto& other : others) {
      if (const int way = way_in(other[0], other[1], slack); way != Way::kNone) return way;
    }
  }
  return Way::kNone;
}

// Called for every child of the beam, so it is compiled as one function.
[[gnu::flatten]] Bearing Guide::bearing(const Player& player, int waypoint, float height_worth) const {
  const Leg& leg = legs_[waypoint];
  const Field& field = leg.field;
  const Vec3f v{player.velocity.x + player.base_velocity.x, player.velocity.y + player.base_velocity.y,
                player.velocity.z};
  const Motion motion{player.position,
                      v,
                      flat_length(v.x, v.y),
                      std::max(1.0F, static_cast<float>(scenario_.settings.gravity) * player.gravity_scale),
                      height_worth,
                      static_cast<float>(field.target.min.z),
                      player.ducked ? 0.0F : 18.0F,
                      player.on_ground()};
  int index = field.is_connected ? first_way_at(field, player.position) : Way::kNone;
  Bearing best = index == Way::kNone ? off_the_field(leg, motion) : Bearing{1e9F, {}};
  for (; index != Way::kNone; index = field.ways[index].next) {
    const Way& way = field.ways[index];
    const float shortfall = way.is_sure ? 0 : shortfall_seconds(way, motion);
    if (shortfall >= best.seconds) continue;
    Bearing bearing = way.is_slow() ? through_slow_medium(leg, way, motion) : along(leg, way, motion);
    if (bearing.seconds >= best.seconds) break;
    bearing.seconds += shortfall;
    if (bearing.seconds < best.seconds) best = bearing;
    if (shortfall == 0) break;
  }
  if (&leg == &legs_.back() && !scenario_.goal.arrival.asks_nothing())
    best.seconds = arrival_seconds(motion, best.seconds);
  return best;
}

// As the crow flies; and behind every state that has a way, if any has.
[[gnu::noinline]] Bearing Guide::off_the_field(const Leg& leg, const Motion& motion) const {
  Bearing result = along(leg, {.at = motion.p}, motion);
  result.seconds += std::max(0.0F, motion.target_height - motion.p.z) * kSecondsPerHeight;
  if (leg.field.is_connected) {
    const Way& longest = leg.field.ways.back();
    result.seconds += kOffFieldSeconds + longest.rest + sprint_.time(0, longest.run);
  }
  return result;
}

Bearing Guide::along(const Leg& leg, const Way& way, const Motion& motion) const {
  const Field& field = leg.field;
  const Corner corner(field, way, motion.p);
  if (const Way* water = corner.anchor; water != nullptr && water->medium == Span::Medium::water &&
                                        corner.distance < 48 && water->anchor != Way::kNone &&
                                        field.ways[water->anchor].at.z >= water->at.z) {
    // Just above a way along the surface, a player is sharking rather than waiting to fall in.
    Motion level = motion;
    level.p.z = water->at.z;
    if (motion.p.z < water->at.z + 48) return through_slow_medium(leg, *water, level);
  }
  const float run = (corner.anchor != nullptr ? corner.anchor->run : 0) + corner.distance;
  const bool runs_to_the_box = way.rest == 0;
  const float floor = way.is_sure ? way.at.z : motion.p.z;
  float seconds = way.rest + leg.rest + run_seconds(motion, run + (runs_to_the_box ? leg.run : 0), floor);
  if (!runs_to_the_box) seconds += sprint_.time(kExitSpeed, leg.run);

  // A player above the box, or above the water, has to wait for the fall.
  const bool dives = corner.anchor != nullptr && corner.anchor->is_slow();
  const float top = runs_to_the_box ? static_cast<float>(field.target.max.z)
                    : dives         ? corner.point.z + 16
                                    : motion.p.z;
  if (motion.p.z > top) seconds += std::max(0.0F, motion.fall_seconds(top) - sprint_.time(motion.speed, run));

  if (runs_to_the_box && motion.p.z < motion.target_height) {
    seconds = std::max(seconds, (motion.target_height - motion.p.z) / std::max(kClimbSpeed, motion.speed));
  }

  // Aiming round the next corner lets a state be judged by the turn that it has already made.
  const float look_ahead = std::clamp(0.5F * motion.speed * motion.speed / sprint_.turn_rate, 32.0F, 300.0F);
  const Vec3f aim = aim_along(field, corner, motion.p, look_ahead, leg.onward);
  // A turn costs little when the box is hit before it is over.
  const float urgency = runs_to_the_box && leg.onward == Vec3f{} ? std::min(1.0F, seconds * 4) : 1;
  return {seconds + urgency * turn_seconds(motion, aim), aim};
}

[[gnu::noinline]] Bearing Guide::through_slow_medium(const Leg& leg, const Way& way,
                                                     const Motion& motion) const {
  // A few slices on, which evens out the grid's steps.
  const Way* anchor = &way;
  for (int step = 0; step < 3 && anchor->is_slow() && anchor->anchor != Way::kNone; ++step)
    anchor = &leg.field.ways[anchor->anchor];
  const bool is_last = anchor->is_slow() && anchor->anchor == Way::kNone;
  Vec3 aim = (is_last ? leg.field.target.nearest(motion.p) : Vec3(anchor->at)) - motion.p;
  if (!anchor->is_slow()) aim.z = 0;
  const double detour = anchor->exit_detour(motion.p.z);
  const double seconds = (length(aim) + detour) / way.slow_speed();
  aim.z += detour / 2;
  const double distance = length(aim);
  const double closing = distance > 0 ? dot(motion.v, aim) / distance : 0;
  const double beyond = is_last ? sprint_.time(kExitSpeed, leg.run)
                                : anchor->rest + sprint_.time(kExitSpeed, anchor->run + leg.run);
  // Water takes a moment to forget a velocity.
  const double lag = (1 - std::min(closing / way.slow_speed(), 2.0)) * std::min(0.15, beyond + seconds);
  return {static_cast<float>(leg.rest + beyond + std::max(0.0, seconds + lag)), r(aim)};
}

float Guide::run_seconds(const Motion& motion, float run, float floor) const {
  float speed = motion.speed;
  if (motion.height_worth > 0) {
    // The nearer the end, the less room is left for a ramp to turn the fall.
    const float fall = motion.v.z * motion.v.z + 2 * motion.gravity * (motion.p.z - motion.target_height);
    speed =
        std::sqrt(speed * speed + motion.height_worth * std::min(1.0F, run / 2000) * std::max(0.0F, fall));
  }
  if (motion.on_ground || speed >= sprint_.take_off_speed) return sprint_.time(speed, run);
  // A slow player in the air must land before the ground can help.
  const float aloft = std::min(motion.fall_seconds(floor + motion.stance), run / std::max(speed, 100.0F));
  const float landing_speed = std::sqrt(speed * speed + sprint_.air_gain * aloft);
  return aloft + sprint_.time(landing_speed, std::max(0.0F, run - aloft * (speed + landing_speed) / 2));
}

// Turning through φ at the rate ω loses (φ - sin φ) / ω, here as a polynomial in 1 - cos φ.
float Guide::turn_seconds(const Motion& motion, const Vec3f& aim) const {
  const float lengths = motion.speed * flat_length(aim.x, aim.y);
  if (lengths <= 0) return 0;
  const float h = std::max(0.0F, 1 - (motion.v.x * aim.x + motion.v.y * aim.y) / lengths);
  const float lost_angle = h * std::sqrt(h) * (0.471F + 0.04F * h + 0.07F * h * h * h);
  return lost_angle * motion.speed / sprint_.turn_rate;
}

// The ballistic look-ahead: by how much the player's arc passes under the next landing.
float Guide::shortfall_seconds(const Way& way, const Motion& motion) const {
  const float jump = motion.on_ground ? 268 : motion.v.z;
  const float fast = std::sqrt(motion.speed * motion.speed + sprint_.air_gain * 0.25F);
  const float flight = std::max(0.0F, way.flight - static_cast<float>(terrain_->spacing()));
  const float seconds = std::max(flight / fast, jump / motion.gravity);
  const float height = motion.p.z + seconds * (jump - motion.gravity * seconds / 2);
  const float energy = motion.p.z + (motion.speed * motion.speed + jump * jump) / (2 * motion.gravity);
  const bool is_on_ramp = way.flight == 0 && way.energy > Way::kNoHeight / 2;
  return (is_on_ramp ? 0 : std::max(0.0F, way.landing - height) * kSecondsPerHeight) +
         std::max(0.0F, way.energy - energy) * kSecondsPerEnergy;
}

float Guide::arrival_seconds(const Motion& motion, float seconds) const {
  const Arrival& arrival = scenario_.goal.arrival;
  const float gaining = sprint_.time_to_speed(motion.speed, static_cast<float>(arrival.min_speed));
  const auto braking = static_cast<float>((motion.speed - arrival.max_speed) / sprint_.brake_rate);
  float turning = 0;
  if (arrival.heading && motion.speed > 0) {
    const double off = arrival.heading_cosine - dot(motion.v, *arrival.heading) / motion.speed;
    turning = static_cast<float>(std::sqrt(2 * std::max(0.0, off)) * motion.speed / sprint_.turn_rate);
  }
  // A condition that takes longer than the way leaves the player past the box, with the way back still to go.
  return seconds + 2 * std::max(0.0F, std::max({gaining, braking, turning}) - seconds);
}

}  // namespace strafeopt::goldsrc
