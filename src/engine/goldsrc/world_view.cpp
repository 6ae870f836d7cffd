#include "engine/goldsrc/world_view.hpp"

#include <algorithm>
#include <iterator>

#include "core/files.hpp"
#include "core/text.hpp"
#include "engine/goldsrc/inputs.hpp"
#include "engine/goldsrc/run_details.hpp"
#include "engine/goldsrc/scenery.hpp"
#include "formats/toml_text.hpp"
#include "formats/view/map_parts.hpp"
#include "formats/view/scenario_text.hpp"
#include "formats/view/shape_parts.hpp"
#include "formats/view/wads.hpp"
#include "goldsrc/analysis/visits.hpp"
#include "goldsrc/game/campaign/tour.hpp"
#include "goldsrc/game/entities/inspect.hpp"

namespace strafeopt::goldsrc {
namespace {

// How far a plane without end is drawn beyond everything else.
constexpr Vec3 kPlaneMargin{768, 768, 384};

class ObstacleCopier {
 public:
  explicit ObstacleCopier(const Scene& scene) : scene_(scene), copies_(scene.nodes.size(), -1) {}

  view::Obstacles obstacles() {
    for (const Body& body : scene_.solids) obstacles_.trees.push_back(tree_of(body));
    for (const Trigger& trigger : scene_.triggers) {
      if (trigger.kind == Trigger::Kind::teleport) obstacles_.teleports.push_back(tree_of(trigger.body));
    }
    return std::move(obstacles_);
  }

 private:
  view::Obstacles::Tree tree_of(const Body& body) {
    view::Obstacles::Tree tree{copy(body.head(Hull::standing)), body.origin};
    if (body.axes != nullptr) {
      for (Vec3& axis : tree.axes) axis = body.axes->in(r(axis));
    }
    return tree;
  }

  int copy(int index) {
    if (index < 0) return index == kSolid ? kSolid : kEmpty;
    if (copies_[index] >= 0) return copies_[index];
    const auto& [plane, children] = scene_.nodes[index];
    const view::Obstacles::Node node{plane.normal, plane.distance, {copy(children[0]), copy(children[1])}};
    obstacles_.nodes.push_back(node);
    return copies_[index] = static_cast<int>(obstacles_.nodes.size()) - 1;
  }

  const Scene& scene_;
  std::vector<int> copies_;
  view::Obstacles obstacles_;
};

// The world's bounds, with the start and the near side of each box to be reached.
Box extent_of_scenario(const Scenario& scenario) {
  const Vec3 start = scenario.start.position;
  Box box = scenario.world->bounds.value_or(Box{start, start}).including(start);
  for (const Box& waypoint : scenario.goal.waypoints) box = box.including(waypoint.nearest(start));
  return scenario.goal.reach ? box.including(scenario.goal.reach->nearest(start)) : box;
}

// A name outlasts a new compile of the map, which numbers its models afresh.
void label_buttons(const Level& level, std::vector<view::Part>& parts) {
  for (view::Part& part : parts) {
    if (part.layer != view::Layer::button) continue;
    const auto slots = entities_labelled(level, "*" + std::to_string(part.model), can_be_pressed);
    if (slots.empty()) continue;
    for (const std::string& label : labels_of(level, slots[0])) {
      if (part.label.empty() && is_utf8(label) && entities_labelled(level, label, can_be_pressed) == slots)
        part.label = toml_string(label);
    }
  }
}

view::World map_in_view(const Scenario& scenario) {
  const std::string bytes = read_bytes(scenario.map);
  view::World world = map_view(bytes, scenario.map.string());
  add_wad_textures(scenario.map, bytes, world);
  if (scenario.world->level) label_buttons(*scenario.world->level, world.parts);
  return world;
}

// Puts the maps that runs go on to in the same world, each with model numbers of its own.
class LaterMaps {
 public:
  LaterMaps(const Scenario& scenario, view::World& world) : scenario_(scenario), world_(world) {}

