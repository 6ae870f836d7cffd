#include "goldsrc/game/movement/move.hpp"

namespace strafeopt::goldsrc {

void find_ladder(Move& move) {
  for (const Ladder& ladder : move.scene.ladders) {
    if (move.scene.contents_of(ladder.body, move.player.hull(), move.player.position) != kEmpty) {
      move.ladder = &ladder;
      return;
    }
  }
}

void climb(Move& move) {
  Player& player = move.player;
  player.climbing = true;
  move.gravity_scale = 1;
  const Trace face = trace(move.scene, move.ladder->body, Hull::point, player.position, move.ladder->centre,
                           move.rules().windows_rounding());
  if (face.fraction == 1) return;
  const Vec3f normal = face.normal;
  if (move.holds(kJump)) {
    player.climbing = false;
    player.velocity = r(normal * 270);
    return;
  }

  const double pace =
      move.rules().on_windows(std::min(200.0, move.max_speed) * (player.ducked ? kDuckedShare : 1));
  const double ahead = (move.holds(kForward) ? pace : 0) - (move.holds(kBack) ? pace : 0);
  const double aside = (move.holds(kMoveRight) ? pace : 0) - (move.holds(kMoveLeft) ? pace : 0);
  if (ahead == 0 && aside == 0) {
    player.velocity = {};
    return;
  }
  // What points into the ladder is turned up it.
  const Vec3f intent = r(r(move.forward * r(ahead)) + r(aside) * move.right);
  const double outward = dot(intent, normal);
  const Vec3f up = r(cross(normal, unit(r(cross({0, 0, 1}, normal)))));
  player.velocity = r(r(intent - r(normal * r(outward))) + r(-outward) * up);
  const Vec3f underfoot = r(with_z(player.position, player.position.z - move.height() - 1));
  if (outward > 0 && move.scene.contents(underfoot) == kSolid) {
    player.velocity = r(player.velocity + 200 * normal);
  }
  move.events.flags |= kClimbed;
}

}  // namespace strafeopt::goldsrc
