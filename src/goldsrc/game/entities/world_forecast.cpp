#include "goldsrc/game/entities/world_forecast.hpp"

#include <climits>
#include <numbers>

#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/game/entities/quiet_frames.hpp"
#include "goldsrc/game/entities/world_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr int kStretchFrames = 24;
constexpr std::size_t kUsualMoments = 16;
// Rounded up, for the rounding of the angles.
constexpr double kWideRadiansPerDegree = 1.01 * std::numbers::pi / 180;
// Out of every entity's way, and hurt, so that any healing shows.
constexpr Player kAbsentPlayer{.position = {1e9F, 1e9F, 1e9F}, .health = 50};

SolidExtent joined(const SolidExtent& a, const SolidExtent& b) {
  return {SolidExtent::around(a.min, b.min).min, SolidExtent::around(a.max, b.max).max};
}

}  // namespace

WorldForecast::WorldForecast(const World& world, int frame_ms, const WorldState& start)
    : world_(world), seconds_(frame_ms * 0.001) {
  moments_.reserve(kUsualMoments);
  moments_.push_back({0, true, start});
}

// False if the frame has to do with the player after all.
bool WorldForecast::step(WorldState& state) const {
  Player player = kAbsentPlayer;
  Events events;
  WorldFrame frame{*world_.level, world_.scene, {&world_.scene}, ruleset_of(world_.level->build),
                   state,         &player,      events};
  try {
    give_turns(frame, seconds_);
  } catch (const InputError&) {
    // A run that really comes to this frame reports it.
    return false;
  }
  state.clock += seconds_;
  return !frame.has_seen_player && events.flags == 0 && events.touch_count == 0 && player == kAbsentPlayer;
}

int WorldForecast::extend_to(int frame) {
  while (moments_.back().frame < frame && !has_ended_) {
    const int first = moments_.back().frame;
    const int most = kStretchFrames - first % kStretchFrames;
    const int quiet = quiet_frames(world_, moments_.back().state, seconds_, most);
    Moment next{first + quiet, true, moments_.back().state};
    pass_quiet_frames(world_, next.state, seconds_, quiet);
    if (quiet < most && step(next.state)) {
      ++next.frame;
      next.follows_quiet = false;
    } else if (quiet < most) {
      has_ended_ = true;
      if (quiet == 0) break;
      next.state = moments_.back().state;
      pass_quiet_frames(world_, next.state, seconds_, quiet);
    }
    moments_.push_back(std::move(next));
  }
  return std::min(frame, moments_.back().frame);
}

std::vector<WorldForecast::Moment>::const_iterator WorldForecast::moment_for(int frame) const {
  auto moment = moments_.begin() + std::min<std::ptrdiff_t>(frame / kStretchFrames, std::ssize(moments_) - 1);
  while (moment + 1 != moments_.end() && moment[1].frame <= frame) ++moment;
  return moment;
}

void WorldForecast::add_sweep(std::vector<Sweep>& sweeps, const EntityState& entity, int frames) const {
  const Level& level = *world_.level;
  auto sweep = std::find_if(sweeps.rbegin(), sweeps.rend(),
                            [&](const Sweep& other) { return other.entity->slot == entity.slot; });
  if (sweep == sweeps.rend() || sweep->entity->angles != entity.angles ||
      sweep->entity->solidity != entity.solidity) {
    // The slot of a brush that has vanished may be another entity's by now.
    const EntityState& first = level.owns(entity.slot) ? level.entities[entity.slot] : entity;
    const bool is_loose =
        entity.kind == EntityKind::item || (entity.kind == EntityKind::beam && entity.is_pending());
    if (!is_loose && !level.blueprint(first).is_brush()) return;
    sweeps.push_back({&entity, {entity.origin, entity.origin}, is_loose ? entity.box : first.box});
    sweep = sweeps.rbegin();
  }
  // The next moment does not show this if the entity has turned by then, or is a train that has leapt to a
  // corner.
  const Vec3 way = entity.velocity * (seconds_ * frames);
  sweep->origins = sweep->origins.including(entity.origin).including(entity.origin + way);
  sweep->extent =
      joined(joined(sweep->extent, entity.box), {r(entity.box.min + way), r(entity.box.max + way)});
  const double spin = std::abs(entity.spin.x) + std::abs(entity.spin.y) + std::abs(entity.spin.z);
  sweep->turn = std::max(sweep->turn, spin * seconds_ * frames * kWideRadiansPerDegree);
}

