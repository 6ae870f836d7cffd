#include "search/cell_table.hpp"

#include <algorithm>

namespace strafeopt::search {

void CellTable::reset(std::size_t slots, int threads) {
  slots_.resize(std::bit_ceil(std::max<std::size_t>(slots, 1024)));
  mask_ = slots_.size() - 1;
  shift_ = std::countl_zero(std::uint64_t{mask_});
  overflowed_ = false;
#pragma omp parallel for num_threads(threads) schedule(static)
  for (Slot& slot : slots_) slot = {};
}

}  // namespace strafeopt::search
