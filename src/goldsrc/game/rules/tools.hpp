#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

// Half-Life's weapons. Only the crowbar and the gauss do anything; the others only fill the hand.
namespace strafeopt::goldsrc {

// An index into kToolNames.
enum class Tool : std::uint8_t { none, crowbar, gauss };

// The classes, without "weapon_".
inline constexpr auto kToolNames = std::to_array<std::string_view>(
    {"", "crowbar", "gauss", "9mmhandgun", "357", "9mmAR", "shotgun", "crossbow", "rpg", "egon", "hornetgun",
     "handgrenade", "tripmine", "satchel", "snark"});

constexpr std::string_view name_of(Tool tool) { return kToolNames[static_cast<std::size_t>(tool)]; }

constexpr std::optional<Tool> tool_of_class(std::string_view classname) {
  constexpr std::string_view kPrefix = "weapon_";
  if (!classname.starts_with(kPrefix)) return std::nullopt;
  std::string_view name = classname.substr(kPrefix.size());
  if (name == "glock") name = "9mmhandgun";
  if (name == "python") name = "357";
  if (name == "mp5" || name == "9mmar") name = "9mmAR";
  for (std::size_t index = 1; index < kToolNames.size(); ++index) {
    if (kToolNames[index] == name) return static_cast<Tool>(index);
  }
  return std::nullopt;
}

}  // namespace strafeopt::goldsrc
