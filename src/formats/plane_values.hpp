#pragma once

#include "core/box.hpp"
#include "formats/value.hpp"

namespace strafeopt {

// Two numbers, as a point with no height.
inline Vec3 read_pair(const Value& value) {
  const auto parts = value.numbers(2);
  return {parts[0], parts[1], 0};
}

// The pairs `min` and `max` of a table that may also have the keys `others`.
inline Box read_rectangle(const Value& table, std::vector<std::string> others = {}) {
  others.insert(others.begin(), {"min", "max"});
  table.allow_keys(others);
  const Box box{read_pair(table["min"]), read_pair(table["max"])};
  if (box.min.x >= box.max.x || box.min.y >= box.max.y) {
    table["min"].fail("'" + table.name() + "' has a min that is not below its max",
                      "put the smaller of each coordinate in min");
  }
  return box;
}

// A number of a model's rules that a scenario may set.
template <class Rules>
struct Tunable {
  const char* key;
  double Rules::*member;
  double low;
  double high;
};

template <class Rules, std::size_t N>
void read_tunables(const Value& table, const Tunable<Rules> (&tunables)[N], Rules& rules,
                   std::vector<std::string> others = {}) {
  for (const auto& tunable : tunables) others.emplace_back(tunable.key);
  table.allow_keys(others);
  for (const auto& [key, member, low, high] : tunables) {
    rules.*member = table[key].number_or(rules.*member, low, high);
  }
}

}  // namespace strafeopt
