#include "search/cell_table.hpp"

#include <algorithm>

namespace strafeopt::search {

void CellTable::reset(std::size_t slots, int threads) {
  constexpr std::size_t kBlock = 256;
  slots_.resize(std::bit_ceil(std::max(slots, kBlock)));
  mask_ = slots_.size() - 1;
  shift_ = std::countl_zero(std::uint64_t{mask_});
  overflowed_ = false;
#pragma omp parallel for num_threads(threads) schedule(static)
  for (std::size_t first = 0; first < slots_.size(); first += kBlock)
    std::memset(&slots_[first], 0, kBlock * sizeof(Slot));
}

}  // namespace strafeopt::search
