// Maneuvers in vector lanes, against the scalar simulator on the whole world.

#include <catch2/catch.hpp>
#include <set>

#include "core/files.hpp"
#include "formats/scenario.hpp"
#include "formats/trace_csv.hpp"
#include "goldsrc/search/explore/course_model.hpp"
#include "support/files.hpp"
#include "support/instruction_sets.hpp"
#include "support/yard.hpp"

namespace strafeopt::goldsrc {
namespace {

using ManeuverTrial = search::Trial<SearchState, Maneuver>;

void check_trial(const Scenario& scenario, const CourseModel& model, const SearchState& from,
                 const ManeuverTrial& trial) {
  SearchState alone = from;
  std::vector<Command> commands;
  const Outcome outcome = model.roll_out(alone, trial.move, &commands);
  SimState exact{from.player, from.world};
  // The aim lies on the move's way, so the miss is of the end alone unless a lane hides that frame.
  search::Aim aim;
  for (const Command& command : commands) {
    step(*scenario.world, scenario.settings, exact, command);
    if (&command == &commands[commands.size() / 2]) aim.point = r(feet_of(exact.player));
  }
  SearchState watched = from;
  const double miss = model.approach(watched, trial.move, aim).miss;
  const bool was_seen =
      exact.player.health <= 0 || miss < 0.01 + 0.03 * length(aim.point - feet_of(exact.player));
  const bool is_exact = exact == SimState{trial.state.player, trial.state.world};
  if (is_exact && was_seen && watched == alone && alone == trial.state &&
      outcome.status == trial.outcome.status && outcome.frames == trial.outcome.frames &&
      outcome.cost == trial.outcome.cost)
    return;
  const Vec3f& p = from.player.position;
  FAIL("from " << p.x << ' ' << p.y << ' ' << p.z << ", " << trial.outcome.frames << " frames for "
               << outcome.frames << (exact.player == trial.state.player ? "" : ", another player")
               << (exact.world == trial.state.world ? "" : ", another world"));
}

// Roams from the start or from the given states, each round from some states in cells that were new. Returns
// the share of the frames that were stepped in lanes.
double roam_in_batches(const Scenario& scenario, std::uint64_t seed, int rounds,
                       std::vector<SearchState> states = {}) {
  const CourseModel model(scenario);
  Random random(seed);
  if (states.empty()) states.push_back(model.start());
  std::set<std::uint64_t> cells;
  double in_lanes = 0;
  double frames = 0;
  for (int round = 0; round < rounds; ++round) {
    std::vector<SearchState> parents;
    std::array<std::vector<ManeuverTrial>, 4> trials;
    for (auto& siblings : trials) {
      const SearchState& from =
          parents.emplace_back(states[states.size() - 1 - random.below(std::min<int>(states.size(), 40))]);
      std::vector<search::Aim> aims;
      model.aims(from, random, aims);
      while (siblings.size() < 12) {
        search::Aim aim = aims[random.below(static_cast<int>(aims.size()))];
        aim.is_strict = random.chance(0.5);
        Maneuver move = model.propose(from, aim, random);
        // Only a harmful fall is offered these.
        constexpr std::array kBugs{Maneuver::Duck::for_jumpbug, Maneuver::Duck::for_duckbug,
                                   Maneuver::Duck::for_edgebug};
        if (random.chance(0.05)) move.duck = kBugs[random.below(3)];
        siblings.push_back({from, move});
      }
    }
    std::size_t next = 0;
    in_lanes += static_cast<double>(model.roll_out_all(
        [&] { return next < trials.size() ? trials[next++] : std::span<ManeuverTrial>(); }));
    for (std::size_t parent = 0; parent < trials.size(); ++parent) {
      for (const ManeuverTrial& trial : trials[parent]) {
        check_trial(scenario, model, parents[parent], trial);
        frames += trial.outcome.frames;
        if (trial.outcome.status == Status::running &&
            cells.insert(model.descriptor(trial.state).cell).second)
          states.push_back(trial.state);
      }
    }
  }
  return in_lanes / frames;
}

// The same from states all along a scenario's recorded trace.
double roam_along_trace(std::filesystem::path file, std::uint64_t seed, int rounds) {
  Scenario scenario = load_scenario(file);
  scenario.goal = {.reach = Box{{0, 0, 9000}, {1, 1, 9001}}};
  const auto commands = parse_trace_commands(read_text(file.replace_extension(".csv")), "trace");
  const auto frames = simulate(*scenario.world, scenario.settings, scenario.start_state(), commands);
  std::vector<SearchState> states;
  for (std::size_t index = 0; index < frames.size(); index += 1 + frames.size() / 40) {
    const Frame& frame = frames[index];
    if (frame.player.health > 0)
      states.push_back({.player = frame.player, .world = without_bystanders(*scenario.world, frame.world)});
  }
  return roam_in_batches(scenario, seed, rounds, states);
}

TEST_CASE("maneuvers in lanes equal the scalar simulator on every instruction set") {
  const std::vector<std::vector<std::string>> variations{
      {"game.rules=cs"},
      {"game.rules=half-life", "game.build=steam-linux", "game.long_jump=true", "game.frame_ms=4"},
      {"game.rules=half-life", "game.zero_ms=true", "game.sv_maxspeed=251.5", "game.sv_gravity=333.3",
       "game.sv_maxvelocity=450"}};
  test::on_every_instruction_set([&](std::uint64_t seed) {
    for (const char* name : {"courses/hops", "courses/train", "routes/surf"}) {
      for (const auto& overrides : variations) {
        CAPTURE(name, overrides);
        CHECK(roam_in_batches(
                  load_scenario(test::project_path("scenarios") / (name + std::string(".toml")), overrides),
                  seed, 6) > 0.3);
      }
    }
  });
}

TEST_CASE("maneuvers in lanes equal the scalar simulator among doors, lifts and triggers", "[slow]") {
  for (const char* folder : {"tests/goldsrc/traces", "scenarios/courses"}) {
    for (const auto& file : test::files_in(test::project_path(folder), ".toml")) {
      CAPTURE(file);
      CHECK(roam_in_batches(load_scenario(file), 1, 30) > 0);
    }
  }
}

TEST_CASE("maneuvers in lanes ride doors and lifts as in the scalar simulator, on every instruction set",
          "[slow]") {
  test::on_every_instruction_set([&](std::uint64_t seed) {
    for (const char* name : {"blocks-cs.toml", "plat.toml", "turntable.toml"}) {
      CAPTURE(name);
      CHECK(roam_along_trace(test::project_path("tests/goldsrc/traces") / name, seed, 8) > 0.3);
    }
  });
}

TEST_CASE("maneuvers in lanes equal the scalar simulator inside healers, and beside what has vanished") {
  const std::string rules = GENERATE("cs", "half-life");
  Yard yard;
  yard.map.brush({{-2048, -2048, 0}, {150, 2048, 400}}, R"("classname" "trigger_hurt" "dmg" "-2")")
      .brush({{100, -2048, 0}, {2048, 100, 400}},
             R"("classname" "trigger_hurt" "targetname" "spa" "dmg" "-6")")
      .brush({{-200, -100, 0}, {-100, 100, 40}},
             R"("classname" "trigger_multiple" "target" "spa" "wait" "1")")
      .brush({{-100, 100, 0}, {100, 200, 80}}, R"("classname" "trigger_once" "target" "pane" "delay" "0.2")")
      .brush({{-100, 200, 0}, {100, 220, 80}},
             R"("classname" "func_breakable" "targetname" "pane" "health" "9")")
      .brush({{-100, -300, 0}, {100, -100, 16}},
             R"("classname" "func_door" "angle" "-2" "speed" "20" "wait" "1")");
  yard.load({"game.rules=" + rules, "start.health=20", "goal.reach={min=[0,0,9000],max=[1,1,9001]}"});
  CHECK(roam_in_batches(yard.scenario, 3, 25) > 0.5);
}

// The traces hold the scalar simulator to Valve's server, and this holds the lanes to it in the same places.
TEST_CASE("maneuvers in lanes equal the scalar simulator all along Valve's traces", "[slow]") {
  const auto folder = test::shared_path("reference/valve");
  if (!folder) return;
  double shares = 0;
  int places = 0;
  for (const auto& file : test::files_in(*folder, ".toml")) {
    CAPTURE(file);
    shares += roam_along_trace(file, 4, 8);
    ++places;
  }
  CHECK(shares > 0.4 * places);
}

TEST_CASE("maneuvers in lanes equal the scalar simulator on the reference courses", "[slow]") {
  const auto folder = test::shared_path("reference");
  if (!folder) return;
  for (const char* maps : {"courses", "courses/hard", "courses/destructo", "entities"}) {
    const auto files = test::files_in(*folder / maps, ".toml");
    double shares = 0;
    for (const auto& file : files) {
      CAPTURE(file);
      shares += roam_in_batches(load_scenario(file), 2, 10);
    }
    CHECK(shares > 0.5 * static_cast<double>(files.size()));
  }
}

}  // namespace
}  // namespace strafeopt::goldsrc
