#pragma once

#include "goldsrc/game/entities/world_forecast.hpp"
#include "goldsrc/lanes/scene_cache.hpp"

namespace strafeopt::goldsrc {

// A door or a lift that does not mind being stood on, and for some frames stands still or goes straight up or
// down.
struct Ride {
  Body body;
  // In a frame. A door that goes down goes a hair sideways too, since its direction is rounded.
  Vec3f glide;
  int frames = 0;
};

// The world of one run. While the player disturbs nothing, its state is left behind, and a forecast says
// what it has come to when that is asked.
class LaggingWorld {
 public:
  // `forecast` is one from the state, which other runs may share, or null.
  LaggingWorld(const World& world, const LocalStepper& stepper, const BatchRules& rules, WorldState& state,
               std::shared_ptr<WorldForecast> forecast)
      : world_(world),
        stepper_(stepper),
        rules_(rules),
        state_(state),
        forecast_(std::move(forecast)),
        is_foreseen_(forecast_) {}

  // Brings the state up to date.
  const WorldState& now();
  // The entity's box is no nearer to the point than this.
  double least_distance(int slot, const Vec3& point) const;
  // The solids for a trace near the player: as they are now if the player stands on an entity, and otherwise
  // at rest. It lasts until the next call.
  const Scene& solids_near(const Player& player, const Box& way);

  // What the entities will do by themselves, and for how many frames that is known.
  const WorldForecast::Stretch& ahead();
  int frames_known(const WorldForecast::Stretch& stretch) const { return stretch.end - frame_; }
  std::optional<Ride> ride_on(int slot, const WorldForecast::Stretch& stretch) const;
  // See healers.hpp.
  int resting_frames(Slot healer) const;
  // After frames within that, in which the player kept out of the way.
  void skip(int frames) {
    frame_ += frames;
    is_behind_ = true;
  }

  // The same as `step` on the whole world, to the bit. The second leaves the state up to date.
  Events step(Player& player, const Command& command);
  Events step_fully(Player& player, const Command& command);

 private:
  bool may_step_lightly(const Player& player, const Command& command) const;
  bool step_lightly(Player& player, const Command& command, Events& events);
  void leave_forecast();

  const World& world_;
  const LocalStepper& stepper_;
  const BatchRules& rules_;
  WorldState& state_;
  std::shared_ptr<WorldForecast> forecast_;
  // Counted from the forecast's start.
  int frame_ = 0;
  bool is_foreseen_;
  bool is_behind_ = false;
  // Light steps in a row that needed the state after all, and the frames until another is tried.
  int declined_ = 0;
  int wait_ = 0;
};

}  // namespace strafeopt::goldsrc
