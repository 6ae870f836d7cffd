// The twin of maneuver_steering.cpp, on vectors of lanes. Highway compiles it once for each instruction set.

#include "goldsrc/search/explore/maneuver_lanes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "goldsrc/search/explore/maneuver_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "goldsrc/lanes/lane_frame.hpp"

HWY_BEFORE_NAMESPACE();
namespace strafeopt::goldsrc::HWY_NAMESPACE {

class LaneSteering {
 public:
  HWY_INLINE LaneSteering(const BatchRules& rules, const Sprint& sprint, ManeuverLanes& moves,
                          const Slice& lanes)
      : rules_(rules),
        sprint_(sprint),
        moves_(moves),
        lanes_(lanes),
        p_(lanes.triple(moves.batch.position)),
        v_(lanes.triple(moves.batch.velocity)),
        done_(lanes(moves.batch.frames) - lanes(moves.batch.frames_left)),
        ducked_(lanes.is(moves.ducked)) {
    update_bearing();
  }

  HWY_INLINE void run() {
    const Mask rests = lanes_.is(moves_.rests);
    const Floats x = heading_x_ * (all(kRestSpeedPerUnit) * distance_) - v_.x;
    const Floats y = heading_y_ * (all(kRestSpeedPerUnit) * distance_) - v_.y;
    hn::Store(lanes_(moves_.batch.pushes), Narrow(), &moves_.pushed_before[lanes_.at]);
    hn::Store(flag(hn::Not(hn::And(rests, x * x + y * y < all(kRestSlack * kRestSlack)))), Narrow(),
              &moves_.batch.pushes[lanes_.at]);

    const Floats seconds = lanes_(moves_.looks_ahead);
    // While the ground ahead is the region's floor, no edge has come.
    stop(hn::Not(lanes_.in_region({p_.x + v_.x * seconds, p_.y + v_.y * seconds, p_.z})));
    turn(lanes_(moves_.run_turn) *
         (hn::Max(lanes_(moves_.run_frames_left) - done_, all(0.0F)) / lanes_(moves_.run_frames)));
    const Floats kept = all(rules_.friction_share) * narrow(tired_shares(lanes_(moves_.batch.stamina)));
    // A strafe from a standstill is a push along the heading.
    heading_x_ = hn::IfThenElse(rests, x, heading_x_);
    heading_y_ = hn::IfThenElse(rests, y, heading_y_);
    push(hn::IfThenZeroElse(rests, v_.x * kept), hn::IfThenZeroElse(rests, v_.y * kept),
         hn::IfThenZeroElse(rests, by_stance(rules_.best_along[1][0], rules_.best_along[1][1])));
  }

