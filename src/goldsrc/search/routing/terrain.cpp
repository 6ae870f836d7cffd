#include "goldsrc/search/routing/terrain.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "goldsrc/game/world/trace.hpp"

namespace strafeopt::goldsrc {
namespace {

// Height is travel in water, in a lift and on a ladder, so their spans are cut into slices.
constexpr double kSliceHeight = 32;
constexpr int kMaxSlices = 128;

// What fills part of a column. Where two overlap, the later kind wins.
struct Stratum {
  // Span::Medium, then the two that no span has.
  enum class Kind : std::uint8_t { air, push, lift, water, ladder, portal, forbidden, solid };

  double low = 0;
  double high = 0;
  Kind kind = Kind::air;
  // How far upwards its top faces.
  double top_normal = 0;
  int trigger = -1;
};

class ColumnSurvey {
 public:
  ColumnSurvey(const Scenario& scenario, const Vec3& foot, double top, double spacing)
      : scene_(scenario.scene()), foot_(foot), top_(top) {
    scene_.any_solid_near(Hull::ducked, r(foot_), r(with_z(foot_, top_)), [&](const Body& solid) {
      if (solid.axes == nullptr) add_tree(solid.head(Hull::ducked), solid.origin, Stratum::Kind::solid);
      return false;
    });
    add_tree(scene_.world_contents, {}, Stratum::Kind::water, true);
    for (const auto& [body, contents] : scene_.volumes) {
      if (is_wet(contents)) add_tree(body.head(Hull::point), body.origin, Stratum::Kind::water);
    }
    for (const Ladder& ladder : scene_.ladders) add_ladder(ladder, spacing);
    for (int index = 0; index < std::ssize(scene_.triggers); ++index) add_trigger(index, scenario);
    for (const Box& box : scenario.goal.keep_out) {
      if (crosses(box)) strata_.push_back({box.min.z, box.max.z, Stratum::Kind::forbidden});
    }
  }

  // The column from bottom to top, without gaps or overlaps.
  std::vector<Stratum> layers() const {
    std::vector<double> cuts{foot_.z, top_};
    for (const Stratum& stratum : strata_) {
      cuts.push_back(std::clamp(stratum.low, foot_.z, top_));
      cuts.push_back(std::clamp(stratum.high, foot_.z, top_));
    }
    std::sort(cuts.begin(), cuts.end());
    std::vector<Stratum> result;
    for (std::size_t i = 1; i < cuts.size(); ++i) {
      if (cuts[i] - cuts[i - 1] < 0.01) continue;
      Stratum layer;
      for (const Stratum& stratum : strata_) {
        if (stratum.low <= cuts[i - 1] && stratum.high >= cuts[i] && stratum.kind > layer.kind)
          layer = stratum;
      }
      const bool continues =
          !result.empty() && result.back().kind == layer.kind && result.back().trigger == layer.trigger;
      layer.low = continues ? result.back().low : cuts[i - 1];
      layer.high = cuts[i];
      (continues ? result.back() : result.emplace_back()) = layer;
    }
    return result;
  }

 private:
  bool crosses(const Box& box) const { return box.contains(with_z(foot_, box.min.z)); }

  void add_tree(int head, const Vec3& origin, Stratum::Kind kind, bool wet_leaves = false, int trigger = -1) {
    descend(head, with_z(foot_, 0) - origin, wet_leaves, {foot_.z, top_, kind, 0, trigger});
  }

  void descend(int node, const Vec3& base, bool wet_leaves, Stratum part) {
    while (node >= 0) {
      const Node& here = scene_.nodes[node];
      const double bottom = here.plane.height(base + Vec3{0, 0, part.low});
      const double top = here.plane.height(base + Vec3{0, 0, part.high});
      if ((bottom < 0) != (top < 0)) {
        Stratum lower = part;
        lower.high = part.low = part.low + (part.high - part.low) * bottom / (bottom - top);
        lower.top_normal = std::abs(here.plane.normal.z);
        descend(here.children[bottom < 0 ? 1 : 0], base, wet_leaves, lower);
      }
      node = here.children[top < 0 ? 1 : 0];
    }
    if (wet_leaves ? is_wet(node) : node == kSolid) strata_.push_back(part);
  }

  // The room between a ladder and its wall is too thin for the grid, so the ladder is thickened.
  void add_ladder(const Ladder& ladder, double spacing) {
    const Box reach = ladder.bounds.grown({15 + spacing, 15 + spacing, 18});
    if (crosses(reach)) strata_.push_back({reach.min.z, reach.max.z, Stratum::Kind::ladder});
  }

