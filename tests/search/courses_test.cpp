// Whole courses: exploration, and what it says of a miss.

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "engine/goldsrc/exploration.hpp"
#include "engine/goldsrc/legs.hpp"
#include "engine/problem.hpp"
#include "formats/scenario.hpp"
#include "goldsrc/game/simulator.hpp"
#include "search/explore/transition_graph.hpp"
#include "support/files.hpp"

namespace strafeopt::test {
namespace {

std::filesystem::path course_path(const std::string& name) {
  return project_path("scenarios/courses/" + name + ".toml");
}

search::Options brief_exploration() {
  return {.effort = search::Effort::quick, .effort_scale = 0.1, .refine = false};
}

search::Descriptor descriptor_at(float x, float speed) {
  const auto cell = static_cast<std::uint64_t>(x) + 1;
  return {.position = {x, 0, 0}, .cell = cell, .district = cell, .speed = speed};
}

TEST_CASE("a transition graph knows the cheapest way on and the speed that it needs, also when unpacked") {
  search::TransitionGraph graph;
  const int start = graph.add(descriptor_at(0, 0));
  const int edge = graph.record({start, {0, 0, 0}, 300, descriptor_at(300, 400), 1});
  const int side = graph.record({start, {0, 0, 0}, 0, descriptor_at(200, 100), 2});
  graph.record({edge, {300, 0, 0}, 500, {.position = {900, 0, 0}}, 1});
  graph.record({side, {200, 0, 0}, 100, {.position = {900, 0, 0}}, 3});
  graph.update_costs_to_go();
  CHECK(graph.node(start).to_go == 2);
  // The first move adds 400² - 300² to the square, and the second needs 500.
  CHECK(graph.node(start).course.needed_speed == Approx(std::sqrt(180000.0)));

  std::string packed;
  graph.pack_into(packed);
  std::string_view bytes = packed;
  search::TransitionGraph copy = search::TransitionGraph::unpack_from(bytes);
  copy.update_costs_to_go();
  CHECK(copy.node(start).to_go == 2);
  CHECK(copy.node(side).to_go == 3);
}

TEST_CASE("under a cap, an edge pays for the ground beside its move too") {
  const bool is_capped = GENERATE(false, true);
  search::TransitionGraph graph;
  const int from = graph.add(descriptor_at(0, 0));
  search::Descriptor end = descriptor_at(300, 300);
  graph.add(end);
  // The move runs across the line between the cells' points, at 300 units a second.
  end.position = {150, 15, 0};
  graph.record({from, {150, -15, 0}, 300, end, 0.1F, is_capped});
  CHECK(graph.edges(from)[0].seconds == Approx(is_capped ? 1 : 0).margin(0.005));
}

TEST_CASE("exploration gives the same route on any number of threads") {
  const auto scenario = goldsrc::load_scenario(course_path("hops"));
  search::Options options = brief_exploration();
  options.threads = 1;
  const auto alone = goldsrc::explore_route(scenario, options);
  options.threads = 3;
  CHECK(goldsrc::explore_route(scenario, options).commands == alone.commands);
  CHECK(goldsrc::arrival_score(scenario, alone.commands));
}

class MemoryCheckpoint : public search::Checkpoint {
 public:
  std::optional<std::string> load(const std::string& key) override {
    return kept.contains(key) ? std::optional(kept[key]) : std::nullopt;
  }
  void save(const std::string& key, std::string_view bytes) override { kept[key] = bytes; }

