#include "goldsrc/search/model/search_state.hpp"

#include "goldsrc/game/entities/inspect.hpp"

namespace strafeopt::goldsrc {

std::uint32_t hidden_state_key(const Scenario& scenario, const SearchState& state) {
  const Player& player = state.player;
  const bool counts_falls = scenario.goal.max_fall_damage != kUnlimited;
  const bool friction_lasts = scenario.settings.rules().keeps_friction_scale;
  std::uint64_t key = scenario.world->level ? world_key(*scenario.world->level, state.world) : 0;
  // The scramble of 0 is 0.
  for (const double part :
       {double{player.health} - scenario.start.health, std::ceil(player.stamina / 100.0),
        std::ceil(double{player.next_gasp}), counts_falls ? state.progress.fall_damage : 0.0,
        1.0 * player.spent_pushes, 1.0 * (player.gear.carried ^ scenario.start.gear.carried),
        1.0 * player.gear.speed, std::ceil(player.gear.drawing * 10.0),
        std::ceil(player.gear.stab_wait * 10.0), player.gravity_scale - 1.0,
        friction_lasts ? player.friction_scale - 1.0 : 0.0}) {
    key = scramble(key + std::bit_cast<std::uint64_t>(part + 0.0));
  }
  return static_cast<std::uint32_t>(key);
}

}  // namespace strafeopt::goldsrc
