#include "formats/scenario.hpp"

#include <fmt/core.h>

namespace strafeopt::goldsrc {
namespace {

void read_game(const Value& game, Scenario& scenario) {
  std::vector<std::string> keys{"build", "frame_ms", "zero_ms", "bhop_cap", "long_jump"};
  for (const auto& variable : kConsoleVariables) keys.emplace_back(variable.name);
  game.allow_keys(keys);

  Settings& settings = scenario.settings;
  std::vector<std::string> builds;
  builds.reserve(kBuilds.size());
  for (const Build build : kBuilds) builds.emplace_back(name_of(build));
  if (game["build"]) settings.build = kBuilds[game["build"].choice(builds)];
  for (const auto& [name, member] : kConsoleVariables) {
    const bool is_size =
        member == &Settings::max_speed || member == &Settings::max_velocity || member == &Settings::step_size;
    settings.*member = r(game[std::string(name)].number_or(settings.*member, is_size ? 0 : -Value::kLargest));
  }
  settings.bhop_cap = game["bhop_cap"].boolean_or(settings.bhop_cap);
  settings.long_jump = game["long_jump"].boolean_or(settings.long_jump);
  scenario.frame_ms = game["frame_ms"].integer_or(scenario.frame_ms, 1, 255);
  scenario.zero_ms = game["zero_ms"].boolean_or(false);
}

void read_start(const Value& start, Scenario& scenario) {
  start.allow_keys({"position", "velocity", "yaw", "ducked"});
  const Value position = start["position"];
  const Vec3 velocity = start["velocity"] ? start["velocity"].vector() : Vec3{};
  scenario.start = starting_player(position.vector(), velocity, start["ducked"].boolean_or(false));
  scenario.start_yaw = start["yaw"].number_or(0);
  if (scenario.scene().inside_solid(scenario.start.hull(), scenario.start.position)) {
    position.fail("the start is inside a solid",
                  fmt::format("give the player's centre, {} units above the floor and over 16 from any wall",
                              half_height(scenario.start.hull()) + 0.03125));
  }
}

}  // namespace

Box read_box(const Value& table) {
  const Box box{table["min"].vector(), table["max"].vector()};
  if (box.min.x > box.max.x || box.min.y > box.max.y || box.min.z > box.max.z) {
    table["min"].fail(fmt::format("'{}' has a min above its max", table.name()),
                      "put the smaller of each coordinate in min");
  }
  return box;
}

Scenario read_scenario(const Value& root) {
  root.allow_keys({"format", "model", "game", "world", "start", "goal"});
  Scenario scenario;
  read_game(root["game"], scenario);
  scenario.world = std::make_shared<World>(read_world(root["world"], scenario.settings.build));
  if (root["world"]["map"]) scenario.map = root["world"]["map"].path();
  read_start(root["start"], scenario);
  scenario.goal = read_goal(root["goal"], scenario.scene());
  return scenario;
}

}  // namespace strafeopt::goldsrc
