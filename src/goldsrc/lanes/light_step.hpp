#pragma once

#include "goldsrc/game/entities/moved.hpp"
#include "goldsrc/game/entities/world_forecast.hpp"
#include "goldsrc/lanes/batch.hpp"

namespace strafeopt::goldsrc {

// False if it may not.
bool ignores_touch(const EntityState& entity);

// The solids about a player on one frame of a forecast, found without the world's state. All but a few
// entities are as they were some frames ago, and most of those few are far off.
class ForeseenScene {
 public:
  // `cut` holds for the `reach`.
  ForeseenScene(const World& world, const WorldForecast::Stretch& stretch,
                const WorldForecast::Glimpse& glimpse, double seconds, const Scene& cut, const Player& player,
                const Box& reach);

  // Null if anything nearby does more than stand or glide, or if two things glide. Its solids are in no
  // order, and it lasts until this thread makes another.
  const Scene* scene() const { return scene_; }

  enum class Progress : std::uint8_t { none, moved, done };

  // As much of `step` as it can, to the bit, for a command of the legs alone that meets no water or ladder.
  // It is `done` if every entity is left to the forecast, though the player may touch what does not mind, and
  // be carried. Once it has `moved`, the rest is for `finish_step`.
  Progress step(const BatchRules& rules, const SolidExtent& core, Player& player, const Command& command,
                Moved& moved, Events& events) const;

 private:
  bool is_as_in_cut(const EntityState& entity) const;
  bool has_vanished(Slot slot) const;
  bool add_awake(const EntityState& entity, bool is_seen, Scene& scratch);

  std::optional<const Trigger*> idle_trigger_at(Hull hull, const Vec3f& position) const;
  bool follow_glider(const Ruleset& rules, const SceneCore& core, const Trigger* touched,
                     Player& player) const;

  const World& world_;
  const Level& level_;
  const WorldForecast::Glimpse& glimpse_;
  double seconds_;
  const Scene& cut_;
  const Scene* scene_ = nullptr;
  // The solid that glides in this frame, if any: where it is at first, and its move.
  const EntityState* glider_ = nullptr;
  Vec3f glider_origin_, glide_;
};

}  // namespace strafeopt::goldsrc
