#include "goldsrc/game/rules/weapons.hpp"

#include <algorithm>

#include "core/vec3.hpp"

namespace strafeopt::goldsrc {

Gear Gear::carrying(std::span<const Weapon> weapons) {
  Gear gear{.carried = 0, .in_hand = Weapon::none};
  for (const Weapon weapon : weapons) gear.give(weapon, false);
  gear.speed = gear.drawing = 0;
  return gear;
}

bool Gear::give(Weapon weapon, bool auto_switch) {
  if (carries(weapon)) return false;
  carried |= bit_of(weapon);
  has_had_primary = has_had_primary || spec_of(weapon).is_primary();
  if (in_hand == Weapon::none || (auto_switch && spec_of(weapon).weight > spec_of(in_hand).weight))
    draw(weapon);
  return true;
}

void Gear::draw(Weapon weapon) {
  in_hand = weapon;
  speed = spec_of(weapon).speed;
  drawing = spec_of(weapon).draw_time;
  last_blow = last_wait = 0;
}

bool Gear::give(Tool one) {
  constexpr int kCellsInGauss = 20;
  if (carries(one)) return false;
  tools |= 1U << static_cast<unsigned>(one);
  if (one == Tool::gauss) cells = static_cast<std::uint8_t>(std::min(100, cells + kCellsInGauss));
  draw(one);
  return true;
}

void Gear::draw(Tool one) {
  if (!carries(one) || tool == one) return;
  tool = one;
  drawing = 0.5;
  slash_wait = stab_wait = last_blow = last_wait = 0;
  set(kCharging, false);
}

void Gear::strip() {
  // The knife, the grenades and the bomb take time to put away.
  if (in_hand < Weapon::usp) drawing = 0.5;
  carried = 0;
  in_hand = Weapon::none;
  slash_wait = stab_wait = last_blow = last_wait = 0;
}

void Gear::count_down(double seconds) {
  const auto less = [&](float wait, double least) {
    return static_cast<float>(std::max(least, r(wait - seconds)));
  };
  drawing = less(drawing, 0);
  slash_wait = less(slash_wait, last_blow != 0 ? -1 : 0);
  stab_wait = less(stab_wait, 0);
}

}  // namespace strafeopt::goldsrc
