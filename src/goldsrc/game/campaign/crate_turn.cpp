// How a func_pushable falls, floats and slides. See crates.cpp for what its fields hold.

#include <utility>

#include "goldsrc/game/campaign/campaign_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr double kCrateStep = 18;

class CrateTurn {
 public:
  CrateTurn(WorldFrame& frame, EntityState& crate, double dt)
      : frame_(frame), settings_(*frame.settings), crate_(crate), keys_(frame.keys(crate)), dt_(dt) {}

  void run() {
    Vec3f& v = crate_.velocity;
    Vec3f& base = crate_.destination;
    ride_ground();
    if (crate_.count > 0) set_velocity(v + r(-0.8 * static_cast<double>(crate_.count) * dt_) * v);
    const bool was_grounded = crate_.is_grounded;
    const bool was_wet = find_wetness();
    if (was_wet) {
      fall();
      set_velocity(with_z(v, v.z + r(depth() * keys_.height * dt_)));
    }
    if (!was_grounded && crate_.count < 2) fall();
    if (v != Vec3f{} || base != Vec3f{}) {
      crate_.is_grounded = false;
      if (was_grounded && (crate_.health > 0 || is_supported())) rub();
      set_velocity(v + base);
      slide();
      set_velocity(v - base);
      crate_.is_grounded = crate_.is_grounded || corners_on_world() > 0;
      place(frame_, crate_);
      touch_triggers_with(frame_, crate_);
    }
    if (find_wetness(false) && !was_wet) v.z *= 0.5F;
    crate_.is_eager =
        !crate_.is_grounded || v != Vec3f{} || base != Vec3f{} || crate_.count > 0 || belt() != nullptr;
  }

 private:
  void set_velocity(const Vec3& wide) {
    const double limit = settings_.max_velocity;
    crate_.velocity = r(Box{{-limit, -limit, -limit}, {limit, limit, limit}}.nearest(wide));
  }

  const EntityState* belt() const {
    if (!crate_.is_grounded || !frame_.level.owns(crate_.partner)) return nullptr;
    const EntityState& ground = frame_.get(crate_.partner);
    return ground.kind == EntityKind::conveyor && !frame_.keys(ground).has_flag(1) ? &ground : nullptr;
  }

  // It has acted while something keeps its base velocity up.
  void ride_ground() {
    Vec3f& base = crate_.destination;
    if (const EntityState* ground = belt()) {
      const Vec3 push = frame_.keys(*ground).direction * ground->speed;
      base = r(std::exchange(crate_.has_acted, true) ? base + push : push);
    }
    if (!std::exchange(crate_.has_acted, false))
      set_velocity(crate_.velocity + r(1 + dt_ / 2) * std::exchange(base, {}));
  }

  void fall() {
    const double rising = r(crate_.velocity.z - settings_.gravity * dt_);
    set_velocity(with_z(crate_.velocity, rising + std::exchange(crate_.destination.z, 0.0F) * dt_));
  }

  bool find_wetness(bool feels_current = true) {
    const Vec3 centre = centre_of(crate_.box);
    const Vec3 bottom = r(with_z(centre, crate_.box.min.z + 1.0));
    crate_.count = !is_wet(contents_at(frame_, bottom)) ? 0 : is_wet(contents_at(frame_, centre)) ? 3 : 1;
    if (crate_.count == 0) return false;
    const int own = contents_in(frame_.whole.node_data(), frame_.whole.world_contents, bottom);
    if (is_current(own) && feels_current) {
      const Vec3 flow = flow_of(own) * (50 * static_cast<double>(crate_.count));
      crate_.destination = r(crate_.destination + flow);
    }
    return true;
  }

  double depth() const {
    const Vec3 centre = centre_of(crate_.box);
    const auto is_water = [&](double height) {
      return contents_at(frame_, r(with_z(centre, height))) == kWater;
    };
    const bool is_deep = crate_.count == 3;
    if (is_deep && is_water(crate_.box.max.z)) return keys_.size().z;
    const double bottom = r(crate_.box.min.z - centre.z);
    double high = is_deep ? r(crate_.box.max.z - centre.z) : 0;
    double low = is_deep ? 0 : bottom;
    const auto middle = [&] { return r((high - low) * 0.5 + low); };
    for (int halving = 0; halving < 5; ++halving) (is_water(centre.z + middle()) ? low : high) = middle();
    return middle() - bottom;
  }

