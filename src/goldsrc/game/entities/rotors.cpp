#include "goldsrc/game/entities/world_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

enum RotorFlag : int { kAccelerates = 16, kRotorHurts = 32 };

Vec3f full_spin(const Blueprint& keys) { return r(keys.direction * keys.speed); }
Vec3 spin_step(const Blueprint& keys) { return keys.direction * r(double{keys.speed} * keys.amount); }

}  // namespace

void hold(EntityState& rotor) { think_after(rotor, Think::hold, 10); }

void use_rotor(WorldFrame& frame, EntityState& rotor) {
  if (rotor.spin != Vec3f{}) return think_after(rotor, Think::slow_down, 0.1);
  if (frame.keys(rotor).has_flag(kAccelerates)) return think_after(rotor, Think::speed_up, 0.1);
  rotor.spin = full_spin(frame.keys(rotor));
  hold(rotor);
}

void speed_up(WorldFrame& frame, EntityState& rotor) {
  const Blueprint& keys = frame.keys(rotor);
  rotor.spin = r(rotor.spin + spin_step(keys));
  const auto whole = [](const Vec3& spin, int axis) { return std::abs(std::trunc(spin[axis])); };
  for (int axis = 0; axis < 3; ++axis) {
    if (whole(rotor.spin, axis) < whole(full_spin(keys), axis))
      return think_after(rotor, Think::speed_up, 0.1);
  }
  rotor.spin = full_spin(keys);
  hold(rotor);
}

void slow_down(WorldFrame& frame, EntityState& rotor) {
  const Blueprint& keys = frame.keys(rotor);
  rotor.spin = r(rotor.spin - spin_step(keys));
  if (dot(rotor.spin, keys.direction) > 0) return think_after(rotor, Think::slow_down, 0.1);
  rotor.spin = {};
  hold(rotor);
}

void touch_rotor(WorldFrame& frame, int slot) {
  if (!frame.level.blueprints[slot].has_flag(kRotorHurts)) return;
  EntityState& rotor = frame.edit(slot);
  rotor.damage = r(frame.rules.is_windows ? length(rotor.spin) * r(0.1) : length(rotor.spin) / 10);
  harm(frame, rotor.damage, &rotor.box);
  const Vec3f middle = r(rotor.box.min + frame.keys(rotor).size() * 0.5);
  Vec3 way = toward(r(frame.player->position - middle));
  if (const Gap gap = gap_between(middle, frame.player->position);
      frame.rules.is_windows && gap.length != 0) {
    way = gap.way * r(1 / gap.length);
    way.z = r(way.z);
  }
  frame.player->velocity = r(way * rotor.damage);
}

}  // namespace strafeopt::goldsrc
