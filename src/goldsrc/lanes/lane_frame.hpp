// The simulator's rules for a region, on vectors of lanes. Each step follows its twin in movement/, operation
// for operation. Like lanes.hpp, this file is read once for each instruction set.
#if defined(STRAFEOPT_LANE_FRAME) == defined(HWY_TARGET_TOGGLE)
#ifdef STRAFEOPT_LANE_FRAME
#undef STRAFEOPT_LANE_FRAME
#else
#define STRAFEOPT_LANE_FRAME
#endif

#include <bit>

#include "goldsrc/game/movement/wish.hpp"
#include "goldsrc/game/world/trace.hpp"
#include "goldsrc/lanes/batch.hpp"
#include "goldsrc/lanes/lanes.hpp"
#include "goldsrc/lanes/yaw.hpp"

HWY_BEFORE_NAMESPACE();
namespace strafeopt::goldsrc::HWY_NAMESPACE {

// One vector's worth of a batch's lanes.
struct Slice {
  Batch& batch;
  std::size_t at;

  HWY_INLINE Floats operator()(const Batch::Column& column) const { return hn::Load(Narrow(), &column[at]); }
  HWY_INLINE Mask is(const Batch::Column& column) const { return (*this)(column) > all(0.0F); }
  HWY_INLINE void set(Batch::Column& column, Mask where, Floats value) const {
    hn::Store(hn::IfThenElse(where, value, (*this)(column)), Narrow(), &column[at]);
  }
  HWY_INLINE Mask told_to(Batch::OnGround legs) const {
    return (*this)(batch.legs) == all(static_cast<float>(legs));
  }
  HWY_INLINE Mask presses_jump() const {
    return hn::AndNot(is(batch.held_jump), hn::And(told_to(Batch::OnGround::jump), is(batch.on_ground)));
  }
  template <std::size_t kCount>
  HWY_INLINE Triple triple(const std::array<Batch::Column, kCount>& columns) const {
    return {(*this)(columns[0]), (*this)(columns[1]), (*this)(columns[2])};
  }
  HWY_INLINE Mask in_region(const Triple& p) const {
    const Triple low = triple(batch.low);
    const Triple high = triple(batch.high);
    Mask inside = hn::And(hn::And(hn::And(p.x >= low.x, p.x <= high.x), hn::And(p.y >= low.y, p.y <= high.y)),
                          hn::And(p.z >= low.z, p.z <= high.z));
    for (std::size_t i = 0; i < batch.wall_count; ++i) {
      const Triple n = triple(batch.walls[i]);
      inside = hn::And(inside, p.x * n.x + p.y * n.y + p.z * n.z >= (*this)(batch.walls[i][3]));
    }
    return inside;
  }
};

HWY_INLINE Triple moved(const Triple& p, Doubles seconds, const Triple& v) {
  return {narrow(widen(p.x) + seconds * widen(v.x)), narrow(widen(p.y) + seconds * widen(v.y)),
          narrow(widen(p.z) + seconds * widen(v.z))};
}

HWY_INLINE Doubles dot_with(const Triple& a, const Triple& b) {
  return widen(a.x) * widen(b.x) + widen(a.y) * widen(b.y) + widen(a.z) * widen(b.z);
}

HWY_INLINE Floats steps_of(Floats x, Floats y) {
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
  return hn::IfThenElse(y < all(0.0F), all(kAngleSteps * 1.0F) - steps, steps);
}

// The twin of strafe_yaw, as an offset in bytes into a table of pushes.
HWY_INLINE hn::Vec<Whole> strafe_offsets(const BatchRules& rules, Floats vx, Floats vy, Floats heading_x,
                                         Floats heading_y, Floats along) {
  const Floats spare = vx * vx + vy * vy - along * along;
  const Mask direct = hn::And(spare <= all(0.0F), along >= all(0.0F));
  const Floats root = hn::Sqrt(hn::Max(spare, all(0.0F)));
  const Floats across = hn::IfThenElse(vx * heading_y < vy * heading_x, hn::Neg(root), root);
  const Floats steps = steps_of(hn::IfThenElse(direct, heading_x, along * vx - across * vy),
                                hn::IfThenElse(direct, heading_y, along * vy + across * vx));
  const auto yaws = hn::And(hn::ConvertTo(Whole(), steps + all(0.5F * rules.yaw_stride)),
                            hn::Set(Whole(), kAngleSteps - 1));
  const auto indices = hn::ShiftRightSame(yaws, std::countr_zero(0U + rules.yaw_stride));
  return hn::ShiftLeft<std::countr_zero(sizeof(KeyPush))>(indices);
}

HWY_INLINE Doubles tired_shares(Floats stamina) {
  return (all(100.0) - widen(stamina) * all(0.001) * all(19.0)) * all(0.01);
}

// One frame of one slice. Whatever would take more than a region's rules clears the lane's bit in `simple_`.
// Maneuvers mix stances, so an odd push offset is one into the slowed table; and they walk up to edges, and
// ride.
template <FreeRegion::Face kFace, bool kIsManeuver = false>
class FrameOfLanes {
 public:
  HWY_INLINE FrameOfLanes(const BatchRules& rules, const Slice& lanes)
      : rules_(rules),
        lanes_(lanes),
        batch_(lanes.batch),
        p_(lanes.triple(batch_.position)),
        v_(lanes.triple(batch_.velocity)),
        fall_speed_(hn::Neg(v_.z)),
        timer_(hn::Max(lanes(batch_.duck_timer) - all(1.0F * rules.msec), all(0.0F))),
        stamina_(all(0.0F)),
        simple_(lanes.is(batch_.frames_left)),
        ground_(hn::FirstN(Narrow(), 0)),
        jump_(ground_),
        tap_(ground_),
        contact_(ground_) {}

