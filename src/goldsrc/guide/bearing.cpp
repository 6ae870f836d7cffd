// The estimate itself: which of the ways from a place suits a player best, and what it is worth.

#include <utility>

#include "goldsrc/guide/guide.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr float kOffFieldSeconds = 3;
// For a player who is off the field: as the crow flies.
constexpr Way kCrowsWay;

Vec3f motion_of(const Player& player) {
  return {player.velocity.x + player.base_velocity.x, player.velocity.y + player.base_velocity.y,
          player.velocity.z};
}

}  // namespace

inline int Guide::way_in(const Field& field, int column, float height, float slack) const {
  const auto [first, end] = terrain_->spans_of(column);
  for (int index = first; index < end; ++index) {
    const Span& span = terrain_->span(index);
    if (height <= span.high + slack && height >= span.low - slack && span.medium != Span::Medium::portal)
      return field.first_way(index);
  }
  return Way::kNone;
}

int Guide::first_way_at(const Field& field, const Vec3f& p) const {
  const int way = way_in(field, terrain_->column_near(p.x, p.y), p.z, 1);
  return way != Way::kNone ? way : way_beside(field, p);
}

// Beside a wall or on a slope, the nearest column is solid at this height.
[[gnu::noinline]] int Guide::way_beside(const Field& field, const Vec3f& p) const {
  const double x = terrain_->grid_x(p.x) + 1.5;
  const double y = terrain_->grid_y(p.y) + 1.5;
  if (!(x >= 0 && y >= 0 && x < 1e9 && y < 1e9)) return Way::kNone;
  const int near_x = static_cast<int>(x);
  const int near_y = static_cast<int>(y);
  const int dx = x - near_x < 0.5 ? -1 : 1;
  const int dy = y - near_y < 0.5 ? -1 : 1;
  const int others[][2] = {{dx, 0}, {0, dy}, {dx, dy}, {0, 0}, {-dx, 0}, {0, -dy}, {dx, -dy}, {-dx, dy}};
  for (const float slack : {1.0F, 24.0F}) {
    for (const auto& other : others) {
      const int way =
          way_in(field, terrain_->column(near_x - 1 + other[0], near_y - 1 + other[1]), p.z, slack);
      if (way != Way::kNone) return way;
    }
  }
  return Way::kNone;
}

Bearing Guide::bearing(const Player& player, int waypoint, float height_worth) const {
  const Player* only = &player;
  Bearing result;
  bearings({&only, 1}, waypoint, height_worth, {&result, 1});
  return result;
}

// Each round appraises one way for every player who may yet find a better one.
[[gnu::flatten]] void Guide::bearings(std::span<const Player* const> players, int waypoint,
                                      float height_worth, std::span<Bearing> results) const {
  static thread_local std::vector<Appraisal> shelf;
  static thread_local std::vector<Bearing*> result_shelf;
  shelf.resize(std::max(shelf.size(), players.size()));
  result_shelf.resize(shelf.size());
  Appraisal* const appraisals = shelf.data();
  Bearing** const bests = result_shelf.data();

  const Leg& leg = legs_[waypoint];
  const Field& field = leg.field;
  for (std::size_t index = 0; index < players.size(); ++index) {
    const int way = field.is_connected ? first_way_at(field, players[index]->position) : Way::kNone;
    appraisals[index].player = players[index];
    appraisals[index].way = way == Way::kNone ? &kCrowsWay : &field.ways[way];
    bests[index] = &results[index];
    results[index].seconds = 1e9F;
  }
  const Terms terms{leg, sprint_, static_cast<float>(scenario_.settings.gravity),
                    static_cast<float>(terrain_->spacing()), height_worth};
  for (std::size_t count = players.size(), undecided = 0; count > 0; count = std::exchange(undecided, 0)) {
    appraise(terms, {appraisals, count});
    for (std::size_t index = 0; index < count; ++index) {
      const Appraisal& appraisal = appraisals[index];
      if (Bearing& best = *bests[index]; appraisal.shortfall < best.seconds) {
        Bearing bearing = along(leg, appraisal);
        if (bearing.seconds >= best.seconds) continue;
        bearing.seconds += appraisal.shortfall;
        if (bearing.seconds < best.seconds) best = bearing;
        if (appraisal.shortfall == 0) continue;
      }
      if (appraisal.way->next == Way::kNone) continue;
      bests[undecided] = bests[index];
      appraisals[undecided++] = {appraisal.player, &field.ways[appraisal.way->next]};
    }
  }
  if (&leg != &legs_.back() || scenario_.goal.arrival.asks_nothing()) return;
  for (std::size_t index = 0; index < players.size(); ++index)
    results[index].seconds = arrival_seconds(*players[index], results[index].seconds);
}

