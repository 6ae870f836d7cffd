#include "goldsrc/game/movement/move.hpp"

namespace strafeopt::goldsrc {
namespace {

void finish_ducking(Move& move) {
  Player& player = move.player;
  player.ducked = true;
  player.ducking = false;
  player.eye = 12;
  if (!player.on_ground()) return;

  player.position = move.raised(-18);
  const Vec3f lowered = player.position;
  int raises = 0;
  for (; raises < 36 && move.scene.inside_solid(Hull::ducked, player.position); ++raises) {
    player.position = move.raised(1);
  }
  if (raises == 36 && move.scene.inside_solid(Hull::ducked, player.position)) player.position = lowered;
  categorise(move);
}

void stand_up(Move& move) {
  Player& player = move.player;
  const bool was_on_ground = player.on_ground();
  const Vec3f target = was_on_ground ? move.raised(18) : player.position;
  if (move.scene.inside_solid(player.hull(), target) || move.scene.inside_solid(Hull::standing, target))
    return;

  if (was_on_ground && !player.ducked) move.events.flags |= kDucktapped;
  player.position = target;
  player.ducked = player.ducking = false;
  player.eye = move.rules().standing_eye;
  player.duck_timer = 0;
  categorise(move);
  if (!was_on_ground && player.on_ground() && move.holds(kJump) && move.may_jump()) {
    move.events.flags |= kJumpbugged;
  }
}

}  // namespace

void lower_eye(Player& player, const Ruleset& rules) {
  const double x = r(2.5 * r(1 - player.duck_timer / 1000.0));
  const double x2 = rules.eye_square(x * x);
  const double eased = r(3 * x2 - 2 * x2 * x);
  player.eye = r(-6 * eased + rules.standing_eye * (1 - eased));
}

void duck(Move& move) {
  Player& player = move.player;
  if (move.rules().is_slowed(player.ducked, player.ducking || move.holds(kDuck)))
    move.input = r(move.input * kDuckedShare);
  if (!move.holds(kDuck)) {
    if (player.ducking || player.ducked) stand_up(move);
    return;
  }
  if (!move.held_before(kDuck) && !player.ducked) {
    player.duck_timer = 1000;
    player.ducking = true;
  }
  if (!player.ducking) return;
  if (player.duck_timer <= kDuckedAtMs || !player.on_ground()) {
    finish_ducking(move);
  } else {
    lower_eye(player, move.rules());
  }
}

}  // namespace strafeopt::goldsrc
