#pragma once

#include <bit>
#include <cstdint>

#include "goldsrc/game/view.hpp"
#include "goldsrc/lanes/batch.hpp"
#include "goldsrc/search/steering/edgebug.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// An intention, turned into a command on each frame. Unlike a yaw, it still makes sense when something
// earlier in the run has changed.
struct Control {
  enum class Steer : std::uint8_t {
    // Strafe on whichever side the heading lies, which once there alternates and goes straight.
    strafe,
    // Look along the heading and hold forward.
    face,
    coast,
    // On a ladder that lies along the heading: both keys, for the fastest climb up or, by the pitch, down.
    climb,
    // One command of a given run; see Control::scripted.
    scripted,
    // Climb a ladder that lies along the heading, and at its top lean sideways by `pitch` degrees. Off it,
    // strafe.
    mantle,
    // Strafe along the heading at the speed that makes an edgebug of the coming landing, if any does.
    edgebug,
  };

  enum class Legs : std::uint8_t {
    stand,
    // These three act whenever the player is on the ground, and are `stand` in the air.
    jump,
    ducktap,
    long_jump,
    duck,
    duck_jump,
    // Stay ducked, then stand up and jump on the frame when that finds the ground.
    jumpbug,
    // Swim up, or leap off a ladder.
    hold_jump,
  };

  static constexpr float kBitesPerUnit = 16;

  // In yaw steps.
  std::uint16_t heading = 0;
  // Added to the velocity's component along the fastest push: more pushes less, less turns harder and brakes.
  std::int16_t bite = 0;
  // In degrees; used in water and on ladders.
  std::int8_t pitch = 0;
  Steer steer = Steer::strafe;
  Legs legs = Legs::stand;
  // 0, but for `watch`.
  std::uint8_t padding = 0;

  static Control scripted(std::size_t index) {
    return {static_cast<std::uint16_t>(index), static_cast<std::int16_t>(index >> 16U), 0, Steer::scripted};
  }
  std::size_t script_index() const { return static_cast<std::size_t>(bite) << 16U | heading; }
  // Keeps the control out of batches, whose frames the goal does not see.
  void watch() { padding = 1; }
  bool seeks_ladder() const { return steer == Steer::climb || steer == Steer::mantle; }
  bool ducks_in_air() const { return legs == Legs::duck || legs == Legs::duck_jump || legs == Legs::jumpbug; }
  // As one word, since runners ask on every frame.
  constexpr bool operator==(const Control& other) const {
    return std::bit_cast<std::uint64_t>(*this) == std::bit_cast<std::uint64_t>(other);
  }
};

// Whether a ducked player who falls would be on the ground by standing up now.
bool standing_up_lands(const Scene& near, const Player& player);

// Turns controls into commands.
class Driver {
 public:
  explicit Driver(const Scenario& scenario);

  // Whether a 0 ms frame must come first, and which.
  bool needs_zero_frame(const Player& player, const Control& control) const {
    return zero_ms_ && control.legs == Control::Legs::ducktap && player.on_ground() && !player.ducking &&
           (player.buttons & kDuck) == 0 && !player.ducked;
  }
  static Command zero_frame(const Control& control) { return {.yaw = control.heading, .buttons = kDuck}; }

  // `near` is the scene around the player.
  Command command(const Scene& near, const Player& player, const Control& control) const;

  // Whether the control asks only for what a batch does; and the same thing as an order.
  static bool suits_squad(const Control& control) {
    return control.steer <= Control::Steer::coast && control.legs < Control::Legs::jumpbug &&
           control.padding == 0;
  }
  Batch::Order order(const Control& control) const {
    const SinCos& heading = direction(control);
    return {heading.cos, heading.sin, bite(control), control.steer != Control::Steer::coast,
            on_ground_[static_cast<std::size_t>(control.legs)]};
  }

  std::optional<EdgeAim> edge_aim(const Scene& scene, const Player& player, const Control& control) const;

  // The forwardmove that the forward key gives.
  std::int16_t key_move() const { return key_move_; }
  const BatchRules& rules() const { return rules_; }
  float best_along(bool on_ground, bool ducked) const {
    return rules_.best_along[on_ground ? 1 : 0][ducked ? 1 : 0];
  }

 private:
  // Headings this fine are enough, and their table stays in the cache.
  static constexpr int kStepsPerDirection = 16;

  const SinCos& direction(const Control& control) const {
    return directions_[control.heading / kStepsPerDirection];
  }
  // To face the heading is to bite more than any speed allows.
  static float bite(const Control& control) {
    return control.steer == Control::Steer::strafe || control.steer == Control::Steer::mantle
               ? static_cast<float>(control.bite) / Control::kBitesPerUnit
               : 1e9F;
  }

  bool zero_ms_;
  std::int16_t key_move_;
  BatchRules rules_;
  std::vector<SinCos> directions_;
  // For each of the legs that suit a batch.
  std::array<Batch::OnGround, 6> on_ground_{};
};

}  // namespace strafeopt::goldsrc
