#include "search/cell_table.hpp"

#include <algorithm>

#include "search/sharing.hpp"

namespace strafeopt::search {

void CellTable::reset(std::size_t slots, int threads) {
  constexpr std::size_t kBlock = 256;
  slots_.resize(std::bit_ceil(std::max(slots, kBlock)));
  mask_ = slots_.size() - 1;
  shift_ = std::countl_zero(std::uint64_t{mask_});
  overflowed_ = false;
  share_evenly(slots_.size() / kBlock, threads,
               [&](std::size_t block) { std::memset(&slots_[block * kBlock], 0, kBlock * sizeof(Slot)); });
}

void CellTable::extend() {
  slots_.resize(2 * slots_.size() + mask_ + 1);
  overflowed_ = false;
}

}  // namespace strafeopt::search
