#include "formats/view/map_parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text.hpp"
#include "formats/view/hull_faces.hpp"
#include "formats/view/surfaces.hpp"
#include "goldsrc/game/world/entity_text.hpp"

namespace strafeopt::goldsrc {
namespace {

using view::Layer;

constexpr std::size_t kMostFired = 16;
constexpr std::size_t kLongestShownName = 64;
// Any number of entities can share one model.
constexpr std::int64_t kMostFaceBytes = 48 << 20;

using Names = std::set<std::string_view>;

const Names kButtonClasses{"func_button", "func_rot_button", "momentary_rot_button", "button_target"};
const Names kZoneClasses{"func_friction",      "func_buyzone",        "func_bomb_target",
                         "func_escapezone",    "func_hostage_rescue", "func_vip_safetyzone",
                         "func_monsterclip",   "func_mortar_field",   "func_tankcontrols",
                         "func_traincontrols", "func_vehiclecontrols"};
// For the others, `angles` is a direction to move in.
const Names kTurnedClasses{"func_door_rotating", "func_rotating", "func_rot_button", "func_pendulum",
                           "momentary_rot_button"};
const Names kUnseenTextures{"sky", "null", "aaatrigger", "clip", "origin", "bevel", "hint", "skip"};
const Names kManagerKeys{"classname", "targetname", "origin", "angle", "angles", "spawnflags", "wait"};

std::string shown_name(std::string_view name) { return one_line(name.substr(0, kLongestShownName)); }

double opacity_of(const Entity& entity) {
  constexpr int kMaskedMode = 4;
  const double mode = entity.number("rendermode");
  const double amount = std::clamp(entity.number("renderamt") / 255, 0.0, 1.0);
  return mode == 0 || (mode == kMaskedMode && amount > 0) ? 1 : amount;
}

view::Rendering rendering_of(const Entity& entity) {
  const auto byte = [&](const char* key) {
    return static_cast<int>(std::clamp(entity.number(key), 0.0, 255.0));
  };
  return {byte("rendermode"), byte("renderamt"),
          Box{{}, {255, 255, 255}}.nearest(entity.vector("rendercolor"))};
}

Layer layer_of(const Entity& entity) {
  const auto kind = entity.classname();
  const double skin = entity.number("skin");
  if (kButtonClasses.contains(kind)) return Layer::button;
  if (kind == "func_ladder") return Layer::ladder;
  if (!kind.starts_with("func_") || kZoneClasses.contains(kind)) return Layer::trigger;
  return skin <= kWater && skin >= kLastCurrent ? Layer::water : Layer::solid;
}

class PartFinder {
 public:
  PartFinder(std::string_view bytes, const std::string& file)
      : bsp_(parse_bsp(bytes, file)),
        entities_(parse_entities(bsp_.entities, file)),
        surfaces_(read_surfaces(bytes)),
        hulls_(bsp_.nodes) {
    surfaces_.models.resize(bsp_.models.size());
    for (const Entity& entity : entities_) named_.emplace(entity.text("targetname"), &entity);
  }

  view::World world() {
    add_world();
    for (std::size_t i = 1; i < entities_.size() && bytes_left_ >= 0; ++i) add_entity(entities_[i]);
    add({.layer = Layer::clip, .kind = "clip brush", .faces = hulls_.clip_brushes_of(bsp_.models[0])});
    if (hulls_.gave_up() || bytes_left_ < 0)
      surfaces_.warnings.emplace_back("the map is too intricate to draw in full, so some parts are left out");
    return {.bounds = bsp_.models[0].bounds,
            .sky = sky_name(),
            .textures = std::move(surfaces_.textures),
            .mappings = std::move(surfaces_.mappings),
            .parts = std::move(parts_),
            .warnings = std::move(surfaces_.warnings)};
  }

 private:
  std::string sky_name() const {
    const std::string_view name = entities_.empty() ? "" : entities_[0].text("skyname");
    return name.empty() ? "desert" : one_line(name.substr(0, 31));
  }

