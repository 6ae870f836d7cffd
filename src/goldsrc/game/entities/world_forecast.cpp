#include "goldsrc/game/entities/world_forecast.hpp"

#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/game/entities/world_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr int kStretchFrames = 16;
constexpr std::size_t kUsualFrames = 8 * kStretchFrames;
// Out of every entity's way, and hurt, so that any healing shows.
constexpr Player kAbsentPlayer{.position = {1e9F, 1e9F, 1e9F}, .health = 50};

SolidExtent joined(const SolidExtent& a, const SolidExtent& b) {
  return {SolidExtent::around(a.min, b.min).min, SolidExtent::around(a.max, b.max).max};
}

}  // namespace

WorldForecast::WorldForecast(const World& world, int frame_ms, const WorldState& start)
    : world_(world), seconds_(frame_ms * 0.001), last_(start) {
  moments_.reserve(kUsualFrames);
  entities_.reserve(kUsualFrames * awake_in(start).size());
  record();
}

void WorldForecast::record() {
  Moment moment{
      .clock = last_.clock, .first_entity = entities_.size(), .entity_count = awake_in(last_).size()};
  if (const Changes* changes = last_.changes.get()) {
    if (rests_.empty() || rests_.back()->settled != changes->settled ||
        rests_.back()->registers != changes->registers || rests_.back()->retouch != changes->retouch) {
      rests_.emplace_back(changes->awake.empty() ? last_.changes : new Changes(*changes));
      if (!changes->awake.empty()) rests_.back()->awake.clear();
    }
    moment.placings = changes->placings;
    moment.at_rest = rests_.back().get();
    for (const EntityHandle& entity : changes->awake) entities_.push_back(*entity);
  }
  moments_.push_back(moment);
}

// False if the frame has to do with the player after all.
bool WorldForecast::step() {
  if (!is_at_rest(last_)) {
    Player player = kAbsentPlayer;
    Events events;
    WorldFrame frame{*world_.level, world_.scene, {&world_.scene}, ruleset_of(world_.level->build),
                     last_,         &player,      events};
    try {
      give_turns(frame, seconds_);
    } catch (const InputError&) {
      // A run that really comes to this frame reports it.
      return false;
    }
    if (frame.has_seen_player || events.flags != 0 || events.touch_count != 0 || !(player == kAbsentPlayer))
      return false;
  }
  if (world_.level) last_.clock += seconds_;
  return true;
}

int WorldForecast::extend_to(int frame) {
  while (std::ssize(moments_) <= frame && !has_ended_) {
    has_ended_ = !step();
    if (!has_ended_) record();
  }
  return std::min(frame, static_cast<int>(moments_.size()) - 1);
}

void WorldForecast::add_sweep(std::vector<Sweep>& sweeps, const EntityState& entity) const {
  const Level& level = *world_.level;
  auto sweep = std::find_if(sweeps.rbegin(), sweeps.rend(),
                            [&](const Sweep& other) { return other.entity.slot == entity.slot; });
  if (sweep == sweeps.rend() || sweep->entity.angles != entity.angles ||
      sweep->entity.solidity != entity.solidity) {
    // The slot of a brush that has vanished may be another entity's by now.
    const EntityState& first = level.owns(entity.slot) ? level.entities[entity.slot] : entity;
    const bool is_loose =
        entity.kind == EntityKind::item || (entity.kind == EntityKind::beam && entity.is_pending());
    if (!is_loose && !level.blueprint(first).is_brush()) return;
    sweeps.push_back({entity, {entity.origin, entity.origin}, is_loose ? entity.box : first.box});
    sweep = sweeps.rbegin();
  }
  ++sweep->frames;
  // A train moves on in the frame in which it leaps to a corner.
  const Vec3 ahead = entity.origin + entity.velocity * seconds_;
  sweep->origins = sweep->origins.including(entity.origin).including(ahead);
  sweep->extent = joined(sweep->extent, entity.box);
}

const WorldForecast::Stretch& WorldForecast::stretch_from(int frame) {
  const int index = frame / kStretchFrames;
  if (std::ssize(stretches_) <= index) stretches_.resize(index + 1);
  Stretch& stretch = stretches_[index];
  if (stretch.end > 0) return stretch;
  stretch.end = extend_to((index + 2) * kStretchFrames);
  stretch.sweeps.clear();
  stretch.sweeps.reserve(moments_[stretch.end].entity_count + 1);
  const std::size_t end = moments_[stretch.end].first_entity + moments_[stretch.end].entity_count;
  for (std::size_t at = moments_[index * kStretchFrames].first_entity; at < end; ++at)
    add_sweep(stretch.sweeps, entities_[at]);
  for (const Sweep& sweep : stretch.sweeps) {
    if (sweep.frames > stretch.end - index * kStretchFrames) stretch.awake.push_back(sweep.entity.slot);
  }
  return stretch;
}

WorldState WorldForecast::state_at(int frame) const {
  const Moment& moment = moments_[frame];
  WorldState state{moment.clock, moment.at_rest, last_.skips_bystanders};
  if (moment.at_rest == nullptr || (moment.entity_count == 0 && moment.placings == moment.at_rest->placings))
    return state;
  state.changes = new Changes(*moment.at_rest);
  state.changes->placings = moment.placings;
  for (std::size_t index = 0; index < moment.entity_count; ++index)
    state.changes->awake.emplace_back(new SharedEntity(entities_[moment.first_entity + index]));
  return state;
}

bool WorldForecast::foresees(int frame, const WorldState& state) {
  if (extend_to(frame) < frame) return false;
  const Moment& moment = moments_[frame];
  if (moment.clock != state.clock || (moment.at_rest == nullptr) != (state.changes == nullptr)) return false;
  if (moment.at_rest == nullptr) return true;
  const auto awake = awake_in(state);
  const auto is_same = [](const EntityHandle& actual, const EntityState& foreseen) {
    return static_cast<const EntityState&>(*actual) == foreseen;
  };
  return moment.placings == state.changes->placings && awake.size() == moment.entity_count &&
         std::equal(awake.begin(), awake.end(),
                    entities_.begin() + static_cast<std::ptrdiff_t>(moment.first_entity), is_same) &&
         are_equal_at_rest(*moment.at_rest, *state.changes);
}

}  // namespace strafeopt::goldsrc
