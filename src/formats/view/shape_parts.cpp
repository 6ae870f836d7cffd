#include "formats/view/shape_parts.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "formats/scenario.hpp"
#include "formats/view/hull_faces.hpp"
#include "goldsrc/game/world/shapes.hpp"

namespace strafeopt::goldsrc {
namespace {

view::Part part_of(const Value& table, const char* form, const Shape& shape, const Box& region) {
  using view::Layer;
  const std::string kind = table["kind"] ? lower_case(table["kind"].text()) : "solid";
  view::Part part{.layer = kind == "solid" || kind == "conveyor" ? Layer::solid
                           : kind == "water"                     ? Layer::water
                           : kind == "ladder"                    ? Layer::ladder
                                                                 : Layer::trigger,
                  .kind = kind + ' ' + form,
                  .name = table.location().line > 0 ? fmt::format("on line {}", table.location().line) : ""};
  const Box extent = shape.bounds ? shape.bounds->grown({1, 1, 1}) : region;
  for (const Shape::Face& face : shape.faces) {
    if (face.bevel) continue;
    auto outline = plane_outline(face.normal, dot(face.normal, face.point), extent);
    for (const Shape::Face& other : shape.faces) {
      if (&other == &face || other.bevel) continue;
      outline = clip_outline(outline, -Vec3(other.normal), -dot(other.normal, other.point));
    }
    if (!outline.empty()) part.faces.push_back(plain_face(outline));
  }
  return part;
}

}  // namespace

std::vector<view::Part> shape_parts(const Value& world, const Box& region) {
  std::vector<view::Part> parts;
  for (const Value& item : world["plane"].items())
    parts.push_back(part_of(item, "plane", plane_shape(read_normal(item), item["point"].vector()), region));
  for (const Value& item : world["box"].items())
    parts.push_back(part_of(item, "box", box_shape(read_box(item)), region));
  for (const Value& item : world["hull"].items()) {
    std::vector<Vec3> points;
    for (const Value& point : item["points"].items()) points.push_back(point.vector());
    if (const auto shape = hull_shape(points)) parts.push_back(part_of(item, "hull", *shape, region));
  }
  return parts;
}

}  // namespace strafeopt::goldsrc
