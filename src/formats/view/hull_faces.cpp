#include "formats/view/hull_faces.hpp"

#include <algorithm>
#include <cmath>

#include "goldsrc/game/world/region.hpp"

namespace strafeopt::goldsrc {
namespace {

// Keeps the number of faces, and so the page, within bounds too.
constexpr int kStepsPerFace = 100;
// Compilers grow slanted edges by more than the player's box. Those bevels are not clip brushes.
constexpr Vec3 kBevelSlack{6, 6, 6};

bool stops_a_player(int contents) { return contents == kSolid || contents == kSky; }

}  // namespace

std::vector<Vec3> plane_outline(const Vec3& normal, double distance, const Box& region) {
  const double size = length(normal);
  if (size < 1e-6) return {};
  const Vec3 n = normal * (1 / size);
  const Vec3 centre = region.centre() - n * (dot(n, region.centre()) - distance / size);
  const Vec3 side = cross(std::abs(n.z) < 0.9 ? Vec3{0, 0, 1} : Vec3{1, 0, 0}, n);
  const Vec3 u = side * (length(region.max - region.min) / length(side));
  const Vec3 v = cross(n, u);
  const auto outline = crop_outline({centre + u + v, centre - u + v, centre - u - v, centre + u - v}, region);
  return clip_outline(clip_outline(outline, {0, 0, 1}, region.min.z), {0, 0, -1}, -region.max.z);
}

view::Face plain_face(std::span<const Vec3> outline) {
  view::Face face;
  for (const Vec3& corner : outline) face.corners.push_back(r(corner));
  return face;
}

std::vector<view::Face> HullFaces::outside_of(const BspModel& model) {
  std::vector<view::Face> faces;
  region_ = model.bounds.grown({2, 2, 2});
  each_face(model.heads[static_cast<int>(Hull::point)],
            [&](const Outline& face, const Vec3& /*normal*/) { faces.push_back(plain_face(face)); });
  return faces;
}

std::vector<view::Face> HullFaces::clip_brushes_of(const BspModel& model) {
  std::vector<view::Face> faces;
  const Vec3 half = half_size(Hull::ducked);
  region_ = model.bounds.grown(half * 2);
  each_face(model.heads[static_cast<int>(Hull::ducked)], [&](Outline face, const Vec3& n) {
    Vec3 middle;
    for (const Vec3& corner : face) middle = middle + corner * (1.0 / static_cast<double>(face.size()));
    if (touches(model.heads[static_cast<int>(Hull::point)], Box{middle, middle}.grown(half + kBevelSlack)))
      return;
    const double growth = dot({std::abs(n.x), std::abs(n.y), std::abs(n.z)}, half);
    for (Vec3& corner : face) corner = corner - n * growth;
    faces.push_back(plain_face(face));
  });
  return faces;
}

// A face is a part of a node's plane that is solid on one side and open on the other.
void HullFaces::each_face(int index, const FaceSink& sink) {
  if (index < 0 || gave_up()) return;
  const Node& node = nodes_[index];
  const Vec3 normal = node.plane.normal;
  Outline outline = plane_outline(normal, node.plane.distance, region_);
  for (const auto& [side, distance] : cell_) outline = clip_outline(outline, side, distance);
  steps_left_ -= std::ssize(cell_) + 6;
  sort_into(node.children[0], outline, [&](int front, const Outline& piece) {
    sort_into(node.children[1], piece, [&](int back, const Outline& face) {
      if (stops_a_player(front) == stops_a_player(back) || front == kSky || back == kSky) return;
      steps_left_ -= kStepsPerFace;
      if (back == kSolid) return sink(face, normal);
      sink({face.rbegin(), face.rend()}, -normal);
    });
  });
  for (int side = 0; side < 2; ++side) {
    const double sign = side == 0 ? 1 : -1;
    cell_.emplace_back(normal * sign, node.plane.distance * sign);
    each_face(node.children[side], sink);
    cell_.pop_back();
  }
}

void HullFaces::sort_into(int index, const Outline& outline,
                          const std::function<void(int, const Outline&)>& sink) {
  if (outline.empty() || --steps_left_ < 0) return;
  if (index < 0) return sink(index, outline);
  const Node& node = nodes_[index];
  const Vec3 normal = node.plane.normal;
  const auto any_beyond = [&](double sign) {
    return std::any_of(outline.begin(), outline.end(),
                       [&](const Vec3& corner) { return sign * node.plane.height(corner) > 0.01; });
  };
  if (!any_beyond(-1)) return sort_into(node.children[0], outline, sink);
  if (!any_beyond(1)) return sort_into(node.children[1], outline, sink);
  sort_into(node.children[0], clip_outline(outline, normal, node.plane.distance), sink);
  sort_into(node.children[1], clip_outline(outline, -normal, -node.plane.distance), sink);
}

bool HullFaces::touches(int index, const Box& box) {
  if (--steps_left_ < 0) return true;
  if (index < 0) return stops_a_player(index);
  const Node& node = nodes_[index];
  const HeightRange heights = heights_over(node.plane, box);
  return (heights.high >= 0 && touches(node.children[0], box)) ||
         (heights.low < 0 && touches(node.children[1], box));
}

}  // namespace strafeopt::goldsrc
