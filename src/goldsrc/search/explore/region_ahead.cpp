#include "goldsrc/search/explore/region_ahead.hpp"

#include "goldsrc/lanes/healers.hpp"

namespace strafeopt::goldsrc {
namespace {

// In units. A plane that cuts the long region may not cut the short one.
constexpr double kRegionLengths[] = {64, 12};

bool avoid_sweep(FreeRegion& region, const World& world, const Player& player, const Vec3& step,
                 const WorldForecast::Sweep& sweep) {
  const EntityState& entity = *sweep.entity;
  if (region.face != FreeRegion::Face::none && region.face_entity == entity.slot) return false;
  if (entity.kind == EntityKind::beam || entity.kind == EntityKind::item) {
    region.exclude(Box{sweep.extent.min, sweep.extent.max}.grown({18, 18, 38}), player.position);
    return true;
  }
  if (entity.solidity == Solidity::absent) return true;
  if (entity.solidity == Solidity::passable) return world.level->blueprint(entity).skin >= kEmpty;
  // Between commands the player may be in the roof, and then blocks any pusher whose box it meets.
  if (entity.solidity == Solidity::solid && is_tall(ruleset_of(world.level->build), player))
    region.exclude(Box{sweep.extent.min, sweep.extent.max}.grown({18, 18, kTallHead + 2}), player.position);
  const SolidExtent& hulls = world.level->hull_extents[entity.slot];
  if (!entity.is_turned() && sweep.turn == 0 &&
      !region.box.overlaps({hulls.min + sweep.origins.min, hulls.max + sweep.origins.max}))
    return true;
  return avoid_moving_body(region, world.scene, body_of(*world.level, entity, nullptr), sweep.origins,
                           sweep.turn, player.hull(), player.position, step);
}

void avoid_buttons(FreeRegion& region, const Scenario& scenario, const Rollout& rollout,
                   std::span<const WorldForecast::Sweep> sweeps) {
  const Player& player = rollout.state().player;
  const double reach = rollout.press_reach();
  const auto avoid = [&](const SolidExtent& box) {
    region.exclude({box.min, box.max}, reach, player.position);
  };
  for (const Rollout::Button& button : rollout.buttons()) {
    if (button.first_frame > rollout.outcome().frames ||
        (!player.on_ground() && rollout.needs_ground(button.slot)))
      continue;
    avoid(scenario.world->level->entities[button.slot].box);
    for (const WorldForecast::Sweep& sweep : sweeps) {
      if (sweep.entity->slot == button.slot) avoid(sweep.extent);
    }
  }
}

Box path_ahead(const Scenario& scenario, const Player& player, double distance) {
  const Vec3 p = player.position;
  const double seconds = std::max(scenario.frame_ms * 0.0011, distance / (length(player.velocity) + 100));
  const Vec3 end = p + player.velocity * seconds;
  const double drop =
      player.on_ground() ? 0 : scenario.settings.gravity * player.gravity_scale * seconds * seconds / 2;
  Box path =
      Box{p, p}.including(end).including(end - Vec3{0, 0, drop}).grown({distance / 7, distance / 7, 0.25});
  path.min.z -= 2;
  return path;
}

// Leaves an airborne player's region only a face that lanes may slide along.
bool settle_face(FreeRegion& region, const Rollout& rollout) {
  const Player& player = rollout.state().player;
  if (player.on_ground())
    return region.face == FreeRegion::Face::floor && region.face_entity == player.ground;
  if (region.face == FreeRegion::Face::floor) {
    region.box.min.z = std::max(region.box.min.z, region.face_plane.distance + 1.0 / 64);
    region.face = FreeRegion::Face::none;
  }
  return region.face == FreeRegion::Face::none || region.face_plane.normal.z < 0.009F ||
         rollout.began_in_air();
}

// A region that has the floor or a steep face as its own, if there is one.
bool carve_along_face(FreeRegion& region, const Transition& transition, const Rollout& rollout,
                      const WorldForecast::Stretch& stretch, double distance) {
  const Player& player = rollout.state().player;
  const Box path = path_ahead(transition.scenario, player, distance);
  const auto& near = transition.stepper.cut_at(path.centre());
  const Box known = near.box.grown(player.on_ground() ? Vec3{-17, -17, -40} : Vec3{-1, -1, -40});
  if (!known.contains(player.position)) return false;
  region.reset({known.nearest(path.min), known.nearest(path.max)});
  const auto wanted = player.on_ground() ? FreeRegion::Face::floor : FreeRegion::Face::steep;
  return carve_free_region(region, near.scene, player.hull(), player.position, wanted, stretch.awake) &&
         settle_face(region, rollout);
}

// Keeps it clear of the goal, the buttons and all that moves but one entity.
bool keep_clear(FreeRegion& region, const Transition& transition, const Rollout& rollout,
                const WorldForecast::Stretch& stretch, const Vec3& step, int except = kNoEntity) {
  const Player& player = rollout.state().player;
  for (const WorldForecast::Sweep& sweep : stretch.sweeps) {
    if (sweep.zone.overlaps(region.box) && sweep.entity->slot != except &&
        !avoid_sweep(region, *transition.scenario.world, player, step, sweep))
      return false;
  }
  transition.exclude_goal(region, rollout.state());
  avoid_buttons(region, transition.scenario, rollout, stretch.sweeps);
  return region.encloses(player.position) && region.encloses(player.position + step);
}

}  // namespace

bool find_region_ahead(FreeRegion& region, const Transition& transition, const Rollout& rollout,
                       const WorldForecast::Stretch& stretch) {
  const SearchState& state = rollout.state();
  const Player& player = state.player;
  const Vec3 p = player.position;
  const Vec3 step = player.velocity * (transition.scenario.frame_ms * 0.001);
  const bool watches_floor = !player.on_ground() && rollout.steering().waits_for_floor(player);
  if (player.on_ground() || (state.slides() && !watches_floor)) {
    for (const double distance : kRegionLengths) {
      if (carve_along_face(region, transition, rollout, stretch, distance) && region.holds(p) &&
          keep_clear(region, transition, rollout, stretch, step))
        return true;
      // A flight is through a short region too soon to pay for it.
      if (!player.on_ground()) break;
    }
    if (player.on_ground() || rollout.events().has(kHitWall | kHitRamp)) return false;
  }
  const LocalStepper& stepper = transition.stepper;
  if (!stepper.find_open_region(region, player.hull(), p, step, stretch.awake)) return false;
  if (watches_floor) {
    FreeRegion standing;
    if (!stepper.find_open_region(standing, Hull::standing, p, step, {}) || !region.intersect(standing))
      return false;
  }
  return keep_clear(region, transition, rollout, stretch, step);
}

int frames_among_healers(FreeRegion& region, const Scenario& scenario, Rollout& rollout, int frames) {
  const Level* level = scenario.world->level.get();
  if (level == nullptr) return frames;
  const Player& player = rollout.state().player;
  for (const Slot healer : level->healers) {
    if (!may_touch(region, level->entities[healer])) continue;
    const Vec3 step = player.velocity * (scenario.frame_ms * 0.001);
    const auto& goal = scenario.goal.entity;
    const bool is_goal = goal && (goal->start.has(healer) || goal->finish.has(healer));
    if (const int resting = is_goal ? 0 : rollout.world().resting_frames(healer); resting > 0) {
      frames = std::min(frames, resting);
    } else if (!avoid_healer(region, *scenario.world, healer, player.hull(), player.position, step) ||
               !region.encloses(player.position)) {
      return 0;
    }
  }
  return frames;
}

bool find_region_on(const Ride& ride, FreeRegion& region, const Transition& transition,
                    const Rollout& rollout, const WorldForecast::Stretch& stretch) {
  const Scenario& scenario = transition.scenario;
  const Player& player = rollout.state().player;
  const Vec3 p = player.position;
  const Vec3 step = player.velocity * (scenario.frame_ms * 0.001) + ride.glide;
  const double rise = 1.0 * ride.glide.z * ride.frames;
  const Box path = path_ahead(scenario, player, kRegionLengths[0]);
  const auto& near = transition.stepper.cut_at(p);
  const Box known = near.box.grown({-1, -1, -40});
  region.reset({known.nearest(path.min + Vec3{0, 0, std::min(rise, 0.0)}),
                known.nearest(path.max + Vec3{0, 0, std::max(rise, 0.0)})});
  return !is_tall(scenario.settings.rules(), player) &&
         carve_open_region(region, near.scene, player.hull(), p, step, {&ride.body.entity, 1}) &&
         keep_clear(region, transition, rollout, stretch, step, ride.body.entity) &&
         take_floor_of(region, scenario.scene(), ride.body, player.hull(), p) && region.encloses(p + step);
}

}  // namespace strafeopt::goldsrc
