#include "goldsrc/game/world/scene_core.hpp"

#include "goldsrc/game/world/region.hpp"

namespace strafeopt::goldsrc {

namespace {

// Floats differ by a float, rounded once, however wide the subtraction.
std::array<float, 3> relative_to(const Vec3f& origin, const Vec3f& p) {
  return {p.x - origin.x, p.y - origin.y, p.z - origin.z};
}

Vec3 widened(const std::array<float, 3>& p) { return {p[0], p[1], p[2]}; }

bool is_below(const Plane& plane, const std::array<float, 3>& p) {
  return plane.type < 3 ? p[plane.type] < plane.distance : dot(widened(p), plane.normal) < plane.distance;
}

int contents_at(const Node* nodes, int node, const std::array<float, 3>& p) {
  while (node >= 0) node = nodes[node].children[is_below(nodes[node].plane, p) ? 1 : 0];
  return node;
}

}  // namespace

// The box in one body's own coordinates.
struct SceneCore::Bounds {
  std::array<float, 3> low, high;
};

SceneCore::SceneCore(const Scene& scene, Hull hull, const SolidExtent& box)
    : scene_(scene), hull_(hull), box_(box) {
  for (const Body& solid : scene.solids) {
    if (solid.head(hull) == kEmpty) continue;
    Bounds bounds{relative_to(solid.origin, box.min), relative_to(solid.origin, box.max)};
    if (solid.axes != nullptr) {
      const Box local = local_box(solid, {box.min, box.max});
      bounds = {relative_to({}, r(local.min)), relative_to({}, r(local.max))};
    }
    const int head = copy(scene.nodes_of(solid), solid.head(hull), bounds);
    if (head >= 0 || head == kSolid) parts_.push_back({&solid, head});
  }
}

int SceneCore::copy(const Node* nodes, int node, const Bounds& bounds) {
  while (node >= 0) {
    const Plane& plane = nodes[node].plane;
    bool has_below = false;
    bool has_above = false;
    if (plane.type < 3) {
      has_below = bounds.low[plane.type] < plane.distance;
      has_above = bounds.high[plane.type] >= plane.distance;
    } else {
      const auto [low, high] = heights_over(plane, {widened(bounds.low), widened(bounds.high)});
      has_below = low < kTraceGap;
      has_above = high > -kTraceGap;
    }
    if (has_below && has_above) {
      const int above = copy(nodes, nodes[node].children[0], bounds);
      const int below = copy(nodes, nodes[node].children[1], bounds);
      // A plane between two solids can still end a trace that starts in one.
      if (above == below && above != kSolid) return above;
      nodes_.push_back({plane, {above, below}});
      return static_cast<int>(nodes_.size()) - 1;
    }
    node = nodes[node].children[has_below ? 1 : 0];
  }
  return node;
}

inline bool SceneCore::is_nearer(double fraction, const Trace& nearest) {
  if (fraction == nearest.fraction && nearest.entity > 0) has_seen_tie_ = true;
  return fraction < nearest.fraction;
}

void SceneCore::trace_body(const Body& body, Hull hull, const Vec3f& start, const Vec3f& end,
                           Rounding rounding, Trace& nearest) {
  const Trace result = goldsrc::trace(scene_, body, hull, start, end, rounding);
  if (is_nearer(result.fraction, nearest)) nearest = result;
}

// Nearly every trace crosses no plane, or one with nothing before it and solid behind.
inline void SceneCore::trace_part(const Part& part, const Vec3f& start, const Vec3f& end, Rounding rounding,
                                  Trace& nearest) {
  const Body& solid = *part.solid;
  const Node* nodes = nodes_.data();
  const auto from = relative_to(solid.origin, start);
  const auto to = relative_to(solid.origin, end);
  int node = solid.axes == nullptr ? part.head : kSolid;
  int near = 0;
  for (; node >= 0; node = nodes[node].children[near]) {
    near = is_below(nodes[node].plane, from) ? 1 : 0;
    if (is_below(nodes[node].plane, to) != (near == 1)) break;
  }
  if (node < 0 && node != kSolid) return;
  if (node >= 0 && nodes[node].children[near] == kEmpty) {
    const Plane& plane = nodes[node].plane;
    const double h1 = rounding(plane.height(widened(from)));
    const double h2 = rounding(plane.height(widened(to)));
    const double t =
        std::clamp(rounding((near == 0 ? h1 - kTraceGap : h1 + kTraceGap) / (h1 - h2)), 0.0, 1.0);
    const auto mid = relative_to({}, r((widened(to) - widened(from)) * t + widened(from)));
    if (contents_at(nodes, nodes[node].children[1 - near], mid) == kSolid &&
        contents_at(nodes, part.head, mid) != kSolid) {
      if (!is_nearer(r(t), nearest)) return;
      nearest = {r(t), r((end - start) * r(t) + start), near == 0 ? plane.normal : r(-plane.normal),
                 solid.entity};
      return;
    }
  }
  Body cut = solid;
  cut.nodes = nodes;
  cut.heads.fill(part.head);
  trace_body(cut, hull_, start, end, rounding, nearest);
}

Trace SceneCore::trace(Hull hull, const Vec3f& start, const Vec3f& end, Rounding rounding) {
  Trace nearest{.end = end};
  if (hull != hull_ || !holds(start) || !holds(end)) {
    for (const Body& solid : scene_.solids) trace_body(solid, hull, start, end, rounding, nearest);
  } else {
    for (const Part& part : parts_) trace_part(part, start, end, rounding, nearest);
  }
  return nearest;
}

bool SceneCore::is_clear_but_for(int entity, Hull hull, const Vec3f& start, const Vec3f& end) const {
  const auto is_clear = [&](const Part& part) {
    const auto from = relative_to({}, part.solid->local(start));
    const auto to = relative_to({}, part.solid->local(end));
    int node = part.head;
    while (node >= 0 && is_below(nodes_[node].plane, from) == is_below(nodes_[node].plane, to))
      node = nodes_[node].children[is_below(nodes_[node].plane, from) ? 1 : 0];
    return node == kEmpty;
  };
  if (hull != hull_ || !holds(start) || !holds(end)) return false;
  return std::all_of(parts_.begin(), parts_.end(),
                     [&](const Part& part) { return part.solid->entity == entity || is_clear(part); });
}

bool SceneCore::inside_solid(const Vec3f& p) const {
  if (!holds(p)) return scene_.inside_solid(hull_, p);
  for (const Part& part : parts_) {
    if (contents_at(nodes_.data(), part.head, relative_to({}, part.solid->local(p))) == kSolid) return true;
  }
  return false;
}

}  // namespace strafeopt::goldsrc