// Behind every state that has a way, if any has.
[[gnu::noinline]] float Guide::off_field_seconds(const Leg& leg, const Player& player) const {
  const float below = std::max(0.0F, static_cast<float>(leg.field.target.min.z) - player.position.z);
  if (!leg.field.is_connected) return below * kSecondsPerHeight;
  const Way& longest = leg.field.ways.back();
  return below * kSecondsPerHeight + kOffFieldSeconds + longest.rest + sprint_.time(0, longest.run);
}

inline Bearing Guide::along(const Leg& leg, const Appraisal& appraisal) const {
  const Way& way = *appraisal.way;
  const Player& player = *appraisal.player;
  const Vec3f& p = player.position;
  if (way.is_slow()) return through_slow_medium(leg, way, player, p.z);
  if (way.anchor != Way::kNone) {
    // Just above a way along the surface, a player is sharking rather than waiting to fall in.
    const Way& water = leg.field.ways[way.anchor];
    if (water.medium == Span::Medium::water && p.z < water.at.z + 48 &&
        horizontal_length(water.at - p) < 48 && water.anchor != Way::kNone &&
        leg.field.ways[water.anchor].at.z >= water.at.z)
      return through_slow_medium(leg, water, player, water.at.z);
  }
  return {appraisal.seconds + (&way == &kCrowsWay ? off_field_seconds(leg, player) : 0),
          {appraisal.aim_x, appraisal.aim_y, 0}};
}

[[gnu::noinline]] Bearing Guide::through_slow_medium(const Leg& leg, const Way& way, const Player& player,
                                                     float height) const {
  const Vec3 p = with_z(player.position, height);
  // A few slices on, which evens out the grid's steps.
  const Way* anchor = &way;
  for (int step = 0; step < 3 && anchor->is_slow() && anchor->anchor != Way::kNone; ++step)
    anchor = &leg.field.ways[anchor->anchor];
  const bool is_last = anchor->is_slow() && anchor->anchor == Way::kNone;
  Vec3 aim = (is_last ? leg.field.target.nearest(p) : Vec3(anchor->at)) - p;
  if (!anchor->is_slow()) aim.z = 0;
  const double detour = anchor->exit_detour(height);
  const double seconds = (length(aim) + detour) / way.slow_speed();
  aim.z += detour / 2;
  const double distance = length(aim);
  const double closing = distance > 0 ? dot(motion_of(player), aim) / distance : 0;
  const double beyond = is_last ? sprint_.time(kExitSpeed, leg.run)
                                : anchor->rest + sprint_.time(kExitSpeed, anchor->run + leg.run);
  // Water takes a moment to forget a velocity.
  const double lag = (1 - std::min(closing / way.slow_speed(), 2.0)) * std::min(0.15, beyond + seconds);
  return {static_cast<float>(leg.rest + beyond + std::max(0.0, seconds + lag)), r(aim)};
}

float Guide::arrival_seconds(const Player& player, float seconds) const {
  const Vec3f v = motion_of(player);
  const float speed = std::sqrt(v.x * v.x + v.y * v.y);
  const Arrival& arrival = scenario_.goal.arrival;
  const float gaining = sprint_.time_to_speed(speed, static_cast<float>(arrival.min_speed));
  const auto braking = static_cast<float>((speed - arrival.max_speed) / sprint_.brake_rate);
  float turning = 0;
  if (arrival.heading && speed > 0) {
    const double off = arrival.heading_cosine - dot(v, *arrival.heading) / speed;
    turning = static_cast<float>(std::sqrt(2 * std::max(0.0, off)) * speed / sprint_.turn_rate);
  }
  // A condition that takes longer than the way leaves the player past the box, with the way back still to go.
  return seconds + 2 * std::max(0.0F, std::max({gaining, braking, turning}) - seconds);
}

}  // namespace strafeopt::goldsrc
