#include <fmt/core.h>

#include "formats/scenario.hpp"
#include "goldsrc/view.hpp"
#include "goldsrc/world/region.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr int kMaxGoalFrames = 1'000'000;

Box read_plain_box(const Value& table) {
  table.allow_keys({"min", "max"});
  return read_box(table);
}

Box read_target(const Value& table, const Scene& scene) {
  const Box box = read_plain_box(table);
  if (is_all_solid(scene, Hull::ducked, box) && is_all_solid(scene, Hull::standing, box)) {
    table.fail(fmt::format("'{}' is inside a solid: the player's centre can be nowhere in it", table.name()),
               "move or enlarge the box; the centre stays 36 above floors (18 ducked) and 16 from walls");
  }
  return box;
}

Objective read_objective(const Value& table) {
  Objective objective{.minimize = static_cast<bool>(table["minimize"])};
  const Value key = table[objective.minimize ? "minimize" : "maximize"];
  objective.kind =
      static_cast<Objective::Kind>(key.choice({"speed", "height", "energy", "position", "velocity"}));
  objective.frames = table["frames"].integer(1, kMaxGoalFrames);
  const Value direction = table["direction"];
  if (objective.kind == Objective::Kind::position || objective.kind == Objective::Kind::velocity) {
    const Vec3 along = direction.vector();
    if (length(along) < 1e-9) direction.fail("the direction has no length", "write, for example, [1, 0, 0]");
    objective.direction = along * (1 / length(along));
  } else if (direction) {
    direction.fail("only \"position\" and \"velocity\" have a direction", "remove this line");
  }
  return objective;
}

Arrival read_arrival(const Value& table) {
  table.allow_keys({"min_speed", "max_speed", "heading", "heading_tolerance", "on_ground"});
  Arrival arrival;
  arrival.min_speed = table["min_speed"].number_or(0, 0);
  arrival.max_speed = table["max_speed"].number_or(kUnlimited, arrival.min_speed);
  if (table["heading"] || table["heading_tolerance"]) {
    const SinCos heading = game_sincos(Build::steam_windows, table["heading"].number());
    arrival.heading = Vec3{heading.cos, heading.sin, 0};
    arrival.heading_cosine =
        game_sincos(Build::steam_windows, table["heading_tolerance"].number_or(10, 0.1, 180)).cos;
  }
  if (table["on_ground"]) arrival.on_ground = table["on_ground"].boolean();
  return arrival;
}

}  // namespace

Goal read_goal(const Value& table, const Scene& scene) {
  Goal goal;
  if (!table) return goal;
  table.allow_keys({"reach", "maximize", "minimize", "frames", "direction", "waypoints", "keep_out", "arrive",
                    "avoid_hurt", "max_fall_damage"});
  if ((table["reach"] ? 1 : 0) + (table["maximize"] ? 1 : 0) + (table["minimize"] ? 1 : 0) != 1) {
    table.fail(
        "a goal needs exactly one of 'reach', 'maximize' and 'minimize'",
        "write reach = { min = [x, y, z], max = [x, y, z] }, or maximize = \"speed\" with frames = 100");
  }
  if (table["reach"]) {
    for (const char* key : {"frames", "direction"}) {
      if (table[key]) table[key].fail(fmt::format("a 'reach' goal has no '{}'", key), "remove this line");
    }
    goal.reach = read_target(table["reach"], scene);
  } else {
    goal.objective = read_objective(table);
  }
  for (const Value& item : table["waypoints"].items()) goal.waypoints.push_back(read_target(item, scene));
  for (const Value& item : table["keep_out"].items()) goal.keep_out.push_back(read_plain_box(item));
  goal.arrival = read_arrival(table["arrive"]);
  goal.avoid_hurt = table["avoid_hurt"].boolean_or(true);
  goal.max_fall_damage = table["max_fall_damage"].number_or(kUnlimited, 0);
  return goal;
}

}  // namespace strafeopt::goldsrc
