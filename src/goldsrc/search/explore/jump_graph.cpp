#include "goldsrc/search/explore/jump_graph.hpp"

#include <map>

#include "core/dijkstra.hpp"
#include "goldsrc/game/world/trace.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr double kPatchSize = 128;
constexpr double kWidestGap = 320;
// Over the ground, and over a gap with no cap.
constexpr double kUsualPace = 300;
constexpr double kUncappedPace = 600;
// In seconds: the price of a jump that is too long or too high, with more for each unit that it lacks, and of
// one that something is in the way of.
constexpr float kTooFarSeconds = 20;
constexpr double kSecondsPerLack = 0.1;
constexpr float kBlockedSeconds = 100;

std::int64_t patch_index(double at) { return static_cast<std::int64_t>(std::floor(at / kPatchSize)); }
std::uint64_t patch_column(std::int64_t x, std::int64_t y) {
  return static_cast<std::uint64_t>(x) << 32U | static_cast<std::uint32_t>(y);
}

// Whatever can move or break is taken to be out of the way.
Scene fixed_solids(Scene scene) {
  std::erase_if(scene.solids, [](const Body& solid) { return solid.reacts; });
  scene.solid_extents.clear();
  return scene;
}

// Up, across and down again, ducked.
bool is_open_between(const Scene& scene, const Vec3& from, const Vec3& to) {
  const double lift = half_height(Hull::ducked) + 1;
  const double top = std::max(from.z, to.z) + lift;
  const Vec3& lower = from.z < to.z ? from : to;
  return trace(scene, Hull::ducked, r(with_z(from, top)), r(with_z(to, top))).fraction == 1 &&
         trace(scene, Hull::ducked, r(with_z(lower, top)), r(with_z(lower, lower.z + lift))).fraction == 1;
}

float jump_seconds(const Settings& settings, const Box& from, const Box& to) {
  const double gravity = std::max(1.0, settings.gravity);
  const double speed = settings.rules().jump_speed();
  const double too_high = to.min.z - from.max.z - (speed * speed / (2 * gravity) + 19);
  const double flight = (speed + std::sqrt(std::max(0.0, -2 * gravity * too_high))) / gravity;
  const Vec3 near = from.nearest(to.centre());
  const double too_long = horizontal_length(to.nearest(near) - near) -
                          flight * (settings.bhop_cap ? 1.2 * kUsualPace : kUncappedPace) - 32;
  const double lack = std::max(too_high, too_long);
  return static_cast<float>(length(to.centre() - from.centre()) / kUsualPace +
                            (lack > 0 ? kTooFarSeconds + kSecondsPerLack * lack : 0));
}

}  // namespace

JumpGraph::JumpGraph(const Scenario& scenario, const Footing& footing, const Box& target) {
  for (const Spot& spot : footing.spots()) add(spot);
  search(scenario, target);
}

void JumpGraph::add(const Spot& spot) {
  std::vector<int>& column = columns_[patch_column(patch_index(spot.feet.x), patch_index(spot.feet.y))];
  const auto found = std::ranges::find_if(column, [&](int index) {
    const Patch& patch = patches_[index];
    return patch.surface == spot.surface && patch_index(patch.spots[0].z) == patch_index(spot.feet.z);
  });
  if (found == column.end()) {
    column.push_back(static_cast<int>(patches_.size()));
    patches_.push_back({{spot.feet}, {spot.feet, spot.feet}, spot.surface});
    return;
  }
  patches_[*found].spots.push_back(spot.feet);
  patches_[*found].box = patches_[*found].box.including(spot.feet);
}

// At any height.
template <class Visit>
void JumpGraph::for_each_near(const Box& box, Visit visit) const {
  for (auto x = patch_index(box.min.x); x <= patch_index(box.max.x); ++x) {
    for (auto y = patch_index(box.min.y); y <= patch_index(box.max.y); ++y) {
      if (const auto column = columns_.find(patch_column(x, y)); column != columns_.end())
        std::ranges::for_each(column->second, visit);
    }
  }
}

void JumpGraph::search(const Scenario& scenario, const Box& target) {
  const Scene scene = fixed_solids(scenario.scene());
  const Box region = scenario.world->bounds.value_or(target);
  Dijkstra<float> open;
  // `end_for` gives the point at which a jump from a spot would end.
  const auto offer_jumps_to = [&](const Box& box, float seconds, const auto& end_for) {
    const Box reach = box.grown({kWidestGap, kWidestGap, 0});
    for_each_near({region.nearest(reach.min), region.nearest(reach.max)}, [&](int index) {
      Patch& patch = patches_[index];
      const float total = seconds + jump_seconds(scenario.settings, patch.box, box);
      if (total > patch.seconds - 0.1F) return;
      const auto is_open_from = [&](const Vec3& spot) { return is_open_between(scene, spot, end_for(spot)); };
      const Vec3 nearest = *std::ranges::min_element(
          patch.spots, {}, [&](const Vec3& spot) { return length(spot - box.centre()); });
      const bool is_open = is_open_from(nearest) ||
                           (patch.spots.size() > 1 && is_open_from(patch.spots[patch.spots.size() / 2]));
      if (open.relax(patch.seconds, total + (is_open ? 0 : kBlockedSeconds), index))
        patch.onward = end_for(nearest);
    });
  };
  // A box is entered by the hull's edge, at any height of the body.
  const auto offer_jumps_into = [&](const Box& box, double reach, float seconds) {
    const Box feet = box.moved({0, 0, -36}).grown({reach, reach, 36});
    offer_jumps_to(feet, seconds, [&](const Vec3& spot) { return feet.nearest(spot); });
  };
  offer_jumps_into(target, 40, 0);

  std::multimap<int, const Trigger*> arrivals;
  for (const Trigger& trigger : scene.triggers) {
    if (trigger.kind == Trigger::Kind::teleport) arrivals.emplace(patch_under(trigger.vector), &trigger);
  }
  while (const auto next = open.next([&](int index) { return patches_[index].seconds; })) {
    const Patch& patch = patches_[next->node];

    offer_jumps_to(patch.box, next->cost, [&](const Vec3& from) -> Vec3 {
      return *std::ranges::min_element(patch.spots, {},
                                       [&](const Vec3& spot) { return length(spot - from); });
    });
    for (auto [entry, end] = arrivals.equal_range(next->node); entry != end; ++entry)
      offer_jumps_into(entry->second->bounds, 15, next->cost);
  }
}

// A fall counts for little.
int JumpGraph::patch_under(const Vec3& feet) const {
  int nearest = -1;
  double least = INFINITY;
  for_each_near(Box{feet, feet}.grown({32, 32, 0}), [&](int index) {
    const Vec3 way = patches_[index].box.nearest(feet) - feet;
    const double distance = horizontal_length(way) + (way.z > 0 ? way.z : -0.2 * way.z);
    if (distance >= least) return;
    least = distance;
    nearest = index;
  });
  return nearest;
}

float JumpGraph::seconds_from(const Vec3& feet) const {
  const int index = patch_under(feet);
  if (index < 0) return INFINITY;
  const Patch& patch = patches_[index];
  const double behind = length(patch.onward - feet) - length(patch.onward - patch.box.centre());
  return patch.seconds + static_cast<float>(behind / kUsualPace);
}

}  // namespace strafeopt::goldsrc
