#include "stance/simulator.hpp"

#include <numbers>

namespace strafeopt::stance {

Vec3 direction_of(double degrees) {
  const double radians = degrees * (std::numbers::pi / 180);
  const auto rounded = [](double value) { return std::round(value * 0x1p30) * 0x1p-30; };
  return {rounded(std::cos(radians)), rounded(std::sin(radians)), 0};
}

double noise_radius(const Scenario& scenario, Stance stance, const Vec3& position, bool wet) {
  const Rules& rules = scenario.rules;
  double radius = rules.noise_radius * scenario.terrain.loudness(position) * (wet ? rules.water_noise : 1);
  if (stance == Stance::crouch) radius *= 0.5;
  if (stance == Stance::gallop) radius *= rules.mount_noise;
  return stance == Stance::crawl ? 0 : radius;
}

void step(const Scenario& scenario, Player& player, const Input& input) {
  const Vec3 before = player.position;
  act(scenario, player, input);
  travel(scenario, player, input);
  player.time_ms += scenario.rules.tick_ms;

  const bool wet = !scenario.terrain.waters.empty() && scenario.footing(player.position).wet;
  player.noise = player.position == before ? 0 : noise_radius(scenario, player.stance, player.position, wet);
  if (player.noise > 0 && scenario.terrain.listener_distance(player.position) <= player.noise)
    player.heard = true;
}

std::vector<Player> play(const Scenario& scenario, std::span<const Input> script) {
  std::vector states{scenario.start};
  for (const Input& input : script) step(scenario, states.emplace_back(Player(states.back())), input);
  return states;
}

}  // namespace strafeopt::stance
