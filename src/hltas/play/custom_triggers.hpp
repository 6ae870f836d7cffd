#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/box.hpp"
#include "goldsrc/game/player.hpp"

namespace strafeopt::goldsrc::hltas {

// One of the bxt_triggers_ commands.
struct TriggerOrder {
  enum class Kind : std::uint8_t { add, set_command, remove, clear };

  Kind kind = Kind::add;
  Box box;
  // From 1. The last trigger if there is none.
  std::optional<std::size_t> number;
  std::string command;
};

// Bunnymod XT's own triggers: boxes that run console commands as the player enters them.
class CustomTriggers {
 public:
  struct Trigger {
    Box box;
    std::string command;
    bool is_touched = false;
  };

  void obey(std::span<const TriggerOrder> orders);
  // Sweeps the player's box along a frame's move.
  void follow(const Vec3& from, const Player& player);
  // The commands that have come due since the last call. They run with the next frame's.
  std::string take_commands();

  const std::vector<Trigger>& list() const { return triggers_; }

 private:
  std::vector<Trigger> triggers_;
  std::string due_;
};

}  // namespace strafeopt::goldsrc::hltas
