#include "goldsrc/search/explore/errands.hpp"

#include "goldsrc/game/entities/changes.hpp"
#include "goldsrc/lanes/yaw.hpp"
#include "goldsrc/search/steering/use_key.hpp"

namespace strafeopt::goldsrc {
namespace {

using Errand = Maneuver::Errand;

// From full speed backwards to full speed ahead.
constexpr int kTrainNotches = 8;
constexpr int kMostBoostFrames = 14;

// One that the player does not stand on, in reach of the use key.
Slot crate_at_hand(const Scenario& scenario, const SearchState& state) {
  const Level* level = scenario.world->level.get();
  if (level == nullptr || level->build == Build::anniversary || !state.player.on_ground()) return kNoEntity;
  for (const Slot slot : level->crates) {
    const EntityState& crate = placed_in(*level, state.world, slot);
    if (crate.solidity == Solidity::solid && slot != state.player.ground &&
        Box{crate.box.min, crate.box.max}.distance(state.player.position) < kUseReach)
      return slot;
  }
  return kNoEntity;
}

// Each new press of the forward key is one notch.
void drive(const Player& player, int frame, Command& command) {
  command.forward = command.side = 0;
  command.buttons = player.buttons & kDuck;
  if (frame % 2 == 0 || frame > 2 * kTrainNotches + 2) return;
  command.buttons |= player.gear.has(kDriving) ? kForward : kUse;
  if (player.gear.has(kDriving)) command.forward = 400;
}

void boost(const Scenario& scenario, const SearchState& state, Command& command) {
  const Slot crate = crate_at_hand(scenario, state);
  if (crate == kNoEntity) return;
  if (const auto pressed = pressing(scenario, state.player, state.world, command, crate)) command = *pressed;
  command.buttons &= ~(kJump | kDuck);
}

// The keys are let go for the frame, as the view is elsewhere.
void recoil(const Player& player, const Vec3f& target, Command& command) {
  const Vec3f back = r(player.position - target);
  command.yaw = yaw_of(back.x, back.y);
  command.pitch = command.forward = command.side = 0;
  command.buttons &= kJump | kDuck;
}

}  // namespace

void run_errand(const Scenario& scenario, const SearchState& state, const Maneuver& move, int frame,
                Command& command) {
  const Player& player = state.player;
  const Gear& gear = player.gear;
  if (move.errand == Errand::drive) drive(player, frame, command);
  if (move.errand == Errand::boost && frame < move.errand_size) boost(scenario, state, command);
  if (move.errand == Errand::long_frames && command.msec != 0) command.msec = move.errand_size;
  if (move.errand == Errand::charge && gear.tool != Tool::gauss) command.draws = Tool::gauss;
  const bool fires = move.errand == Errand::recoil && frame >= move.errand_size && gear.stab_wait <= 0;
  if (fires && gear.has(kCharging)) {
    recoil(player, move.target, command);
  } else if (move.errand == Errand::charge || gear.has(kCharging)) {
    command.buttons |= kAttack2;
  }
}

void draw_errand(const Scenario& scenario, const SearchState& state, Random& random, Maneuver& move) {
  const Gear& gear = state.player.gear;
  const auto give = [&](Errand errand, int size) {
    move.errand = errand;
    move.errand_size = static_cast<std::uint8_t>(size);
  };
  if (scenario.player_limits) return;
  const bool travels = move.kind == Maneuver::Kind::travel;
  if (gear.has(kCharging) && travels && random.chance(0.3)) {
    give(Errand::recoil, 1 + random.below(3));
  } else if (gear.carries(Tool::gauss) && gear.cells > 1 && !gear.has(kCharging) && random.chance(0.15)) {
    give(Errand::charge, 0);
  } else if (travels && crate_at_hand(scenario, state) != kNoEntity && random.chance(0.4)) {
    give(Errand::boost, 2 + random.below(kMostBoostFrames - 1));
    move.run_frames = move.errand_size;
    move.runs_to_edge = false;
  } else if (const auto& lengths = scenario.frame_lengths; lengths.size() > 1 && random.chance(0.1)) {
    give(Errand::long_frames, lengths[1 + random.below(static_cast<int>(lengths.size()) - 1)]);
  }
}

}  // namespace strafeopt::goldsrc