  Vec3 corner(unsigned index) const {
    const Vec3 low = r(crate_.origin + keys_.mins);
    const Vec3 high = r(crate_.origin + keys_.maxs);
    return {(index & 2U) != 0 ? high.x : low.x, (index & 1U) != 0 ? high.y : low.y, low.z};
  }

  int corners_on_world() const {
    int count = 0;
    for (unsigned index = 0; index < 4; ++index) {
      const Vec3f below = r(corner(index) - Vec3{0, 0, 1});
      count += contents_in(frame_.whole.node_data(), frame_.whole.world_contents, below) == kSolid ? 1 : 0;
    }
    return count;
  }

  bool is_supported() const {
    if (corners_on_world() == 4) return true;
    const auto probe = [&](const Vec3& foot) {
      const Vec3f start = r(foot + Vec3{0, 0, kCrateStep});
      return sweep_box(frame_, {.passes = {crate_.slot, kNobody}, .meets_monsters = false}, start,
                       r(start - Vec3{0, 0, 2 * kCrateStep}));
    };
    const Trace middle = probe((corner(0) + corner(3)) * 0.5);
    if (middle.fraction == 1) return false;
    for (unsigned index = 0; index < 4; ++index) {
      const Trace hit = probe(corner(index));
      if (hit.fraction == 1 || middle.end.z - hit.end.z > kCrateStep) return false;
    }
    return true;
  }

  void rub() {
    const double speed = r(horizontal_length(crate_.velocity));
    if (speed == 0) return;
    const double loss = std::max(speed, settings_.stop_speed) * r(settings_.friction * crate_.wait) * dt_;
    const double kept = r(std::max(0.0, r(speed - loss)) / speed);
    crate_.velocity = r(with_z(crate_.velocity * kept, crate_.velocity.z));
    crate_.wait = 1;
  }

  void meet(Slot other) {
    if (other != 0) bump_crate(frame_, crate_.slot, other, Bump::push);
    if (frame_.level.owns(other) && frame_.get(other).kind == EntityKind::crate)
      bump_crate(frame_, other, crate_.slot, Bump::push);
  }

  // False if there is no way on.
  bool run_along(const Vec3f& base, std::span<const Vec3f> planes) {
    for (const Vec3f& normal : planes) {
      const Vec3f clipped = clip_velocity(base, normal, 1);
      const auto clears = [&](const Vec3f& other) { return &other == &normal || dot(clipped, other) >= 0; };
      if (!std::all_of(planes.begin(), planes.end(), clears)) continue;
      crate_.velocity = clipped;
      return true;
    }
    if (planes.size() != 2) return false;
    const Vec3f crease = r(cross(planes[0], planes[1]));
    crate_.velocity = r(crease * r(dot(crease, crate_.velocity)));
    return true;
  }

  void slide() {
    Vec3f& v = crate_.velocity;
    const Sweeper sweeper = sweeper_of(frame_, crate_);
    const Vec3f first = v;
    Vec3f base = v;
    double left = r(dt_);
    std::array<Vec3f, 4> planes;
    std::size_t plane_count = 0;
    for (std::size_t bump = 0; bump < planes.size() && v != Vec3f{}; ++bump) {
      const Trace hit = sweep_box(frame_, sweeper, crate_.origin, r(crate_.origin + left * v));
      if (hit.all_solid) {
        v = {};
        return;
      }
      if (hit.fraction > 0 && !sweep_box(frame_, sweeper, hit.end, hit.end).all_solid) {
        crate_.origin = hit.end;
        base = v;
        plane_count = 0;
      }
      if (hit.fraction == 1) return;
      if (hit.normal.z > kFloorNormal) {
        crate_.is_grounded = true;
        crate_.partner = hit.entity;
      }
      meet(hit.entity);
      left = r(left - left * hit.fraction);
      planes[plane_count++] = hit.normal;
      if (!run_along(base, {planes.data(), plane_count})) return;
      if (dot(v, first) <= 0) v = {};
    }
  }

  WorldFrame& frame_;
  const Settings& settings_;
  EntityState& crate_;
  const Blueprint& keys_;
  double dt_;
};

}  // namespace

void give_crate_turn(WorldFrame& frame, EntityState& crate, double dt) { CrateTurn(frame, crate, dt).run(); }

}  // namespace strafeopt::goldsrc
