#pragma once

#include "core/bytes.hpp"

namespace strafeopt::goldsrc {

template <class... Numbers>
std::string float_bytes(Numbers... numbers) {
  return raw_bytes(static_cast<float>(numbers)...);
}

// A C string, in a field of `size` bytes if that is given.
inline std::string text_bytes(std::string_view text, std::size_t size = std::string::npos) {
  std::string bytes(text.substr(0, size - 1));
  bytes.resize(size == std::string::npos ? bytes.size() + 1 : size);
  return bytes;
}

}  // namespace strafeopt::goldsrc
