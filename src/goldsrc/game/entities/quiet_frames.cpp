#include "goldsrc/game/entities/quiet_frames.hpp"

#include "goldsrc/game/entities/world_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

double largest_part(const Vec3f& v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); }

bool may_meet_crate(const Level& level, const WorldState& state, const EntityState& pusher, double seconds) {
  if (level.crates.empty() || (pusher.velocity == Vec3f{} && pusher.spin == Vec3f{})) return false;
  // A pusher's box grows once it has turned.
  const double turning = pusher.spin == Vec3f{} ? 0
                                                : 2 * length(level.blueprint(pusher).mins) +
                                                      2 * length(level.blueprint(pusher).maxs);
  const double way = 1 + turning + largest_part(pusher.velocity) * seconds;
  const Box reach = Box{pusher.box.min, pusher.box.max}.grown({way, way, way});
  return std::any_of(level.crates.begin(), level.crates.end(), [&](Slot slot) {
    const EntityState& crate = entity_in(level, state, slot);
    return (crate.is_grounded && crate.partner == pusher.slot) ||
           reach.overlaps({crate.box.min, crate.box.max});
  });
}

int quiet_turns(const Level& level, const WorldState& state, const EntityState& pusher, double dt, int most) {
  // Rounding can at most double a step.
  const double seconds = 2 * dt * (most + 1);
  if (pusher.is_eager || largest_part(pusher.angles) + largest_part(pusher.spin) * seconds > kMostDegrees ||
      may_meet_crate(level, state, pusher, seconds))
    return 0;
  if (pusher.due > pusher.age + seconds) return most;
  int turns = 0;
  for (float age = pusher.age; turns < most && pusher.due >= age + dt; ++turns) {
    age += static_cast<float>(dt);
    if (pusher.due <= age) break;
  }
  return turns;
}

void pass_quiet_turns(const World& world, WorldState& state, float span, int frames) {
  const Level& level = *world.level;
  Events unused;
  WorldFrame frame{level, world.scene, {&world.scene}, ruleset_of(level.build), state, nullptr, unused};
  const auto has_turns = [](const EntityState& entity) { return entity.is_pusher() && entity.is_pending(); };
  // Only the last frame's placings show, but all count.
  std::uint64_t placings = 0;
  for (const EntityHandle& entity : awake_in(state)) {
    if (has_turns(*entity))
      placings += (entity->spin != Vec3f{} ? 1 : 0) + (entity->velocity != Vec3f{} ? 1 : 0);
  }
  if (placings != 0) edit_changes(level, state).placings += placings * (frames - 1);
  for (std::size_t index = 0; index < awake_in(state).size(); ++index) {
    if (!has_turns(*awake_in(state)[index])) continue;
    EntityState& pusher = frame.edit(awake_in(state)[index]->slot);
    for (int count = 0; count < frames; ++count) pusher.age += span;
    if (pusher.spin != Vec3f{}) {
      set_angles(frame, pusher, advanced(pusher.angles, r(pusher.spin * span), frames));
      place(frame, pusher);
    }
    if (pusher.velocity != Vec3f{}) {
      pusher.origin = advanced(pusher.origin, r(pusher.velocity * span), frames);
      place(frame, pusher);
    }
  }
  settle(level, state);
}

}  // namespace

int quiet_frames(const World& world, const WorldState& state, double dt, int most) {
  if (state.changes && state.changes->retouch > 0) return 0;
  double first_due = INFINITY;
  for (const EntityHandle& entity : awake_in(state)) {
    if (entity->is_doomed) return 0;
    if (!entity->is_pending()) continue;
    if (entity->is_pusher()) {
      most = quiet_turns(*world.level, state, *entity, dt, most);
    } else {
      first_due = std::min<double>(first_due, entity->due);
    }
  }
  if (first_due == INFINITY) return most;
  int frames = 0;
  for (double clock = state.clock + dt; frames < most && first_due > clock; clock += dt) ++frames;
  return frames;
}

void pass_quiet_frames(const World& world, WorldState& state, double dt, int frames) {
  if (!world.level || frames == 0) return;
  if (!awake_in(state).empty()) pass_quiet_turns(world, state, static_cast<float>(dt), frames);
  double clock = state.clock;
  for (int count = 0; count < frames; ++count) clock += dt;
  state.clock = clock;
}

}  // namespace strafeopt::goldsrc
