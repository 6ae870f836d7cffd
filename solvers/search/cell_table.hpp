#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <cstring>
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
    // Two steps to a word, without the bits that this level ignores.
    std::array<std::uint64_t, 3> words;
    std::memcpy(words.data(), steps.data(), sizeof words);
    const std::uint64_t kept = std::uint64_t{UINT32_MAX << level} * 0x100000001U;
    const std::uint64_t key = (std::uint64_t{tag} * kLevels + level) * 0x8EBC6AF09C88C6E3U +
                              (words[0] & kept) * 0x9E3779B97F4A7C15U +
                              (words[1] & kept) * 0xC2B2AE3D27D4EB4FU +
                              (words[2] & kept) * 0x165667B19E3779F9U;
    return key == 0 ? 1 : key;
  }
};

// Lays the finest grid over places. Shifting it between layers keeps any one border from mattering for long.
class Grid {
 public:
  Grid(double cell_size, Random random) : scale_(static_cast<float>(1 / cell_size)) {
    // Floats of this size are whole numbers, so adding it rounds, and the sum's bits count steps.
    constexpr float kWhole = 0x1.8p23F;
    for (std::size_t axis = 0; axis < 6; ++axis)
      shifts_[axis / 4][axis % 4] = kWhole + static_cast<float>(random.below(1 << kLevels));
  }

  GridPoint point(const Place& place) const {
    GridPoint result;
    locate(place, result);
    return result;
  }

  // The same in place: to copy a point that has just been written stalls the processor.
  void locate(const Place& place, GridPoint& result) const {
    const auto& at = place.coordinates;
    const Four first = Four{at[0], at[1], at[2], at[3]} * scale_ + shifts_[0];
    const Four rest = Four{at[4], at[5]} * scale_ + shifts_[1];
    result.tag = place.tag;
    std::memcpy(result.steps.data(), &first, sizeof first);
    std::memcpy(&result.steps[4], &rest, sizeof rest / 2);
  }

 private:
  // The build keeps the compiler from vectorising, so this does it by hand.
  using Four = float __attribute__((vector_size(16)));

  float scale_;
  Four shifts_[2]{};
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

  // Empties the table and gives it at least this many slots, using up to so many threads.
  void reset(std::size_t slots, int threads);
  std::size_t size() const { return slots_.size(); }
  // Whether a bid found no room. It must be made again, after `extend` or in a larger table.
  bool overflowed() const { return overflowed_.load(std::memory_order_relaxed); }
  // Adds a tier of slots, twice as large as the last. Every bid stays where it is.
  void extend();

  void prefetch(std::uint64_t cell) const { __builtin_prefetch(&slots_[cell >> shift_]); }

  // Makes a bid, and returns the cell's slot, or kLost if there was no room. A thread that has the table to
  // itself may say so, which saves the locked instructions.
  template <bool kIsShared = true>
  std::uint32_t enter(std::uint64_t cell, std::uint64_t bid) {
    const std::uint32_t index = claim<kIsShared>(cell);
    if (index == kLost) return kLost;
    if constexpr (kIsShared) {
      const std::atomic_ref lowest(slots_[index].inverted_lowest);
      auto seen = lowest.load(std::memory_order_relaxed);
      while (~bid > seen && !lowest.compare_exchange_weak(seen, ~bid, std::memory_order_relaxed)) {
      }
    } else {
      slots_[index].inverted_lowest = std::max(slots_[index].inverted_lowest, ~bid);
    }
    return index;
  }

  // Whether a bid that was entered is the lowest so far.
  bool leads(std::uint32_t slot, std::uint64_t bid) {
    return slot != kLost &&
           std::atomic_ref(slots_[slot].inverted_lowest).load(std::memory_order_relaxed) == ~bid;
  }

  // The cell's slot if no bid so far is lower, else kLost.
  std::uint32_t bid(std::uint64_t cell, std::uint64_t bid) {
    const std::uint32_t slot = enter(cell, bid);
    return leads(slot, bid) ? slot : kLost;
  }

  // Only once all bids are in.
  bool won(std::uint32_t slot, std::uint64_t bid) const { return slots_[slot].inverted_lowest == ~bid; }

 private:
  // All zeros when empty, which is quickest to write.
  struct alignas(kSlotBytes) Slot {
    std::uint64_t cell;
    std::uint64_t inverted_lowest;
  };

  // Whether the slot is the cell's, or was free and is now.
  template <bool kIsShared>
  static bool take(Slot& slot, std::uint64_t cell) {
    if constexpr (kIsShared) {
      const std::atomic_ref owner(slot.cell);
      auto seen = owner.load(std::memory_order_relaxed);
      if (seen == 0 && owner.compare_exchange_strong(seen, cell, std::memory_order_relaxed)) return true;
      return seen == cell;
    } else {
      // Free or the cell's own is a toss-up, so one branch asks for both.
      if (std::min(slot.cell, slot.cell ^ cell) != 0) return false;
      slot.cell = cell;
      return true;
    }
  }

  // A cell has the first free slot on its path through the tiers. No slot is freed, so it is found again.
  template <bool kIsShared>
  std::uint32_t claim(std::uint64_t cell) {
    constexpr std::size_t kProbes = 16;
    std::size_t first = 0;
    std::size_t mask = mask_;
    for (int shift = shift_; first < slots_.size(); first += mask + 1, mask = 2 * mask + 1, --shift) {
      for (std::size_t probe = 0; probe < kProbes; ++probe) {
        const std::size_t index = first + (((cell >> shift) + probe) & mask);
        if (take<kIsShared>(slots_[index], cell)) return static_cast<std::uint32_t>(index);
      }
    }
    overflowed_.store(true, std::memory_order_relaxed);
    return kLost;
  }

  std::vector<Slot> slots_;
  // Of the first tier.
  std::size_t mask_ = 0;
  int shift_ = 0;
  std::atomic<bool> overflowed_ = false;
};

}  // namespace strafeopt::search
