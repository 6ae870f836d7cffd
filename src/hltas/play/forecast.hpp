#pragma once

#include <array>

#include "goldsrc/game/movement/wish.hpp"
#include "goldsrc/game/simulator.hpp"

namespace strafeopt::goldsrc {
struct Move;
}

namespace strafeopt::goldsrc::hltas {

// Bunnymod XT's picture of a frame that has not run yet, built up a stage at a time. It knows nothing of
// ladders, swimming or base velocity, so it is not the simulator's.
class Forecast {
 public:
  // One stretch of a move through the air. A stretch that never happens has a fraction above 1.
  struct Stretch {
    double fraction = 2;
    float normal_z = 0;
  };

  Forecast(const Scene& scene, const Settings& settings, const Player& player, int msec);

  void duck(bool held);
  // Whether a duck released here would find room 18 units up.
  bool has_room_to_stand() const;
  // The view aims a long jump.
  void jump(bool duck_held, float pitch, float yaw);
  void limit_velocity();
  void apply_friction();
  // The velocity after a push along a horizontal unit vector.
  Vec3f pushed(const Vec3& direction) const;
  void move();
  // The stretches between the surfaces that `move` would meet in the air.
  std::array<Stretch, 4> stretches() const;

  const Ruleset& rules() const { return settings_->rules(); }
  bool on_ground() const { return body.on_ground(); }
  float seconds() const { return static_cast<float>(msec_ * 0.001); }
  double max_speed() const { return settings_->speed_limit(body.gear); }
  double wish_speed() const { return slowed ? max_speed() * kDuckedShare : max_speed(); }
  // The most that a frame adds to the velocity, and the speed along the push at which it adds nothing.
  double push_size() const;
  double push_limit() const { return on_ground() ? wish_speed() : kAirWishSpeed; }

  Player body;
  // By having been ducked as the frame began.
  bool slowed = false;
  double speed_before_friction = 0;

 private:
  Move with_buttons(Events& events, int buttons);

  const Scene* scene_;
  const Settings* settings_;
  int msec_;
};

}  // namespace strafeopt::goldsrc::hltas