  // Returns whether any lane goes on.
  HWY_INLINE bool run() {
    if constexpr (kFace == FreeRegion::Face::floor) begin_on_floor();
    v_.z = narrow(widen(v_.z) - all(batch_.half_gravity));
    clamp_velocity();
    if constexpr (kFace == FreeRegion::Face::floor) {
      if (any(ground_)) jump_or_rub();
    }
    push();
    slide();
    if constexpr (kFace == FreeRegion::Face::floor) ground_ = snap_to_floor();
    clamp_velocity();
    v_.z = clamped(narrow(widen(v_.z) - all(batch_.half_gravity)));
    if constexpr (kFace == FreeRegion::Face::floor) land();
    if constexpr (kRides) ride();
    return commit();
  }

 private:
  static constexpr bool kRides = kIsManeuver && kFace == FreeRegion::Face::floor;

  HWY_INLINE bool tires() const { return rules_.settings.jump_stamina() > 0; }
  HWY_INLINE Doubles on_windows(Doubles value) const {
    return rules_.settings.rules().is_windows ? widen(narrow(value)) : value;
  }
  HWY_INLINE void require(Mask condition) { simple_ = hn::And(simple_, condition); }
  HWY_INLINE void forbid(Mask condition) { simple_ = hn::AndNot(condition, simple_); }

  HWY_INLINE Floats clamped(Floats part) const {
    const auto limit = static_cast<float>(rules_.settings.max_velocity);
    return hn::Min(hn::Max(part, all(-limit)), all(limit));
  }
  HWY_INLINE void clamp_velocity() { v_ = {clamped(v_.x), clamped(v_.y), clamped(v_.z)}; }

  HWY_INLINE Floats face_distance() const { return lanes_(batch_.face_plane[3]); }

  // In the floor's own coordinates.
  HWY_INLINE Floats local(Floats z) const {
    if constexpr (kRides) return z - lanes_(batch_.face_origin);
    return z;
  }

  HWY_INLINE Doubles height(const Triple& p) const {
    if constexpr (kFace == FreeRegion::Face::floor) return widen(local(p.z)) - widen(face_distance());
    return dot_with(p, lanes_.triple(batch_.face_plane)) - widen(face_distance());
  }

  // Only its sign counts, and on a floor that needs no doubles.
  HWY_INLINE Floats side_of_face(const Triple& p) const {
    if constexpr (kFace == FreeRegion::Face::floor) return local(p.z) - face_distance();
    return narrow(height(p));
  }

