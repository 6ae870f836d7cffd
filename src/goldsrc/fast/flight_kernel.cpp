// Highway compiles this file once for each instruction set, and picks one at run time.

#include "goldsrc/fast/flight.hpp"
#include "goldsrc/fast/steering.hpp"
#include "goldsrc/mechanics/wish.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "goldsrc/fast/flight_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace strafeopt::goldsrc::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Wide = hn::CappedTag<double, 8>;
using Narrow = hn::Rebind<float, Wide>;
using Floats = hn::Vec<Narrow>;
using Doubles = hn::Vec<Wide>;
using Indices = hn::Vec<hn::Rebind<std::int32_t, Wide>>;

HWY_INLINE Floats all(float value) { return hn::Set(Narrow(), value); }
HWY_INLINE Doubles all(double value) { return hn::Set(Wide(), value); }
HWY_INLINE Doubles widen(Floats value) { return hn::PromoteTo(Wide(), value); }
HWY_INLINE Floats narrow(Doubles value) { return hn::DemoteTo(Narrow(), value); }
HWY_INLINE Floats load(const Flights::Column<float>& column, std::size_t at) {
  return hn::Load(Narrow(), &column[at]);
}

// The twins of the functions in steering.hpp.
HWY_INLINE Indices yaws_of(Floats x, Floats y) {
  const Floats ax = hn::Abs(x);
  const Floats ay = hn::Abs(y);
  const Floats t = hn::Min(ax, ay) / hn::Max(hn::Max(ax, ay), all(1e-30F));
  const Floats t2 = t * t;
  Floats steps = all(kArctangent[0]);
#pragma GCC unroll 4
  for (std::size_t i = 1; i < kArctangent.size(); ++i) steps = steps * t2 + all(kArctangent[i]);
  steps = steps * t;
  steps = hn::IfThenElse(ay > ax, all(kAngleSteps / 4.0F) - steps, steps);
  steps = hn::IfThenElse(x < all(0.0F), all(kAngleSteps / 2.0F) - steps, steps);
  steps = hn::IfThenElse(y < all(0.0F), all(kAngleSteps * 1.0F) - steps, steps);
  const hn::Rebind<std::int32_t, Wide> whole;
  return hn::And(hn::ConvertTo(whole, steps + all(0.5F)), hn::Set(whole, kAngleSteps - 1));
}

HWY_INLINE Indices strafe_yaws(Floats vx, Floats vy, Floats heading_x, Floats heading_y, Floats along) {
  const Floats spare = vx * vx + vy * vy - along * along;
  const auto direct = hn::And(spare <= all(0.0F), along >= all(0.0F));
  const Floats root = hn::Sqrt(hn::Max(spare, all(0.0F)));
  const Floats across = hn::IfThenElse(vx * heading_y < vy * heading_x, hn::Neg(root), root);
  return yaws_of(hn::IfThenElse(direct, heading_x, along * vx - across * vy),
                 hn::IfThenElse(direct, heading_y, along * vy + across * vx));
}

// The pushes of one frame. Looking them up for all lanes before any is used lets the cache misses overlap.
struct Pushes {
  Flights::Column<std::int32_t> index;
  Flights::Column<float> x, y;
  Flights::Column<double> speed;
};

HWY_INLINE void choose_pushes(const FlightRules& rules, const Flights::Lanes& lanes, std::size_t count,
                              Pushes& pushes) {
  const hn::Rebind<std::int32_t, Wide> whole;
  std::size_t end = 0;
  for (; end < count; end += hn::Lanes(Wide())) {
    const Indices yaws =
        strafe_yaws(load(lanes.velocity[0], end), load(lanes.velocity[1], end), load(lanes.heading_x, end),
                    load(lanes.heading_y, end), load(lanes.along, end));
    hn::Store(yaws + hn::Load(whole, &lanes.table_offset[end]), whole, &pushes.index[end]);
  }
  const AirPush* table = rules.pushes.data();
  for (std::size_t lane = 0; lane < end; ++lane) {
    const AirPush& push = table[pushes.index[lane]];
    pushes.x[lane] = push.x;
    pushes.y[lane] = push.y;
    pushes.speed[lane] = push.speed;
  }
}

