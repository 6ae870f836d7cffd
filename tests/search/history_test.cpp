#include "search/history.hpp"

#include <catch2/catch.hpp>

namespace strafeopt::search {
namespace {

constexpr std::uint32_t kWidth = 12;

void add_random_layer(History<int>& history, Random random, bool is_first) {
  std::vector<std::uint32_t> parents(kWidth);
  for (auto& parent : parents) parent = is_first ? 0 : random.below(kWidth);
  std::ranges::sort(parents);
  auto& links = history.add_layer(1 + random.below(3), kWidth);
  for (std::uint32_t index = 0; index < kWidth; ++index) links[index] = {random.below(1000), parents[index]};
}

// One through each state of the last of `depth` layers.
std::vector<std::vector<int>> runs(const History<int>& history, std::size_t depth) {
  std::vector<std::vector<int>> all(kWidth);
  for (std::uint32_t parent = 0; parent < kWidth; ++parent)
    all[parent] = history.controls_to({0, parent}, 1, depth, {}, 0);
  return all;
}

TEST_CASE("pruning a history changes no run through the layers that it spares") {
  const std::size_t spared = GENERATE(1, 2, 3);
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    History<int> whole;
    History<int> pruned;
    Random random(seed);
    for (std::size_t depth = 1; depth <= 40; ++depth) {
      const Random layer(random.bits());
      add_random_layer(whole, layer, depth == 1);
      add_random_layer(pruned, layer, depth == 1);
      if (!random.chance(0.4)) continue;
      pruned.prune(spared);
      for (std::size_t back = 0; back < std::min(spared, depth); ++back)
        REQUIRE(runs(pruned, depth - back) == runs(whole, depth - back));
    }
  }
}

}  // namespace
}  // namespace strafeopt::search
