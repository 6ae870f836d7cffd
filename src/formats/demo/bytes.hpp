#pragma once

#include <string>
#include <string_view>

namespace strafeopt::goldsrc {

// Values as they lie in memory, one after another.
template <class... Values>
std::string bytes_of(const Values&... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  return bytes;
}

template <class... Numbers>
std::string float_bytes(Numbers... numbers) {
  return bytes_of(static_cast<float>(numbers)...);
}

// A C string, in a field of `size` bytes if that is given.
inline std::string text_bytes(std::string_view text, std::size_t size = std::string::npos) {
  std::string bytes(text.substr(0, size - 1));
  bytes.resize(size == std::string::npos ? bytes.size() + 1 : size);
  return bytes;
}

}  // namespace strafeopt::goldsrc