  void add_trigger(int index, const Scenario& scenario) {
    const Trigger& trigger = scene_.triggers[index];
    if (!crosses(trigger.bounds.grown({19, 19, 0}))) return;
    const auto add = [&](Stratum::Kind kind) {
      add_tree(trigger.body.head(Hull::ducked), trigger.body.origin, kind, false, index);
    };
    if (trigger.kind == Trigger::Kind::teleport) add(Stratum::Kind::portal);
    if (trigger.kind == Trigger::Kind::push_once) add(Stratum::Kind::push);
    if (trigger.kind == Trigger::Kind::push)
      add(trigger.vector.z > scenario.settings.gravity ? Stratum::Kind::lift : Stratum::Kind::push);
    if (trigger.kind == Trigger::Kind::hurt && scenario.goal.avoid_hurt) add(Stratum::Kind::forbidden);
  }

  const Scene& scene_;
  Vec3 foot_;
  double top_;
  std::vector<Stratum> strata_;
};

}  // namespace

Terrain::Terrain(const Scenario& scenario, const Box& bounds, double spacing)
    : scenario_(scenario), bounds_(bounds), spacing_(spacing), per_spacing_(1 / spacing) {
  // Maps are built on a grid of 16, so columns halfway between its lines keep clear of faces.
  bounds_.min.x = std::floor(bounds.min.x / 16) * 16 - 7.75;
  bounds_.min.y = std::floor(bounds.min.y / 16) * 16 - 7.75;
  width_ = static_cast<int>(grid_x(bounds.max.x)) + 2;
  depth_ = static_cast<int>(grid_y(bounds.max.y)) + 2;
  columns_.resize(static_cast<std::size_t>(width_) * depth_);
}

std::vector<int> Terrain::columns_in(const Box& box) const {
  const auto index = [](double grid, int count) {
    return static_cast<int>(std::clamp(std::ceil(grid), 0.0, 1.0 * count));
  };
  std::vector<int> columns;
  for (int y = index(grid_y(box.min.y), depth_); y < index(grid_y(box.max.y), depth_); ++y) {
    for (int x = index(grid_x(box.min.x), width_); x < index(grid_x(box.max.x), width_); ++x)
      columns.push_back(column(x, y));
  }
  return columns;
}

std::vector<int> Terrain::spans_in(const Box& box) {
  std::vector<int> found;
  for (const double slack : {0.0, spacing_ / 2}) {
    const double margin = spacing_ * 0.51 + slack;
    for (const int column : columns_in(box.grown({margin, margin, 0}))) {
      const auto [first, end] = survey(column);
      for (int index = first; index < end; ++index) {
        if (spans_[index].low <= box.max.z + slack && spans_[index].high >= box.min.z) found.push_back(index);
      }
    }
    if (!found.empty()) break;
  }
  return found;
}

bool Terrain::is_passable(Span from, Span to, int dx, int dy) {
  const float low = std::max(from.low, to.low);
  const float high = std::min(from.high, to.high);
  if (spacing_ > 32) {
    const double z = std::min(low + 32.0, (low + high) / 2.0);
    return trace(scenario_.scene(), Hull::ducked, r(position(from.column, z)), r(position(to.column, z)))
               .fraction == 1;
  }
  // A diagonal must not slip between two corners.
  const auto is_open = [&](int column) {
    const auto [first, end] = survey(column);
    return std::any_of(spans_.begin() + first, spans_.begin() + end,
                       [&](const Span& span) { return span.low <= high && span.high >= low; });
  };
  return dx == 0 || dy == 0 || is_open(from.column + dx) || is_open(from.column + dy * width_);
}

Terrain::Range Terrain::add_column(int column) {
  const int first = span_count();
  Span::Footing footing = Span::Footing::none;
  for (const Stratum& layer :
       ColumnSurvey(scenario_, position(column, bounds_.min.z), bounds_.max.z, spacing_).layers()) {
    if (layer.kind >= Stratum::Kind::forbidden) {
      footing = layer.kind == Stratum::Kind::forbidden ? Span::Footing::none
                : layer.top_normal >= kFloorNormal     ? Span::Footing::floor
                                                       : Span::Footing::ramp;
      continue;
    }
    const double height = layer.high - layer.low;
    const bool sliced = layer.kind >= Stratum::Kind::lift && layer.kind <= Stratum::Kind::ladder;
    const int slices =
        sliced ? std::clamp(static_cast<int>(std::round(height / kSliceHeight)), 1, kMaxSlices) : 1;
    for (int slice = 0; slice < slices; ++slice) {
      spans_.push_back({static_cast<float>(layer.low + height * slice / slices),
                        static_cast<float>(layer.low + height * (slice + 1) / slices), column,
                        static_cast<std::int16_t>(layer.trigger), static_cast<Span::Medium>(layer.kind),
                        std::exchange(footing, Span::Footing::none)});
    }
  }
  return columns_[column] = {first, span_count()};
}

}  // namespace strafeopt::goldsrc
