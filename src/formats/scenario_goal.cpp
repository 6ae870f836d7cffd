#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "core/text.hpp"
#include "formats/scenario.hpp"
#include "formats/trigger_boxes.hpp"
#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/game/view.hpp"
#include "goldsrc/game/world/region.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr int kMaxGoalFrames = 1'000'000;

Box read_plain_box(const Value& table) {
  if (names_trigger(table)) return trigger_as_goal(table);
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

int read_frames(const Value& table, int frame_ms) {
  if (!is_given_instead(table["frames"], table["seconds"])) return table["frames"].integer(1, kMaxGoalFrames);
  const double seconds = table["seconds"].number(frame_ms / 1000.0, frame_ms * (kMaxGoalFrames / 1000.0));
  return static_cast<int>(seconds * 1000 / frame_ms + 1e-6);
}

TechniqueSet read_techniques(const Value& list) {
  TechniqueSet set = 0;
  for (const Value& item : list.items()) {
    const std::string name = lower_case(item.text());
    if (name == "0 ms ducktap")
      item.fail("a 0 ms ducktap counts as a 'ducktap' here", "name that, or change game.zero_ms");
    if (name == "duck to clear" || name == "edge friction avoided")
      item.fail(
          fmt::format("'{}' is about what would have happened otherwise, so a goal cannot name it", name),
          "remove it");
    set |= bit_of(static_cast<Technique>(item.choice(technique_names())));
  }
  return set;
}

void read_tricks(const Value& table, Goal& goal) {
  goal.forbidden = read_techniques(table["forbid"]);
  goal.required = read_techniques(table["require"]);
  if ((goal.forbidden & goal.required) != 0)
    table["require"].fail("a technique is both required and forbidden", "take it out of one of the lists");
  if (!table["jump"]) return;
  if (!goal.measures_jump())
    table["jump"].fail("only \"jump_distance\" has a kind of jump", "remove this line");
  goal.objective->jump = static_cast<JumpKind>(table["jump"].choice({"long", "count", "bunnyhop"}));
}

Objective read_objective(const Value& table, int frame_ms) {
  Objective objective{.minimize = static_cast<bool>(table["minimize"])};
  const Value key = table[objective.minimize ? "minimize" : "maximize"];
  objective.kind = static_cast<Objective::Kind>(
      key.choice({"speed", "height", "energy", "position", "velocity", "jump_distance"}));
  if (objective.minimize && objective.kind == Objective::Kind::jump_distance)
    key.fail("a jump's distance can only be maximised", "write maximize = \"jump_distance\"");
  objective.frames = read_frames(table, frame_ms);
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

// The nearest first, and then a few others.
std::string label_remedy(const Level& level, const std::string& given,
                         bool (*is_eligible)(const Blueprint&)) {
  constexpr std::size_t kMostListed = 5;
  std::set<std::string> known;
  for (int slot = 1; slot < std::ssize(level.blueprints); ++slot) {
    if (!is_eligible(level.blueprints[slot])) continue;
    for (const std::string& label : labels_of(level, slot)) known.insert(one_line(label));
  }
  if (known.empty()) return "the map has no such entity at all; give a box as 'reach' instead";
  std::vector<std::string> labels(known.begin(), known.end());
  const auto shared_letters = [&](const std::string& label) {
    int count = 0;
    for (std::size_t at = 0; at + 1 < label.size(); ++at)
      count += lower_case(given).find(lower_case(label.substr(at, 2))) != std::string::npos ? 1 : 0;
    return std::pair(count, !label.starts_with('*'));
  };
  std::stable_sort(labels.begin(), labels.end(),
                   [&](const auto& a, const auto& b) { return shared_letters(a) > shared_letters(b); });
  labels.resize(std::min(labels.size(), kMostListed));
  return fmt::format("the nearest names are '{}'; 'strafeopt map' lists them all", fmt::join(labels, "', '"));
}

Targets read_targets(const Value& key, const Level* level, bool is_pressed) {
  if (level == nullptr)
    key.fail("a frozen world has no entities to press or touch", "remove 'moving = false'");
  const auto is_eligible = is_pressed ? can_be_pressed : can_be_touched;
  const std::vector<Slot> slots = entities_labelled(*level, key.text(), is_eligible);
  if (slots.empty()) {
    key.fail(
        fmt::format("no {} is called '{}'", is_pressed ? "button" : "trigger or solid", one_line(key.text())),
        label_remedy(*level, key.text(), is_eligible));
  }
  return {slots, describe(*level, slots[0]).box};
}

EntityGoal read_entity_goal(const Value& table, const Level* level, const Settings& settings) {
  if (table["press"]) return {EntityGoal::Kind::press, read_targets(table["press"], level, true)};
  if (table["touch"]) return {EntityGoal::Kind::touch, read_targets(table["touch"], level, false)};
  const Value timer = table["timer"];
  timer.allow_keys({"start", "stop"});
  const Targets start = read_targets(timer["start"], level, true);
  return {EntityGoal::Kind::timer, read_targets(timer["stop"], level, true), start,
          1.2 * settings.speed_limit()};
}

}  // namespace

Goal read_goal(const Value& table, const World& world, const Settings& settings, int frame_ms) {
  const Scene& scene = world.scene;
  const Level* const level = world.level.get();
  Goal goal{.build = settings.build, .speed_limit = settings.speed_limit(), .frame_ms = frame_ms};
  if (!table) return goal;
  table.allow_keys({"reach", "maximize", "minimize", "press", "touch", "timer", "frames", "direction",
                    "waypoints", "keep_out", "arrive", "avoid_hurt", "max_fall_damage", "seconds", "jump",
                    "forbid", "require", "level", "via"});
  const auto kinds = {"reach", "maximize", "minimize", "press", "touch", "timer", "level"};
  if (std::count_if(kinds.begin(), kinds.end(),
                    [&](const char* key) { return static_cast<bool>(table[key]); }) != 1) {
    table.fail(
        "a goal needs exactly one of 'reach', 'maximize', 'minimize', 'press', 'touch', 'timer' and 'level'",
        "write reach = { min = [x, y, z], max = [x, y, z] }, or maximize = \"speed\" with frames = 100");
  }
  if (table["maximize"] || table["minimize"]) {
    goal.objective = read_objective(table, frame_ms);
  } else {
    for (const char* key : {"frames", "seconds", "direction"}) {
      if (table[key]) table[key].fail(fmt::format("a race has no '{}'", key), "remove this line");
    }
    if (table["reach"]) goal.reach = read_target(table["reach"], scene);
    if (table["level"]) goal.level = read_map_name(table["level"]);
    if (!table["reach"] && !table["level"]) goal.entity = read_entity_goal(table, level, settings);
  }
  for (const Value& item : table["waypoints"].items()) goal.waypoints.push_back(read_target(item, scene));
  for (const Value& item : table["keep_out"].items()) goal.keep_out.push_back(read_plain_box(item));
  goal.arrival = read_arrival(table["arrive"]);
  // The campaign cannot be crossed unharmed.
  goal.avoid_hurt = table["avoid_hurt"].boolean_or(goal.level.empty());
  goal.max_fall_damage = table["max_fall_damage"].number_or(kUnlimited, 0);
  read_tricks(table, goal);
  return goal;
}

}  // namespace strafeopt::goldsrc
