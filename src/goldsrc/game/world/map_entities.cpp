// What each class of entity in a map means for movement in a frozen world.

#include <fmt/core.h>

#include <initializer_list>

#include "core/text.hpp"
#include "goldsrc/game/world/bsp.hpp"
#include "goldsrc/game/world/entity_text.hpp"
#include "goldsrc/game/world/world.hpp"

namespace strafeopt::goldsrc {
namespace {

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

bool is_left_out(std::string_view name) {
  return name.starts_with("monster_") || name == "cycler" ||
         is_one_of(name, {"func_train", "func_tracktrain", "func_trackchange", "func_trackautochange",
                          "func_rotating", "func_door_rotating", "func_rot_button", "func_platrot",
                          "func_pendulum", "func_pushable", "func_vehicle", "func_guntarget",
                          "momentary_door", "momentary_rot_button"});
}

double speed_of(const Entity& entity) { return entity.number("speed") == 0 ? 100 : entity.number("speed"); }

class MapBuilder {
 public:
  MapBuilder(std::string_view bytes, const std::string& file, Build build)
      : where_{file},
        build_(build),
        bsp_(parse_bsp(bytes, file)),
        entities_(parse_entities(bsp_.entities, file)) {}

  World build() {
    models_ = bsp_.models;
    world_ = bare_world(std::move(bsp_), entities_);
    for (const Entity& entity : entities_) named_.emplace(entity.text("targetname"), &entity);
    for (std::size_t index = 1; index < entities_.size(); ++index) add(entities_[index]);
    return std::move(world_);
  }

 private:
  void add(const Entity& entity) {
    const std::string name(entity.classname());
    if (is_left_out(name)) {
      ++world_.left_out[name];
    } else if (const BspModel* model = model_of(entity, models_, where_.file)) {
      const Body body{model->heads, entity.vector("origin"), world_.new_entity(where_)};
      add_brush(entity, body, model->bounds.moved(body.origin));
      add_trigger(entity, {.body = body, .bounds = model->bounds.moved(body.origin)});
    }
  }

  void add_brush(const Entity& entity, const Body& body, const Box& bounds) {
    Scene& scene = world_.scene;
    const auto name = entity.classname();
    const int skin = static_cast<int>(entity.number("skin"));
    const bool door = is_one_of(name, {"func_door", "func_water"});
    if (is_one_of(name, {"func_door", "func_plat"})) ++world_.held_still[std::string(name)];

    if ((door || name == "func_illusionary") && skin != 0) {
      scene.volumes.push_back({body, skin});
    } else if (name == "func_ladder") {
      scene.ladders.push_back({body, r(bounds.centre()), bounds});
    } else if (name == "func_conveyor" && !entity.has_flag(2)) {
      scene.solids.push_back(body);
      if (entity.has_flag(1)) return;
      scene.conveyors.push_back(
          {body.entity, static_cast<float>(speed_of(entity)), entity_direction(entity.angles(), build_)});
    } else if ((door && !entity.has_flag(8)) || (name == "func_wall_toggle" && !entity.has_flag(1)) ||
               is_one_of(name, {"func_wall", "func_breakable", "func_button", "func_plat",
                                "func_healthcharger", "func_recharge"})) {
      scene.solids.push_back(body);
    }
  }

  void add_trigger(const Entity& entity, Trigger trigger) {
    const auto name = entity.classname();
    if (name == "trigger_push" && !entity.has_flag(2)) {
      const Vec3f angles = entity.angles();
      trigger.vector =
          r(speed_of(entity) * entity_direction(angles == Vec3f{} ? Vec3f{0, 360, 0} : angles, build_));
      trigger.kind = entity.has_flag(1) ? Trigger::Kind::push_once : Trigger::Kind::push;
      if (entity.has_flag(1)) trigger.once_bit = world_.new_push_bit(where_);
    } else if (name == "trigger_gravity") {
      trigger.kind = Trigger::Kind::gravity;
      trigger.scale = entity.number("gravity") == 0 ? 1 : entity.number("gravity");
    } else if (name == "func_friction") {
      trigger.kind = Trigger::Kind::friction;
      trigger.scale = r(entity.number("modifier") / 100);
    } else if (name == "trigger_teleport" && !entity.has_flag(2) && entity.text("master").empty()) {
      const auto target = named_.find(entity.text("target"));
      if (target == named_.end() || target->first.empty()) return;
      trigger.kind = Trigger::Kind::teleport;
      trigger.vector = target->second->vector("origin");
    } else if (name == "trigger_hurt" && entity.number("dmg") > 0 && !entity.has_flag(2) &&
               !entity.has_flag(8)) {
      // Flag 2 starts it off, flag 8 spares players, and negative damage heals.
      trigger.kind = Trigger::Kind::hurt;
    } else {
      return;
    }
    world_.scene.triggers.push_back(trigger);
  }

  Location where_;
  Build build_;
  Bsp bsp_;
  std::vector<BspModel> models_;
  std::vector<Entity> entities_;
  std::map<std::string_view, const Entity*> named_;
  World world_;
};

}  // namespace

World bare_world(Bsp bsp, const std::vector<Entity>& entities) {
  const BspModel& model = bsp.models[0];
  World world{.bounds = model.bounds, .from_map = true, .entity_count = 1};
  world.scene.nodes = std::move(bsp.nodes);
  world.scene.world_contents = model.heads[0];
  world.scene.solids.push_back({model.heads});
  for (const Entity& entity : entities) {
    if (is_one_of(entity.classname(), {"info_player_start", "info_player_deathmatch", "info_player_coop"}))
      world.spawns.push_back({std::string(entity.classname()), entity.vector("origin"), entity.angles().y});
  }
  // Other mods' maps may have only these. They come last, so that the game's own keep their numbers.
  for (const Entity& entity : entities) {
    if (entity.classname() == "info_player_teamspawn")
      world.spawns.push_back({std::string(entity.classname()), entity.vector("origin"), entity.angles().y});
  }
  return world;
}

const BspModel* model_of(const Entity& entity, const std::vector<BspModel>& models, const std::string& file) {
  const auto name = entity.text("model");
  if (!name.starts_with('*')) return nullptr;
  const double index = parse_number(name.substr(1)).value_or(-1);
  if (index < 0 || index >= static_cast<double>(models.size())) {
    throw InputError({file},
                     fmt::format("the map is damaged: an entity uses the missing model {}", one_line(name)),
                     "copy or compile the map again");
  }
  return &models[static_cast<std::size_t>(index)];
}

World parse_map(std::string_view bytes, const std::string& file, Build build) {
  return MapBuilder(bytes, file, build).build();
}

}  // namespace strafeopt::goldsrc
