#include "goldsrc/game/movement/move.hpp"
#include "goldsrc/game/movement/wish.hpp"

namespace strafeopt::goldsrc {
namespace {

Wish wish_of(const Move& move, bool walks) {
  if (const Wishes* known = move.wishes)
    return walks && known->walking_speed != nullptr ? Wish{known->flying.direction, *known->walking_speed}
                                                    : known->flying;
  return make_wish(move.settings.build, move.forward, {move.right.x, move.right.y, 0}, move.input,
                   move.max_speed, walks);
}

void push(Player& player, const Wish& wish, double most, double room) {
  if (room > 0) player.velocity = r(player.velocity + std::min(most, room) * wish.direction);
}

// False when the step would end on something too steep to stand on.
bool slide_over_step(Move& move) {
  Player& player = move.player;
  const Trace up = move.trace_to(move.raised(move.settings.step_size));
  if (!up.started_solid) player.position = up.end;
  slide(move);
  const Trace down = move.trace_to(move.raised(-move.settings.step_size));
  if (down.normal.z < move.rules().floor_normal) return false;
  if (!down.started_solid) player.position = down.end;
  return true;
}

void take_low_or_high_move(Move& move) {
  Player& player = move.player;
  struct Attempt {
    Player player;
    Events events;
  };
  const Attempt before{player, move.events};
  slide(move);
  const Attempt low{player, move.events};

  player = before.player;
  move.events = before.events;
  const auto progress = [&](const Player& moved) {
    const Vec3 way = horizontal(moved.position - before.player.position);
    return move.rules().step_distance(dot(way, way));
  };
  if (!slide_over_step(move) || progress(low.player) > progress(player)) {
    player = low.player;
    move.events = low.events;
  } else {
    player.velocity.z = low.player.velocity.z;
  }
}

}  // namespace

void push_in_air(Move& move, const Wish& wish) {
  Player& player = move.player;
  const double room = std::min(wish.speed, kAirWishSpeed) - dot(player.velocity, wish.direction);
  push(player, wish, move.settings.air_accelerate * wish.speed * move.tau * player.friction_scale,
       move.rules().on_windows(room));
}

void fly(Move& move) {
  Player& player = move.player;
  push_in_air(move, wish_of(move, false));
  player.velocity = r(player.velocity + player.base_velocity);
  slide(move);
}

void walk(Move& move) {
  Player& player = move.player;
  move.events.flags |= kWalked;
  if (player.stamina > 0) {
    const double share = tired_share(player.stamina);
    player.velocity = r(with_z(player.velocity * share, player.velocity.z));
  }
  const Wish wish = wish_of(move, true);
  push(player, wish, move.settings.accelerate * move.tau * wish.speed * player.friction_scale,
       move.rules().on_windows(wish.speed - dot(player.velocity, wish.direction)));
  player.velocity.z = 0;
  player.velocity = r(player.velocity + player.base_velocity);
  if (length(player.velocity) < 1) {
    player.velocity = {};
    return;
  }
  const Trace ahead = move.trace_to(r(player.position + horizontal(player.velocity) * move.tau));
  if (ahead.fraction == 1) {
    player.position = ahead.end;
  } else {
    take_low_or_high_move(move);
  }
}

}  // namespace strafeopt::goldsrc
