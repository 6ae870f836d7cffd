#include "goldsrc/search/routing/closest_approach.hpp"

#include <map>
#include <utility>

#include "core/dijkstra.hpp"
#include "goldsrc/game/world/trace.hpp"
#include "goldsrc/search/routing/terrain.hpp"

namespace strafeopt::goldsrc {
namespace {

// No grown wall is thinner than the first. The second is several times a large course.
constexpr double kWaySpacing = 32;
constexpr int kMostWaySpans = 400'000;
constexpr double kMostWayReach = 16384;
// A button or a trigger is often set in a wall, and is worked from beside it.
constexpr Vec3 kBesideEntity{32, 32, 32};

// Dijkstra's search from the box, over the spans that a ducked player fits in.
class WayFlood {
 public:
  WayFlood(const Scenario& scenario, const Box& bounds, const Box& box, const Box& beside)
      : scene_(scenario.scene()), terrain_(scenario, bounds, kWaySpacing), box_(box) {
    for (const int span : terrain_.spans_in(beside)) {
      const Vec3 point = point_in(span, box.centre().z);
      offer(span, {point, box.distance(point)});
    }
    for (const Trigger& trigger : scene_.triggers) {
      if (trigger.kind != Trigger::Kind::teleport) continue;
      const Vec3 arrival = trigger.vector + Vec3{0, 0, 37};
      for (const int span : terrain_.spans_in({arrival, arrival})) teleports_.emplace(span, &trigger);
    }
  }

  // The index of the place with the shortest way, and its length.
  std::optional<std::pair<std::size_t, double>> nearest_of(std::span<const Vec3> places) {
    std::multimap<int, std::size_t> by_span;
    for (std::size_t index = 0; index < places.size(); ++index) {
      const auto spans = terrain_.spans_in({places[index], places[index]});
      const auto span = std::ranges::min_element(
          spans, {}, [&](int other) { return length(point_in(other, places[index].z) - places[index]); });
      if (span != spans.end()) by_span.emplace(*span, index);
    }
    std::optional<std::pair<std::size_t, double>> best;
    double least = INFINITY;
    while (const auto next = open_.next([&](int span) { return steps_[span].distance; })) {
      const auto [distance, span] = *next;
      if (distance >= least || terrain_.span_count() >= kMostWaySpans) break;
      for (auto [entry, end] = by_span.equal_range(span); entry != end; ++entry) {
        const Vec3& place = places[entry->second];
        least = std::min(least, distance + length(place - steps_[span].point) + 2 * kWaySpacing);
        const double way = straightened(place, span);
        if (!best || way < best->second) best = {entry->second, way};
      }
      spread_from(span);
    }
    return best;
  }

 private:
  struct Step {
    Vec3 point;
    double distance = INFINITY;
    int next = -1;
    bool teleports = false;
  };

  Vec3 point_in(int index, double height) const {
    const Span& span = terrain_.span(index);
    const double margin = std::min(1.0F, (span.high - span.low) / 2);
    return terrain_.position(span.column, std::max(span.low + margin, std::min(height, span.high - margin)));
  }

  void offer(int span, const Step& step) {
    steps_.resize(terrain_.span_count());
    if (open_.relax(steps_[span].distance, step.distance, span)) steps_[span] = step;
  }

  void spread_from(int span) {
    const Step from = steps_[span];
    terrain_.for_each_neighbour(span, [&](int other) {
      const Vec3 point = point_in(other, from.point.z);
      if (terrain_.span(other).medium != Span::Medium::portal || from.next < 0)
        offer(other, {point, from.distance + length(point - from.point), span});
    });
    for (auto [entry, end] = teleports_.equal_range(span); entry != end; ++entry) {
      for (const int portal : terrain_.spans_in(entry->second->bounds.grown({16, 16, 18}))) {
        if (terrain_.span(portal).medium == Span::Medium::portal)
          offer(portal, {point_in(portal, entry->second->bounds.centre().z), from.distance, span, true});
      }
    }
  }

  // The way's length with its corners cut wherever the hull passes, which takes the grid out of it.
  double straightened(Vec3 corner, int span) const {
    double total = 0;
    for (; steps_[span].next >= 0; span = steps_[span].next) {
      const Step& here = steps_[span];
      const Vec3& next = steps_[here.next].point;
      if (!here.teleports && trace(scene_, Hull::ducked, r(corner), r(next)).fraction == 1) continue;
      total += length(here.point - corner);
      corner = here.teleports ? next : here.point;
    }
    return total + box_.distance(corner);
  }

  const Scene& scene_;
  Terrain terrain_;
  Box box_;
  // By span.
  std::vector<Step> steps_;
  std::multimap<int, const Trigger*> teleports_;
  Dijkstra<double, int, std::greater<>> open_;
};

bool is_in_open_line(const Scenario& scenario, const Vec3& from, const Box& box, const Box& beside) {
  const Trace line = trace(scenario.scene(), Hull::point, r(from), r(box.nearest(from)));
  return line.fraction == 1 || beside.grown({1, 1, 1}).contains(line.end);
}

}  // namespace

Miss closest_by_the_way(const Scenario& scenario, std::span<const Frame> frames, Miss miss) {
  // The places of the run since it has headed for its last box.
  Goal goal = scenario.goal;
  goal.avoid_hurt = false;
  Progress progress;
  const Box* box = next_box(goal, progress);
  std::vector<Vec3> places{scenario.start.position};
  for (const Frame& frame : frames) {
    judge(goal, progress, frame.player, frame.events);
    if (std::exchange(box, next_box(goal, progress)) != next_box(goal, progress)) places.clear();
    places.emplace_back(frame.player.position);
  }
  if (box == nullptr || miss.distance == 0) return miss;
  const bool is_entity = goal.entity && (box == &goal.entity->start.box || box == &goal.entity->finish.box);
  const Box beside = is_entity ? box->grown(kBesideEntity) : *box;
  if (is_in_open_line(scenario, miss.position, *box, is_entity ? box->grown({4, 4, 4}) : *box)) return miss;

  const Box range = Box{miss.position, miss.position}.grown({kMostWayReach, kMostWayReach, kMostWayReach});
  Box bounds =
      scenario.world->bounds.value_or(range).including(miss.position).including(box->nearest(miss.position));
  bounds = Box{range.nearest(bounds.min), range.nearest(bounds.max)}.grown({128, 128, 128});
  const auto nearest = WayFlood(scenario, bounds, *box, beside).nearest_of(places);
  if (!nearest) {
    miss.measure = Miss::Measure::through_a_wall;
    return miss;
  }
  const auto frame = static_cast<int>(frames.size() + 1 - places.size() + nearest->first);
  return {nearest->second, frame, places[nearest->first], miss.reason, Miss::Measure::by_the_way};
}

}  // namespace strafeopt::goldsrc
