#include "goldsrc/game/world/faces.hpp"

#include <functional>

namespace strafeopt::goldsrc {
namespace {

using Outline = std::vector<Vec3>;

// Anything steeper is a wall.
constexpr double kLeastRampNormal = 0.1;

Outline shifted(Outline outline, const Vec3& by) {
  for (Vec3& corner : outline) corner = corner + by;
  return outline;
}

class FaceFinder {
 public:
  FaceFinder(const Scene& scene, Hull hull) : scene_(scene), hull_(hull) {}

  std::vector<Patch> faces(const Box& region) {
    each_body([&](int head) {
      region_ = region.moved(-origin_);
      visit(head);
    });
    return std::move(patches_);
  }

  std::vector<Patch> section(const Outline& level) {
    each_body([&](int head) {
      sort_into(head, shifted(level, -origin_), [&](int contents, const Outline& piece) {
        if (contents == kEmpty || contents == kSky) return;
        add(is_liquid(contents) ? Patch::Kind::water : Patch::Kind::wall, piece);
      });
    });
    return std::move(patches_);
  }

 private:
  using PieceSink = std::function<void(int contents, const Outline&)>;

  void each_body(const std::function<void(int head)>& action) {
    for (const Body& body : scene_.solids) {
      origin_ = body.origin;
      action(body.head(hull_));
    }
    if (hull_ != Hull::point) return;
    in_volume_ = true;
    for (const Volume& volume : scene_.volumes) {
      origin_ = volume.body.origin;
      if (is_wet(volume.contents)) action(volume.body.head(Hull::point));
    }
  }

  bool is_liquid(int contents) const {
    return in_volume_ ? contents != kEmpty : is_wet(contents) && contents != kSky;
  }

  void add(Patch::Kind kind, const Outline& piece) { patches_.push_back({kind, shifted(piece, origin_)}); }

  // Splits a polygon among the leaves of a tree.
  void sort_into(int index, const Outline& outline, const PieceSink& sink) {
    if (outline.empty() || --steps_left_ < 0) return;
    if (index < 0) return sink(index, outline);
    const Node& node = scene_.nodes[index];
    const Vec3 normal = node.plane.normal;
    const auto in_front = [&](const Vec3& corner) { return node.plane.height(corner) >= 0; };
    const auto count = std::count_if(outline.begin(), outline.end(), in_front);
    if (count == 0 || count == std::ssize(outline))
      return sort_into(node.children[count == 0], outline, sink);
    sort_into(node.children[0], clip_outline(outline, normal, node.plane.distance), sink);
    sort_into(node.children[1], clip_outline(outline, -normal, -node.plane.distance), sink);
  }

  void visit(int index) {
    if (index < 0 || --steps_left_ < 0) return;
    const Node& node = scene_.nodes[index];
    const Vec3 normal = node.plane.normal;
    const Vec3 half = (region_.max - region_.min) * 0.5;
    const double reach = dot({std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)}, half);
    const double height = node.plane.height(region_.centre());
    if (std::abs(height) > reach) return visit(node.children[height < 0]);
    if (std::abs(normal.z) >= kLeastRampNormal) add_faces_on(node);
    for (int side = 0; side < 2; ++side) {
      const double sign = side == 0 ? 1 : -1;
      cell_.emplace_back(normal * sign, node.plane.distance * sign);
      visit(node.children[side]);
      cell_.pop_back();
    }
  }

  // A face is a part of a node's plane with one content above it and another below.
  void add_faces_on(const Node& node) {
    const Vec3 n = node.plane.normal;
    Outline outline = box_outline(region_);
    for (Vec3& p : outline) p.z = (node.plane.distance - n.x * p.x - n.y * p.y) / n.z;
    outline = clip_outline(clip_outline(outline, {0, 0, 1}, region_.min.z), {0, 0, -1}, -region_.max.z);
    for (const auto& [normal, distance] : cell_) outline = clip_outline(outline, normal, distance);
    steps_left_ -= std::ssize(cell_);
    const int upper = n.z > 0 ? 0 : 1;
    const auto solid_kind = std::abs(n.z) >= kFloorNormal ? Patch::Kind::floor : Patch::Kind::ramp;
    sort_into(node.children[upper], outline, [&](int above, const Outline& open) {
      if (above != kEmpty && !is_liquid(above)) return;
      sort_into(node.children[1 - upper], open, [&](int below, const Outline& face) {
        if (is_liquid(below) && above == kEmpty) add(Patch::Kind::water, face);
        if (!is_liquid(below) && below == kSolid) add(solid_kind, face);
        if (!is_liquid(below) && below == kSky) add(Patch::Kind::air, face);
      });
    });
  }

  const Scene& scene_;
  Hull hull_;
  Vec3 origin_;
  Box region_;
  bool in_volume_ = false;
  // The half-spaces from the tree's head to the node being visited.
  std::vector<std::pair<Vec3, double>> cell_;
  // Far more than a compiled map needs; a contrived one gets an incomplete picture instead of a long wait.
  std::int64_t steps_left_ = 20'000'000;
  std::vector<Patch> patches_;
};

}  // namespace

std::vector<Patch> upward_faces(const Scene& scene, const Box& region, Hull hull) {
  return FaceFinder(scene, hull).faces(region);
}

std::vector<Patch> cross_section(const Scene& scene, const std::vector<Vec3>& level) {
  return FaceFinder(scene, Hull::point).section(level);
}

}  // namespace strafeopt::goldsrc
