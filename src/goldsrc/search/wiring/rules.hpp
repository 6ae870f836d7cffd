#pragma once

#include <vector>

#include "goldsrc/search/wiring/haul.hpp"
#include "goldsrc/search/wiring/props.hpp"

namespace strafeopt::goldsrc {

// Something that a plan counts on and the player cannot bring about.
struct Barrier {
  enum class Kind : std::uint8_t {
    none,
    // A scripted entity with no cue.
    sequence,
    // What a monster fires when it dies, or a target when it is shot.
    fight,
    // A solid that nothing in the map moves, or an input of a lock that nothing works.
    shut,
    // A global state that another map sets.
    global,
    // A trigger that only a monster sets off, or a crate that is out of reach.
    crate,
    hazard,
    wall,
  };

  Kind kind = Kind::none;
  Slot slot = kNobody;
  Vec3f from, to;
};

// In seconds: more than any detour.
inline constexpr float kBarrierCost = 400;

// The map's wiring in one state, as facts that only ever become true: the delete relaxation of classical
// planning (Bonet and Geffner, "Planning as heuristic search", Artificial Intelligence 129, 2001).
class WiringRules {
 public:
  // Of an entity: the player is where it can be worked; it is fired; it does what it does; it is out of the
  // way.
  enum Stage : std::uint8_t { kReached, kFired, kActs, kYields, kStageCount };
  // The first entity is the world, whose facts stand for these.
  enum General : std::uint8_t { kHasCrowbar, kHasLongJump, kAnythingGoes, kLeaves };

  struct Rule {
    int effect = 0;
    float cost = 0;
    std::vector<int> causes;
    // How many of the causes it takes.
    int wanted = 0;
    Barrier barrier;
    // Whether it has no cause because it is already under way.
    bool is_under_way = false;
    // What the player is to do, having reached the crate.
    std::optional<Haul> haul;
  };

  WiringRules(const Scenario& scenario, const SimState& state);

  static int fact(int slot, Stage stage) { return slot * kStageCount + stage; }
  static Slot slot_of(int fact) { return static_cast<Slot>(fact / kStageCount); }
  int fact_count() const { return static_cast<int>(level_.entities.size()) * kStageCount; }
  const std::vector<Rule>& rules() const { return rules_; }

 private:
  void add(int effect, float cost, std::initializer_list<int> causes, Barrier barrier = {});
  void add_barrier(int effect, Barrier::Kind kind, Slot slot, std::initializer_list<int> causes = {});
  // `cause` is a fact, or negative for what is under way.
  void fires(int cause, Name name, float cost);
  void add_exit(Slot exit, const Scenario& scenario);
  void add_entity(const EntityState& entity);
  void add_outputs(const EntityState& entity);
  void add_path(const EntityState& train);
  void add_track(int cause, Slot node);
  bool add_hauls(const EntityState& trigger);

  void add_lock(const EntityState& source);
  void add_counter(const EntityState& counter);
  void add_source(const EntityState& entity);
  void add_under_way(const EntityState& entity);
  // Makes it act on this fact, once its master allows.
  void acts_on(int cause, const EntityState& entity, float cost);
  bool is_satisfied(const EntityState& source) const;
  const EntityState& get(int slot) const { return entity_in(level_, state_.world, slot); }

  const Level& level_;
  const SimState& state_;
  std::vector<Rule> rules_;
};

// Whether the player can set the entity off by being there.
bool is_source(const Level& level, const EntityState& entity);

}  // namespace strafeopt::goldsrc
