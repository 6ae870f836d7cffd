#include <fmt/core.h>

#include "formats/plane_values.hpp"
#include "formats/stance.hpp"

namespace strafeopt::stance {
namespace {

constexpr Tunable<Rules> kTunables[] = {{"stamina", &Rules::stamina, 0, 1e4},
                                        {"stamina_regen", &Rules::stamina_regen, 0, 1e4},
                                        {"sprint_drain", &Rules::sprint_drain, 0, 1e4},
                                        {"acceleration", &Rules::acceleration, 0.1, 1e4},
                                        {"turn_rate", &Rules::turn_rate, 1, 1e5},
                                        {"steering_speed", &Rules::steering_speed, 0.1, 100},
                                        {"mount_acceleration", &Rules::mount_acceleration, 0.1, 1e4},
                                        {"mount_turn_rate", &Rules::mount_turn_rate, 1, 1e5},
                                        {"mount_time", &Rules::mount_time, 0, 60},
                                        {"mount_reach", &Rules::mount_reach, 0.1, 100},
                                        {"jump_height", &Rules::jump_height, 0, 100},
                                        {"step_height", &Rules::step_height, 0.01, 10},
                                        {"clamber_height", &Rules::clamber_height, 0, 100},
                                        {"clamber_time", &Rules::clamber_time, 0.01, 60},
                                        {"swim_depth", &Rules::swim_depth, 0.01, 10},
                                        {"quick_turn_time", &Rules::quick_turn_time, 0.01, 60},
                                        {"disorientation_time", &Rules::disorientation_time, 0, 60},
                                        {"noise_radius", &Rules::noise_radius, 0, 1e4},
                                        {"mount_noise", &Rules::mount_noise, 0, 100},
                                        {"water_noise", &Rules::water_noise, 0, 100}};

std::vector<std::vector<double>> read_heights(const Value& value) {
  std::vector<std::vector<double>> heights;
  for (const Value& row : value.items()) {
    const std::size_t size = row.items().size();
    if (!heights.empty() && size != heights[0].size()) {
      row.fail(fmt::format("this row has {} heights and the first {}", size, heights[0].size()),
               "give every row the same number");
    }
    heights.push_back(row.numbers(size));
  }
  if (heights.size() < 2 || heights[0].size() < 2) {
    value.fail("a heightfield needs two rows of two heights or more",
               "write, for example, heights = [[0, 0], [0, 5]]");
  }
  return heights;
}

std::vector<Zone> read_zones(const Value& list, const std::string& key, double low) {
  std::vector<Zone> zones;
  for (const Value& table : list.items())
    zones.push_back({read_rectangle(table, {key}), table[key].number(low)});
  return zones;
}

Vec3 read_place(const Value& value, const Terrain& terrain) {
  const Vec3 place = read_pair(value);
  if (!terrain.contains(place)) {
    value.fail(fmt::format("'{}' is outside the terrain", value.name()),
               fmt::format("keep it within [0, 0] and world.size, [{}, {}]", terrain.area.max.x,
                           terrain.area.max.y));
  }
  return place;
}

Terrain read_terrain(const Value& world) {
  world.allow_keys({"size", "heights", "ledge", "water", "surface", "listeners", "mount"});
  Terrain terrain;
  if (world["size"]) terrain.area.max = read_pair(world["size"]);
  if (std::min(terrain.area.max.x, terrain.area.max.y) < 1) {
    world["size"].fail("the terrain is less than a metre across", "write, for example, size = [100, 100]");
  }
  if (world["heights"]) terrain.heights = read_heights(world["heights"]);
  terrain.ledges = read_zones(world["ledge"], "top", -Value::kLargest);
  terrain.waters = read_zones(world["water"], "level", -Value::kLargest);
  terrain.surfaces = read_zones(world["surface"], "noise", 0);
  for (const Value& item : world["listeners"].items()) terrain.listeners.push_back(read_pair(item));
  if (world["mount"]) terrain.mount = read_place(world["mount"], terrain);
  return terrain;
}

Event read_event(const Value& table) {
  using Kind = Event::Kind;
  const auto in_ms = [](double seconds) { return static_cast<int>(std::lround(seconds * 1000)); };
  Event event{static_cast<Kind>(table["kind"].choice({"damage", "knockback", "dash", "zipline"}))};
  if (event.kind == Kind::damage) {
    table.allow_keys({"kind", "time", "amount"});
    event.amount = table["amount"].number(0);
  } else {
    table.allow_keys({"kind", "time", "duration", "window", event.kind == Kind::dash ? "speed" : "velocity"});
    const double duration = table["duration"].number_or(0.25, 0.001, 1e4);
    event.duration_ms = in_ms(duration);
    event.window_ms = in_ms(table["window"].number_or(duration + 1, 0, 1e5));
    if (event.kind == Kind::dash) {
      event.amount = table["speed"].number(0, 1000);
    } else {
      event.velocity = table["velocity"].vector();
    }
  }
  event.start_ms = in_ms(table["time"].number(0));
  return event;
}

void read_start(const Value& start, Scenario& scenario) {
  start.allow_keys({"position", "height", "velocity", "heading", "stamina", "state"});
  Player& player = scenario.start;
  const Vec3 place = read_place(start["position"], scenario.terrain);
  const Footing ground = scenario.footing(place);
  const double height = start["height"].number_or(0, 0);
  player.position = with_z(place, ground.height + height);
  if (start["velocity"]) player.velocity = start["velocity"].vector();
  player.facing = std::remainder(start["heading"].number_or(0), 360);
  player.stamina = start["stamina"].number_or(scenario.rules.stamina, 0, scenario.rules.stamina);
  player.airborne = height > 0 || player.velocity.z > 0;
  player.swimming = !player.airborne && ground.deep;
  player.sliding = !player.airborne && ground.steepness() > kSlideStart;

  const auto mode = static_cast<Mode>(start["state"] ? start["state"].choice(mode_names()) : 0);
  player.armed = mode == Mode::in_combat;
  player.mounted = mode == Mode::mounted;
  if ((mode == Mode::swimming || mode == Mode::falling) && player.mode() != mode) {
    start["state"].fail("the terrain does not put the player in this state",
                        "start in deep water, or at a height");
  }
  if (player.mounted && ground.wet) start["state"].fail("a mount cannot be in water", "start on dry ground");
  if (player.mounted) scenario.terrain.mount = place;
  if (const auto& mount = scenario.terrain.mount) {
    player.mount_position = with_z(*mount, scenario.footing(*mount).height);
  }
}

void read_goal(const Value& table, Scenario& scenario) {
  Goal& goal = scenario.goal;
  table.allow_keys({"reach", "max_frames", "maximize", "frames", "unheard"});
  goal.unheard = table["unheard"].boolean_or(false);
  if (table["maximize"]) {
    table["maximize"].choice({"flags"});
    for (const char* key : {"reach", "max_frames"}) {
      if (table[key])
        table[key].fail(fmt::format("'{}' does not go with 'maximize'", key), "keep one of the two");
    }
    goal.maximize_flags = true;
    goal.frames = table["frames"].integer(1, 1000000);
  } else if (table) {
    if (table["frames"]) table["frames"].fail("'frames' needs 'maximize'", "limit a race with max_frames");
    goal.reach = read_rectangle(table["reach"]);
    if (!goal.reach->overlaps(scenario.terrain.area)) {
      table["reach"].fail("the goal is outside the terrain", "move it, or enlarge world.size");
    }
    goal.frames = table["max_frames"].integer_or(300000 / scenario.rules.tick_ms, 1, 1000000);
  }
}

}  // namespace

Scenario read_scenario(const Value& root) {
  root.allow_keys({"format", "model", "game", "world", "event", "start", "goal"});
  Scenario scenario;
  Rules& rules = scenario.rules;
  read_tunables(root["game"], kTunables, rules, {"tick_ms", "flag_limit"});
  rules.tick_ms = root["game"]["tick_ms"].integer_or(rules.tick_ms, 1, 250);
  rules.flag_limit = root["game"]["flag_limit"].integer_or(rules.flag_limit, 1, 1000000);
  scenario.terrain = read_terrain(root["world"]);
  for (const Value& table : root["event"].items()) scenario.events.push_back(read_event(table));
  read_start(root["start"], scenario);
  read_goal(root["goal"], scenario);
  return scenario;
}

}  // namespace strafeopt::stance