  std::string_view texture_of(const view::Face& face) const {
    const int texture = face.mapping < 0 ? -1 : surfaces_.mappings[face.mapping].texture;
    return texture < 0 ? std::string_view() : surfaces_.textures[texture].name;
  }

  std::vector<view::Face> seen_faces(int model) {
    if (surfaces_.models[model].empty()) return hulls_.outside_of(bsp_.models[model]);
    std::vector<view::Face> faces;
    for (const view::Face& face : surfaces_.models[model]) {
      bytes_left_ -= 24 + 12 * std::ssize(face.corners) + std::ssize(face.light.samples);
      if (face.corners.size() >= 3 && !kUnseenTextures.contains(texture_of(face))) faces.push_back(face);
    }
    return faces;
  }

  void add(view::Part part) {
    if (!part.faces.empty()) parts_.push_back(std::move(part));
  }

  void add_world() {
    view::Part solid{.model = 0};
    view::Part water{.layer = Layer::water, .kind = "water"};
    for (view::Face& face : seen_faces(0)) {
      const auto name = texture_of(face);
      const bool is_liquid = name.starts_with('!') || name.starts_with('*') || name.starts_with("water");
      (is_liquid ? water : solid).faces.push_back(std::move(face));
    }
    add(std::move(solid));
    add(std::move(water));
  }

  // The entity's target and, if that is a multi_manager, its targets in turn.
  std::vector<std::string> fired_by(const Entity& entity) const {
    const auto described = [&](std::string_view name) {
      const auto found = named_.find(name);
      return fmt::format("{} ({})", shown_name(name),
                         found == named_.end() ? "no entity" : shown_name(found->second->classname()));
    };
    const auto target = entity.text("target");
    if (target.empty()) return {};
    std::vector fired{described(target)};
    const auto found = named_.find(target);
    if (found == named_.end() || found->second->classname() != "multi_manager") return fired;
    for (const auto& entry : found->second->keys) {
      const std::string_view key = entry.first;
      if (fired.size() == kMostFired) break;
      if (!kManagerKeys.contains(key)) fired.push_back(described(key.substr(0, key.find('#'))));
    }
    return fired;
  }

  void add_entity(const Entity& entity) {
    const auto name = entity.text("model");
    const double number = name.starts_with('*') ? parse_number(name.substr(1)).value_or(0) : 0;
    if (number < 1 || number >= static_cast<double>(bsp_.models.size())) return;
    view::Part part{.layer = layer_of(entity),
                    .kind = shown_name(entity.classname()),
                    .name = shown_name(entity.text("targetname")),
                    .fires = fired_by(entity),
                    .model = static_cast<int>(number),
                    .pose = {entity.vector("origin")},
                    .opacity = opacity_of(entity),
                    .rendering = rendering_of(entity)};
    if (kTurnedClasses.contains(entity.classname())) part.pose.angles = entity.angles();
    const bool is_seen = part.layer != Layer::trigger && part.layer != Layer::ladder && part.opacity > 0;
    if (is_seen) part.faces = seen_faces(part.model);
    if (part.faces.empty()) {
      if (part.layer == Layer::solid && part.kind == "func_illusionary") return;
      if (part.layer == Layer::solid) part.layer = Layer::clip;
      part.opacity = 0;
      part.faces = hulls_.outside_of(bsp_.models[part.model]);
    }
    if (part.faces.empty()) part.faces = hulls_.clip_brushes_of(bsp_.models[part.model]);
    add(std::move(part));
  }

  Bsp bsp_;
  std::vector<Entity> entities_;
  MapSurfaces surfaces_;
  HullFaces hulls_;
  std::map<std::string_view, const Entity*> named_;
  std::vector<view::Part> parts_;
  std::int64_t bytes_left_ = kMostFaceBytes;
};

}  // namespace

view::World map_view(std::string_view bytes, const std::string& file) {
  return PartFinder(bytes, file).world();
}

}  // namespace strafeopt::goldsrc
