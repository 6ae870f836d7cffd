#pragma once

#include <cstdint>
#include <map>
#include <stdexcept>
#include <vector>

#include "core/bytes.hpp"

namespace strafeopt::search {

// A list in a checkpoint is its count, in 64 bits, and then its values.
template <class Value>
void pack(std::string& bytes, const std::vector<Value>& values) {
  static_assert(std::is_trivially_copyable_v<Value>);
  put_bytes(bytes, std::uint64_t{values.size()});
  bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value));
}

// The same for values that are made one by one.
template <class Make>
void pack_each(std::string& bytes, std::uint64_t count, const Make& make) {
  put_bytes(bytes, count);
  for (std::size_t index = 0; index < count; ++index) put_bytes(bytes, make(index));
}

template <class Value>
std::vector<Value> unpack(std::string_view& bytes) {
  const auto count = bytes.size() < sizeof(std::uint64_t) ? UINT64_MAX : take_bytes<std::uint64_t>(bytes);
  if (count > bytes.size() / sizeof(Value)) throw std::runtime_error("a checkpoint's record is cut short");
  std::vector<Value> values(count);
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(values.data()), count * sizeof(Value)));
  return values;
}

template <class Key, class Value>
struct PackedEntry {
  Key key;
  Value value;
};

template <class Key, class Value>
void pack(std::string& bytes, const std::map<Key, Value>& map) {
  put_bytes(bytes, std::uint64_t{map.size()});
  for (const auto& [key, value] : map) put_bytes(bytes, PackedEntry<Key, Value>{key, value});
}

template <class Key, class Value>
void unpack_into(std::string_view& bytes, std::map<Key, Value>& map) {
  map.clear();
  for (const auto& [key, value] : unpack<PackedEntry<Key, Value>>(bytes)) map.emplace(key, value);
}

}  // namespace strafeopt::search
