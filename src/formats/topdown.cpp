#include "formats/topdown.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "formats/csv.hpp"
#include "formats/plane_values.hpp"
#include "topdown/goal.hpp"

namespace strafeopt::topdown {
namespace {

constexpr Tunable<Rules> kTunables[] = {{"force", &Rules::force, 1, 1e5},
                                        {"max_speed", &Rules::max_speed, 1, 3840},
                                        {"damping", &Rules::damping, 0, 1e3},
                                        {"sideways_damping", &Rules::sideways_damping, 0, 1e3},
                                        {"player_mass", &Rules::player_mass, 0.01, 1e3},
                                        {"crate_mass", &Rules::crate_mass, 0.01, 1e3},
                                        {"crate_damping", &Rules::crate_damping, 0, 1e3},
                                        {"crate_spring", &Rules::crate_spring, 0, 1e3}};

Box read_square(const Value& value, const Scenario& scenario) {
  value.numbers(2);
  const auto parts = value.items();
  const Box square = square_at(parts[0].integer(-1000, 1000), parts[1].integer(-1000, 1000));
  for (const Box& wall : scenario.walls) {
    if (wall.overlaps(square.grown({-0.5, -0.5, 0})))
      value.fail("this square is in a wall", "choose a free one");
  }
  return square;
}

std::optional<std::size_t> crate_on(const Scenario& scenario, const Box& square) {
  for (std::size_t i = 0; i < scenario.crate_count; ++i) {
    if (square.contains(scenario.start.crates[i].position)) return i;
  }
  return std::nullopt;
}

void read_world(const Value& world, Scenario& scenario) {
  world.allow_keys({"crates", "wall"});
  for (const Value& table : world["wall"].items()) {
    const Box& wall = scenario.walls.emplace_back(read_rectangle(table));
    if (std::min(wall.max.x - wall.min.x, wall.max.y - wall.min.y) < 1) {
      table.fail("this wall is less than a pixel thick", "move its min and max apart");
    }
  }
  for (const Value& item : world["crates"].items()) {
    const Box square = read_square(item, scenario);
    if (crate_on(scenario, square)) item.fail("two crates are on one square", "remove one");
    if (scenario.crate_count == kMaxCrates) {
      item.fail(fmt::format("a world may have {} crates at most", kMaxCrates),
                "remove those far from the route");
    }
    scenario.start.crates[scenario.crate_count++].position = r(square.centre());
  }
}

void read_start(const Value& start, Scenario& scenario) {
  start.allow_keys({"position", "velocity"});
  Motion& player = scenario.start.player;
  player.position = r(read_pair(start["position"]));
  if (start["velocity"]) player.velocity = r(read_pair(start["velocity"]));
  std::vector<Box> solids = scenario.walls;
  for (std::size_t i = 0; i < scenario.crate_count; ++i) {
    const Vec3 centre = scenario.start.crates[i].position;
    solids.push_back(Box{centre, centre}.grown({kHalfTile, kHalfTile, 0}));
  }
  for (const Box& solid : solids) {
    if (solid.distance(player.position) >= kHalfTile) continue;
    start["position"].fail("the start is inside a wall or a crate",
                           "give the player's centre, 16 pixels or more from either");
  }
}

void read_goal(const Value& goal, Scenario& scenario) {
  goal.allow_keys({"reach", "crates", "max_frames"});
  scenario.max_frames = goal["max_frames"].integer_or(scenario.max_frames, 1, 1000000);
  if (goal["reach"]) {
    const Box box = read_rectangle(goal["reach"]);
    for (const Box& wall : scenario.walls) {
      if (std::max({wall.distance(box.min), wall.distance(box.max), wall.distance({box.min.x, box.max.y, 0}),
                    wall.distance({box.max.x, box.min.y, 0})}) < kHalfTile) {
        goal["reach"].fail("the goal is inside a wall", "the player's centre stays 16 pixels from any wall");
      }
    }
    scenario.reach = box;
  }
  for (const Value& item : goal["crates"].items()) {
    item.allow_keys({"from", "to"});
    const auto crate = crate_on(scenario, read_square(item["from"], scenario));
    if (!crate) item["from"].fail("no crate starts on this square", "name one of world.crates");
    const Box square = read_square(item["to"], scenario);
    for (const Delivery& other : scenario.deliveries) {
      if (other.crate != *crate && other.square.min != square.min) continue;
      item.fail("this crate or square is already in the goal", "name each once");
    }
    scenario.deliveries.push_back({*crate, square});
  }
}

Keys read_keys(const CsvReader& csv, std::size_t column) {
  const std::string letters = lower_case(csv.text(column));
  if (letters == "-") return 0;
  if ((letters.empty() && csv.is_captioned()) || letters.find_first_not_of("udlr") != std::string::npos) {
    throw InputError(csv.location(),
                     fmt::format("'keys' is \"{}\"", one_line(csv.text(column).substr(0, 40))),
                     "write some of the letters u, d, l and r, or - for none; remove a row that is no frame");
  }
  Keys keys = 0;
  for (const char letter : letters) keys |= 1U << std::string_view("udlr").find(letter);
  return keys;
}

}  // namespace

Scenario read_scenario(const Value& root) {
  root.allow_keys({"format", "model", "game", "world", "start", "goal"});
  Scenario scenario;
  read_tunables(root["game"], kTunables, scenario.rules);
  read_world(root["world"], scenario);
  read_start(root["start"], scenario);
  read_goal(root["goal"], scenario);
  return scenario;
}

std::vector<Keys> parse_script(std::string_view text, const std::string& file) {
  CsvReader csv(text, file, {"keys"});
  const std::size_t column = csv.column("keys");
  std::vector<Keys> script;
  while (csv.next_row()) script.push_back(read_keys(csv, column));
  return script;
}

std::string format_script(std::span<const Keys> script) {
  std::string text = "frame,keys\n";
  for (std::size_t i = 0; i < script.size(); ++i) text += fmt::format("{},{}\n", i + 1, keys_text(script[i]));
  return text;
}

std::string format_trace(const Scenario& scenario, std::span<const Keys> script,
                         std::span<const Snapshot> states) {
  const auto pair = [](const Vec3f& v) { return fmt::format(",{:.9g},{:.9g}", v.x, v.y); };
  std::string text = "frame,keys,x,y,vx,vy";
  for (std::size_t i = 1; i <= scenario.crate_count; ++i) text += fmt::format(",crate{0}_x,crate{0}_y", i);
  for (std::size_t frame = 1; frame < states.size(); ++frame) {
    const Snapshot& state = states[frame];
    text += fmt::format("\n{},{}", frame, keys_text(script[frame - 1]));
    text += pair(state.player.position) + pair(state.player.velocity);
    for (std::size_t i = 0; i < scenario.crate_count; ++i) text += pair(state.crates[i].position);
  }
  return text + '\n';
}

}  // namespace strafeopt::topdown
