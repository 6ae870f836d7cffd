#include "goldsrc/game/world/shapes.hpp"

#include <algorithm>

namespace strafeopt::goldsrc {
namespace {

constexpr Vec3 kAxes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
constexpr double kFlatness = 1e-3;
constexpr Box kAllSpace{{-1e9, -1e9, -1e9}, {1e9, 1e9, 1e9}};

Vec3 furthest_along(std::span<const Vec3> points, const Vec3& direction) {
  return *std::max_element(points.begin(), points.end(), [&](const Vec3& a, const Vec3& b) {
    return dot(a, direction) < dot(b, direction);
  });
}

// Adds the plane through `on`, facing either way along `direction`, if no point lies beyond it.
void add_if_supporting(Shape& shape, std::span<const Vec3> points, const Vec3& direction, const Vec3& on,
                       bool bevel) {
  if (length(direction) < 1e-6) return;
  for (const double sign : {1.0, -1.0}) {
    const Vec3 normal = direction * (sign / length(direction));
    const auto beyond = [&](const Vec3& p) { return dot(p - on, normal) > kFlatness; };
    const auto same = [&](const Shape::Face& face) { return length(face.normal - normal) < 1e-5; };
    if (std::any_of(points.begin(), points.end(), beyond)) continue;
    if (std::none_of(shape.faces.begin(), shape.faces.end(), same)) {
      shape.faces.push_back({unit(direction * sign), r(on), bevel});
    }
  }
}

// The faces of a convex solid grown by a box are its own, the box's, and one for each pair of their edges.
void add_bevels(Shape& shape, std::span<const Vec3> points) {
  for (const Vec3& axis : kAxes) {
    add_if_supporting(shape, points, axis, furthest_along(points, axis), true);
    add_if_supporting(shape, points, axis, furthest_along(points, -axis), true);
    for (std::size_t i = 0; i < points.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        add_if_supporting(shape, points, cross(points[j] - points[i], axis), points[i], true);
      }
    }
  }
}

std::int32_t add_tree(Scene& scene, const Shape& shape, Hull hull) {
  const Vec3 half = half_size(hull);
  const auto head = static_cast<std::int32_t>(scene.nodes.size());
  for (const auto& [normal, point, bevel] : shape.faces) {
    if (bevel && hull == Hull::point) continue;
    const double growth =
        half.x * std::abs(normal.x) + half.y * std::abs(normal.y) + half.z * std::abs(normal.z);
    const Plane plane{normal, static_cast<float>(dot(normal, point) + growth)};
    scene.nodes.push_back({plane, {kEmpty, static_cast<std::int32_t>(scene.nodes.size()) + 1}});
  }
  scene.nodes.back().children[1] = kSolid;
  return head;
}

// Only faces that lie exactly across an axis count: beyond one of those, the tree is sure to say empty.
SolidExtent extent_of(const Shape& shape) {
  const Vec3 reach = half_size(Hull::standing) + Vec3{1, 1, 1};
  Box box{SolidExtent{}.min, SolidExtent{}.max};
  for (const Shape::Face& face : shape.faces) {
    for (int axis = 0; axis < 3; ++axis) {
      const double place = Vec3(face.point)[axis];
      if (Vec3(face.normal) == kAxes[axis]) box.max[axis] = place + reach[axis];
      if (Vec3(face.normal) == -kAxes[axis]) box.min[axis] = place - reach[axis];
    }
  }
  return {r(box.min), r(box.max)};
}

Trigger::Kind trigger_kind(const Material& material) {
  switch (material.kind) {
    case Material::Kind::push:
      return material.once ? Trigger::Kind::push_once : Trigger::Kind::push;
    case Material::Kind::friction:
      return Trigger::Kind::friction;
    case Material::Kind::gravity:
      return Trigger::Kind::gravity;
    case Material::Kind::teleport:
      return Trigger::Kind::teleport;
    default:
      return Trigger::Kind::hurt;
  }
}

// A ladder without end has no centre; any point far behind its face gives the same normal.
Vec3f centre_of(const Shape& shape) {
  return r(shape.bounds ? shape.bounds->centre() : shape.faces[0].point - shape.faces[0].normal * 4096);
}

}  // namespace

Shape plane_shape(const Vec3& normal, const Vec3& point) {
  return {{{unit(r(normal)), r(point)}}, std::nullopt};
}

Shape box_shape(const Box& box) {
  Shape shape{.bounds = box};
  for (const Vec3& axis : kAxes) {
    shape.faces.push_back({r(axis), r(box.max)});
    shape.faces.push_back({r(Vec3{} - axis), r(box.min)});
  }
  return shape;
}

std::optional<Shape> hull_shape(std::span<const Vec3> points) {
  Shape shape;
  for (std::size_t i = 0; i < points.size(); ++i) {
    shape.bounds = shape.bounds.value_or(Box{points[i], points[i]}).including(points[i]);
    for (std::size_t j = 0; j < i; ++j) {
      for (std::size_t k = 0; k < j; ++k) {
        add_if_supporting(shape, points, cross(points[j] - points[i], points[k] - points[i]), points[i],
                          false);
      }
    }
  }
  if (shape.faces.size() < 4) return std::nullopt;
  add_bevels(shape, points);
  return shape;
}

void add_shape(World& world, const Shape& shape, const Material& material, const Location& where) {
  Scene& scene = world.scene;
  const Body body{{add_tree(scene, shape, Hull::point), add_tree(scene, shape, Hull::standing),
                   add_tree(scene, shape, Hull::ducked)},
                  {},
                  world.new_entity(where)};
  if (shape.bounds) {
    world.bounds =
        world.bounds.value_or(*shape.bounds).including(shape.bounds->min).including(shape.bounds->max);
  }
  switch (material.kind) {
    case Material::Kind::conveyor:
      scene.conveyors.push_back(
          {body.entity, static_cast<float>(length(material.vector)), unit(material.vector)});
      [[fallthrough]];
    case Material::Kind::solid:
      scene.solid_extents.resize(scene.solids.size());
      scene.solid_extents.push_back(extent_of(shape));
      scene.solids.push_back(body);
      break;
    case Material::Kind::water:
      scene.volumes.push_back({body, material.contents});
      break;
    case Material::Kind::ladder:
      scene.ladders.push_back({body, centre_of(shape), shape.bounds.value_or(kAllSpace)});
      break;
    default:
      scene.triggers.push_back({trigger_kind(material), body, shape.bounds.value_or(kAllSpace),
                                r(material.vector), static_cast<float>(material.scale),
                                material.once ? world.new_push_bit(where) : 0});
  }
}

}  // namespace strafeopt::goldsrc
