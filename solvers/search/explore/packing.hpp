#pragma once

#include <cstdint>
#include <cstring>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace strafeopt::search {

// Lists of plain values, one after another, as a checkpoint holds them.
template <class Value>
void pack(std::string& bytes, const std::vector<Value>& values) {
  static_assert(std::is_trivially_copyable_v<Value>);
  const std::uint64_t count = values.size();
  bytes.append(reinterpret_cast<const char*>(&count), sizeof count);
  bytes.append(reinterpret_cast<const char*>(values.data()), count * sizeof(Value));
}

// The same for values that are made one by one.
template <class Make>
void pack_each(std::string& bytes, std::uint64_t count, const Make& make) {
  bytes.append(reinterpret_cast<const char*>(&count), sizeof count);
  for (std::size_t index = 0; index < count; ++index) {
    const auto value = make(index);
    static_assert(std::is_trivially_copyable_v<decltype(value)>);
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
}

template <class Value>
std::vector<Value> unpack(std::string_view& bytes) {
  std::uint64_t count = UINT64_MAX;
  if (bytes.size() >= sizeof count) std::memcpy(&count, bytes.data(), sizeof count);
  if (bytes.size() < sizeof count || count > (bytes.size() - sizeof count) / sizeof(Value))
    throw std::runtime_error("a checkpoint's record is cut short");
  std::vector<Value> values(count);
  if (count > 0)
    std::memcpy(static_cast<void*>(values.data()), bytes.data() + sizeof count, count * sizeof(Value));
  bytes.remove_prefix(sizeof count + count * sizeof(Value));
  return values;
}

template <class Key, class Value>
struct PackedEntry {
  Key key;
  Value value;
};

template <class Key, class Value>
void pack(std::string& bytes, const std::map<Key, Value>& map) {
  std::vector<PackedEntry<Key, Value>> entries;
  entries.reserve(map.size());
  for (const auto& [key, value] : map) entries.push_back({key, value});
  pack(bytes, entries);
}

template <class Key, class Value>
void unpack_into(std::string_view& bytes, std::map<Key, Value>& map) {
  map.clear();
  for (const auto& [key, value] : unpack<PackedEntry<Key, Value>>(bytes)) map.emplace(key, value);
}

}  // namespace strafeopt::search