  HWY_INLINE void fly() {
    const Floats tau = all(static_cast<float>(rules_.tau));
    const Floats gravity =
        all(std::max(1.0F, static_cast<float>(rules_.settings.gravity) * moves_.batch.gravity_scale));
    const Floats target_z = lanes_(moves_.target[2]);
    stop(hn::Or(hn::Xor(ducked_, ducks(gravity, tau)),
                hn::And(lanes_.is(moves_.is_strict),
                        hn::And(v_.z < all(-kLostFall), p_.z - all(18.0F) < target_z - all(kLostDepth)))));

    const Mask stands = duck_is(Maneuver::Duck::never);
    const Floats speed = hn::Sqrt(v_.x * v_.x + v_.y * v_.y);
    stop(speed < lanes_(moves_.least_speed));
    const Floats drop = p_.z - hn::IfThenElse(stands, all(36.0F), all(18.0F)) - target_z - all(2.0F);
    const Floats seconds = hn::Max(
        tau, (v_.z + hn::Sqrt(hn::Max(all(0.0F), v_.z * v_.z + all(2.0F) * gravity * drop))) / gravity);
    stop(hn::And(hn::And(duck_is(Maneuver::Duck::for_edgebug), v_.z < all(-kLostFall)),
                 hn::And(p_.z > target_z, seconds < all(kEdgeAimSeconds))));
    const Floats braking = hn::Max(all(0.0F), speed - lanes_(moves_.exit_speed)) /
                           hn::IfThenElse(stands, all(sprint_.brake_rate), all(sprint_.brake_rate * 0.7F));
    const Mask swerves = done_ < lanes_(moves_.swerve_frames);
    const Mask exits = hn::AndNot(swerves, seconds <= braking + tau * lanes_(moves_.exit_frames));
    const Floats reach =
        seconds * (speed + hn::Sqrt(speed * speed + all(sprint_.air_gain) * seconds)) * all(0.5F);
    const Mask arcs =
        hn::AndNot(hn::Or(swerves, exits), hn::And(lanes_.is(moves_.stops_at_target), reach > distance_));

    Floats steps = hn::IfThenElseZero(swerves, lanes_(moves_.swerve));
    Floats most_speed = hn::IfThenElse(exits, lanes_(moves_.exit_speed) - all(0.2F), all(kNoSpeedLimit));
    if (any(arcs)) {
      const Floats widest = hn::Abs(lanes_(moves_.arc)) / all(kYawStepsPerRadian);
      const Floats angle = hn::Sqrt(all(6.0F) * (all(1.0F) - distance_ / reach));
      const Floats size = hn::Min(angle, widest) * all(kYawStepsPerRadian);
      steps =
          hn::IfThenElse(arcs, hn::IfThenElse(lanes_(moves_.arc) < all(0.0F), hn::Neg(size), size), steps);
      most_speed =
          hn::IfThenElse(hn::And(arcs, angle > widest),
                         distance_ / (seconds * (all(1.0F) - widest * widest / all(6.0F))), most_speed);
    }
    turn(steps);
    heading_x_ = hn::IfThenElse(exits, lanes_(moves_.exit_x), heading_x_);
    heading_y_ = hn::IfThenElse(exits, lanes_(moves_.exit_y), heading_y_);
    push(v_.x, v_.y, along_within(speed, most_speed));
  }

 private:
  HWY_INLINE Floats by_stance(float standing, float ducked) const {
    return hn::IfThenElse(ducked_, all(ducked), all(standing));
  }
  HWY_INLINE Mask duck_is(Maneuver::Duck duck) const {
    return lanes_(moves_.duck) == all(static_cast<float>(duck));
  }
  HWY_INLINE void stop(Mask where) const {
    lanes_.set(moves_.batch.frames_left, where, hn::Neg(hn::Abs(lanes_(moves_.batch.frames_left))));
  }

  // To do so twice in one place changes nothing, so it does not matter whether the frame is then stepped.
  HWY_INLINE void update_bearing() {
    const Floats x = lanes_(moves_.target[0]) - p_.x;
    const Floats y = lanes_(moves_.target[1]) - p_.y;
    distance_ = hn::Sqrt(x * x + y * y);
    const Mask is_ahead = hn::And(distance_ > all(24.0F),
                                  x * lanes_(moves_.bearing_x) + y * lanes_(moves_.bearing_y) > all(0.0F));
    const Mask turns = hn::Or(is_ahead, hn::And(lanes_.is(moves_.stops_at_target), distance_ > all(2.0F)));
    heading_x_ = hn::IfThenElse(turns, x / distance_, lanes_(moves_.bearing_x));
    heading_y_ = hn::IfThenElse(turns, y / distance_, lanes_(moves_.bearing_y));
    lanes_.set(moves_.bearing_x, lanes_.is(moves_.batch.frames_left), heading_x_);
    lanes_.set(moves_.bearing_y, lanes_.is(moves_.batch.frames_left), heading_y_);
  }

  HWY_INLINE Mask ducks(Floats gravity, Floats tau) const {
    using Duck = Maneuver::Duck;
    const Floats next_feet = p_.z - all(36.0F) + (v_.z - gravity * tau) * tau;
    const Mask is_low = hn::And(next_feet < lanes_(moves_.target[2]) + all(2.1F),
                                hn::Or(v_.z < all(0.0F), distance_ < lanes_(moves_.duck_distance)));
    const Mask waits_for_floor =
        hn::And(hn::Or(duck_is(Duck::for_jumpbug), duck_is(Duck::for_duckbug)), v_.z <= all(0.0F));
    return hn::Or(
        hn::Or(duck_is(Duck::always), hn::And(duck_is(Duck::to_reach), is_low)),
        hn::Or(waits_for_floor, hn::And(duck_is(Duck::from_frame), done_ > lanes_(moves_.duck_frame))));
  }

