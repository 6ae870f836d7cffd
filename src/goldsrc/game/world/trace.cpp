#include "goldsrc/game/world/trace.hpp"

#include <algorithm>
#include <utility>

namespace strafeopt::goldsrc {
namespace {

class Descent {
 public:
  Descent(const Node* nodes, int head, Rounding stored, double back_off, Trace& result)
      : nodes_(nodes), head_(head), stored_(stored), back_off_(back_off), result_(result) {}

  // Follows the stretch from `p1` to `p2`, fractions `f1` to `f2` of the whole. False once the trace has
  // ended.
  bool descend(int node, double f1, double f2, const Vec3& p1, const Vec3& p2) {
    while (node >= 0) {
      const Node& here = nodes_[node];
      const double h1 = here.plane.height(p1);
      const double h2 = here.plane.height(p2);
      if ((h1 < 0) != (h2 < 0))
        return cross_plane(here, stored_(h1), stored_(h2), h1 < 0 ? 1 : 0, f1, f2, p1, p2);
      node = here.children[h1 < 0 ? 1 : 0];
    }
    if (node == kSolid) {
      result_.started_solid = true;
    } else {
      result_.all_solid = false;
    }
    return true;
  }

 private:
  bool cross_plane(const Node& node, double h1, double h2, int near, double f1, double f2, const Vec3& p1,
                   const Vec3& p2) {
    double t = std::clamp(stored_((near == 0 ? h1 - kTraceGap : h1 + kTraceGap) / (h1 - h2)), 0.0, 1.0);
    Vec3 mid = r((p2 - p1) * t + p1);
    double fraction = r(stored_(f2 - f1) * t + f1);
    if (!descend(node.children[near], f1, fraction, p1, mid)) return false;
    const int far = node.children[1 - near];
    if (contents_in(nodes_, far, mid) != kSolid) return descend(far, fraction, f2, mid, p2);
    if (result_.all_solid) return false;

    result_.normal = near == 0 ? node.plane.normal : r(-node.plane.normal);
    while (contents_in(nodes_, head_, mid) == kSolid) {
      t = r(t - back_off_);
      if (t < 0) break;
      mid = r((p2 - p1) * t + p1);
      fraction = r(stored_(f2 - f1) * t + f1);
    }
    result_.fraction = fraction;
    return false;
  }

  const Node* nodes_;
  int head_;
  Rounding stored_;
  double back_off_;
  Trace& result_;
};

template <bool kIsSweep>
Trace trace_body(const Scene& scene, const Body& body, Hull hull, const Vec3f& start, const Vec3f& end,
                 Rounding rounding) {
  Trace result{.end = end, .entity = body.entity, .all_solid = true};
  const int head = body.head(hull);
  Descent(scene.nodes_of(body), head, rounding, kIsSweep ? r(0.1) : 0.05, result)
      .descend(head, 0, 1, body.local(start), body.local(end));
  if (result.all_solid) result.started_solid = true;
  if (result.started_solid && !kIsSweep) result.fraction = 0;
  if (result.fraction == 1) return result;
  result.end = r((end - start) * result.fraction + start);
  if (body.axes != nullptr) result.normal = body.axes->out(result.normal);
  return result;
}

}  // namespace

Trace trace(const Scene& scene, const Body& body, Hull hull, const Vec3f& start, const Vec3f& end,
            Rounding rounding) {
  return trace_body<false>(scene, body, hull, start, end, rounding);
}

Trace trace(const Scene& scene, Hull hull, const Vec3f& start, const Vec3f& end, Rounding rounding) {
  Trace nearest{.end = end};
  scene.any_solid_near(hull, start, end, [&](const Body& solid) {
    const Trace result = trace(scene, solid, hull, start, end, rounding);
    if (result.fraction < nearest.fraction) nearest = result;
    return false;
  });
  return nearest;
}

Trace sweep(const Scene& scene, Hull hull, const Vec3f& start, const Vec3f& end) {
  Trace nearest{.end = end};
  Vec3f limit = end;
  double world_fraction = 1;
  for (const Body& solid : scene.solids) {
    if (nearest.all_solid || world_fraction == 0) break;
    const Trace result = trace_body<true>(scene, solid, hull, start, limit, {true});
    if (result.started_solid || result.fraction < nearest.fraction) nearest = result;
    if (solid.entity != 0) continue;
    limit = result.end;
    world_fraction = std::exchange(nearest.fraction, 1);
  }
  nearest.fraction = r(nearest.fraction * world_fraction);
  return nearest;
}

Trace sweep(const Scene& scene, const Body& body, Hull hull, const Vec3f& start, const Vec3f& end) {
  return trace_body<true>(scene, body, hull, start, end, {true});
}

std::int32_t add_box_tree(std::vector<Node>& nodes, const Box& solid, const Box& mover) {
  const auto head = static_cast<std::int32_t>(nodes.size());
  for (int axis = 0; axis < 3; ++axis) {
    Vec3 normal;
    normal[axis] = 1;
    const std::int32_t next = head + 2 * axis + 1;
    nodes.push_back(
        {{r(normal), static_cast<float>(solid.max[axis] - mover.min[axis]), axis}, {kEmpty, next}});
    nodes.push_back({{r(normal), static_cast<float>(solid.min[axis] - mover.max[axis]), axis},
                     {axis < 2 ? next + 1 : kSolid, kEmpty}});
  }
  return head;
}

}  // namespace strafeopt::goldsrc
