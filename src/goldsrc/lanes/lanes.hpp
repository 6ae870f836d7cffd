// Vectors of floats, and of as many doubles, for the kernels that Highway compiles once for each instruction
// set. So this file too is read once for each, and its guard flips with Highway's.
#if defined(STRAFEOPT_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef STRAFEOPT_LANES
#undef STRAFEOPT_LANES
#else
#define STRAFEOPT_LANES
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

HWY_BEFORE_NAMESPACE();
namespace strafeopt::goldsrc::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Narrow = hn::CappedTag<float, 8>;
using Whole = hn::Rebind<std::int32_t, Narrow>;
using Floats = hn::Vec<Narrow>;
using Mask = hn::Mask<Narrow>;

inline constexpr std::size_t kWidth = hn::MaxLanes(Narrow());

HWY_INLINE Floats all(float value) { return hn::Set(Narrow(), value); }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(Narrow(), mask); }
HWY_INLINE Floats flag(Mask mask) { return hn::IfThenElseZero(mask, all(1.0F)); }

HWY_INLINE std::uint32_t bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(Narrow(), mask, bytes.data());
  return bytes[0];
}

// A vector's lanes, for scalar code.
template <class Value, class Vector>
HWY_INLINE std::array<Value, kWidth> lanes_of(Vector vector) {
  std::array<Value, kWidth> values;
  hn::StoreU(vector, hn::Rebind<Value, Narrow>(), values.data());
  return values;
}

template <class Tag, class Read, std::size_t... kLane>
HWY_INLINE hn::Vec<Tag> gather(Tag tag, Read read, std::index_sequence<kLane...> /*lanes*/) {
  using Value = hn::TFromD<Tag>;
  const Value values __attribute__((vector_size(sizeof...(kLane) * sizeof(Value)))) = {read(kLane)...};
  return hn::LoadU(tag, reinterpret_cast<const Value*>(&values));
}

// The vector of `read(lane)`, put together in registers. Gather instructions are slower on many processors.
template <class Read>
HWY_INLINE Floats gather(Read read) {
  return gather(Narrow(), read, std::make_index_sequence<kWidth>());
}

using Quartet = std::array<Floats, 4>;

#if HWY_TARGET == HWY_SCALAR

template <class Locate>
HWY_INLINE Quartet gather_four(Locate locate) {
  std::array<float, 4> values;
  std::memcpy(values.data(), locate(0), sizeof values);
  return {all(values[0]), all(values[1]), all(values[2]), all(values[3])};
}

#else

// A vector of 16-byte blocks, from `locate(first)`, `locate(first + stride)` and so on.
template <class Tag, class Locate>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, Locate locate, std::size_t first, std::size_t stride) {
  constexpr std::size_t kBlocks = sizeof(hn::Vec<Tag>) / 16;
  if constexpr (kBlocks == 1) {
    return hn::LoadU(tag, reinterpret_cast<const hn::TFromD<Tag>*>(locate(first)));
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_blocks(half, locate, first + kBlocks / 2 * stride, stride),
                       load_blocks(half, locate, first, stride));
  }
}

// The four floats that lie in a row at `locate(lane)`, in under half the shuffles that four gathers take.
template <class Locate>
HWY_INLINE Quartet gather_four(Locate locate) {
  const Floats a = load_blocks(Narrow(), locate, 0, 4);
  const Floats b = load_blocks(Narrow(), locate, 1, 4);
  const Floats c = load_blocks(Narrow(), locate, 2, 4);
  const Floats d = load_blocks(Narrow(), locate, 3, 4);
  const Floats low_ac = hn::InterleaveLower(Narrow(), a, c);
  const Floats low_bd = hn::InterleaveLower(Narrow(), b, d);
  const Floats high_ac = hn::InterleaveUpper(Narrow(), a, c);
  const Floats high_bd = hn::InterleaveUpper(Narrow(), b, d);
  return {hn::InterleaveLower(Narrow(), low_ac, low_bd), hn::InterleaveUpper(Narrow(), low_ac, low_bd),
          hn::InterleaveLower(Narrow(), high_ac, high_bd), hn::InterleaveUpper(Narrow(), high_ac, high_bd)};
}