  // Where a trace stops that crosses the face.
  HWY_INLINE Doubles hit_fraction(Doubles from, Doubles to) const {
    from = on_windows(from);
    to = on_windows(to);
    return widen(narrow(greatest((from - all(kTraceGap)) / (from - to), all(0.0))));
  }

  HWY_INLINE Mask snap_to_floor() {
    const Floats below = p_.z - all(2.0F);
    const Mask lands = hn::And(local(below) < face_distance(), v_.z <= all(180.0F));
    if (!any(lands)) return lands;
    // A player who is already within the trace's gap does not move.
    const Doubles from = height(p_);
    if (any(hn::And(lands, narrow(from - all(kTraceGap)) > all(0.0F)))) {
      const Doubles fraction = hit_fraction(from, height({p_.x, p_.y, below}));
      p_.z = hn::IfThenElse(lands, narrow((widen(below) - widen(p_.z)) * fraction + widen(p_.z)), p_.z);
    }
    return lands;
  }

  HWY_INLINE void begin_on_floor() {
    if (tires()) stamina_ = hn::Max(lanes_(batch_.stamina) - all(1.0F * rules_.msec), all(0.0F));
    const Floats level = p_.z;
    ground_ = snap_to_floor();
    // What the edge's probe found was for the player's very place.
    if constexpr (kIsManeuver) require(hn::Or(p_.z == level, lanes_.is(batch_.is_probe_deep)));
    forbid(hn::Xor(ground_, lanes_.is(batch_.on_ground)));
    if (!any(ground_)) return;
    forbid(hn::And(ground_, lanes_.told_to(Batch::OnGround::stop)));
    fall_speed_ = hn::IfThenElse(ground_, lanes_(batch_.fall_speed), fall_speed_);
    jump_ = lanes_.presses_jump();
    const Mask releases = lanes_.is(batch_.ducking);
    tap_ = hn::AndNot(releases, hn::And(ground_, lanes_.told_to(Batch::OnGround::ducktap)));
    // These frames would need the other stance's pushes.
    if (rules_.settings.rules().slows_while_ducking) forbid(hn::Or(tap_, releases));
    timer_ = hn::IfThenElse(tap_, all(1000.0F), hn::IfThenZeroElse(releases, timer_));
    p_.z = hn::IfThenElse(releases, p_.z + all(18.0F), p_.z);
    ground_ = hn::AndNot(releases, ground_);
    require(lanes_.in_region(p_));
  }

  HWY_INLINE void apply_cap(Mask jumps) {
    const Doubles cap = all(rules_.settings.cap_speed());
    const Doubles speed = root_of(dot_with(v_, v_));
    const Doubles kept = where_positive(
        speed - cap, widen(narrow(cap / speed * all(rules_.settings.rules().cap_share))), all(1.0));
    v_.x = hn::IfThenElse(jumps, narrow(widen(v_.x) * kept), v_.x);
    v_.y = hn::IfThenElse(jumps, narrow(widen(v_.y) * kept), v_.y);
  }

  HWY_INLINE void jump_or_rub() {
    const Settings& settings = rules_.settings;
    const Mask jumps = hn::And(jump_, ground_);
    if (settings.bhop_cap && any(jumps)) apply_cap(jumps);
    if (any(jumps)) {
      Doubles rising = all(settings.rules().jump_speed());
      if (tires()) rising = widen(narrow(rising * tired_shares(stamina_)));
      v_.z = hn::IfThenElse(jumps, clamped(narrow(rising - all(batch_.half_gravity))), v_.z);
      stamina_ = hn::IfThenElse(jumps, all(static_cast<float>(settings.jump_stamina())), stamina_);
    }
    ground_ = hn::AndNot(jumps, ground_);
    if (!any(ground_)) return;
    forbid(hn::AndNot(lanes_.is(batch_.is_firm), ground_));

    v_.z = hn::IfThenZeroElse(ground_, v_.z);
    const Doubles vx = widen(v_.x);
    const Doubles vy = widen(v_.y);
    const Floats rounded_speed = narrow(root_of(vx * vx + vy * vy));
    const Doubles speed = widen(rounded_speed);
    const Doubles control = greatest(speed, all(settings.stop_speed));
    Doubles friction = all(settings.friction);
    if constexpr (kIsManeuver)
      friction = where_positive(widen(lanes_(batch_.is_near_edge)),
                                all(settings.friction * settings.edge_friction), friction);
    const Doubles loss = settings.rules().is_windows ? friction * (control * all(rules_.tau))
                                                     : control * friction * all(rules_.tau);
    const Doubles kept = greatest(all(0.0), speed - loss) / speed;
    const Mask rubs = hn::And(ground_, rounded_speed >= all(0.1F));
    v_.x = hn::IfThenElse(rubs, narrow(vx * kept), v_.x);
    v_.y = hn::IfThenElse(rubs, narrow(vy * on_windows(kept)), v_.y);
    clamp_velocity();
    if (!tires()) return;
    const Doubles share = tired_shares(hn::IfThenElseZero(ground_, stamina_));
    v_.x = narrow(widen(v_.x) * share);
    v_.y = narrow(widen(v_.y) * share);
  }

