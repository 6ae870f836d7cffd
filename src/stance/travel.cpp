// How a player moves in a tick: on the ground, in water, sliding, falling or carried by an event.

#include "stance/simulator.hpp"

namespace strafeopt::stance {
namespace {

double wanted_speed(const Player& player, const Footing& ground, const Vec3& direction, Move move) {
  const double slope = ground.slope_along(direction);
  double speed = table_speed(player.stance, slope);
  if (player.sprinting) {
    const double base = table_speed(player.armed ? Stance::stride : Stance::jog, slope);
    speed = base + (speed - base) * player.sprint_ms / kSprintRampMs;
  } else if (player.mode() == Mode::in_combat && player.stance != Stance::stride) {
    speed /= 2;
  }
  if (ground.wet) speed = water_speed(player.stance);
  return std::max(kSpeedFloor, speed * (move == Move::back ? kBackpedal : 1));
}

void drive(const Rules& rules, Player& player, const Footing& ground, Move move) {
  Vec3 wanted;
  if (move != Move::none && player.mounting_ms == 0) {
    const Vec3 direction = direction_of(player.facing) * (move == Move::back ? -1 : 1);
    wanted = direction * wanted_speed(player, ground, direction, move);
  }
  const Vec3 change = wanted - horizontal(player.velocity);
  const double most = (player.mounted ? rules.mount_acceleration : rules.acceleration) * rules.tick();
  player.velocity =
      length(change) <= most ? wanted : horizontal(player.velocity) + change * (most / length(change));
}

void slide_down(const Rules& rules, Player& player, const Footing& ground) {
  const Vec3 pull = ground.gradient * (-kGravity / (1 + dot(ground.gradient, ground.gradient)));
  player.velocity = horizontal(player.velocity) + pull * rules.tick();
  const double speed = length(player.velocity);
  if (speed > kDownhillCap) player.velocity = player.velocity * (kDownhillCap / speed);
}

// Drag grows with the square of the speed and equals the weight at terminal velocity.
void fall(const Rules& rules, Player& player) {
  const double drag = kGravity * length(player.velocity) / (kTerminalVelocity * kTerminalVelocity);
  player.velocity = (player.velocity - Vec3{0, 0, kGravity * rules.tick()}) * (1 / (1 + drag * rules.tick()));
}

const Event* carrying_event(const Scenario& scenario, const Player& player) {
  for (const Event& event : scenario.events) {
    if (event.kind != Event::Kind::damage && player.time_ms + scenario.rules.tick_ms > event.start_ms &&
        player.time_ms < event.start_ms + event.duration_ms) {
      return &event;
    }
  }
  return nullptr;
}

bool is_blocked(const Scenario& scenario, const Player& player, const Vec3& shift) {
  const Vec3 to = player.position + shift;
  const Footing next = scenario.footing(to);
  if (!scenario.terrain.contains(to) || (player.mounted && next.wet && !player.airborne)) return true;
  // The step is measured from where the slope ahead would have left the feet.
  const double rise = next.height - player.position.z;
  const double climb = dot(next.gradient, shift);
  const double slope_rise = std::max({0.0, climb, dot(scenario.footing(player.position).gradient, shift)});
  if (rise - slope_rise > scenario.rules.step_height) return true;
  return rise > 0 && climb > 0 && next.steepness() > kSteepestClimb;
}

// Against an obstacle, keeps whichever of the two axes is still free.
void move_across(const Scenario& scenario, Player& player) {
  const Vec3 v = player.velocity;
  for (const Vec3& kept : {horizontal(v), Vec3{v.x, 0, 0}, Vec3{0, v.y, 0}, Vec3{}}) {
    const Vec3 shift = kept * scenario.rules.tick();
    if (kept != Vec3{} && is_blocked(scenario, player, shift)) {
      player.collided = true;
      continue;
    }
    player.position = player.position + shift;
    player.velocity = with_z(kept, v.z);
    return;
  }
}

// `climb` is the mean vertical speed of a tick in the air.
void settle(const Scenario& scenario, Player& player, double climb) {
  const Rules& rules = scenario.rules;
  const Footing ground = scenario.footing(player.position);
  if (player.airborne) {
    player.position.z += climb * rules.tick();
    player.airborne = player.position.z > ground.height;
  } else {
    const double run = horizontal_length(player.velocity) * rules.tick();
    player.airborne = player.position.z - ground.height > walkable_rise(rules, run);
  }
  player.swimming = !player.airborne && ground.deep;
  if (player.airborne) return;
  player.position.z = ground.height;
  player.velocity.z = 0;
  player.sliding = ground.steepness() > (player.sliding ? kSlideEnd : kSlideStart);
  if (player.mounted && ground.wet) {
    player.mounted = false;
    player.mount_position = player.position;
  }
}

}  // namespace

double walkable_rise(const Rules& rules, double run) {
  constexpr double kTangentOfSlideStart = 1.1918;
  return rules.step_height + run * kTangentOfSlideStart;
}

void travel(const Scenario& scenario, Player& player, const Input& input) {
  const Rules& rules = scenario.rules;
  player.collided = false;
  if (player.clamber_ms > 0) {
    player.position = player.position + player.velocity * rules.tick();
    player.clamber_ms -= rules.tick_ms;
    if (player.clamber_ms == 0) settle(scenario, player, 0);
    return;
  }
  double climb = player.velocity.z;
  if (const Event* event = carrying_event(scenario, player)) {
    player.velocity =
        event->kind == Event::Kind::dash ? direction_of(player.facing) * event->amount : event->velocity;
    climb = player.velocity.z;
    player.airborne = player.airborne || climb > 0 || event->kind == Event::Kind::zipline;
  } else if (player.airborne) {
    fall(rules, player);
    climb = (climb + player.velocity.z) / 2;
  } else if (player.sliding) {
    slide_down(rules, player, scenario.footing(player.position));
  } else {
    drive(rules, player, scenario.footing(player.position), input.move);
  }
  player.mounting_ms = std::max(0, player.mounting_ms - rules.tick_ms);
  move_across(scenario, player);
  settle(scenario, player, climb);
}

}  // namespace strafeopt::stance
