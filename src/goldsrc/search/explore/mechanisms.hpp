#pragma once

#include "goldsrc/game/entities/level.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// What a map's entities mean for finding the way. A gate is something that is worked from elsewhere, such as
// a door with a distant button: the way on depends on it wherever the player is. All else that moves, such as
// a bhop block or a lift, matters only nearby.
class Mechanisms {
 public:
  explicit Mechanisms(const Scenario& scenario);

  // Whether the global states among the goal's gates are on.
  bool may_leave(const WorldState& state) const;
  // A hash of which gates are open, and of what is on its way to opening one, as far as that matters at a
  // place.
  std::uint32_t gate_key(const WorldState& state, const Vec3& place) const;
  // A hash of what moves near the position, and how far it has come.
  std::uint32_t context_key(const WorldState& state, const Vec3& position) const;
  // How far the entity has sunk, if it is a bhop block.
  double sinking_of(const WorldState& state, int slot) const;
  // Where feet could land on those that can be ridden, half a second from now.
  void add_moving_footing(const WorldState& state, const Vec3& position, std::vector<Vec3f>& spots) const;

  // The buttons that work something, and the triggers and such that are worth going to for their own sake.
  std::vector<Slot> buttons;
  std::vector<Box> attractions;
  // Teleports that a move seldom meets by chance. One may be a secret shortcut.
  std::vector<std::pair<Slot, Box>> small_teleports;
  // What the knife can break.
  std::vector<Slot> breakables;

 private:
  const Level* level_;
  std::vector<Slot> gate_causes_;
  std::vector<Name> wanted_globals_;
  std::vector<bool> is_gate_;
  // By slot, for the gates and their causes: where it matters.
  std::vector<std::optional<Box>> zones_;
};

}  // namespace strafeopt::goldsrc
