#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/vec3.hpp"

namespace strafeopt::goldsrc {

// One block of a map's entity text. As in the game, a missing or malformed number is 0.
struct Entity {
  std::map<std::string, std::string, std::less<>> keys;
  // As written: in order, and with any repeats.
  std::vector<std::pair<std::string, std::string>> pairs;

  std::string_view text(std::string_view key) const;
  double number(std::string_view key) const;
  Vec3f vector(std::string_view key) const;
  bool has_flag(int flag) const;
  std::string_view classname() const { return text("classname"); }
  // Pitch, yaw and roll, from either `angles` or `angle`.
  Vec3f angles() const;
};

// The longest number that the text begins with, rounded; otherwise 0.
double leading_number(std::string_view text);

std::vector<Entity> parse_entities(std::string_view text, const std::string& file);

}  // namespace strafeopt::goldsrc
