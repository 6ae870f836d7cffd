// Steps a batch under the beam's controls. Highway compiles this file once for each instruction set, and
// picks one at run time.

#include "goldsrc/lanes/batch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "goldsrc/lanes/batch_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "goldsrc/lanes/lane_frame.hpp"

HWY_BEFORE_NAMESPACE();
namespace strafeopt::goldsrc::HWY_NAMESPACE {

// The twin of Driver::command.
template <FreeRegion::Face kFace>
HWY_INLINE void steer(const BatchRules& rules, const Slice& lanes) {
  Batch& batch = lanes.batch;
  const int stance = batch.stance(rules);
  Floats vx = lanes(batch.velocity[0]);
  Floats vy = lanes(batch.velocity[1]);
  Floats along = all(rules.best_along[0][stance]);
  if constexpr (kFace == FreeRegion::Face::floor) {
    const Mask walks =
        hn::AndNot(hn::Or(lanes.presses_jump(), lanes.is(batch.ducking)), lanes.is(batch.on_ground));
    vx = hn::IfThenElse(walks, vx * all(rules.friction_share), vx);
    vy = hn::IfThenElse(walks, vy * all(rules.friction_share), vy);
    along = hn::IfThenElse(walks, all(rules.best_along[1][stance]), along);
  }
  hn::Store(strafe_offsets(rules, vx, vy, lanes(batch.heading_x), lanes(batch.heading_y),
                           along + lanes(batch.bite)),
            Whole(), &batch.push_offset[lanes.at]);
}

// All steer before any steps, so that their latencies overlap.
template <FreeRegion::Face kFace>
HWY_NOINLINE bool step_batch(const BatchRules& rules, Batch& batch) {
  for (std::size_t at = 0; at < batch.size; at += kWidth) {
    if (const Slice lanes{batch, at}; any(lanes.is(batch.frames_left))) steer<kFace>(rules, lanes);
  }
  bool is_moving = false;
  for (std::size_t at = 0; at < batch.size; at += kWidth) {
    if (const Slice lanes{batch, at}; any(lanes.is(batch.frames_left)))
      is_moving = FrameOfLanes<kFace>(rules, lanes).run() || is_moving;
  }
  batch.was_ducked = batch.ducked;
  return is_moving;
}

bool step_any_batch(const BatchRules& rules, Batch& batch) {
  return batch.face == FreeRegion::Face::none    ? step_batch<FreeRegion::Face::none>(rules, batch)
         : batch.face == FreeRegion::Face::floor ? step_batch<FreeRegion::Face::floor>(rules, batch)
                                                 : step_batch<FreeRegion::Face::steep>(rules, batch);
}

}  // namespace strafeopt::goldsrc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace strafeopt::goldsrc {

HWY_EXPORT(step_any_batch);

bool step_batch(const BatchRules& rules, Batch& batch) {
  return HWY_DYNAMIC_DISPATCH(step_any_batch)(rules, batch);
}

}  // namespace strafeopt::goldsrc
#endif