  HWY_INLINE void push() {
    const Settings& settings = rules_.settings;
    const Doubles vx = widen(v_.x);
    const Doubles vy = widen(v_.y);
    const int stance = batch_.stance(rules_);
    const auto entry_of = [&](const auto& tables, std::size_t lane) {
      const auto offset = static_cast<std::uint32_t>(batch_.push_offset[lanes_.at + lane]);
      const auto* table = reinterpret_cast<const char*>(tables[kIsManeuver ? offset & 1 : stance].data());
      return reinterpret_cast<const KeyPush*>(table + (kIsManeuver ? offset & ~1U : offset));
    };
    const auto entry = [&](std::size_t lane) { return entry_of(rules_.pushes, lane); };
    const Doubles ax = widen(gather([&](std::size_t lane) { return entry(lane)->x; }));
    const Doubles ay = widen(gather([&](std::size_t lane) { return entry(lane)->y; }));
    const Doubles wish_speed = gather_wide([&](std::size_t lane) { return entry(lane)->wish_speed; });
    const Doubles along = vx * ax + vy * ay;
    Doubles room = on_windows(least(wish_speed, all(kAirWishSpeed)) - along);
    Doubles most = all(settings.air_accelerate) * wish_speed * all(rules_.tau);
    const bool walks = kFace == FreeRegion::Face::floor && any(ground_);
    if (walks) {
      const Doubles walk_speed =
          rules_.walking_pushes[0].empty() ? wish_speed : gather_wide([&](std::size_t lane) {
            return entry_of(rules_.walking_pushes, lane)->wish_speed;
          });

      room = where_positive(widen(flag(ground_)), on_windows(walk_speed - along), room);
      most = where_positive(widen(flag(ground_)), all(settings.accelerate * rules_.tau) * walk_speed, most);
    }
    const Doubles size = where_positive(room, least(most, room), all(0.0));
    v_.x = hn::IfThenElse(lanes_.is(batch_.pushes), narrow(vx + size * ax), v_.x);
    v_.y = hn::IfThenElse(lanes_.is(batch_.pushes), narrow(vy + size * ay), v_.y);
    if (!walks) return;
    const Mask is_slow = hn::And(ground_, v_.x * v_.x + v_.y * v_.y < all(1.01F));
    if constexpr (!kIsManeuver) return forbid(is_slow);
    if (!any(is_slow)) return;
    const Mask halts = hn::And(is_slow, narrow(root_of(dot_with(v_, v_)) - all(1.0)) < all(0.0F));
    v_.x = hn::IfThenZeroElse(halts, v_.x);
    v_.y = hn::IfThenZeroElse(halts, v_.y);
  }

  HWY_INLINE void slide() {
    const Triple end = moved(p_, all(rules_.tau), v_);
    require(lanes_.in_region(end));
    if constexpr (kFace != FreeRegion::Face::none) {
      const Floats side = side_of_face(end);
      forbid(side == all(0.0F));
      contact_ = hn::And(simple_, side < all(0.0F));
      if (any(contact_)) return slide_along_face(end);
    }
    p_ = end;
  }

