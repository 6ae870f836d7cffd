#include "goldsrc/search/wiring/columns.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr double kBerthSlice = 32;
constexpr double kMostColumns = 4e6;

// What fills part of a column.
struct ColumnFilling {
  enum class Kind : std::uint8_t { fixed, prop, water, noxious, ladder };

  double low = 0;
  double high = 0;
  Kind kind = Kind::fixed;
  int prop = Props::kNone;
  bool is_steep = false;
};

class Borehole {
 public:
  Borehole(const Scenario& scenario, const Props& props, const Vec3& foot, double top, double spacing)
      : scene_(scenario.scene()), props_(props), foot_(foot), top_(top) {
    const Level& level = *scenario.world->level;
    for (const Body& solid : scene_.solids) {
      if (!level.owns(solid.entity)) add_tree(solid.head(Hull::ducked), {}, {});
    }
    add_tree(scene_.world_contents, {}, {.kind = ColumnFilling::Kind::water});
    for (const Prop& solid : props.fixed()) {
      if (crosses(solid.reach)) add_tree(level.blueprints[solid.slot].heads[2], solid, {});
    }
    for (int index = 0; index < props.size(); ++index) {
      const Prop& prop = props[index];
      if (crosses(prop.reach))
        add_tree(level.blueprints[prop.slot].heads[prop.role == Prop::Role::liquid ? 0 : 2], prop,
                 {.kind = ColumnFilling::Kind::prop, .prop = index});
    }
    // The room between a ladder and its wall is too thin for the grid.
    for (const Ladder& ladder : scene_.ladders) {
      const Box reach = ladder.bounds.grown({15 + spacing, 15 + spacing, 18});
      if (crosses(reach)) fillings_.push_back({reach.min.z, reach.max.z, ColumnFilling::Kind::ladder});
    }
  }

  void list_berths(int column, std::vector<Berth>& berths) const {
    static thread_local std::vector<double> cuts;
    cuts = {foot_.z, top_};
    for (const ColumnFilling& filling : fillings_) cuts.insert(cuts.end(), {filling.low, filling.high});
    std::sort(cuts.begin(), cuts.end());
    std::size_t stack = berths.size();
    for (std::size_t index = 1; index < cuts.size(); ++index) {
      if (cuts[index] - cuts[index - 1] < 0.05) continue;
      const auto berth = berth_between(cuts[index - 1], cuts[index], column);
      if (!berth) {
        stack = berths.size();
        continue;
      }
      const double height = berth->high - berth->low;
      const int slices =
          berth->is_slice() ? std::clamp(static_cast<int>(std::lround(height / kBerthSlice)), 1, 256) : 1;
      for (int slice = 0; slice < slices; ++slice) {
        berths.push_back(*berth);
        berths.back().low = static_cast<float>(berth->low + height * slice / slices);
        berths.back().high = static_cast<float>(berth->low + height * (slice + 1) / slices);
      }
      for (std::size_t below = stack; below < berths.size(); ++below) berths[below].roof = berth->high;
    }
  }

 private:
  bool crosses(const Box& box) const { return box.contains(with_z(foot_, box.min.z)); }

  void add_tree(int head, const Prop& pose, ColumnFilling filling) {
    filling.low = foot_.z;
    filling.high = top_;
    first_ = fillings_.size();
    descend(head, pose.axes.in(with_z(foot_, 0) - pose.origin), pose.axes.in({0, 0, 1}), filling);
  }

  // `base` and `up` are the column in the tree's own coordinates.
  void descend(int node, const Vec3& base, const Vec3& up, ColumnFilling part) {
    while (node >= 0) {
      const Node& here = scene_.nodes[node];
      const double bottom = here.plane.height(base + up * part.low);
      const double top = here.plane.height(base + up * part.high);
      if ((bottom < 0) != (top < 0)) {
        ColumnFilling lower = part;
        lower.high = part.low = part.low + (part.high - part.low) * bottom / (bottom - top);
        lower.is_steep = std::abs(dot(here.plane.normal, up)) < kFloorNormal;
        descend(here.children[bottom < 0 ? 1 : 0], base, up, lower);
      }
      node = here.children[top < 0 ? 1 : 0];
    }
    const bool is_liquid = part.prop != Props::kNone && props_[part.prop].role == Prop::Role::liquid;
    if (part.kind == ColumnFilling::Kind::water ? !is_wet(node) : is_liquid ? node == kEmpty : node != kSolid)
      return;
    if (part.kind == ColumnFilling::Kind::water && (node == kSlime || node == kLava))
      part.kind = ColumnFilling::Kind::noxious;
    if (fillings_.size() > first_ && fillings_.back().high == part.low &&
        fillings_.back().kind == part.kind) {
      part.low = fillings_.back().low;
      fillings_.pop_back();
    }
    fillings_.push_back(part);
  }