Box WorldForecast::zone_of(const Sweep& sweep) const {
  const EntityState& entity = *sweep.entity;
  const Box extent{sweep.extent.min, sweep.extent.max};
  const Box contact = extent.grown({20, 20, 40});
  // No hull reaches further from its entity's box than a command can see; nor does one frame take it as far
  // again.
  const Box most = extent.grown({320, 320, 320});
  if (entity.solidity == Solidity::passable && world_.level->blueprint(entity).skin < kEmpty) return most;
  if (entity.solidity != Solidity::solid || !world_.level->owns(entity.slot)) return contact;
  Box hulls{world_.level->hull_extents[entity.slot].min, world_.level->hull_extents[entity.slot].max};
  if (entity.is_turned() || sweep.turn != 0) {
    const Box both = hulls.including(-hulls.min).including(-hulls.max);
    hulls = Box{}.grown(Vec3{1, 1, 1} * length(both.max));
  }
  return contact.including(most.nearest(hulls.min + sweep.origins.min))
      .including(most.nearest(hulls.max + sweep.origins.max));
}

const WorldForecast::Stretch& WorldForecast::stretch_from(int frame) {
  static const Stretch kEndless{.end = INT_MAX};
  if (is_at_rest(moment_for(frame)->state)) return kEndless;
  const int index = frame / kStretchFrames;
  if (std::ssize(stretches_) <= index) stretches_.resize(index + kUsualMoments / 2);
  Stretch& stretch = stretches_[index];
  if (stretch.end > 0) return stretch;
  stretch.end = extend_to((index + 2) * kStretchFrames);
  const auto first = moment_for(index * kStretchFrames);
  const auto last = moment_for(stretch.end);
  stretch.sweeps.reserve(awake_in(last->state).size() + 1);
  for (auto moment = first; moment <= last; ++moment) {
    for (const EntityHandle& entity : awake_in(moment->state))
      add_sweep(stretch.sweeps, *entity, moment == last ? 0 : moment[1].frame - moment->frame);
  }
  for (Sweep& sweep : stretch.sweeps) sweep.zone = zone_of(sweep);
  for (const EntityHandle& entity : awake_in(last->state)) {
    if (std::all_of(first, last, [&](const Moment& moment) { return is_awake(moment.state, entity->slot); }))
      stretch.awake.push_back(entity->slot);
  }
  return stretch;
}

WorldForecast::Glimpse WorldForecast::glimpse_at(int frame) const {
  const auto moment = moment_for(frame);
  const bool is_quiet =
      moment + 1 == moments_.end() || moment[1].frame > frame + 1 || moment[1].follows_quiet;
  return {moment->state, frame - moment->frame, is_quiet ? nullptr : &moment[1].state};
}

int WorldForecast::steady_until(int slot, int frame, int end) const {
  for (auto moment = moment_for(frame); moment + 1 != moments_.end() && moment[1].frame <= end; ++moment) {
    if (!moment[1].follows_quiet && !is_steady(placed_in(*world_.level, moment->state, slot),
                                               placed_in(*world_.level, moment[1].state, slot), seconds_,
                                               moment[1].frame - moment->frame))
      return moment[1].frame - 1;
  }
  return end;
}

WorldState WorldForecast::state_at(int frame) {
  extend_to(frame);
  const Moment& moment = *moment_for(frame);
  WorldState state = moment.state;
  pass_quiet_frames(world_, state, seconds_, frame - moment.frame);
  return state;
}

bool WorldForecast::foresees(int frame, const WorldState& state) {
  if (extend_to(frame) < frame) return false;
  const WorldState foreseen = state_at(frame);
  return foreseen == state && (!state.changes || foreseen.changes->placings == state.changes->placings);
}

}  // namespace strafeopt::goldsrc