#endif

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL

// Here one register holds them all.
using Wide = hn::Rebind<double, Narrow>;
using Doubles = hn::Vec<Wide>;

HWY_INLINE Doubles all(double value) { return hn::Set(Wide(), value); }
HWY_INLINE Doubles widen(Floats value) { return hn::PromoteTo(Wide(), value); }
HWY_INLINE Floats narrow(Doubles value) { return hn::DemoteTo(Narrow(), value); }
HWY_INLINE Doubles least(Doubles a, Doubles b) { return hn::Min(a, b); }
HWY_INLINE Doubles greatest(Doubles a, Doubles b) { return hn::Max(a, b); }
HWY_INLINE Doubles root_of(Doubles a) { return hn::Sqrt(a); }
HWY_INLINE Doubles where_positive(Doubles test, Doubles yes, Doubles no) {
  return hn::IfThenElse(test > all(0.0), yes, no);
}

template <class Read>
HWY_INLINE Doubles gather_wide(Read read) {
  return gather(Wide(), read, std::make_index_sequence<kWidth>());
}

#else

using HalfNarrow = hn::Half<Narrow>;
using Wide = hn::Rebind<double, HalfNarrow>;

struct Doubles {
  hn::Vec<Wide> low, high;
};

HWY_INLINE Doubles operator+(Doubles a, Doubles b) { return {a.low + b.low, a.high + b.high}; }
HWY_INLINE Doubles operator-(Doubles a, Doubles b) { return {a.low - b.low, a.high - b.high}; }
HWY_INLINE Doubles operator*(Doubles a, Doubles b) { return {a.low * b.low, a.high * b.high}; }
HWY_INLINE Doubles operator/(Doubles a, Doubles b) { return {a.low / b.low, a.high / b.high}; }

HWY_INLINE Doubles all(double value) { return {hn::Set(Wide(), value), hn::Set(Wide(), value)}; }
HWY_INLINE Doubles widen(Floats value) {
  return {hn::PromoteTo(Wide(), hn::LowerHalf(HalfNarrow(), value)),
          hn::PromoteTo(Wide(), hn::UpperHalf(HalfNarrow(), value))};
}
HWY_INLINE Floats narrow(Doubles value) {
  return hn::Combine(Narrow(), hn::DemoteTo(HalfNarrow(), value.high), hn::DemoteTo(HalfNarrow(), value.low));
}
HWY_INLINE Doubles least(Doubles a, Doubles b) { return {hn::Min(a.low, b.low), hn::Min(a.high, b.high)}; }
HWY_INLINE Doubles greatest(Doubles a, Doubles b) { return {hn::Max(a.low, b.low), hn::Max(a.high, b.high)}; }
HWY_INLINE Doubles root_of(Doubles a) { return {hn::Sqrt(a.low), hn::Sqrt(a.high)}; }
HWY_INLINE Doubles where_positive(Doubles test, Doubles yes, Doubles no) {
  return {hn::IfThenElse(test.low > hn::Zero(Wide()), yes.low, no.low),
          hn::IfThenElse(test.high > hn::Zero(Wide()), yes.high, no.high)};
}

template <class Read>
HWY_INLINE Doubles gather_wide(Read read) {
  const auto upper = [&](std::size_t lane) { return read(lane + kWidth / 2); };
  return {gather(Wide(), read, std::make_index_sequence<kWidth / 2>()),
          gather(Wide(), upper, std::make_index_sequence<kWidth / 2>())};
}

#endif

struct Triple {
  Floats x, y, z;
};

HWY_INLINE Triple choose(Mask where, const Triple& a, const Triple& b) {
  return {hn::IfThenElse(where, a.x, b.x), hn::IfThenElse(where, a.y, b.y), hn::IfThenElse(where, a.z, b.z)};
}

}  // namespace strafeopt::goldsrc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
