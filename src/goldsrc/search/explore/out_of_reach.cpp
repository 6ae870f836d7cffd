#include "goldsrc/search/explore/out_of_reach.hpp"

#include <queue>
#include <set>

#include "goldsrc/game/entities/level.hpp"
#include "goldsrc/game/world/faces.hpp"
#include "goldsrc/game/world/region.hpp"

namespace strafeopt::goldsrc {
namespace {

// Grown by the hull, the thinnest wall is 32 units thick, so it holds a whole layer of these.
constexpr double kVoxel = 16;
constexpr std::size_t kMostVoxels = 200'000;

using Voxel = std::array<int, 3>;

// Floods the room that a ducked player has, from a box. False if it meets an exit, or does not end. It
// heads for the first exit, so that an open way is found in few steps.
bool is_shut_in(const Scene& walls, const Box& from, std::span<const Box> exits) {
  const auto index = [](double at) {
    return static_cast<int>(std::floor(std::clamp(at, -1e6, 1e6) / kVoxel));
  };
  const Vec3 size = (from.max - from.min) * (1 / kVoxel) + Vec3{2, 2, 2};
  if (size.x * size.y * size.z > kMostVoxels) return false;
  const auto box_of = [](const Voxel& voxel) {
    const Vec3 corner{voxel[0] * kVoxel, voxel[1] * kVoxel, voxel[2] * kVoxel};
    return Box{corner, corner + Vec3{kVoxel, kVoxel, kVoxel}};
  };
  std::priority_queue<std::pair<double, Voxel>> open;
  std::set<Voxel> seen;
  const auto add = [&](const Voxel& voxel) {
    if (seen.insert(voxel).second) open.emplace(-exits[0].distance(box_of(voxel).centre()), voxel);
  };
  for (int x = index(from.min.x); x <= index(from.max.x); ++x) {
    for (int y = index(from.min.y); y <= index(from.max.y); ++y) {
      for (int z = index(from.min.z); z <= index(from.max.z); ++z) add({x, y, z});
    }
  }

  while (!open.empty()) {
    const Voxel voxel = open.top().second;
    open.pop();
    const Box box = box_of(voxel);
    if (is_all_solid(walls, Hull::ducked, box)) continue;
    if (seen.size() > kMostVoxels ||
        std::any_of(exits.begin(), exits.end(), [&](const Box& exit) { return exit.overlaps(box); }))
      return false;
    for (int side = 0; side < 6; ++side) {
      Voxel next = voxel;
      next[side / 2] += side % 2 == 0 ? 1 : -1;
      add(next);
    }
  }
  return true;
}

}  // namespace

std::optional<double> ceiling_below_goal(const Scenario& scenario) {
  // A ducktap and a step can add to a jump.
  const double slack = 46 + std::max(18.0, scenario.settings.step_size);
  const Scene& scene = scenario.scene();
  const Player& start = scenario.start;
  const double gravity = scenario.settings.gravity * start.gravity_scale;
  const bool is_plain =
      scene.triggers.empty() && scene.volumes.empty() && scene.ladders.empty() && scene.conveyors.empty() &&
      start.base_velocity == Vec3f{} && start.friction_scale == 1 &&
      std::none_of(scene.solids.begin(), scene.solids.end(), [](const Body& body) { return body.reacts; });
  if (!scenario.goal.reach || !is_plain || gravity <= 0 ||
      scenario.goal.reach->min.z < start.position.z + slack)
    return std::nullopt;
  const Box region = scenario.world->bounds.value_or(*scenario.goal.reach)
                         .including(start.position)
                         .grown({4096, 4096, 4096});
  std::vector<double> floors;
  for (const Patch& face : upward_faces(scene, region)) {
    const double height = face.outline[0].z;
    const auto is_level = [&](const Vec3& corner) { return corner.z == height; };
    if (face.kind == Patch::Kind::water || !std::all_of(face.outline.begin(), face.outline.end(), is_level))
      return std::nullopt;
  }
  // Clip brushes are in this hull alone.
  for (const Patch& face : upward_faces(scene, region, Hull::standing)) {
    if (face.outline.front().z != face.outline.back().z || face.outline[0].z != face.outline[1].z)
      return std::nullopt;
    floors.push_back(face.outline[0].z);
  }
  std::sort(floors.begin(), floors.end());
  const auto rise = [&](double speed) { return speed > 0 ? speed * speed / (2 * gravity) : 0; };
  const Ruleset& rules = scenario.settings.rules();
  const double jump = rise(scenario.settings.long_jump ? rules.long_jump_speed() : rules.jump_speed());
  double ceiling = start.position.z + rise(start.velocity.z);
  for (const double floor : floors) {
    if (floor <= ceiling + slack) ceiling = std::max(ceiling, floor + jump);
  }
  return scenario.goal.reach->min.z > ceiling + slack ? std::optional(ceiling) : std::nullopt;
}

bool is_sealed_off(const Scenario& scenario) {
  const Goal& goal = scenario.goal;
  const Box* last = next_box(goal, {.waypoint = static_cast<int>(goal.waypoints.size()), .timer_start = 1});
  if (last == nullptr || (goal.entity && goal.entity->finish.slots.size() > 1)) return false;
  Scene walls = scenario.scene();
  std::erase_if(walls.solids, [](const Body& body) { return body.reacts; });
  // A button is pressed through a wall, and a trigger touched by the hull's edge.
  const Box target = last->grown(goal.entity ? Vec3{100, 100, 100} : Vec3{1, 1, 19});
  const Box start = Box{scenario.start.position, scenario.start.position}.grown({1, 1, 19});
  std::vector<Box> ways_out{target};
  std::vector<Box> ways_in{start};
  for (const Trigger& trigger : walls.triggers) {
    if (trigger.kind != Trigger::Kind::teleport && trigger.kind != Trigger::Kind::event) continue;
    ways_out.push_back(trigger.bounds.grown({20, 20, 40}));
    ways_in.push_back(Box{trigger.vector, trigger.vector}.grown({1, 1, 60}));
  }
  // A teleport's destination can be changed.
  const Level* level = scenario.world->level.get();
  const bool is_redirected =
      level != nullptr &&
      std::any_of(level->blueprints.begin(), level->blueprints.end(), [&](const Blueprint& keys) {
        const auto& named = level->named[keys.target];
        return keys.kind == EntityKind::change_target &&
               std::any_of(named.begin(), named.end(),
                           [&](Slot slot) { return level->blueprints[slot].kind == EntityKind::teleport; });
      });
  return (!is_redirected && is_shut_in(walls, target, ways_in)) || is_shut_in(walls, start, ways_out);
}

}  // namespace strafeopt::goldsrc