  std::map<std::string, std::string> kept;
};

TEST_CASE("exploration goes on from a checkpoint to the same route, and tells of each better one", "[slow]") {
  const auto scenario = goldsrc::load_scenario(course_path("hops"));
  search::Options options = brief_exploration();
  options.refine = true;
  std::vector<double> scores;
  const auto whole = goldsrc::explore_route(scenario, options, [&](const goldsrc::Route& best) {
    scores.push_back(goldsrc::arrival_score(scenario, best.commands).value());
  });
  CHECK(scores.size() >= 2);
  CHECK(std::is_sorted(scores.rbegin(), scores.rend()));

  MemoryCheckpoint first;
  bool stops = false;
  options.checkpoint = &first;
  options.on_phase = [&](const std::string& phase) {
    stops = stops || phase.find("pass 2") != std::string::npos;
  };
  options.should_stop = [&] { return stops; };
  CHECK(goldsrc::explore_route(scenario, options).stopped_early);
  CHECK(first.kept.size() == 1);
  MemoryCheckpoint second;
  second.kept = first.kept;
  options.checkpoint = &second;
  options.should_stop = {};
  CHECK(goldsrc::explore_route(scenario, options).commands == whole.commands);
}

TEST_CASE("a map with a timer is solved with no scenario, to a pinned time", "[slow]") {
  const Scratch scratch;
  const auto result = run_program({"solve", project_path("scenarios/maps/hops.bsp").string(), "--effort",
                                   "quick", "--json", "-o", scratch.path("hops.hltas")});
  REQUIRE(result.status == 0);
  const auto json = nlohmann::json::parse(result.out);
  CHECK(json["timer"].get<double>() == Approx(3.76));
  CHECK(json["simulated_frames"] == 6723661);
}

TEST_CASE("a map with no timer is refused, with how to name a goal") {
  const auto result = run_program({"solve", project_path("scenarios/maps/doors.bsp").string()});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, Catch::Contains("goal"));
}

TEST_CASE("exploration works doors, lifts, trains and the knife unaided", "[slow]") {
  for (const char* name : {"distant-button", "lift", "train", "knife"}) {
    CAPTURE(name);
    const auto scenario = goldsrc::load_scenario(course_path(name));
    const auto route = goldsrc::explore_route(scenario, {.effort = search::Effort::quick, .refine = false});
    CHECK(goldsrc::arrival_score(scenario, route.commands));
  }
}

TEST_CASE("a route is flown again leg by leg, and gets faster", "[slow]") {
  using namespace goldsrc;
  const auto scenario = load_scenario(
      course_path("hops"), {"game.rules=half-life", "game.bhop_cap=false", "start.position=[0,0,36.03125]",
                            "goal={reach={min=[-240,-64,0],max=[-200,64,200]}}"});
  // A walk off the platform, and from the teleport's destination on to the goal.
  Route walk;
  SimState state = scenario.start_state();
  for (std::uint16_t yaw = 0; !arrival_score(scenario, walk.commands);) {
    REQUIRE(walk.commands.size() < 500);
    walk.commands.push_back({.msec = 10, .yaw = yaw, .forward = 150, .buttons = kForward});
    if (step(*scenario.world, scenario.settings, state, walk.commands.back()).has(kTeleported))
      yaw = kAngleSteps / 2;
  }
  Incumbent best(scenario);
  best.offer(walk.commands);
  Route flown;
  fly_again(scenario, {.effort = search::Effort::quick, .effort_scale = 0.2}, best, flown);
  flown = best.finish(flown);
  CHECK(arrival_score(scenario, flown.commands).value() <
        0.7 * arrival_score(scenario, walk.commands).value());
  // A stop keeps what the legs before it gained.
  Incumbent stopped(scenario);
  stopped.offer(walk.commands);
  bool is_last_leg = false;
  search::Options options{.effort = search::Effort::quick, .effort_scale = 0.2};
  options.on_phase = [&](const std::string& phase) { is_last_leg = phase.ends_with("leg 2 of 2"); };
  options.should_stop = [&] { return is_last_leg; };
  Route work;
  fly_again(scenario, options, stopped, work);
  CHECK(work.stopped_early);
  CHECK(stopped.fastest().size() < walk.commands.size());

  const auto frames = simulate(*scenario.world, scenario.settings, scenario.start_state(), flown.commands);
  CHECK(std::count_if(frames.begin(), frames.end(),
                      [](const Frame& frame) { return frame.events.has(kTeleported); }) == 1);
}

std::string reason_for_miss(const std::string& name, const std::vector<std::string>& overrides) {
  const auto scenario = goldsrc::load_scenario(course_path(name), overrides);
  const auto route = goldsrc::explore_route(scenario, brief_exploration());
  CHECK(!goldsrc::arrival_score(scenario, route.commands));
  CHECK(!route.explored.empty());
  return route.notes.at(0);
}

TEST_CASE("a miss names what stands in the way", "[slow]") {
  CHECK_THAT(reason_for_miss("distant-button", {"goal.keep_out=[{min=[-1100,0,0],max=[-300,256,600]}]"}),
             Catch::Contains("locked door, func_door 'gate'") && Catch::Contains("func_button"));
  CHECK_THAT(reason_for_miss("lift", {"world.moving=false"}), Catch::Contains("ledge 256 units high"));
  CHECK_THAT(reason_for_miss("train", {"goal.keep_out=[{min=[200,544,0],max=[800,800,600]}]"}),
             Catch::Contains("gap of about 7"));
}

TEST_CASE("a start in a closed room is known to be sealed off") {
  CHECK_THAT(reason_for_miss(
                 "lift",
                 {"world.box=[{min=[-1024,272,200],max=[200,528,210]},{min=[200,272,0],max=[210,528,210]}]"}),
             Catch::Contains("sealed off"));
}

}  // namespace
}  // namespace strafeopt::test
