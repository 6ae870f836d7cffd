// What a player does in a tick, short of moving: timers, actions, sprinting, stamina and turning.

#include "stance/simulator.hpp"

namespace strafeopt::stance {
namespace {

int milliseconds(double seconds) { return static_cast<int>(std::lround(seconds * 1000)); }

bool pay(Player& player, double cost) {
  if (player.stamina < cost) return false;
  player.stamina -= cost;
  return true;
}

bool is_free(const Player& player) {
  return player.mode() != Mode::falling && player.clamber_ms == 0 && player.mounting_ms == 0;
}

bool is_on_foot(const Player& player) { return is_free(player) && !player.mounted && !player.swimming; }

void jump(const Rules& rules, Player& player) {
  constexpr double kDecay[] = {0, 0, 0, 0.10, 0.15, 0.20};
  player.quick_jumps = player.since_jump_ms < kQuickJumpMs ? std::min(player.quick_jumps + 1, 6) : 1;
  player.since_jump_ms = 0;
  if (const double speed = horizontal_length(player.velocity); speed > kSpeedFloor) {
    player.velocity = player.velocity * std::max(1 - kDecay[player.quick_jumps - 1], kSpeedFloor / speed);
  }
  player.velocity.z = std::sqrt(2 * kGravity * rules.jump_height);
  player.airborne = true;
}

void clamber(const Scenario& scenario, Player& player) {
  const auto top = ledge_ahead(scenario, player);
  if (!top || !pay(player, kClamberCost)) return;
  const int tick_ms = scenario.rules.tick_ms;
  player.clamber_ms = (milliseconds(scenario.rules.clamber_time) + tick_ms - 1) / tick_ms * tick_ms;
  player.velocity = (*top - player.position) * (1000.0 / player.clamber_ms);
  player.swimming = false;
}

void use_weapon(Player& player, Action action) {
  if (!is_on_foot(player) || player.weapon_change != Action::none ||
      player.armed == (action == Action::draw)) {
    return;
  }
  if (action == Action::attack) {
    ++player.attacks;
  } else {
    player.weapon_change = action;
    player.weapon_delay_ms = kWeaponDelayMs;
  }
}

void change_saddle(const Rules& rules, Player& player) {
  player.mounted = !player.mounted;
  player.mounting_ms = milliseconds(rules.mount_time);
  player.mount_position = player.position;
}

void do_action(const Scenario& scenario, Player& player, Action action) {
  switch (action) {
    case Action::none:
      break;
    case Action::jump:
      if (is_on_foot(player)) jump(scenario.rules, player);
      break;
    case Action::clamber:
      if (is_free(player) && !player.mounted) clamber(scenario, player);
      break;
    case Action::quick_turn:
      if (is_on_foot(player) && player.quick_turn_ms == 0 && pay(player, kQuickTurnCost)) {
        player.quick_turn_ms = milliseconds(scenario.rules.quick_turn_time);
      }
      break;
    case Action::mount:
      if (can_mount(scenario, player)) change_saddle(scenario.rules, player);
      break;
    case Action::dismount:
      if (is_free(player) && player.mounted) change_saddle(scenario.rules, player);
      break;
    default:
      use_weapon(player, action);
  }
}

bool takes_heavy_damage(const Scenario& scenario, const Player& player) {
  return std::any_of(scenario.events.begin(), scenario.events.end(), [&](const Event& event) {
    return event.kind == Event::Kind::damage && event.amount > kSprintBreakingDamage &&
           event.start_ms >= player.time_ms && event.start_ms < player.time_ms + scenario.rules.tick_ms;
  });
}

void spend_stamina(const Scenario& scenario, Player& player, const Input& input) {
  const Rules& rules = scenario.rules;
  const bool wants = input.stance == Stance::sprint && input.move != Move::none && !player.mounted &&
                     !player.swimming && !player.sliding && player.clamber_ms == 0 &&
                     player.mounting_ms == 0 && !takes_heavy_damage(scenario, player);
  const double drain = rules.sprint_drain * rules.tick();
  player.sprinting = wants && pay(player, drain + (player.sprinting ? 0 : kSprintCost));
  player.sprint_ms = player.sprinting ? std::min(kSprintRampMs, player.sprint_ms + rules.tick_ms) : 0;
  if (player.sprinting) return;
  const double regen = rules.stamina_regen * (player.mode() == Mode::in_combat ? 2 : 1);
  player.stamina = std::min(rules.stamina, player.stamina + regen * rules.tick());
}

Stance stance_taken(const Player& player, Stance wanted) {
  if (player.mounted) return Stance::gallop;
  if (player.swimming) return Stance::swim;
  if (player.sprinting) return Stance::sprint;
  if (wanted != Stance::jog && wanted != Stance::sprint) return wanted;
  return player.armed ? Stance::stride : Stance::jog;
}

void turn(const Rules& rules, Player& player, const Input& input) {
  if (player.quick_turn_ms > 0) {
    const int spent = std::min(player.quick_turn_ms, rules.tick_ms);
    player.facing += 180.0 * spent / milliseconds(rules.quick_turn_time);
    player.quick_turn_ms -= spent;
    if (player.quick_turn_ms == 0) player.disoriented_ms = milliseconds(rules.disorientation_time);
  } else if (!player.sliding && player.clamber_ms == 0) {
    double rate = player.mounted ? rules.mount_turn_rate : rules.turn_rate;
    rate *= rules.steering_speed / std::max(rules.steering_speed, horizontal_length(player.velocity));
    if (player.disoriented_ms > 0) rate /= 2;
    const double most = rate * rules.tick();
    player.facing += std::clamp(std::remainder(input.heading - player.facing, 360), -most, most);
    player.disoriented_ms = std::max(0, player.disoriented_ms - rules.tick_ms);
  }
  player.facing = std::remainder(player.facing, 360);
}

void run_weapon_delay(const Rules& rules, Player& player) {
  player.weapon_delay_ms = std::max(0, player.weapon_delay_ms - rules.tick_ms);
  if (player.weapon_delay_ms > 0 || player.weapon_change == Action::none) return;
  player.armed = player.weapon_change != Action::sheathe;
  if (player.weapon_change == Action::swap) player.second_weapon = !player.second_weapon;
  player.weapon_change = Action::none;
}

}  // namespace

std::optional<Vec3> ledge_ahead(const Scenario& scenario, const Player& player) {
  constexpr double kArmsLength = 0.6;
  const Vec3 ahead = player.position + direction_of(player.facing) * kArmsLength;
  const Footing top = scenario.footing(ahead);
  const double rise = top.height - player.position.z;
  // What a slope would have risen anyway is no ledge.
  const double wall =
      rise - std::max(0.0, dot(scenario.footing(player.position).gradient, ahead - player.position));
  if (!scenario.terrain.contains(ahead) || wall <= scenario.rules.step_height ||
      rise > scenario.rules.clamber_height || top.steepness() > kSteepestClimb) {
    return std::nullopt;
  }
  return with_z(ahead, top.height);
}

bool can_mount(const Scenario& scenario, const Player& player) {
  return scenario.terrain.mount && is_on_foot(player) && !player.armed &&
         player.weapon_change == Action::none &&
         length(player.mount_position - player.position) <= scenario.rules.mount_reach &&
         !scenario.footing(player.position).wet;
}

void act(const Scenario& scenario, Player& player, const Input& input) {
  do_action(scenario, player, input.action);
  run_weapon_delay(scenario.rules, player);
  spend_stamina(scenario, player, input);
  player.stance = stance_taken(player, input.stance);
  turn(scenario.rules, player, input);
  player.since_jump_ms = std::min(kQuickJumpMs, player.since_jump_ms + scenario.rules.tick_ms);
}

}  // namespace strafeopt::stance
