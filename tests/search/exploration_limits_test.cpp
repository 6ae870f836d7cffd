// Exploration within a memory limit, and across stops.

#include <malloc.h>

#include <catch2/catch.hpp>

#include "engine/goldsrc/exploration.hpp"
#include "formats/scenario.hpp"
#include "running/desk.hpp"
#include "search/explore/transition_graph.hpp"

namespace strafeopt::test {
namespace {

struct LatestRecords final : search::Checkpoint {
  std::optional<std::string> load(const std::string& key) override {
    return kept.contains(key) ? std::optional(kept[key]) : std::nullopt;
  }
  void save(const std::string& key, std::string_view bytes) override { kept[key] = bytes; }
  std::map<std::string, std::string> kept;
};

TEST_CASE("a thinned graph keeps the fastest way to the goal, and to what is wanted") {
  const auto descriptor = [](int x) {
    return search::Descriptor{.position = {static_cast<float>(x), 0, 0},
                              .cell = static_cast<std::uint64_t>(x) + 1};
  };
  search::TransitionGraph graph;
  const int start = graph.add(descriptor(0));
  const auto link = [&](int from, int to) {
    return graph.record({graph.find(descriptor(from).cell), descriptor(from).position, 0, descriptor(to), 1});
  };
  for (int x = 1; x <= 20; ++x) link(0, 1000 + x);
  link(0, 100);
  const int last = link(100, 200);
  const int wanted = link(1020, 2000);
  graph.record({last, {200, 0, 0}, 0, {.position = {300, 0, 0}}, 1});

  const std::vector<int> new_index = graph.thin(start, std::vector{wanted, 2, 3}, 0.2);
  CHECK(graph.size() == 6);
  CHECK(graph.find(descriptor(1001).cell) == search::TransitionGraph::kNone);
  graph.update_costs_to_go();
  graph.update_depths(new_index[start]);
  CHECK(graph.node(new_index[start]).to_go == 3);
  CHECK(graph.node(new_index[wanted]).depth == 2);
}

TEST_CASE(
    "exploration that is stopped before it has a way goes on to the same route, however little its memory") {
  const auto scenario = goldsrc::load_scenario(project_path("scenarios/courses/hops.toml"));
  search::Options options{
      .effort = search::Effort::quick, .effort_scale = 0.1, .refine = false, .threads = 1};
  options.memory_bytes = GENERATE(std::size_t{1} << 20U, std::size_t{1} << 30U);
  const goldsrc::Route whole = goldsrc::explore_route(scenario, options);
  REQUIRE(goldsrc::arrival_score(scenario, whole.commands));

  std::map<std::string, std::string> kept;
  std::uint64_t frames_before = 0;
  goldsrc::Route route;
  for (const int rounds : {1, 3, 8, INT_MAX}) {
    LatestRecords checkpoint;
    checkpoint.kept = kept;
    int polls = 0;
    options.checkpoint = &checkpoint;
    options.should_stop = [&] { return ++polls >= rounds; };
    route = goldsrc::explore_route(scenario, options);
    if (rounds == 1) CHECK_FALSE(goldsrc::arrival_score(scenario, route.commands));
    CHECK(route.simulated_frames > frames_before);
    frames_before = route.simulated_frames;
    kept = checkpoint.kept;
  }
  CHECK(route.commands == whole.commands);
  CHECK(route.simulated_frames == whole.simulated_frames);
}

TEST_CASE("exploration of a floor with no way to the goal stays within its memory", "[slow]") {
  const Desk desk;
  desk.write("wide.toml", R"(
    world.box = [{ min = [-4000, -4000, -16], max = [4000, 4000, 0] }]
    start.position = [0, 0, 36.03125]
    goal.reach = { min = [0, 0, 900], max = [64, 64, 964] })");
  const auto scenario = goldsrc::load_scenario(desk.path("wide.toml"));
  const auto growth_within = [&](std::size_t limit) {
    const auto heap = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); };
    double first = 0;
    double most = 0;
    int rounds = 0;
    const auto watch = [&] {
      if (++rounds == 1) first = heap();
      if (rounds % 8 == 0) most = std::max(most, heap());
      return rounds == 160;
    };
    goldsrc::explore_route(scenario, {.threads = 1, .memory_bytes = limit, .should_stop = watch});
    return most - first;
  };
  constexpr std::size_t kLimit = 16 << 20;
  CHECK(growth_within(kLimit) < kLimit);
  CHECK(growth_within(100 * kLimit) > kLimit);
}

}  // namespace
}  // namespace strafeopt::test