HWY_INLINE auto is_in_room(const Flights::Lanes& lanes, std::size_t at, const Floats (&p)[3]) {
  auto inside = all(0.0F) == all(0.0F);
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; ++axis) {
    inside = hn::And(inside, hn::And(p[axis] >= load(lanes.room_min[axis], at),
                                     p[axis] <= load(lanes.room_max[axis], at)));
  }
#pragma GCC unroll 2
  for (const auto& wall : lanes.walls) {
    const Floats height = p[0] * load(wall[0], at) + p[1] * load(wall[1], at) + p[2] * load(wall[2], at);
    inside = hn::And(inside, height >= load(wall[3], at));
  }
  return inside;
}

// One frame of one vector of lanes: the simulator's gravity, `fly` and a `slide` that hits nothing. A lane
// that would leave its room is left as it was, and its count of frames is negated. Returns whether any lane
// goes on.
HWY_INLINE bool fly_frame(const FlightRules& rules, Flights::Lanes& lanes, const Pushes& pushes,
                          std::size_t at) {
  const Floats left = load(lanes.frames_left, at);
  const auto active = left > all(0.0F);
  if (hn::AllFalse(Narrow(), active)) return false;
  const Floats limit = all(static_cast<float>(rules.settings.max_velocity));
  const Floats least = hn::Neg(limit);
  const Doubles tau = all(rules.tau);
  const Doubles half_gravity = hn::Load(Wide(), &lanes.half_gravity[at]);

  const Floats old_vz = load(lanes.velocity[2], at);
  const Doubles vx = widen(hn::Clamp(load(lanes.velocity[0], at), least, limit));
  const Doubles vy = widen(hn::Clamp(load(lanes.velocity[1], at), least, limit));
  const Doubles ax = widen(load(pushes.x, at));
  const Doubles ay = widen(load(pushes.y, at));
  const Doubles wish_speed = hn::Load(Wide(), &pushes.speed[at]);
  Doubles room = hn::Min(wish_speed, all(kAirWishSpeed)) - (vx * ax + vy * ay);
  if (rules.settings.build == Build::steam_windows) room = widen(narrow(room));
  const Doubles size = hn::Min(all(rules.settings.air_accelerate) * wish_speed * tau, room);
  const Doubles push = hn::IfThenElseZero(room > all(0.0), size) * widen(load(lanes.pushes, at));

  Floats v[3] = {narrow(vx + push * ax), narrow(vy + push * ay),
                 hn::Clamp(narrow(widen(old_vz) - half_gravity), least, limit)};
  Floats p[3];
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; ++axis)
    p[axis] = narrow(widen(load(lanes.position[axis], at)) + tau * widen(v[axis]));
  v[2] = narrow(widen(v[2]) - half_gravity);

  const auto moves = hn::And(active, is_in_room(lanes, at, p));
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; ++axis) {
    hn::Store(hn::IfThenElse(moves, p[axis], load(lanes.position[axis], at)), Narrow(),
              &lanes.position[axis][at]);
    hn::Store(hn::IfThenElse(moves, hn::Clamp(v[axis], least, limit), load(lanes.velocity[axis], at)),
              Narrow(), &lanes.velocity[axis][at]);
  }
  hn::Store(hn::IfThenElse(moves, hn::Neg(old_vz), load(lanes.fall_speed, at)), Narrow(),
            &lanes.fall_speed[at]);
  const Floats still_left = hn::IfThenElse(moves, left - all(1.0F), hn::Neg(hn::Abs(left)));
  hn::Store(still_left, Narrow(), &lanes.frames_left[at]);
  return !hn::AllFalse(Narrow(), still_left > all(0.0F));
}

void fly_lanes(const FlightRules& rules, Flights::Lanes& lanes, std::size_t count) {
  Pushes pushes;
  for (bool any = true; any;) {
    any = false;
    choose_pushes(rules, lanes, count, pushes);
    for (std::size_t at = 0; at < count; at += hn::Lanes(Wide()))
      any = fly_frame(rules, lanes, pushes, at) || any;
  }
}

}  // namespace strafeopt::goldsrc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strafeopt::goldsrc {

HWY_EXPORT(fly_lanes);

void Flights::fly(const FlightRules& rules) {
  std::fill_n(lanes_.frames_left.begin() + size_, 16, 0.0F);
  HWY_DYNAMIC_DISPATCH(fly_lanes)(rules, lanes_, size_);
}

}  // namespace strafeopt::goldsrc
#endif
