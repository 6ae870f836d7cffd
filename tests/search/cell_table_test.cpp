#include "search/cell_table.hpp"

#include <catch2/catch.hpp>
#include <map>

namespace strafeopt::search {
namespace {

TEST_CASE("a cell table keeps the lowest bid of every cell as it is extended, shared or not") {
  const bool is_shared = GENERATE(true, false);
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    Random random(seed);
    CellTable table;
    table.reset(1, 1);
    const std::size_t first_size = table.size();
    const auto place = [&](std::uint64_t cell, std::uint64_t bid) {
      if (is_shared) return table.bid(cell, bid);
      const std::uint32_t slot = table.enter<false>(cell, bid);
      return table.leads(slot, bid) ? slot : CellTable::kLost;
    };
    struct Placed {
      std::uint64_t cell;
      std::uint64_t bid;
      std::uint32_t slot;
    };
    std::vector<Placed> placed;
    std::map<std::uint64_t, std::uint64_t> lowest;
    for (std::uint32_t serial = 0; serial < 20'000; ++serial) {
      const std::uint64_t cell = scramble(random.below(5000)) | 1U;
      const std::uint64_t bid = make_bid(static_cast<float>(random.uniform(-9, 9)), serial);
      std::uint32_t slot = place(cell, bid);
      for (; table.overflowed(); slot = place(cell, bid)) table.extend();
      placed.push_back({cell, bid, slot});
      auto& least = lowest.try_emplace(cell, bid).first->second;
      least = std::min(least, bid);
    }
    CHECK(table.size() > 8 * first_size);
    CHECK(std::all_of(placed.begin(), placed.end(), [&](const Placed& entry) {
      const bool is_lowest = lowest.at(entry.cell) == entry.bid;
      const bool has_won = entry.slot != CellTable::kLost && table.won(entry.slot, entry.bid);
      // A bid that is made again must fare as it stands.
      return has_won == is_lowest &&
             place(entry.cell, entry.bid) == (is_lowest ? entry.slot : CellTable::kLost);
    }));
  }
}

}  // namespace
}  // namespace strafeopt::search
