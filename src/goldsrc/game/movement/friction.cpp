#include "goldsrc/game/movement/move.hpp"

namespace strafeopt::goldsrc {

namespace {

Vec3f probe_end(const Vec3f& start) { return r(with_z(start, start.z - 34.0)); }

bool is_over_drop(const Scene& scene, Hull hull, const Vec3f& start, Rounding rounding) {
  const auto is_met = [&](const Body& solid) { return is_under_probe(scene, solid, hull, start, rounding); };
  // On any but a narrow floor, it starts inside.
  return !scene.inside_solid(hull, start) && !scene.any_solid_near(hull, start, probe_end(start), is_met);
}

}  // namespace

Vec3f edge_probe_start(const Vec3& position, const Vec3& velocity, double speed, Hull hull) {
  return r(Vec3{position.x + velocity.x / speed * 16, position.y + velocity.y / speed * 16,
                position.z - half_height(hull)});
}

bool is_under_probe(const Scene& scene, const Body& solid, Hull hull, const Vec3f& start, Rounding rounding) {
  return trace(scene, solid, hull, start, probe_end(start), rounding).fraction < 1;
}

void apply_friction(Move& move) {
  const Settings& settings = move.settings;
  const Vec3 v = move.player.velocity;
  const double speed = r(length(v));
  if (speed < r(0.1)) return;

  double friction = settings.friction;
  if (const Hull hull = move.player.hull();
      is_over_drop(move.scene, hull, edge_probe_start(move.player.position, v, speed, hull),
                   move.rules().windows_rounding())) {
    friction *= settings.edge_friction;
    move.events.flags |= kEdgeFriction;
  }
  friction *= move.player.friction_scale;
  const double control = std::max(speed, settings.stop_speed);
  const double loss =
      move.rules().is_windows ? friction * (control * move.tau) : control * friction * move.tau;
  const double kept = std::max(0.0, speed - loss) / speed;
  move.player.velocity = r(Vec3{v.x * kept, v.y * move.rules().on_windows(kept), v.z * kept});
}

}  // namespace strafeopt::goldsrc