  HWY_INLINE void slide_along_face(const Triple& end) {
    const Doubles fraction = hit_fraction(height(p_), height(end));
    const auto stop_at = [&](Floats from, Floats until) HWY_ATTR {
      return narrow((widen(until) - widen(from)) * fraction + widen(from));
    };
    const Triple stop{stop_at(p_.x, end.x), stop_at(p_.y, end.y), stop_at(p_.z, end.z)};

    const Triple normal = kFace == FreeRegion::Face::floor ? Triple{all(0.0F), all(0.0F), all(1.0F)}
                                                           : lanes_.triple(batch_.face_plane);
    const Doubles into = dot_with(v_, normal);
    const auto clip = [&](Floats part, Floats n) HWY_ATTR {
      const Floats out = narrow(widen(part) - widen(n) * into);
      return hn::IfThenZeroElse(hn::Abs(out) < all(0.1F), out);
    };
    const Triple clipped{clip(v_.x, normal.x), clip(v_.y, normal.y), clip(v_.z, normal.z)};
    const Doubles left = all(rules_.tau) - all(rules_.tau) * fraction;
    const Triple rest = moved(stop, on_windows(left), clipped);
    const Mask moves = hn::Abs(clipped.x) + hn::Abs(clipped.y) + hn::Abs(clipped.z) > all(0.0F);
    require(hn::Or(hn::Not(contact_),
                   hn::And(hn::And(moves, lanes_.in_region(rest)), side_of_face(rest) > all(0.0F))));
    p_ = choose(contact_, rest, end);
    v_ = choose(contact_, clipped, v_);
  }

  // A hard landing kicks the view, and may hurt.
  HWY_INLINE void land() {
    forbid(hn::And(ground_, fall_speed_ >= all(rules_.settings.rules().dry_punch_fall)));
    v_.z = hn::IfThenZeroElse(ground_, v_.z);
    fall_speed_ = hn::IfThenZeroElse(ground_, fall_speed_);
  }

  // The floor's turn as a pusher.
  HWY_INLINE void ride() {
    const Triple glide = lanes_.triple(batch_.face_glide);
    const Mask glides = glide.z != all(0.0F);
    if (!any(hn::And(glides, simple_))) return;
    const Floats origin = lanes_(batch_.face_origin) + glide.z;
    p_ = choose(glides, {p_.x + glide.x, p_.y + glide.y, p_.z + glide.z}, p_);
    const Mask is_carried = hn::And(hn::And(ground_, lanes_.in_region(p_)), p_.z - origin > face_distance());
    forbid(hn::AndNot(is_carried, glides));
    lanes_.set(batch_.face_origin, simple_, origin);
  }

  HWY_INLINE bool commit() const {
    lanes_.set(batch_.position[0], simple_, p_.x);
    lanes_.set(batch_.position[1], simple_, p_.y);
    lanes_.set(batch_.position[2], simple_, p_.z);
    lanes_.set(batch_.velocity[0], simple_, v_.x);
    lanes_.set(batch_.velocity[1], simple_, v_.y);
    lanes_.set(batch_.velocity[2], simple_, v_.z);
    lanes_.set(batch_.fall_speed, simple_, fall_speed_);
    lanes_.set(batch_.duck_timer, simple_, timer_);

    const Floats before = lanes_(batch_.frames_left);
    const Floats left = hn::IfThenElse(simple_, before - all(1.0F), hn::Neg(hn::Abs(before)));
    hn::Store(left, Narrow(), &batch_.frames_left[lanes_.at]);
    if constexpr (kFace == FreeRegion::Face::floor) {
      if (tires()) lanes_.set(batch_.stamina, simple_, stamina_);
      lanes_.set(batch_.held_jump, simple_, flag(jump_));
      lanes_.set(batch_.on_ground, simple_, flag(ground_));
      lanes_.set(batch_.ducking, simple_, flag(tap_));
      lanes_.set(batch_.ground_at, hn::And(simple_, ground_), left);
    }
    if constexpr (kFace == FreeRegion::Face::steep)
      lanes_.set(batch_.contact_at, hn::And(simple_, contact_), left);
    return any(left > all(0.0F));
  }

  const BatchRules& rules_;
  const Slice& lanes_;
  Batch& batch_;
  Triple p_, v_;
  Floats fall_speed_, timer_, stamina_;
  Mask simple_, ground_, jump_, tap_, contact_;
};

}  // namespace strafeopt::goldsrc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
