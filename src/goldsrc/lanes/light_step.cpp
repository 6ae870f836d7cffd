#include "goldsrc/lanes/light_step.hpp"

#include "goldsrc/game/entities/quiet_frames.hpp"
#include "goldsrc/game/movement/move.hpp"

namespace strafeopt::goldsrc {

ForeseenScene::ForeseenScene(const World& world, const WorldForecast::Stretch& stretch,
                             const WorldForecast::Glimpse& glimpse, double seconds, const Scene& cut,
                             const Player& player, const Box& reach)
    : world_(world), level_(*world.level), glimpse_(glimpse), seconds_(seconds), cut_(cut) {
  boost::container::small_vector<Slot, 8> near;
  for (const WorldForecast::Sweep& sweep : stretch.sweeps) {
    if (!sweep.zone.overlaps(reach)) continue;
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
    // So far off, whether it is seen would depend on just where it is.
    if (entity.box.is_apart_from(sight_from(player.position + Vec3{128, 128, 128})) ||
        entity.box.is_apart_from(sight_from(player.position - Vec3{128, 128, 128})) ||
        !add_awake(entity, scratch))
      return;
  }
  scene_ = &scratch;
}

// It need not be awake until later. False if it does more than stand or glide.
bool ForeseenScene::add_awake(const EntityState& entity, Scene& scratch) {
  const bool is_awake_now = is_awake(glimpse_.earlier, entity.slot);
  const bool glides = is_awake_now && entity.is_pending() && entity.velocity != Vec3f{};
  const Vec3f move = glides ? r(entity.velocity * r(seconds_)) : Vec3f{};
  const Vec3f origin = advanced(entity.origin, move, glides ? glimpse_.frames_since : 0);
  if (glimpse_.next != nullptr) {
    const EntityState& next = placed_in(level_, *glimpse_.next, entity.slot);
    if (next.origin != advanced(origin, move, 1) || next.velocity != entity.velocity ||
        next.due != entity.due || next.angles != entity.angles || next.solidity != entity.solidity ||
        entity.is_eager || (glides && !next.is_pending()))
      return false;
  }
  if (entity.solidity != Solidity::solid) return level_.blueprint(entity).skin >= kEmpty;
  if (!is_awake_now) return true;
  scratch.solids.emplace_back(body_of(level_, entity, world_.scene.nodes.data())).origin = origin;
  if (!glides) return true;
  if (glider_ != nullptr || length(move) * (glimpse_.frames_since + 1) > 128) return false;
  glider_ = &entity;
  glider_origin_ = origin;
  glide_ = move;
  return true;
}

bool ForeseenScene::ignores_touch(int slot) const {
  using enum EntityKind;
  const EntityState& entity = entity_in(level_, glimpse_.earlier, slot);
  const EntityKind kind = entity.kind;
  return !entity.is_doomed &&
         (kind == door ? !entity.listens || entity.name != 0
                       : kind == wall || kind == wall_toggle || kind == plat || kind == train);
}

bool ForeseenScene::is_in_trigger(const Player& player) const {
  const Box reach = Box{player.position, player.position}.grown(half_size(player.hull()) + Vec3{4, 4, 4});
  return std::any_of(cut_.triggers.begin(), cut_.triggers.end(), [&](const Trigger& trigger) {
    return reach.overlaps(trigger.bounds) &&
           cut_.contents_of(trigger.body, player.hull(), player.position) == kSolid;
  });
}

// The twin of the glider's turn in pushers.cpp, where it leaves the player alone or carries them freely.
bool ForeseenScene::follow_glider(const Ruleset& rules, Player& player, Events& events) const {
  Body body = body_of(level_, *glider_, world_.scene.nodes.data());
  body.origin = advanced(glider_origin_, glide_, 1);
  if (player.ground != glider_->slot) {
    const Box box = Box{glider_->box.min, glider_->box.max}.moved(body.origin - glider_->origin);
    if (!box.grown({18, 18, 38}).contains(player.position)) return true;
    // Stuck in anything at all, the player would be shoved.
    return !is_tall(rules, player) && !scene_->inside_solid(player.hull(), player.position) &&
           scene_->contents_of(body, player.hull(), player.position) != kSolid;
  }
  const Vec3f end = r(player.position + glide_);
  const auto is_in_the_way = [&](const Body& solid) {
    if (solid.entity == body.entity) return scene_->contents_of(body, player.hull(), end) == kSolid;
    const Trace hit = sweep(*scene_, solid, player.hull(), player.position, end);
    return hit.fraction < 1 || hit.started_solid;
  };
  if (is_tall(rules, player) || length(glide_) > 2 ||
      std::any_of(scene_->solids.begin(), scene_->solids.end(), is_in_the_way))
    return false;
  player.position = end;
  events.flags |= kCarried;
  return !is_in_trigger(player);
}

std::optional<Events> ForeseenScene::step(const BatchRules& rules, const Box& core_box, Player& player,
                                          const Command& command) const {
  const auto wishes = rules.wishes_of(player, command);
  SceneCore core(*scene_, player.hull(), core_box);
  if (core.inside_solid(player.position)) return std::nullopt;
  Events events{.msec = command.msec,
                .view_pitch = static_cast<float>(command.pitch * kDegreesPerStep),
                .view_yaw = static_cast<float>(command.yaw * kDegreesPerStep)};
  Impacts impacts;
  Player moved = player;
  Move move = begin_move(*scene_, rules.settings, moved, events, command.buttons, {1, rules.msec, rules.tau});
  move.impacts = &impacts;
  move.core = &core;
  move.wishes = wishes ? &*wishes : nullptr;
  ride_moving_ground(move, nullptr);
  const double falling = moved.on_ground() ? 0 : -moved.velocity.z;
  move_player(move, command);
  if (core.has_seen_tie() || is_in_trigger(moved) || (moved.on_ground() && falling > move.rules().safe_fall))
    return std::nullopt;
  for (const Impact& impact : impacts) {
    if (!level_.owns(impact.entity)) continue;
    if (!ignores_touch(impact.entity)) return std::nullopt;
    events.note_touch(impact.entity);
  }
  if (glider_ != nullptr && !follow_glider(move.rules(), moved, events)) return std::nullopt;
  player = moved;
  return events;
}

}  // namespace strafeopt::goldsrc
