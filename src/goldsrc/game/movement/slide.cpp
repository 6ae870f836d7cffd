#include <span>

#include "goldsrc/game/movement/move.hpp"

namespace strafeopt::goldsrc {

Vec3f clip_velocity(const Vec3& velocity, const Vec3& normal, double overbounce) {
  const auto settle = [](float part) { return part > -0.1 && part < 0.1 ? 0.0F : part; };
  const Vec3f out = r(velocity - normal * (dot(velocity, normal) * overbounce));
  return {settle(out.x), settle(out.y), settle(out.z)};
}

namespace {

constexpr int kMaxBumps = 4;

bool bounces(const Move& move, std::size_t plane_count) {
  const Player& player = move.player;
  if (move.rules().bounces_once && plane_count != 1) return false;
  return !player.climbing && (!player.on_ground() || player.friction_scale != 1);
}

Vec3f bounce_off(const Move& move, Vec3f base, std::span<const Vec3f> planes) {
  const double overbounce = r(1 + move.settings.bounce * (1.0 - move.player.friction_scale));
  Vec3f out;
  for (const Vec3f& normal : planes) {
    if (normal.z > move.rules().floor_normal) {
      out = base = clip_velocity(base, normal, 1);
    } else {
      out = clip_velocity(base, normal, overbounce);
    }
  }
  return out;
}

// A velocity that leads into none of the planes: along one of them, along the crease of two, or none.
Vec3f run_along(const Vec3f& base, std::span<const Vec3f> planes) {
  Vec3f velocity;
  for (const Vec3f& normal : planes) {
    velocity = clip_velocity(base, normal, 1);
    const auto clears = [&](const Vec3f& other) { return &other == &normal || dot(velocity, other) >= 0; };
    if (std::all_of(planes.begin(), planes.end(), clears)) return velocity;
  }
  if (planes.size() != 2) return {};
  const Vec3f crease = r(cross(planes[0], planes[1]));
  return r(crease * r(dot(crease, velocity)));
}

void note_contact(Events& events, const Vec3f& normal) {
  events.contact = normal;
  if (normal.z >= kFloorNormal || normal.z <= -0.01) return;
  events.flags |= normal.z < 0.01 ? kHitWall : kHitRamp;
}

}  // namespace

void slide(Move& move) {
  Player& player = move.player;
  Vec3f& v = player.velocity;
  const Vec3f first = v;
  Vec3f base = v;
  double left = move.tau;
  std::array<Vec3f, kMaxBumps> planes;
  std::size_t plane_count = 0;
  bool moved = false;

  for (int bump = 0; bump < kMaxBumps && v != Vec3f{}; ++bump) {
    const Trace hit = move.trace_to(r(player.position + left * v));
    if (hit.all_solid) {
      v = {};
      return;
    }
    if (hit.fraction > 0) {
      player.position = hit.end;
      base = v;
      plane_count = 0;
      moved = true;
    }
    if (hit.fraction == 1) break;
    move.note_impact(hit);
    left = move.rules().on_windows(left - left * hit.fraction);
    planes[plane_count++] = hit.normal;
    note_contact(move.events, hit.normal);

    if (bounces(move, plane_count)) {
      v = base = bounce_off(move, base, {planes.data(), plane_count});
    } else {
      v = run_along(base, {planes.data(), plane_count});
      if (dot(v, first) <= 0) v = {};
    }
  }
  // This is what stops a surfer dead on a ramp.
  if (!moved) v = {};
}

}  // namespace strafeopt::goldsrc
