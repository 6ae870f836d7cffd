#pragma once

#include <span>

#include "stance/scenario.hpp"

namespace strafeopt::stance {

void step(const Scenario& scenario, Player& player, const Input& input);

// The start, then the state after each tick.
std::vector<Player> play(const Scenario& scenario, std::span<const Input> script);

double noise_radius(const Scenario& scenario, Stance stance, const Vec3& position, bool wet);
// The top of a ledge that the player faces and could clamber onto.
std::optional<Vec3> ledge_ahead(const Scenario& scenario, const Player& player);
bool can_mount(const Scenario& scenario, const Player& player);
// The most that the ground may rise or drop over this distance without being a wall or a fall.
double walkable_rise(const Rules& rules, double run);

// The unit vector of a heading, rounded so that it is the same with any maths library.
Vec3 direction_of(double degrees);

// The two halves of a tick: what the player does, and where that takes them.
void act(const Scenario& scenario, Player& player, const Input& input);
void travel(const Scenario& scenario, Player& player, const Input& input);

}  // namespace strafeopt::stance
