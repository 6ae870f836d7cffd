#include "goldsrc/search/routing/heuristic.hpp"

namespace strafeopt::goldsrc {
namespace {

// About as many columns as a field may have to visit.
constexpr double kColumnBudget = 50'000;
constexpr double kOpenMargin = 1024;

double area_of(const Box& box) { return (box.max.x - box.min.x) * (box.max.y - box.min.y); }

// A map's walls close it. Shapes may be of any size, so only the part near the boxes is kept.
Box bounds_for(const World& world, const std::vector<Box>& boxes) {
  if (world.from_map) return world.bounds->including(boxes.front().min).grown({64, 64, 64});
  Box near = boxes.front();
  for (const Box& box : boxes) near = near.including(box.min).including(box.max);
  if (world.bounds) {
    const Box range = near.grown({8192, 8192, 8192});
    near = near.including(range.nearest(world.bounds->min)).including(range.nearest(world.bounds->max));
  }
  return near.grown({kOpenMargin, kOpenMargin, 2 * kOpenMargin});
}

}  // namespace

Heuristic::Heuristic(const Scenario& scenario, const Sprint& sprint, Optimism optimism)
    : scenario_(scenario), sprint_(sprint), optimism_(optimism) {
  std::vector<Box> boxes{{scenario.start.position, scenario.start.position}};
  boxes.insert(boxes.end(), scenario.goal.waypoints.begin(), scenario.goal.waypoints.end());
  if (scenario.goal.reach) boxes.push_back(*scenario.goal.reach);
  // A trigger is touched by the hull's edge, and a button pressed from further still.
  if (scenario.goal.entity) boxes.push_back(scenario.goal.entity->finish.box.grown({16, 16, 18}));
  if (boxes.size() == 1) return;

  const Box bounds = bounds_for(*scenario.world, boxes);
  double area = 0;
  for (std::size_t i = 1; i < boxes.size(); ++i) {
    const double reach = boxes[i].distance(boxes[i - 1].centre()) + 600;
    area = std::max(area, std::min(area_of(bounds), area_of(boxes[i].grown({reach, reach, 0}))));
  }
  const double coarsest = scenario.world->from_map ? 32 : 1e9;
  const double spacing =
      std::max(std::clamp(16 * std::ceil(std::sqrt(area / kColumnBudget) / 16), 16.0, coarsest),
               std::sqrt(area_of(bounds) / 8e6));
  // A narrow door can fall between the columns of a coarse grid.
  if (!survey(spacing, bounds, boxes) && spacing == 32) survey(16, bounds, boxes);

  int ramps = 0;
  for (int span = 0; span < terrain_->span_count(); ++span) {
    if (terrain_->span(span).footing == Span::Footing::ramp) ++ramps;
  }
  has_ramps_ = ramps > 20;
}

bool Heuristic::survey(double spacing, const Box& bounds, const std::vector<Box>& boxes) {
  terrain_.emplace(scenario_, bounds, spacing);
  legs_.assign(boxes.size() - 1, {});
  if (const auto& heading = scenario_.goal.arrival.heading; heading && scenario_.goal.reach)
    legs_.back().onward = r(*heading);
  for (std::size_t index = legs_.size(); index-- > 0;) {
    legs_[index].field =
        build_field(scenario_, sprint_, *terrain_, boxes[index + 1], boxes[index], optimism_);
    if (index > 0) chain(legs_[index - 1], boxes[index], legs_[index]);
  }
  return std::all_of(legs_.begin(), legs_.end(), [](const Leg& leg) { return leg.field.is_connected; });
}

// A leg ends where the next is longest, so that passing a waypoint never looks like a loss.
void Heuristic::chain(Leg& before, const Box& waypoint, const Leg& after) const {
  const Field& field = after.field;
  const Vec3 middle = waypoint.centre();
  int way = first_way_at(field, r(middle));
  while (way != Way::kNone && field.ways[way].next != Way::kNone) way = field.ways[way].next;
  const Way straight{.run = static_cast<float>(horizontal_length(field.target.nearest(middle) - middle))};
  const Way& onward = way == Way::kNone ? straight : field.ways[way];
  const Vec3 next =
      onward.anchor == Way::kNone ? field.target.nearest(middle) : Vec3(field.ways[onward.anchor].at);
  const bool is_one_run = onward.rest == 0;
  before.run = onward.run + (is_one_run ? after.run : 0) + horizontal_length(waypoint.max - middle);
  before.rest = onward.rest + after.rest + (is_one_run ? 0 : sprint_.time(kExitSpeed, after.run));
  before.onward = unit(horizontal(next - middle));
}

}  // namespace strafeopt::goldsrc
