#pragma once

#include <span>

#include "goldsrc/game/player.hpp"
#include "hltas/script.hpp"

namespace strafeopt::goldsrc::hltas {

// In degrees.
struct View {
  float pitch = 0;
  float yaw = 0;
};

// The yaws that vectorial strafing may choose from: `lowest` and the `width` steps after it.
struct YawWindow {
  std::uint16_t lowest = 0;
  int width = 0;
  // Set when the rule leaves no tolerance.
  std::optional<std::uint16_t> exact;

  std::uint16_t nearest(std::uint16_t yaw) const;
};

// What `target_yaw`, `change` and the overrides ask of the view.
class Camera {
 public:
  void follow(const ViewRule& rule) { rule_ = rule; }
  void follow(const Change& change) { changes_[change.target] = change; }
  // The override must outlive its frames.
  void follow(const Override& angles) { (angles.pitch ? pitches_ : yaws_) = angles.angles; }

  // The view for a frame of this line, before any strafing.
  View begin_frame(View view, const Bulk& bulk, float seconds);
  void end_frame(const Vec3f& velocity_before);

  // `velocity_lock` holds the view on a strafe's target once the velocity has swung across it.
  void strafe_toward(double target, const Vec3f& velocity);
  void unlock() { lock_.reset(); }
  YawWindow window(const Vec3f& velocity, double heading) const;

  bool looks_at_point() const { return rule_.kind == ViewRule::Kind::look_at; }
  // Turns to the point from where the player will be, and returns the pitch for it.
  float look_from(const Player& player);

  bool overrides_yaw() const { return !yaws_.empty(); }
  bool overrides_pitch() const { return !pitches_.empty(); }

 private:
  float advance(Change::Target target, float from, float seconds);
  bool changing(Change::Target target) const { return changes_[target].seconds > 0; }

  ViewRule rule_{.tolerance = 180};
  std::array<Change, 4> changes_{};
  std::span<const float> yaws_;
  std::span<const float> pitches_;
  std::optional<double> lock_;
  Vec3f last_velocity_;
  float offset_ = 0;
  float look_yaw_ = 0;
};

}  // namespace strafeopt::goldsrc::hltas
