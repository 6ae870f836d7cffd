#include "core/sha256.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace strafeopt {
namespace {

using Digest = std::array<std::uint32_t, 8>;

// FIPS 180-4 takes its constants from the fractions of the primes' roots; a double has 18 bits to spare.
template <std::size_t kCount>
std::array<std::uint32_t, kCount> prime_root_fractions(double power) {
  std::array<std::uint32_t, kCount> fractions{};
  std::size_t found = 0;
  for (int number = 2; found < kCount; ++number) {
    int divisor = 2;
    while (number % divisor != 0) ++divisor;
    if (divisor == number)
      fractions[found++] = static_cast<std::uint32_t>(std::fmod(std::pow(number, power), 1) * 0x1p32);
  }
  return fractions;
}

void absorb_block(Digest& digest, std::string_view block) {
  using std::rotr;
  static const auto kRoundConstants = prime_root_fractions<64>(1.0 / 3);
  std::array<std::uint32_t, 64> w{};
  for (std::size_t i = 0; i < 64; ++i) w[i / 4] = w[i / 4] << 8U | static_cast<std::uint8_t>(block[i]);
  for (std::size_t i = 16; i < 64; ++i) {
    w[i] = w[i - 16] + (rotr(w[i - 15], 7) ^ rotr(w[i - 15], 18) ^ w[i - 15] >> 3U) + w[i - 7] +
           (rotr(w[i - 2], 17) ^ rotr(w[i - 2], 19) ^ w[i - 2] >> 10U);
  }
  Digest state = digest;
  for (std::size_t i = 0; i < 64; ++i) {
    const auto [a, b, c, d, e, f, g, h] = state;
    const std::uint32_t first =
        h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) + kRoundConstants[i] + w[i];
    const std::uint32_t second = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    state = {first + second, a, b, c, d + first, e, f, g};
  }
  for (std::size_t i = 0; i < digest.size(); ++i) digest[i] += state[i];
}

}  // namespace

std::string sha256(std::string_view bytes) {
  static const Digest kStart = prime_root_fractions<8>(0.5);
  Digest digest = kStart;
  const std::uint64_t bits = bytes.size() * 8;
  for (; bytes.size() >= 64; bytes.remove_prefix(64)) absorb_block(digest, bytes);
  std::string tail = std::string(bytes) + '\x80';
  tail.resize(tail.size() <= 56 ? 56 : 120);
  for (int shift = 56; shift >= 0; shift -= 8) tail += static_cast<char>(bits >> shift);
  for (std::size_t at = 0; at < tail.size(); at += 64)
    absorb_block(digest, std::string_view(tail).substr(at));
  std::string hex;
  for (const std::uint32_t word : digest) hex += fmt::format("{:08x}", word);
  return hex;
}

}  // namespace strafeopt