  void fill(Berth& berth, const ColumnFilling& filling) const {
    const Prop::Role role = filling.prop == Props::kNone ? Prop::Role::liquid : props_[filling.prop].role;
    if (role == Prop::Role::liquid || role == Prop::Role::updraft) {
      const Berth::Kind kind = filling.kind == ColumnFilling::Kind::ladder ? Berth::Kind::ladder
                               : role == Prop::Role::liquid                ? Berth::Kind::water
                                                                           : Berth::Kind::updraft;
      berth.is_noxious = berth.is_noxious || filling.kind == ColumnFilling::Kind::noxious;
      if (berth.is_slice() && filling.prop != Props::kNone) return;
      berth.kind = kind;
      berth.on = static_cast<std::int16_t>(filling.prop);
    } else if (auto* const place = std::find(berth.inside.begin(), berth.inside.end(), Props::kNone);
               place != berth.inside.end()) {
      *place = static_cast<std::int16_t>(filling.prop);
    } else if (filling.prop == props_.first_of(props_[filling.prop].slot)) {
      berth.inside[0] = static_cast<std::int16_t>(filling.prop);
    }
  }

  // Nothing if it is solid for good.
  std::optional<Berth> berth_between(double low, double high, int column) const {
    Berth berth{column, static_cast<float>(low), static_cast<float>(high), 0, Berth::Kind::open};
    const ColumnFilling* ground = nullptr;
    for (const ColumnFilling& filling : fillings_) {
      const bool is_solid =
          filling.kind == ColumnFilling::Kind::fixed ||
          (filling.kind == ColumnFilling::Kind::prop && props_[filling.prop].role == Prop::Role::solid);
      if (is_solid && std::abs(filling.high - low) < 0.06 &&
          (ground == nullptr || filling.kind == ColumnFilling::Kind::fixed))
        ground = &filling;
      if (filling.low > (low + high) / 2 || filling.high < (low + high) / 2) continue;
      if (filling.kind == ColumnFilling::Kind::fixed) return std::nullopt;
      fill(berth, filling);
    }
    if (berth.is_slice() || ground == nullptr) return berth;
    berth.kind = ground->is_steep ? Berth::Kind::steep : Berth::Kind::floor;
    berth.on = static_cast<std::int16_t>(ground->prop);
    return berth;
  }

  const Scene& scene_;
  const Props& props_;
  Vec3 foot_;
  double top_;
  std::vector<ColumnFilling> fillings_;
  // The first of the tree in hand.
  std::size_t first_ = 0;
};

}  // namespace

Columns::Columns(const Scenario& scenario, const Props& props, double spacing)
    : scenario_(scenario), props_(props), bounds_(scenario.world->bounds->grown({64, 64, 512})) {
  const Vec3 size = bounds_.max - bounds_.min;
  spacing_ = std::max(spacing, std::sqrt(size.x * size.y / kMostColumns));
  // Maps are built on a grid of 16 or 8, so columns between its lines keep clear of faces.
  bounds_.min.x = (std::floor(bounds_.min.x / spacing_) - 0.48) * spacing_;
  bounds_.min.y = (std::floor(bounds_.min.y / spacing_) - 0.48) * spacing_;
  width_ = static_cast<int>(size.x / spacing_) + 3;
  depth_ = static_cast<int>(size.y / spacing_) + 3;
  columns_.resize(static_cast<std::size_t>(width_) * depth_);
}

int Columns::column_near(const Vec3& point) const {
  const double x = (point.x - bounds_.min.x) / spacing_ + 0.5;
  const double y = (point.y - bounds_.min.y) / spacing_ + 0.5;
  return x >= 0 && y >= 0 && x < width_ && y < depth_ ? static_cast<int>(y) * width_ + static_cast<int>(x)
                                                      : -1;
}

Vec3 Columns::foot_of(int column) const {
  const int y = column / width_;
  return bounds_.min + Vec3{(column - y * width_) * spacing_, y * spacing_, 0};
}

Columns::Range Columns::survey(int column) {
  if (column < 0 || columns_[column].first >= 0) return berths_of(column);
  const int first = size();
  Borehole(scenario_, props_, foot_of(column), bounds_.max.z, spacing_).list_berths(column, berths_);
  return columns_[column] = {first, size()};
}

}  // namespace strafeopt::goldsrc
