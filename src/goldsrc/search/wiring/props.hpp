#pragma once

#include <functional>

#include "goldsrc/game/entities/changes.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// An entity that comes and goes, in one of the places where it can be: a door shut or open, a lift at one
// end, a hazard that is on.
struct Prop {
  enum class Role : std::uint8_t { solid, hazard, teleport, updraft, liquid };

  Slot slot = 0;
  Role role = Role::solid;
  Vec3f origin, angles;
  Axes axes;
  // Around the places of a ducked player's centre that it fills.
  Box reach;
  // A hazard's, in a second.
  float damage = 0;
};

class Props {
 public:
  static constexpr int kNone = -1;

  explicit Props(const Scenario& scenario);

  const Prop& operator[](int index) const { return props_[index]; }
  int size() const { return static_cast<int>(props_.size()); }
  // The solids that never change.
  const std::vector<Prop>& fixed() const { return fixed_; }
  // An entity's props are numbered in a row, in the order in which it comes to them.
  int first_of(int slot) const { return level_.owns(slot) ? spans_[slot].first : 0; }
  int count_of(int slot) const { return level_.owns(slot) ? spans_[slot].second : 0; }

  // The prop that the entity now is. A door on its way is still where it set off from.
  int present(const WorldState& state, Slot slot) const;
  // Whether it is a hazard that is off, but that a player who walks in would switch on.
  bool is_armed(const WorldState& state, Slot slot) const;
  // Whether a player at this point moves it without a thought: by touch, the use key, or a trigger in front
  // of it.
  bool is_worked_from(Slot slot, const Vec3& point) const;
  // Whether it keeps changing with no player, so that to follow its state would only multiply the stages.
  bool is_restless(Slot slot) const { return is_restless_[slot]; }
  // Where a point that an entity carries would be, were that entity another prop.
  Vec3 carried(const Vec3& point, const Vec3f& origin, const Axes& axes, int to) const {
    return props_[to].origin + props_[to].axes.out(axes.in(point - origin));
  }

 private:
  void add_entity(const EntityState& entity);
  void add_pose(const EntityState& entity, Prop::Role role, const Vec3f& origin, const Vec3f& angles);
  void add_corners(const EntityState& train);
  void add_nodes(const EntityState& train);
  void find_tripwires();
  void find_restless(const Scenario& scenario);

  const Level& level_;
  std::vector<Prop> props_;
  std::vector<Prop> fixed_;
  std::vector<std::pair<int, int>> spans_;
  // By slot: where the triggers are that work it from close by.
  std::vector<std::vector<Box>> near_triggers_;
  // A hazard, and a trigger in it that switches it.
  std::vector<std::pair<Slot, Slot>> tripwires_;
  std::vector<bool> is_restless_;
};

// Whether to fire the name is to fire such an entity, within a few steps and seconds, and on no condition.
bool soon_fires(const Level& level, Name name, const std::function<bool(Slot)>& is_such, int steps = 3);

// Changes when the entity does something that a plan may have been waiting for.
std::uint64_t status_of(const Props& props, const WorldState& state, const EntityState& entity);

}  // namespace strafeopt::goldsrc
