#include "goldsrc/lanes/light_step.hpp"

#include "goldsrc/game/entities/quiet_frames.hpp"
#include "goldsrc/game/movement/move.hpp"
#include "goldsrc/lanes/healers.hpp"

namespace strafeopt::goldsrc {

bool ignores_touch(const EntityState& entity) {
  using enum EntityKind;
  const EntityKind kind = entity.kind;
  return !entity.is_doomed &&
         (kind == door ? !entity.listens || entity.name != 0
                       : kind == wall || kind == wall_toggle || kind == plat || kind == train);
}

ForeseenScene::ForeseenScene(const World& world, const WorldForecast::Stretch& stretch,
                             const WorldForecast::Glimpse& glimpse, double seconds, const Scene& cut,
                             const Player& player, const Box& reach)
    : world_(world), level_(*world.level), glimpse_(glimpse), seconds_(seconds), cut_(cut) {
  boost::container::small_vector<Slot, 8> near;
  for (const WorldForecast::Sweep& sweep : stretch.sweeps) {
    if (!sweep.zone.overlaps(reach) || is_as_in_cut(*sweep.entity)) continue;
    if (!sweep.entity->is_pusher() || sweep.turn != 0) return;
    if (std::find(near.begin(), near.end(), sweep.entity->slot) == near.end())
      near.push_back(sweep.entity->slot);
  }
  if (near.empty() && !cut.has_entities) {
    scene_ = &cut;
    return;
  }
  static thread_local Scene own;
  Scene& scratch = own;
  scratch.borrowed_nodes = cut.node_data();
  scratch.world_contents = cut.world_contents;
  scratch.volumes = cut.volumes;
  scratch.ladders = cut.ladders;
  scratch.solids.clear();
  const SolidExtent sight = sight_from(player.position);
  for (const Body& solid : cut.solids) {
    if (solid.entity != 0 && level_.owns(solid.entity)) {
      const SolidExtent& hulls = level_.hull_extents[solid.entity];
      if ((solid.axes == nullptr && !reach.moved(-solid.origin).overlaps({hulls.min, hulls.max})) ||
          level_.entities[solid.entity].box.is_apart_from(sight) || is_awake(glimpse.earlier, solid.entity))
        continue;
    }
    scratch.solids.push_back(solid);
  }
  for (const Slot slot : near) {
    const EntityState& entity = placed_in(level_, glimpse.earlier, slot);
    const double way = 1 + length(glide_of(entity, seconds_)) * glimpse.frames_since;
    const Box box{entity.box.min, entity.box.max};
    const Box seen{sight.min, sight.max};
    const bool is_seen = box.overlaps(seen.grown({-way, -way, -way}));
    // At the edge of sight, it would depend on just where it is.
    if (is_seen != box.overlaps(seen.grown({way, way, way})) || !add_awake(entity, is_seen, scratch)) return;
  }
  scene_ = &scratch;
}

// Whether it is awake only because it has vanished, or is a trigger that waits where the cut has it.
bool ForeseenScene::is_as_in_cut(const EntityState& entity) const {
  if (entity.is_pusher() || !level_.owns(entity.slot)) return false;
  if (entity.solidity == Solidity::absent) return has_vanished(entity.slot);
  const EntityState& first = level_.entities[entity.slot];
  return first.solidity == Solidity::trigger && entity.kind == first.kind &&
         entity.kind != EntityKind::item && entity.box == first.box;
}

bool ForeseenScene::has_vanished(Slot slot) const {
  return level_.owns(slot) && placed_in(level_, glimpse_.earlier, slot).solidity == Solidity::absent;
}

// It need not be awake until later. False if it does more than stand or glide.
bool ForeseenScene::add_awake(const EntityState& entity, bool is_seen, Scene& scratch) {
  const bool is_awake_now = is_awake(glimpse_.earlier, entity.slot);
  const Vec3f move = glide_of(entity, seconds_);
  const bool glides = entity.is_pending() && entity.velocity != Vec3f{};
  const Vec3f origin = advanced(entity.origin, move, glides ? glimpse_.frames_since : 0);
  // The level's own state of one that has settled may be that of one under way.
  if ((glides && !is_awake_now) ||
      (glimpse_.next != nullptr && !is_steady(entity, placed_in(level_, *glimpse_.next, entity.slot),
                                              seconds_, glimpse_.frames_since + 1)))
    return false;
  if (entity.solidity != Solidity::solid) return level_.blueprint(entity).skin >= kEmpty;
  if (!is_awake_now || !is_seen) return true;
  scratch.solids.emplace_back(body_of(level_, entity, world_.scene.nodes.data())).origin = origin;
  if (!glides) return true;
  if (glider_ != nullptr || length(move) * (glimpse_.frames_since + 1) > 128) return false;
  glider_ = &entity;
  glider_origin_ = origin;
  glide_ = move;
  return true;
}

// Null if there is none, and nothing unless there is just one, a healer at rest.
std::optional<const Trigger*> ForeseenScene::idle_trigger_at(Hull hull, const Vec3f& position) const {
  const Trigger* found = nullptr;
  for (const Trigger& trigger : cut_.triggers) {
    if (!trigger.bounds.grown(half_size(hull) + Vec3{4, 4, 4}).contains(position) ||
        cut_.contents_of(trigger.body, hull, position) != kSolid || has_vanished(trigger.body.entity))
      continue;
    // Further out, the touch depends on how the boxes are rounded.
    const Slot slot = trigger.body.entity;
    if (found != nullptr || !trigger.is_healer || !trigger.bounds.grown(half_size(hull)).contains(position) ||
        is_awake(glimpse_.earlier, slot) || resting_frames(level_, glimpse_, slot, seconds_) == 0)
      return std::nullopt;
    found = &trigger;
  }
  return found;
}

// The twin of the glider's turn in pushers.cpp, where it leaves the player alone or carries them freely.
bool ForeseenScene::follow_glider(const Ruleset& rules, const SceneCore& core, const Trigger* touched,
                                  Player& player) const {
  const Vec3f origin = advanced(glider_origin_, glide_, 1);
  const bool carries = player.ground == glider_->slot;
  const Box box = Box{glider_->box.min, glider_->box.max}.moved(origin - glider_->origin);
  if (!carries && !box.grown({18, 18, 38}).contains(player.position)) return true;
  Body body = body_of(level_, *glider_, world_.scene.nodes.data());
  body.origin = origin;
  const Vec3f end = carries ? r(player.position + glide_) : player.position;
  // Stuck in anything at all, the player would be shoved, or would block it.
  if (is_tall(rules, player) || !core.is_clear_but_for(body.entity, player.hull(), player.position, end) ||
      scene_->contents_of(body, player.hull(), end) == kSolid ||
      (carries && idle_trigger_at(player.hull(), end) != touched))
    return false;
  player.position = end;
  return true;
}

ForeseenScene::Progress ForeseenScene::step(const BatchRules& rules, const SolidExtent& core_box,
                                            Player& player, const Command& command, Moved& moved,
                                            Events& events) const {
  const auto wishes = rules.wishes_of(player, command);
  const Player before = player;
  SceneCore core(*scene_, player.hull(), core_box);
  if (core.inside_solid(player.position)) return Progress::none;
  Move move =
      begin_move(*scene_, rules.settings, player, events, command.buttons, {1, rules.msec, rules.tau});
  move.impacts = &moved.impacts;
  move.core = &core;
  move.wishes = wishes ? &*wishes : nullptr;
  ride_moving_ground(move, nullptr);
  moved.falling = player.on_ground() ? 0 : -player.velocity.z;
  move_player(move, command);
  moved.pitch = move.pitch;
  // One volume may hide another, by their order.
  const auto is_odd = [](const Volume& volume) { return !is_wet(volume.contents); };
  if (core.has_seen_tie() || player.water_level != 0 || events.has(kSwam) || move.ladder != nullptr ||
      std::ranges::any_of(cut_.volumes, is_odd)) {
    player = before;
    return Progress::none;
  }
  const auto minds = [&](const Impact& impact) {
    return level_.owns(impact.entity) && !ignores_touch(entity_in(level_, glimpse_.earlier, impact.entity));
  };
  const auto touched = idle_trigger_at(player.hull(), player.position);
  if (!touched || (player.on_ground() && moved.falling > move.rules().safe_fall) ||
      std::any_of(moved.impacts.begin(), moved.impacts.end(), minds) ||
      (glider_ != nullptr && !follow_glider(move.rules(), core, *touched, player)))
    return Progress::moved;
  if (*touched != nullptr) events.note_touch((*touched)->body.entity);
  for (const Impact& impact : moved.impacts) {
    if (level_.owns(impact.entity)) events.note_touch(impact.entity);
  }
  if (glider_ != nullptr && player.ground == glider_->slot) events.flags |= kCarried;
  return Progress::done;
}

}  // namespace strafeopt::goldsrc
