// The estimate itself: which of the ways from a place suits a player best, and what it is worth.

#include <utility>

#include "goldsrc/search/routing/heuristic.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr float kNever = 1e9F;
constexpr float kOffFieldSeconds = 3;
// A smaller penalty for missing height is not worth a second look.
constexpr float kLeastShortfall = 0.02F;
// For a player who is off the field: as the crow flies.
constexpr Way kCrowsWay;

// A player who lacks the height for the shortest way.
struct Doubt {
  WayCost way_cost;
  CostToGo* result;
};

}  // namespace

inline int Heuristic::way_in(const Field& field, int column, float height, float slack) const {
  const auto [first, end] = terrain_->spans_of(column);
  for (int index = first; index < end; ++index) {
    const Span& span = terrain_->span(index);
    if (height <= span.high + slack && height >= span.low - slack && span.medium != Span::Medium::portal)
      return field.first_way(index);
  }
  return Way::kNone;
}

int Heuristic::first_way_at(const Field& field, const Vec3f& p) const {
  const int way = way_in(field, terrain_->column_near(p.x, p.y), p.z, 1);
  return way != Way::kNone ? way : way_beside(field, p);
}

// Beside a wall or on a slope, the nearest column is solid at this height.
[[gnu::noinline]] int Heuristic::way_beside(const Field& field, const Vec3f& p) const {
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

CostToGo Heuristic::bearing(const Player& player, int waypoint, HeuristicVariant variant) const {
  const Player* only = &player;
  CostToGo result;
  bearings({&only, 1}, waypoint, variant, {&result, 1});
  return result;
}

// Each round costs one way for every player who may yet find a better one.
[[gnu::flatten]] void Heuristic::bearings(std::span<const Player* const> players, int waypoint,
                                          HeuristicVariant variant, std::span<CostToGo> results) const {
  static thread_local std::vector<WayCost> shelf;
  static thread_local std::vector<CostToGo*> result_shelf;
  static thread_local std::vector<Doubt> doubts;
  doubts.clear();
  shelf.resize(std::max(shelf.size(), players.size()));
  result_shelf.resize(shelf.size());
  WayCost* const way_costs = shelf.data();
  CostToGo** const bests = result_shelf.data();

  const Leg& leg = legs_[waypoint];
  const Field& field = leg.field;
  for (std::size_t index = 0; index < players.size(); ++index) {
    const int way = field.is_connected ? first_way_at(field, players[index]->position) : Way::kNone;
    way_costs[index].player = players[index];
    way_costs[index].way = way == Way::kNone ? &kCrowsWay : &field.ways[way];
    bests[index] = &results[index];
    results[index].seconds = kNever;
  }
  const Terms terms{leg,
                    sprint_,
                    static_cast<float>(scenario_.settings.gravity),
                    static_cast<float>(terrain_->spacing()),
                    variant.height_worth,
                    variant.times_the_fall};
  for (std::size_t count = players.size(), undecided = 0; count > 0; count = std::exchange(undecided, 0)) {
    cost_ways(terms, {way_costs, count});
    for (std::size_t index = 0; index < count; ++index) {
      WayCost& way_cost = way_costs[index];
      if (CostToGo& best = *bests[index]; way_cost.shortfall < best.seconds) {
        CostToGo bearing = along(leg, way_cost);
        if (bearing.seconds >= best.seconds) continue;
        if (best.seconds == kNever && way_cost.shortfall > kLeastShortfall)
          doubts.push_back({way_cost, &best});
        bearing.seconds += way_cost.shortfall;
        if (bearing.seconds < best.seconds) best = bearing;
        if (way_cost.shortfall == 0) continue;
      }
      if (way_cost.way->next == Way::kNone) continue;
      bests[undecided] = bests[index];
      way_costs[undecided++] = {way_cost.player, &field.ways[way_cost.way->next]};
    }
  }
  for (const auto& [way_cost, best] : doubts) {
    if (best->seconds > way_cost.seconds + kLeastShortfall)
      best->seconds = std::min(best->seconds, after_landing(leg, way_cost));
  }
  if (&leg != &legs_.back() || scenario_.goal.arrival.asks_nothing()) return;
  for (std::size_t index = 0; index < players.size(); ++index)
    results[index].seconds = arrival_seconds(*players[index], results[index].seconds);
}

// Behind every state that has a way, if any has.
[[gnu::noinline]] float Heuristic::off_field_seconds(const Leg& leg, const Player& player) const {
  const float below = std::max(0.0F, static_cast<float>(leg.field.target.min.z) - player.position.z);
  if (!leg.field.is_connected) return below * kSecondsPerHeight;
  const Way& longest = leg.field.ways.back();
  return below * kSecondsPerHeight + kOffFieldSeconds + longest.rest + sprint_.time(0, longest.run);
}

// Clears the shortfall if the bearing has allowed for it.
inline CostToGo Heuristic::along(const Leg& leg, WayCost& way_cost) const {
  const Way& way = *way_cost.way;
  const Player& player = *way_cost.player;
  const Vec3f aim{way_cost.aim_x, way_cost.aim_y, 0};
  if (&way == &kCrowsWay) return {way_cost.seconds + off_field_seconds(leg, player), aim};
  const bool leads_into_water =
      way.anchor != Way::kNone && leg.field.ways[way.anchor].medium == Span::Medium::water;
  if (way.is_slow() || leads_into_water || player.climbing || player.water_jump_timer != 0) {
    if (const auto bearing = near_slow_medium(leg, way_cost)) {
      way_cost.shortfall = 0;
      return *bearing;
    }
  }
  return {way_cost.seconds, aim};
}

// A span keeps only a few ways, and none may end on the floor that the player's arc comes down on. So this
// follows the arc, column by column.
[[gnu::noinline]] float Heuristic::after_landing(const Leg& leg, const WayCost& way_cost) const {
  constexpr int kMostColumns = 32;
  const Field& field = leg.field;
  const Player& player = *way_cost.player;
  const Way& way = *way_cost.way;
  const Vec3 v = player.on_ground()
                     ? with_z(motion_of(player), std::floor(scenario_.settings.rules().jump_speed()))
                     : Vec3(motion_of(player));
  const double speed = horizontal_length(v);
  if (speed < 100 || way.energy > Way::kNoHeight / 2) return kNever;
  const double gravity = std::max(1.0, scenario_.settings.gravity * player.gravity_scale);
  const double stride = terrain_->spacing() / speed;
  const auto run_from = [&](const Way& from, const Vec3& p) {
    return horizontal_length(field.corner(from.anchor, p) - p) +
           (from.anchor == Way::kNone ? 0 : field.ways[from.anchor].run);
  };
  double seconds = std::max(0.0, v.z / gravity);
  double height = player.position.z + v.z * seconds / 2;
  for (int column = 0; column < kMostColumns; ++column, seconds += stride) {
    const double strafed = seconds * seconds * sprint_.air_gain / (4 * speed * speed);
    const Vec3 p = with_z(player.position + v * (seconds + strafed), height);
    const int index = terrain_->span_at(p);
    if (index < 0 || terrain_->span(index).medium != Span::Medium::air) break;
    const Span& span = terrain_->span(index);
    height = player.position.z + seconds * (v.z - gravity * seconds / 2);
    if (span.footing != Span::Footing::floor ||
        height + (v.z - gravity * seconds) * stride / 2 > span.low + 18)
      continue;
    int onward = field.first_way(index);
    while (onward != Way::kNone && !field.ways[onward].is_sure) onward = field.ways[onward].next;
    if (onward == Way::kNone) break;
    const Way& sure = field.ways[onward];
    const double extra =
        horizontal_length(p - player.position) + run_from(sure, p) - run_from(way, player.position);
    return static_cast<float>(way_cost.seconds +
                              std::max(0.0, sure.rest - way.rest + extra / std::max(speed, 400.0)));
  }
  return kNever;
}

float Heuristic::arrival_seconds(const Player& player, float seconds) const {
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
