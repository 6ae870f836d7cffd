#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <vector>

#include "core/model.hpp"

namespace strafeopt::search {

// Cells come in nested levels, each twice as wide as the one below.
inline constexpr int kLevels = 9;

// A place on the finest grid.
struct GridPoint {
  std::array<std::int32_t, 6> steps{};
  std::uint32_t tag = 0;

  // Never 0.
  std::uint64_t cell(int level) const {
    constexpr std::uint64_t kMixers[] = {0x9E3779B97F4A7C15U, 0xC2B2AE3D27D4EB4FU, 0x165667B19E3779F9U,
                                         0xD6E8FEB86659FD93U, 0xA0761D6478BD642FU, 0xE7037ED1A0B428DBU};
    std::uint64_t key = (std::uint64_t{tag} * kLevels + level) * 0x8EBC6AF09C88C6E3U;
#pragma GCC unroll 6
    for (std::size_t i = 0; i < steps.size(); ++i)
      key += static_cast<std::uint64_t>(steps[i] >> level) * kMixers[i];
    return key | 1U;
  }
};

// Lays the finest grid over places. Shifting it between layers keeps any one border from mattering for long.
class Grid {
 public:
  Grid(double cell_size, Random random) : scale_(static_cast<float>(1 / cell_size)) {
    for (auto& shift : shifts_) shift = random.below(1 << kLevels);
  }

  GridPoint point(const Place& place) const {
    GridPoint result{.tag = place.tag};
#pragma GCC unroll 6
    for (std::size_t i = 0; i < shifts_.size(); ++i) {
      result.steps[i] =
          static_cast<std::int32_t>(static_cast<std::int64_t>(place.coordinates[i] * scale_) + shifts_[i]);
    }
    return result;
  }

 private:
  float scale_;
  std::array<std::int32_t, 6> shifts_{};
};

// A candidate's cost and serial number as one word that orders like the pair.
inline std::uint64_t make_bid(float cost, std::uint32_t serial) {
  const auto bits = std::bit_cast<std::uint32_t>(cost);
  return std::uint64_t{(bits & 0x80000000U) != 0 ? ~bits : bits | 0x80000000U} << 32U | serial;
}

// The lowest bid in each cell. Threads bid at once, without locks; since a minimum does not depend on the
// order of its terms, neither does the outcome.
class CellTable {
 public:
  static constexpr std::uint32_t kLost = UINT32_MAX;
  static constexpr std::size_t kSlotBytes = 16;

  // Empties the table and gives it at least this many slots.
  void reset(std::size_t slots, int threads);
  std::size_t size() const { return slots_.size(); }
  // After this, the bids must be made again in a larger table.
  bool overflowed() const { return overflowed_.load(std::memory_order_relaxed); }

  void prefetch(std::uint64_t cell) const { __builtin_prefetch(&slots_[cell >> shift_]); }

  // The cell's slot if the bid is the lowest so far, else kLost.
  std::uint32_t bid(std::uint64_t cell, std::uint64_t bid) {
    const std::uint32_t index = claim(cell);
    if (index == kLost) return kLost;
    const std::atomic_ref lowest(slots_[index].lowest);
    for (auto seen = lowest.load(std::memory_order_relaxed); bid < seen;) {
      if (lowest.compare_exchange_weak(seen, bid, std::memory_order_relaxed)) return index;
    }
    return kLost;
  }

  // Only once all bids are in.
  bool won(std::uint32_t slot, std::uint64_t bid) const { return slots_[slot].lowest == bid; }

 private:
  struct alignas(kSlotBytes) Slot {
    std::uint64_t cell = 0;
    std::uint64_t lowest = UINT64_MAX;
  };

  std::uint32_t claim(std::uint64_t cell) {
    constexpr int kMaxProbes = 64;
    std::size_t index = cell >> shift_;
    for (int probe = 0; probe < kMaxProbes; ++probe, index = (index + 1) & mask_) {
      const std::atomic_ref owner(slots_[index].cell);
      auto seen = owner.load(std::memory_order_relaxed);
      if (seen == 0 && owner.compare_exchange_strong(seen, cell, std::memory_order_relaxed)) seen = cell;
      if (seen == cell) return static_cast<std::uint32_t>(index);
    }
    overflowed_.store(true, std::memory_order_relaxed);
    return kLost;
  }

  std::vector<Slot> slots_;
  std::size_t mask_ = 0;
  int shift_ = 0;
  std::atomic<bool> overflowed_ = false;
};

}  // namespace strafeopt::search