  HWY_INLINE void turn(Floats steps) {
    if (!any(hn::And(steps != all(0.0F), lanes_.is(moves_.batch.frames_left)))) return;
    const auto whole = lanes_of<std::int32_t>(hn::ConvertTo(Whole(), steps));
    const Floats sin = gather([&](std::size_t lane) { return rules_.turn_by(whole[lane]).sin; });
    const Floats cos = gather([&](std::size_t lane) { return rules_.turn_by(whole[lane]).cos; });
    const Floats x = heading_x_;
    heading_x_ = x * cos - heading_y_ * sin;
    heading_y_ = x * sin + heading_y_ * cos;
  }

  HWY_INLINE Floats along_within(Floats speed, Floats most_speed) const {
    const Floats best = by_stance(rules_.best_along[0][0], rules_.best_along[0][1]);
    const Mask brakes = hn::And(speed + all(4.0F) > most_speed, speed > all(0.0F));
    if (!any(brakes)) return best;
    const auto size_of = [&](int stance) {
      return static_cast<float>(rules_.settings.air_accelerate * rules_.tau *
                                rules_.pushes[stance][0].wish_speed);
    };
    const Floats size = by_stance(size_of(0), size_of(1));
    const Floats change = most_speed * most_speed - speed * speed;
    const Floats whole = (change - size * size) / (all(2.0F) * size);
    const Floats limit = all(static_cast<float>(kAirWishSpeed));
    const Floats along = hn::IfThenElse(whole <= limit - size, whole,
                                        hn::Neg(hn::Sqrt(hn::Max(all(0.0F), limit * limit - change))));
    return hn::IfThenElse(hn::And(brakes, size > all(0.0F)), hn::Max(hn::Neg(speed), hn::Min(best, along)),
                          best);
  }

  HWY_INLINE void push(Floats vx, Floats vy, Floats along) const {
    const auto offsets = strafe_offsets(rules_, vx, vy, heading_x_, heading_y_, along);
    hn::Store(hn::Or(offsets, hn::ConvertTo(Whole(), flag(ducked_))), Whole(),
              &moves_.batch.push_offset[lanes_.at]);
  }

  const BatchRules& rules_;
  const Sprint& sprint_;
  ManeuverLanes& moves_;
  const Slice& lanes_;
  Triple p_, v_;
  Floats done_;
  Mask ducked_;
  Floats distance_, heading_x_, heading_y_;
};

// All steer before any steps, so that their latencies overlap.
template <FreeRegion::Face kFace>
HWY_NOINLINE std::uint32_t step_maneuvers(const BatchRules& rules, const Sprint& sprint,
                                          ManeuverLanes& moves) {
  Batch& batch = moves.batch;
  for (std::size_t at = 0; at < batch.size; at += kWidth) {
    const Slice lanes{batch, at};
    if (!any(lanes.is(batch.frames_left))) continue;
    if constexpr (kFace == FreeRegion::Face::floor) {
      LaneSteering(rules, sprint, moves, lanes).run();
    } else {
      LaneSteering(rules, sprint, moves, lanes).fly();
    }
  }
  std::uint32_t going = 0;
  for (std::size_t at = 0; at < batch.size; at += kWidth) {
    const Slice lanes{batch, at};
    if (any(lanes.is(batch.frames_left)) && FrameOfLanes<kFace, true>(rules, lanes).run())
      going |= bits_of(lanes.is(batch.frames_left)) << at;
  }
  return going;
}

std::uint32_t step_any_maneuvers(const BatchRules& rules, const Sprint& sprint, ManeuverLanes& moves) {
  using enum FreeRegion::Face;
  return (moves.batch.face == none    ? step_maneuvers<none>
          : moves.batch.face == floor ? step_maneuvers<floor>
                                      : step_maneuvers<steep>)(rules, sprint, moves);
}

}  // namespace strafeopt::goldsrc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strafeopt::goldsrc {

HWY_EXPORT(step_any_maneuvers);

std::uint32_t step_maneuvers(const BatchRules& rules, const Sprint& sprint, ManeuverLanes& lanes) {
  return HWY_DYNAMIC_DISPATCH(step_any_maneuvers)(rules, sprint, lanes);
}

}  // namespace strafeopt::goldsrc
#endif
