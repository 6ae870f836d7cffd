#include "report/view_data.hpp"

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

namespace strafeopt {
namespace {

constexpr std::size_t kMostExploredPlaces = 200'000;
// In the order of view::Layer.
constexpr const char* kLayerNames[] = {"solid", "trigger", "ladder", "water", "clip", "button"};

// Without padding, which a browser does not need.
std::string base64(std::string_view bytes) {
  namespace iterators = boost::archive::iterators;
  using Letters = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  return {Letters(bytes.data()), Letters(bytes.data() + bytes.size())};
}

class FloatStream {
 public:
  template <class... Numbers>
  void add(Numbers... numbers) {
    (values_.push_back(static_cast<float>(numbers)), ...);
  }
  void add_point(const Vec3& p) { add(p.x, p.y, p.z); }
  std::string text() const {
    return base64({reinterpret_cast<const char*>(values_.data()), values_.size() * sizeof(float)});
  }

 private:
  std::vector<float> values_;
};

Json brief_point(const Vec3& p) { return {to_thousandths(p.x), to_thousandths(p.y), to_thousandths(p.z)}; }

template <class Items, class Convert>
Json list_of(const Items& items, const Convert& convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

Json texture_json(const view::Texture& texture) {
  return {{"name", texture.name},
          {"width", texture.width},
          {"height", texture.height},
          {"texels", base64(texture.texels)},
          {"palette", base64(texture.palette)}};
}

std::string mappings_text(const std::vector<view::TextureMapping>& mappings) {
  FloatStream stream;
  for (const view::TextureMapping& mapping : mappings) {
    for (int axis = 0; axis < 2; ++axis) {
      stream.add_point(mapping.axes[axis]);
      stream.add(mapping.offsets[axis]);
    }
    stream.add(mapping.texture);
  }
  return stream.text();
}

// Appends the faces' lightmaps to `light`.
Json part_json(const view::Part& part, std::string& light) {
  FloatStream faces;
  for (const view::Face& face : part.faces) {
    faces.add(face.mapping, face.light.first[0], face.light.first[1], face.light.size[0], face.light.size[1],
              face.corners.size());
    for (const Vec3f& corner : face.corners) faces.add_point(corner);
    light += face.light.samples;
  }
  return {{"layer", kLayerNames[static_cast<int>(part.layer)]},
          {"kind", part.kind},
          {"name", part.name},
          {"label", part.label},
          {"fires", part.fires},
          {"model", part.model},
          {"map", part.map},
          {"origin", brief_point(part.pose.origin)},
          {"angles", brief_point(part.pose.angles)},
          {"solid", part.pose.solid},
          {"opacity", part.opacity},
          {"faces", faces.text()}};
}

Json obstacles_json(const view::Obstacles& obstacles) {
  FloatStream nodes;
  for (const view::Obstacles::Node& node : obstacles.nodes) {
    nodes.add_point(node.normal);
    nodes.add(node.distance, node.children[0], node.children[1]);
  }
  const auto tree_json = [](const view::Obstacles::Tree& tree) {
    return Json{tree.head, vector_json(tree.origin), list_of(tree.axes, vector_json)};
  };
  return {{"nodes", nodes.text()},
          {"trees", list_of(obstacles.trees, tree_json)},
          {"teleports", list_of(obstacles.teleports, tree_json)}};
}

// The frames on which one begins.
Json ducks_json(const Run& run) {
  Json frames = Json::array();
  for (std::size_t i = 1; i < run.samples.size(); ++i) {
    if ((run.samples[i].marks & ~run.samples[i - 1].marks & kDuckMark) != 0) frames.push_back(i);
  }
  return frames;
}

Json racer_json(const Run& run, const view::RunDetails& details) {
  const auto reading_json = [](const view::RunDetails::Reading& reading) {
    return Json{to_thousandths(reading.pitch),
                to_thousandths(reading.eye),
                to_thousandths(reading.stamina),
                to_thousandths(reading.health),
                reading.timer ? Json(to_thousandths(*reading.timer)) : Json(),
                to_thousandths(reading.gaze_pitch),
                to_thousandths(reading.gaze_yaw)};
  };
  const auto key_json = [](const view::Motion::Key& key) {
    return Json{key.frame, brief_point(key.pose.origin), brief_point(key.pose.angles), key.pose.solid};
  };
  const auto motion_json = [&](const view::Motion& motion) {
    return Json{{"model", motion.model}, {"keys", list_of(motion.keys, key_json)}};
  };
  Json json{{"ducks", ducks_json(run)},
            {"readings", list_of(details.readings, reading_json)},
            {"arrivals", details.arrivals},
            {"motions", list_of(details.motions, motion_json)}};
  if (run.miss)
    json["miss"] = {{"frame", run.miss->frame},
                    {"distance", run.miss->distance},
                    {"reason", run.miss->reason},
                    {"is_walled_off", run.miss->measure == Miss::Measure::through_a_wall}};
  return json;
}

std::string explored_text(const std::vector<Vec3>& places) {
  FloatStream stream;
  for (std::size_t i = 0; i < places.size(); i += places.size() / kMostExploredPlaces + 1)
    stream.add_point(places[i]);
  return stream.text();
}

Json scenario_json(const view::ScenarioText& text) {
  return {{"rules", text.rules},
          {"game", text.game},
          {"world", text.world},
          {"place", text.place},
          {"rest_of_start", text.rest_of_start},
          {"aim", text.aim},
          {"rest_of_goal", text.rest_of_goal}};
}

}  // namespace

Json view_json(const view::World& world, const Picture& picture) {
  std::string light;
  Json json{{"bounds", box_json(world.bounds)},
            {"start", vector_json(world.start)},
            {"start_velocity", brief_point(world.start_velocity)},
            {"start_yaw", world.start_yaw},
            {"scenario", scenario_json(world.scenario)},
            {"mappings", mappings_text(world.mappings)},
            {"explored", explored_text(world.findings.explored)},
            {"explored_count", world.findings.explored.size()},
            {"notes", world.findings.notes},
            {"runs", Json::array()}};
  json["goal"] = {{"reach", world.plan.goal ? box_json(*world.plan.goal) : Json()},
                  {"entities", list_of(world.goal_entities, box_json)},
                  {"waypoints", list_of(world.plan.waypoints, box_json)},
                  {"keep_out", list_of(world.plan.keep_out, box_json)}};
  json["textures"] = list_of(world.textures, texture_json);
  json["parts"] = list_of(world.parts, [&](const view::Part& part) { return part_json(part, light); });
  json["light"] = base64(light);
  json["obstacles"] = obstacles_json(world.obstacles);
  const view::RunDetails unknown;
  for (std::size_t i = 0; i < picture.runs.size(); ++i)
    json["runs"].push_back(racer_json(picture.runs[i].run, i < world.runs.size() ? world.runs[i] : unknown));
  return json;
}

}  // namespace strafeopt
