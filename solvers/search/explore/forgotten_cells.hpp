#pragma once

#include <cstdint>
#include <vector>

#include "core/random.hpp"

namespace strafeopt::search {

// The cells that were dropped to save memory, as a Bloom filter with one hash: to come to one again is no
// discovery. A new cell that is taken for one of them is only explored a little later.
struct ForgottenCells {
  // Empty until the first is dropped.
  std::vector<std::uint64_t> words;

  void add(std::uint64_t cell) { words[word_of(cell)] |= bit_of(cell); }
  bool has(std::uint64_t cell) const { return !words.empty() && (words[word_of(cell)] & bit_of(cell)) != 0; }

 private:
  std::size_t word_of(std::uint64_t cell) const { return (scramble(cell) >> 6U) % words.size(); }
  static std::uint64_t bit_of(std::uint64_t cell) { return std::uint64_t{1} << (scramble(cell) & 63U); }
};

}  // namespace strafeopt::search