  void follow(std::span<const Visit> visits, view::RunDetails& details) {
    for (const Visit& visit : visits.subspan(1)) {
      const std::string& name = visit.scenario.world->level->source->name;
      const bool is_first = name == scenario_.world->level->source->name;
      details.arrivals.emplace_back(visit.first, is_first ? "" : one_line(name));
      const int first_model = is_first ? 0 : add(name, visit.scenario);
      for (view::Motion motion : run_details(visit.scenario, visit.frames).motions) {
        motion.model += first_model;
        for (view::Motion::Key& key : motion.keys) key.frame += visit.first;
        details.motions.push_back(std::move(motion));
      }
    }
  }

 private:
  int add(const std::string& name, Scenario arrival) {
    constexpr int kModelsOfAMap = 100'000;
    const auto [entry, is_new] =
        first_models_.try_emplace(name, kModelsOfAMap * static_cast<int>(first_models_.size() + 1));
    if (!is_new) return entry->second;
    arrival.map = scenario_.start_world.tour->folder->file_of(name);
    view::World other = map_in_view(arrival);
    pose_at_start(arrival, other.parts);
    for (view::Part& part : other.parts) {
      part.map = one_line(name);
      part.label.clear();
      if (part.model >= 0) part.model += entry->second;
      for (view::Face& face : part.faces)
        face.mapping += face.mapping < 0 ? 0 : static_cast<int>(world_.mappings.size());
      world_.parts.push_back(std::move(part));
    }
    for (view::TextureMapping mapping : other.mappings) {
      if (mapping.texture >= 0) mapping.texture += static_cast<int>(world_.textures.size());
      world_.mappings.push_back(mapping);
    }
    std::ranges::move(other.textures, std::back_inserter(world_.textures));
    return entry->second;
  }

  const Scenario& scenario_;
  view::World& world_;
  std::map<std::string, int> first_models_;
};

}  // namespace

view::World world_view(const Scenario& scenario, const Value& root, std::span<const SourceScript> inputs,
                       const std::filesystem::path& folder) {
  view::World world;
  if (!scenario.map.empty()) world = map_in_view(scenario);
  for (std::string& warning : world.warnings) warning.insert(0, one_line(scenario.map.string()) + ": ");
  pose_at_start(scenario, world.parts);

  world.bounds = extent_of_scenario(scenario);
  LaterMaps later_maps(scenario, world);
  for (const SourceScript& input : inputs) {
    world.runs.emplace_back();
    if (input.text.empty()) continue;
    const Scenario played = scenario_for(root, scenario, input.text, input.file);
    const std::vector<Frame> frames = play_inputs(played, input.text, input.file).frames;
    world.runs.back() = run_details(played, frames);
    later_maps.follow(visits_of(played, std::span(frames).first(world.runs.back().readings.size() - 1)),
                      world.runs.back());
    for (const Frame& frame : frames) world.bounds = world.bounds.including(frame.player.position);
  }
  if (!scenario.world->from_map) world.bounds = world.bounds.grown(kPlaneMargin);
  std::ranges::move(shape_parts(root["world"], world.bounds), std::back_inserter(world.parts));

  world.obstacles = ObstacleCopier(scenario.scene()).obstacles();
  world.start = scenario.start.position;
  world.start_velocity = scenario.start.velocity;
  world.start_yaw = scenario.start_yaw;
  for (const Spawn& spawn : scenario.world->spawns) world.spawns.emplace_back(spawn.position);
  if (inputs.empty()) world.plan = map_scenery(*scenario.world, world.bounds);
  world.plan.goal = scenario.goal.reach;
  world.plan.waypoints = scenario.goal.waypoints;
  world.plan.keep_out = scenario.goal.keep_out;
  if (scenario.goal.is_timed()) world.goal_entities.push_back(scenario.goal.entity->start.box);
  if (scenario.goal.entity) world.goal_entities.push_back(scenario.goal.entity->finish.box);
  world.scenario = scenario_text(root, folder);
  return world;
}

}  // namespace strafeopt::goldsrc
