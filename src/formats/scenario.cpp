#include "formats/scenario.hpp"

#include <fmt/core.h>

#include "formats/free_position.hpp"
#include "formats/game_log.hpp"
#include "formats/game_start.hpp"
#include "formats/trigger_boxes.hpp"
#include "goldsrc/game/entities/level.hpp"
#include "goldsrc/game/world/trace.hpp"
#include "hltas/play/unstuck.hpp"

namespace strafeopt::goldsrc {
namespace {

// Loading steps the entities through all of it.
constexpr double kLatestStart = 3600;

double read_start_time(const Value& time, const Ruleset& rules) {
  const double seconds = time.number_or(rules.start_time, 1, kLatestStart);
  if (std::abs(seconds * 1000 - std::round(seconds * 1000)) > 1e-6)
    time.fail("'start.time' must be a whole number of milliseconds",
              fmt::format("write time = {:.3f}", seconds));
  return seconds;
}

// The state after a frame of the log. What a log does not hold, such as the duck timer, comes from simulating
// it.
void start_from_log(const Value& start, Scenario& scenario) {
  const int wanted = start["frame"].integer(1, INT32_MAX);
  Shadow shadow(scenario, true);
  int frames = 0;
  read_game_log(start["log"].path(), [&](const RecordedFrame& frame) {
    // A command's health is that which the one before it left.
    if (frames == wanted) {
      shadow.player.health = frame.health.value_or(shadow.player.health);
      return false;
    }
    shadow.prepare(frame);
    shadow.advance(frame);
    shadow.player.ducking = frame.after.ducking;
    scenario.start_yaw = frame.command.yaw * kDegreesPerStep;
    ++frames;
    return true;
  });
  if (frames < wanted) {
    start["frame"].fail(fmt::format("the log has only {} frames", frames),
                        "name one of those, counting from 1");
  }
  scenario.start = shadow.player;
  scenario.start_world = shadow.world;
}

void start_from_spawn(const Value& spawn, Scenario& scenario) {
  const auto& spawns = scenario.world->spawns;
  if (spawns.empty()) spawn.fail("the world has no spawn point", "give a position instead");
  const Spawn& chosen = spawns[spawn.integer(1, static_cast<int>(spawns.size())) - 1];
  // The game puts a new player one unit above the spawn point.
  scenario.start.position = r(chosen.position + Vec3{0, 0, 1});
  scenario.start_yaw = chosen.yaw;
}

// The one key that says where the run starts.
Value start_source(const Value& start) {
  Value source = start["position"];
  for (const char* key : {"spawn", "log", "from"}) {
    if (!start[key]) continue;
    if (source)
      start[key].fail(fmt::format("'{}' already gives the start", source.name()), "keep one of the two");
    source = start[key];
  }
  if (start["frame"] && !start["log"])
    start["frame"].fail("'frame' needs a log", "add log = \"taslogger.log\"");
  for (const char* key : {"velocity", "ducked"}) {
    if (start["log"] && start[key]) start[key].fail("the log already gives this", "remove the key");
  }
  return source;
}

std::string stuck_remedy(const Scenario& scenario) {
  const Hull hull = scenario.start.hull();
  std::string remedy =
      fmt::format("give the player's centre, {} units above the floor and over 16 from any wall",
                  half_height(hull) + 0.03125);
  if (const auto free = nearest_free_position(scenario.scene(), hull, scenario.start.position)) {
    remedy += fmt::format("; the nearest free place is position = [{:.9g}, {:.9g}, {:.9g}]", free->x, free->y,
                          free->z);
  }
  return remedy;
}

// So that the start can follow a surface that a sweep moves.
void settle_start(const Value& key, Scenario& scenario) {
  constexpr double kFarthest = 8192;
  Player& player = scenario.start;
  // A short trace ends nearer to the surface than a long one's rounding does.
  for (const double depth : {kFarthest, 1.0}) {
    const Trace below =
        trace(scenario.scene(), player.hull(), player.position, r(player.position - Vec3{0, 0, depth}));
    if (below.fraction == 1 && depth == kFarthest)
      key.fail("there is nothing to settle on within 8192 units below the start",
               "move the start, or remove this line");
    player.position = below.end;
  }
}

void read_start(const Value& root, const Gear& gear, Scenario& scenario) {
  const Value start = root["start"];
  start.allow_keys({"position", "velocity", "yaw", "ducked", "spawn", "log", "frame", "health", "time",
                    "settle", "weapons", "items", "armor", "from"});
  const Value source = start_source(start);
  const Vec3 velocity = start["velocity"] ? start["velocity"].vector() : Vec3{};
  scenario.start = starting_player({}, velocity, start["ducked"].boolean_or(false));
  scenario.start.gear = gear;
  if (!scenario.start.ducked) scenario.start.eye = scenario.settings.rules().standing_eye;
  if (start["log"]) {
    start_from_log(start, scenario);
  } else if (start["from"]) {
    if (start["time"]) start["time"].fail("a level change sets the clock", "remove this line");
    start_from_map(source, scenario);
  } else if (is_game_spawn(start)) {
    start_at_game_spawn(root, scenario);
  } else if (start["spawn"]) {
    start_from_spawn(source, scenario);
  } else if (names_trigger(source)) {
    scenario.start.position = trigger_as_start(source, scenario.scene(), scenario.start.hull());
  } else {
    scenario.start.position = r(source.vector());
  }
  scenario.start.health = r(start["health"].number_or(scenario.start.health, 0.001));
  scenario.start_yaw = start["yaw"].number_or(scenario.start_yaw);
  scenario.start.position = nudged_free(scenario.scene(), scenario.settings.build, scenario.start);
  if (scenario.scene().inside_solid(scenario.start.hull(), scenario.start.position)) {
    source.fail("the start is inside a solid", stuck_remedy(scenario));
  }
  if (start["settle"].boolean_or(false)) settle_start(start["settle"], scenario);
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

bool is_given_instead(const Value& usual, const Value& other) {
  if (!usual || !other) return static_cast<bool>(other);
  // Only a file has lines.
  if ((usual.location().line == 0) == (other.location().line == 0))
    other.fail(fmt::format("'{}' already gives this", usual.name()), "keep one of the two");
  return other.location().line == 0;
}

Scenario read_scenario(const Value& root) {
  root.allow_keys({"format", "model", "game", "world", "start", "goal", "player"});
  Scenario scenario;
  read_game(root["game"], scenario);
  scenario.player_limits = read_player_limits(root["player"]);
  if (scenario.player_limits) scenario.zero_ms = false;
  const Gear gear = read_gear(root, scenario.settings);
  const Hosting hosting = hosting_for(scenario.settings, gear);
  const double start_time = read_start_time(root["start"]["time"], scenario.settings.rules());
  const bool moves = root["world"]["moving"].boolean_or(true);
  scenario.world = std::make_shared<World>(read_world(
      root["world"], scenario.settings.build, moves ? std::optional(start_time) : std::nullopt, hosting));
  if (moves) scenario.start_world = scenario.world->level->start;
  if (root["world"]["map"]) scenario.map = root["world"]["map"].path();
  read_start(root, gear, scenario);
  read_tour_and_goal(root, scenario);
  if (scenario.zero_ms && (root["goal"]["seconds"] || scenario.goal.measures_jump()))
    root["game"]["zero_ms"].fail("this goal needs frames of one length", "remove this line");
  return is_game_spawn(root["start"]) ? with_header(root, scenario) : scenario;
}

}  // namespace strafeopt::goldsrc
