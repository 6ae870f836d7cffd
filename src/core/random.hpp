#pragma once

#include <cstdint>

namespace strafeopt {

// Spreads every bit of `value` over the result (the SplitMix64 finaliser).
constexpr std::uint64_t scramble(std::uint64_t value) {
  value = (value ^ value >> 30U) * 0xBF58476D1CE4E5B9U;
  value = (value ^ value >> 27U) * 0x94D049BB133111EBU;
  return value ^ value >> 31U;
}

// The standard distributions differ between libraries; these numbers are the same everywhere.
// Draw once per expression: compilers evaluate operands in different orders.
class Random {
 public:
  explicit constexpr Random(std::uint64_t seed, std::uint64_t stream = 0)
      : state_(scramble(seed + 1) ^ scramble(~stream)) {}

  constexpr std::uint64_t bits() { return scramble(state_ += 0x9E3779B97F4A7C15U); }
  // From 0 up to, but without, `count`.
  constexpr int below(int count) { return static_cast<int>((bits() >> 32U) * count >> 32U); }
  constexpr double uniform() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }
  constexpr double uniform(double low, double high) { return low + (high - low) * uniform(); }
  constexpr bool chance(double probability) { return uniform() < probability; }

 private:
  std::uint64_t state_;
};

}  // namespace strafeopt
