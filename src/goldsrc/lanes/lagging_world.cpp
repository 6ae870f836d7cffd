#include "goldsrc/lanes/lagging_world.hpp"

#include <utility>

#include "goldsrc/game/entities/quiet_frames.hpp"
#include "goldsrc/lanes/healers.hpp"
#include "goldsrc/lanes/light_step.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr int kLongestLightWait = 8;
// In a frame. Over a stretch, that is well within a region's margin.
constexpr float kMostSidestep = 1e-5F;
constexpr int kKeysOfLegs = kForward | kBack | kMoveLeft | kMoveRight | kJump | kDuck;

}  // namespace

const WorldState& LaggingWorld::now() {
  if (std::exchange(is_behind_, false)) state_ = forecast_->state_at(frame_);
  return state_;
}

double LaggingWorld::least_distance(int slot, const Vec3& point) const {
  const auto glimpse =
      is_behind_ ? forecast_->glimpse_at(frame_) : WorldForecast::Glimpse{state_, 0, nullptr};
  const EntityState& entity = placed_in(*world_.level, glimpse.earlier, slot);
  if (entity.spin != Vec3f{}) return 0;
  const double way =
      glimpse.frames_since == 0 ? 0 : 1 + length(entity.velocity) * glimpse.frames_since * rules_.tau;
  return Box{entity.box.min, entity.box.max}.distance(point) - way;
}

const Scene& LaggingWorld::solids_near(const Player& player, const Box& way) {
  const auto& cut = stepper_.cut_at(player.position);
  const bool holds = cut.box.contains(way.min) && cut.box.contains(way.max);
  const Scene& at_rest = holds ? cut.scene : world_.scene;
  if (!state_.changes || player.ground <= 0) return at_rest;
  if (is_behind_ && holds) {
    if (const auto& stretch = ahead(); frames_known(stretch) > 0) {
      const auto glimpse = forecast_->glimpse_at(frame_);
      const ForeseenScene foreseen(world_, stretch, glimpse, rules_.msec * 0.001, at_rest, player, way);
      if (foreseen.scene() != nullptr) return *foreseen.scene();
    }
  }
  static thread_local Scene scratch;
  return scene_around(world_, at_rest, player, now(), scratch);
}

const WorldForecast::Stretch& LaggingWorld::ahead() {
  if (!std::exchange(is_foreseen_, true) && !(forecast_ && forecast_->foresees(frame_, state_))) {
    forecast_ = std::make_shared<WorldForecast>(world_, rules_.msec, state_);
    frame_ = 0;
  }
  return forecast_->stretch_from(frame_);
}

std::optional<Ride> LaggingWorld::ride_on(int slot, const WorldForecast::Stretch& stretch) const {
  const auto glimpse = forecast_->glimpse_at(frame_);
  const EntityState& entity = entity_in(*world_.level, glimpse.earlier, slot);
  const Vec3f move = glide_of(entity, rules_.tau);
  if (!ignores_touch(entity) || entity.solidity != Solidity::solid || entity.angles != Vec3f{} ||
      entity.spin != Vec3f{} || std::abs(move.x) + std::abs(move.y) > (move.z != 0 ? kMostSidestep : 0))
    return std::nullopt;
  Ride ride{body_of(*world_.level, entity, nullptr), move,
            forecast_->steady_until(slot, frame_, stretch.end) - frame_};
  if (move.z != 0) ride.body.origin = advanced(entity.origin, move, glimpse.frames_since);
  return ride;
}

int LaggingWorld::resting_frames(Slot healer) const {
  return goldsrc::resting_frames(*world_.level, forecast_->glimpse_at(frame_), healer, rules_.msec * 0.001);
}

bool LaggingWorld::may_step_lightly(const Player& player, const Command& command) const {
  if (!world_.level || command.msec != rules_.msec || (command.buttons & ~kKeysOfLegs) != 0 ||
      command.draws != Tool::none || !player.gear.is_idle() || player.water_level != 0 || player.climbing ||
      player.water_jump_timer != 0 || player.stuck)
    return false;
  // These lend their speed.
  const EntityKind ground =
      world_.level->owns(player.ground) ? world_.level->entities[player.ground].kind : EntityKind::wall;
  return ground != EntityKind::train && ground != EntityKind::conveyor &&
         (world_.level->owns(player.ground) || player.ground <= 0 || world_.scene.conveyors.empty());
}

// False if the frame is yet to be run.
bool LaggingWorld::step_lightly(Player& player, const Command& command, Events& events) {
  const auto cut = stepper_.cut_for(player, command.msec);
  if (cut.near == nullptr) return false;
  const auto& stretch = ahead();
  auto progress = ForeseenScene::Progress::none;
  Moved moved;
  if (frames_known(stretch) > 0) {
    const auto glimpse = forecast_->glimpse_at(frame_);
    const ForeseenScene foreseen(world_, stretch, glimpse, rules_.msec * 0.001, cut.near->scene, player,
                                 cut.reach);
    if (foreseen.scene() != nullptr)
      progress = foreseen.step(rules_, cut.core, player, command, moved, events);
  }
  if (progress == ForeseenScene::Progress::done) {
    declined_ = 0;
    skip(1);
    return true;
  }
  wait_ = std::min(2 * declined_++, kLongestLightWait);
  if (progress == ForeseenScene::Progress::none) return false;
  leave_forecast();
  finish_step(world_, {&cut.near->scene, cut.near->box}, rules_.settings, player, state_, command, moved,
              events);
  return true;
}

// For one frame, at least.
void LaggingWorld::leave_forecast() {
  now();
  ++frame_;
  is_foreseen_ = false;
}

Events LaggingWorld::step(Player& player, const Command& command) {
  Events events = events_of(command);
  if (wait_-- > 0 || !may_step_lightly(player, command) || !step_lightly(player, command, events))
    events = step_fully(player, command);
  return events;
}

Events LaggingWorld::step_fully(Player& player, const Command& command) {
  leave_forecast();
  return stepper_.step(world_, rules_, player, state_, command);
}

}  // namespace strafeopt::goldsrc
