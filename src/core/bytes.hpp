#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

// Values as they lie in memory, one after another. The game's maps and demos hold them so, and so do our
// checkpoints.
namespace strafeopt {

template <class... Values>
void put_bytes(std::string& bytes, const Values&... values) {
  static_assert((std::is_trivially_copyable_v<Values> && ...));
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

template <class... Values>
std::string raw_bytes(const Values&... values) {
  std::string bytes;
  put_bytes(bytes, values...);
  return bytes;
}

// One that is not all there is Value{}.
template <class Value>
Value value_at(std::string_view bytes, std::size_t offset) {
  static_assert(std::is_trivially_copyable_v<Value>);
  Value value{};
  if (offset + sizeof value <= bytes.size()) std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

// The same, taken off the front.
template <class Value>
Value take_bytes(std::string_view& bytes) {
  const auto value = value_at<Value>(bytes, 0);
  bytes.remove_prefix(std::min(bytes.size(), sizeof value));
  return value;
}

}  // namespace strafeopt
