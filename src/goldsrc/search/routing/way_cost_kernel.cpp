// The arithmetic of the estimate, on vectors of players. Highway compiles this file once for each instruction
// set, and picks one at run time.

#include <cstddef>

#include "goldsrc/search/routing/tuning.hpp"
#include "goldsrc/search/routing/way_cost.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "goldsrc/search/routing/way_cost_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "goldsrc/lanes/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace strafeopt::goldsrc::HWY_NAMESPACE {

using Ways = std::array<const Way*, kWidth>;

HWY_INLINE Floats positive_part(Floats value) { return hn::Max(value, all(0.0F)); }
HWY_INLINE Floats flat_length(Floats x, Floats y) { return hn::Sqrt(x * x + y * y); }
HWY_INLINE Floats clamped(Floats value, float low, float high) {
  return hn::Min(hn::Max(value, all(low)), all(high));
}

template <class Test>
HWY_INLINE Mask where(Test test) {
  const auto read = [&](std::size_t lane) { return static_cast<std::int32_t>(test(lane)); };
  return hn::RebindMask(Narrow(),
                        gather(Whole(), read, std::make_index_sequence<kWidth>()) > hn::Zero(Whole()));
}

// A place between two entries of a table.
struct Between {
  HWY_INLINE explicit Between(Floats index)
      : whole(lanes_of<std::int32_t>(hn::ConvertTo(Whole(), index))),
        part(index - hn::ConvertTo(Narrow(), hn::ConvertTo(Whole(), index))) {}

  HWY_INLINE Floats interpolate(Floats before, Floats after) const {
    return before + (after - before) * part;
  }

  std::array<std::int32_t, kWidth> whole;
  Floats part;
};

// The twin of Sprint::time.
HWY_NOINLINE Floats sprint_time(const Sprint::Tables& tables, Floats speed, Floats distance) {
  const Between from(hn::Min(speed, all(tables.top_speed)) * all(1 / Sprint::kSpeedStep));
  const auto [time_before, distance_before, time_after, distance_after] =
      gather_four([&](std::size_t lane) { return &tables.points[from.whole[lane]]; });
  const Floats end = from.interpolate(distance_before, distance_after) + distance;
  const Between to(hn::Min(hn::Sqrt(end) * all(tables.per_root), all(Sprint::kEntries - 1.001F)));
  const auto time_at = [&](std::ptrdiff_t ahead) HWY_ATTR {
    return gather([&](std::size_t lane) { return tables.times[to.whole[lane] + ahead]; });
  };
  return positive_part(to.interpolate(time_at(0), time_at(1)) - from.interpolate(time_before, time_after)) +
         positive_part(end - all(Sprint::kRange)) / all(tables.top_speed);
}

// Where ways run straight to: their anchors, or for want of one the box.
struct Corners {
  HWY_INLINE Corners(const Field& field, const Ways& ways, Floats from_x, Floats from_y)
      : is_anchor(where([&](std::size_t lane) { return ways[lane]->anchor != Way::kNone; })) {
    const Vec3f low = r(field.target.min);
    const Vec3f high = r(field.target.max);
    x = clamped(from_x, low.x, high.x);
    y = clamped(from_y, low.y, high.y);
    anchors = ways;
    if (any(is_anchor)) {
      for (const Way*& way : anchors) way = way->anchor == Way::kNone ? way : &field.ways[way->anchor];
      x = hn::IfThenElse(is_anchor, gather([&](std::size_t lane) { return anchors[lane]->at.x; }), x);
      y = hn::IfThenElse(is_anchor, gather([&](std::size_t lane) { return anchors[lane]->at.y; }), y);
    }
    distance = flat_length(x - from_x, y - from_y);
  }

  Mask is_anchor;
  // A lane without an anchor has its way here.
  Ways anchors;
  Floats x, y, distance;
};

class WayCoster {
 public:
  // Spare lanes repeat the last way cost.
  HWY_INLINE WayCoster(const Terms& terms, std::span<WayCost> way_costs)
      : terms_(terms), sprint_(terms.sprint), tables_(sprint_.tables()), way_costs_(way_costs) {
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < kWidth; ++lane) {
      players_[lane] = way_costs[std::min(lane, way_costs.size() - 1)].player;
      ways_[lane] = way_costs[std::min(lane, way_costs.size() - 1)].way;
    }
    static_assert(offsetof(Player, velocity) == 12 && offsetof(Player, base_velocity) == 24);
    const auto [x, y, z, vx] = gather_four([&](std::size_t lane) { return &players_[lane]->position; });
    const auto [vy, vz, base_x, base_y] =
        gather_four([&](std::size_t lane) { return &players_[lane]->velocity.y; });
    p_ = {x, y, z};
    v_ = {vx + base_x, vy + base_y, vz};
    speed_ = flat_length(v_.x, v_.y);
  }

  HWY_INLINE void run() const {
    const Corners corners(terms_.leg.field, ways_, p_.x, p_.y);
    const Floats rest = of_ways(&Way::rest);
    const Mask runs_to_the_box = rest == all(0.0F);
    const Mask is_sure = where([&](std::size_t lane) { return ways_[lane]->is_sure; });
    const Floats seconds = travel_seconds(corners, rest, is_sure);
    const Triple aim = aim_along(corners);
    // A turn costs little when the box is hit before it is over.
    const Floats urgency =
        terms_.leg.onward == Vec3f{}
            ? hn::IfThenElse(runs_to_the_box, hn::Min(all(1.0F), seconds * all(kTuning.turn_urgency)),
                             all(1.0F))
            : all(1.0F);
    const auto totals = lanes_of<float>(seconds + urgency * turn_seconds(aim));
    const auto shortfalls =
        lanes_of<float>(any(hn::Not(is_sure)) ? hn::IfThenZeroElse(is_sure, shortfall_seconds()) : all(0.0F));
    const auto aims_x = lanes_of<float>(aim.x);
    const auto aims_y = lanes_of<float>(aim.y);
    for (std::size_t lane = 0; lane < way_costs_.size(); ++lane) {
      way_costs_[lane].seconds = totals[lane];
      way_costs_[lane].shortfall = shortfalls[lane];
      way_costs_[lane].aim_x = aims_x[lane];
      way_costs_[lane].aim_y = aims_y[lane];
    }
  }

 private:
  static constexpr const EstimateTuning& kTuning = kEstimateTuning;

  template <class Read>
  HWY_INLINE Floats of_players(Read read) const {
    return gather([&](std::size_t lane) { return read(*players_[lane]); });
  }
  HWY_INLINE Floats of_ways(float Way::*member) const {
    return gather([&](std::size_t lane) { return ways_[lane]->*member; });
  }
  HWY_INLINE Floats gravity() const {
    return hn::Max(all(1.0F), all(terms_.gravity) *
                                  of_players([](const Player& player) { return player.gravity_scale; }));
  }
  HWY_INLINE Mask on_ground() const {
    return where([&](std::size_t lane) { return players_[lane]->on_ground(); });
  }
  HWY_INLINE Floats target_height() const { return all(static_cast<float>(terms_.leg.field.target.min.z)); }

  // The time until the player has fallen to a height, which may be none.
  HWY_INLINE Floats fall_seconds(Floats height) const {
    const Floats pull = gravity();
    return (v_.z + hn::Sqrt(v_.z * v_.z + all(2.0F) * pull * positive_part(p_.z - height))) / pull;
  }

  HWY_INLINE Floats travel_seconds(const Corners& corners, Floats rest, Mask is_sure) const {
    const Leg& leg = terms_.leg;
    const Ways& anchors = corners.anchors;
    const Mask runs_to_the_box = rest == all(0.0F);
    Floats run = corners.distance;
    if (any(corners.is_anchor))
      run = run + hn::IfThenElseZero(corners.is_anchor,
                                     gather([&](std::size_t lane) { return anchors[lane]->run; }));
    Floats seconds =
        rest + all(leg.rest) + run_seconds(run + hn::IfThenElseZero(runs_to_the_box, all(leg.run)), is_sure);

    // A player above the box, or above the water, has to wait for the fall.
    Floats top = all(static_cast<float>(leg.field.target.max.z));
    if (any(hn::Not(runs_to_the_box))) {
      seconds = seconds + hn::IfThenZeroElse(runs_to_the_box, all(sprint_.time(kExitSpeed, leg.run)));
      const Mask dives =
          hn::And(corners.is_anchor, where([&](std::size_t lane) { return anchors[lane]->is_slow(); }));
      const Floats surface = gather([&](std::size_t lane) { return anchors[lane]->at.z + 16; });
      top = hn::IfThenElse(runs_to_the_box, top, hn::IfThenElse(dives, surface, p_.z));
    }
    if (const Mask is_above = p_.z > top; any(is_above))
      seconds = seconds + hn::IfThenElseZero(
                              is_above, positive_part(fall_seconds(top) - sprint_time(tables_, speed_, run)));

    const Mask is_below = hn::And(runs_to_the_box, p_.z < target_height());
    if (!any(is_below)) return seconds;
    const Floats climb = (target_height() - p_.z) / hn::Max(all(kClimbSpeed), speed_);
    return hn::IfThenElse(is_below, hn::Max(seconds, climb), seconds);
  }

  // A ducked player's; a standing one's is 18 higher.
  HWY_INLINE Floats floor_height() const {
    return gather([&](std::size_t lane) { return ways_[lane]->at.z; });
  }

  // The time until the player is on the floor below, or on a ledge ahead. One who rises past it slowly is put
  // on the ground at once, in either stance.
  HWY_INLINE Floats landing_seconds(Mask is_sure) const {
    const Floats landing = of_ways(&Way::landing);
    const Mask seeks_ledge = hn::AndNot(is_sure, p_.z < landing + all(18.0F));
    const Mask rises = hn::And(v_.z > all(0.0F), hn::Or(is_sure, seeks_ledge));
    const Floats ducked = hn::IfThenElse(is_sure, floor_height(), hn::IfThenElse(seeks_ledge, landing, p_.z));
    const Floats standing = ducked + all(18.0F);
    const Floats pull = gravity();
    Floats seconds = fall_seconds(hn::IfThenElse(p_.z < standing, ducked, standing));
    const auto catch_at = [&](Floats height) HWY_ATTR {
      const Floats square = v_.z * v_.z - all(2.0F) * pull * (height - p_.z);
      const Mask is_slow_there = hn::And(square >= all(0.0F), square <= all(180.0F * 180.0F));
      seconds = hn::IfThenElse(hn::And(hn::And(rises, p_.z < height), is_slow_there),
                               (v_.z - hn::Sqrt(positive_part(square))) / pull, seconds);
    };
    catch_at(standing);
    catch_at(ducked);
    const Floats gap = positive_part(of_ways(&Way::flight) - all(terms_.column_spacing));
    return hn::IfThenElse(seeks_ledge, hn::Max(seconds, gap / (speed_ + all(50.0F))), seconds);
  }

  // Near or below the box's height, a surfer is no faster than along the parabola that leads there from the
  // present slope, and slower still if that bends harder than a ramp allows.
  HWY_INLINE Floats speed_with_climb(Floats speed, Floats run) const {
    const Floats one = all(1.0F);
    const Floats length = hn::Max(run, all(100.0F));
    const Floats rise = target_height() - p_.z;
    const Floats mean_slope = clamped(rise / length, -1, 1);
    const Floats slope = clamped(v_.z / hn::Max(speed_, all(300.0F)), -1, 1);
    const Floats bend = (slope - mean_slope) * hn::Min(one, all(kTuning.longest_dive) / length);
    const Floats mean_rise = (mean_slope * all(0.5F) + bend * all(1.0F / 6)) * length;
    const Floats square = hn::Max(speed_ * speed_ + v_.z * v_.z - all(2.0F) * gravity() * mean_rise,
                                  all(0.25F) * speed_ * speed_);
    const Floats strain = clamped(all(-2 / kTuning.carve) * bend * speed_ * speed_ / length - one, 0, 3);
    const Floats swoop = hn::Sqrt(square / (one + mean_slope * mean_slope + bend * bend * all(1.0F / 3))) /
                         (one + all(kTuning.strain_loss) * strain);
    return speed - positive_part(speed - swoop) * clamped(one + rise * all(1.0F / kTuning.climb_fade), 0, 1);
  }

  // Height gives no speed until much of it has been fallen, and no fall starts before the floor ends.
  HWY_INLINE Floats distance_lost_to_fall(Floats speed, Floats run) const {
    const Floats floor = floor_height() + all(18.0F);
    const Floats ledge = of_ways(&Way::ledge);
    const Floats to_edge =
        positive_part(ledge + clamped(run - of_ways(&Way::run), -32, 32) - all(terms_.column_spacing)) /
        hn::Max(speed_, all(std::max(sprint_.take_off_speed, 100.0F)));
    const Mask is_held = hn::And(ledge > all(0.0F), fall_seconds(floor) < to_edge);
    const Floats drop = positive_part(hn::IfThenElse(is_held, floor, p_.z) - target_height());
    // The last hop before the edge passes it on the way down.
    const Floats rising = hn::IfThenElse(is_held, all(-100.0F), v_.z);
    const Floats half_way = (rising + hn::Sqrt(rising * rising + gravity() * drop)) / gravity();
    const Floats wait =
        hn::Min(hn::IfThenElseZero(is_held, to_edge) + half_way, run / hn::Max(speed, all(100.0F)));
    return hn::IfThenElseZero(p_.z > target_height(),
                              all(kTuning.waiting_loss) * wait * positive_part(speed - speed_));
  }

  HWY_INLINE Floats run_seconds(Floats run, Mask is_sure) const {
    Floats speed = speed_;
    if (terms_.height_worth > 0) {
      // The nearer the end, the less room is left for a ramp to turn the fall.
      const Floats fall = v_.z * v_.z + all(2.0F) * gravity() * (p_.z - target_height());
      const Floats worth = all(terms_.height_worth) * hn::Min(all(1.0F), run / all(kTuning.fall_room));
      speed = hn::Sqrt(speed * speed + worth * positive_part(fall));
    }
    if (terms_.times_the_fall) {
      speed = speed_with_climb(speed, run);
      run = run + distance_lost_to_fall(speed, run);
    }
    const Mask is_slow = speed < all(sprint_.take_off_speed);
    if (!any(is_slow)) return sprint_time(tables_, speed, run);

    // A slow player in the air must land before the ground can help.
    const Mask waits = hn::AndNot(on_ground(), is_slow);
    const Floats aloft =
        hn::IfThenElseZero(waits, hn::Min(landing_seconds(is_sure), run / hn::Max(speed, all(100.0F))));
    const Floats landing_speed =
        hn::IfThenElse(waits, hn::Sqrt(speed * speed + all(sprint_.air_gain) * aloft), speed);
    return aloft + sprint_time(tables_, landing_speed,
                               positive_part(run - aloft * (speed + landing_speed) * all(0.5F)));
  }

  // To a point some way along the route, which after the box goes on in the leg's direction. Aiming round the
  // next corner lets a state be judged by the turn that it has already made.
  HWY_INLINE Triple aim_along(Corners corners) const {
    Floats ahead = clamped(all(0.5F) * speed_ * speed_ / all(sprint_.turn_rate), kTuning.nearest_aim,
                           kTuning.furthest_aim);
    Floats from_x = p_.x;
    Floats from_y = p_.y;
    Mask passes = hn::And(corners.is_anchor, corners.distance < ahead);
    for (int count = 0; count < 6 && any(passes); ++count) {
      passes = hn::AndNot(
          where([&](std::size_t lane) { return corners.anchors[lane]->medium == Span::Medium::portal; }),
          passes);
      const Corners next(terms_.leg.field, corners.anchors, corners.x, corners.y);
      ahead = hn::IfThenElse(passes, ahead - corners.distance, ahead);
      from_x = hn::IfThenElse(passes, corners.x, from_x);
      from_y = hn::IfThenElse(passes, corners.y, from_y);
      corners.x = hn::IfThenElse(passes, next.x, corners.x);
      corners.y = hn::IfThenElse(passes, next.y, corners.y);
      corners.distance = hn::IfThenElse(passes, next.distance, corners.distance);
      corners.is_anchor = hn::AndNot(hn::AndNot(next.is_anchor, passes), corners.is_anchor);
      corners.anchors = next.anchors;
      passes = hn::And(passes, hn::And(corners.is_anchor, corners.distance < ahead));
    }
    const Floats share = hn::IfThenElse(corners.distance > ahead, ahead / corners.distance, all(1.0F));
    const Floats beyond = hn::IfThenZeroElse(corners.is_anchor, positive_part(ahead - corners.distance));
    return {from_x + (corners.x - from_x) * share + all(terms_.leg.onward.x) * beyond - p_.x,
            from_y + (corners.y - from_y) * share + all(terms_.leg.onward.y) * beyond - p_.y, all(0.0F)};
  }

  // Turning through φ at the rate ω loses (φ - sin φ) / ω, here as a polynomial in 1 - cos φ.
  HWY_INLINE Floats turn_seconds(const Triple& aim) const {
    const Floats lengths = speed_ * flat_length(aim.x, aim.y);
    const Floats h = positive_part(all(1.0F) - (v_.x * aim.x + v_.y * aim.y) / lengths);
    const Floats lost_angle = h * hn::Sqrt(h) * (all(0.471F) + all(0.04F) * h + all(0.07F) * h * h * h);
    return hn::IfThenElseZero(lengths > all(0.0F), lost_angle * speed_ / all(sprint_.turn_rate));
  }

  // The ballistic look-ahead: by how much the player's arc passes under the next landing.
  HWY_INLINE Floats shortfall_seconds() const {
    const Floats pull = gravity();
    const Floats flight = of_ways(&Way::flight);
    const Floats needed_energy = of_ways(&Way::energy);
    const Floats jump = hn::IfThenElse(on_ground(), all(sprint_.jump_speed), v_.z);
    const Floats fast = hn::Sqrt(speed_ * speed_ + all(sprint_.air_gain * kTuning.flight_gain_seconds));
    const Floats seconds = hn::Max(positive_part(flight - all(terms_.column_spacing)) / fast, jump / pull);
    const Floats height = p_.z + seconds * (jump - pull * seconds * all(0.5F));
    const Floats energy = p_.z + (speed_ * speed_ + jump * jump) / (all(2.0F) * pull);
    const Mask is_on_ramp = hn::And(flight == all(0.0F), needed_energy > all(Way::kNoHeight / 2));
    return hn::IfThenZeroElse(is_on_ramp,
                              positive_part(of_ways(&Way::landing) - height) * all(kSecondsPerHeight)) +
           positive_part(needed_energy - energy) * all(kTuning.seconds_per_energy);
  }

  const Terms& terms_;
  const Sprint& sprint_;
  Sprint::Tables tables_;
  std::span<WayCost> way_costs_;
  std::array<const Player*, kWidth> players_;
  Ways ways_;
  Triple p_, v_;
  Floats speed_;
};

void cost_all(const Terms& terms, std::span<WayCost> way_costs) {
  for (std::size_t first = 0; first < way_costs.size(); first += kWidth)
    WayCoster(terms, way_costs.subspan(first, std::min(kWidth, way_costs.size() - first))).run();
}

}  // namespace strafeopt::goldsrc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strafeopt::goldsrc {

HWY_EXPORT(cost_all);

void cost_ways(const Terms& terms, std::span<WayCost> way_costs) {
  HWY_DYNAMIC_DISPATCH(cost_all)(terms, way_costs);
}

}  // namespace strafeopt::goldsrc
#endif
