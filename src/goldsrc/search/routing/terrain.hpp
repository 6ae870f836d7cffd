#pragma once

#include <cstdint>
#include <vector>

#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// A stretch of one column that a ducked player's centre can occupy, all of one medium.
struct Span {
  // A lift is a push that overcomes gravity.
  enum class Medium : std::uint8_t { air, push, lift, water, ladder, portal };
  enum class Footing : std::uint8_t { none, floor, ramp };

  float low = 0;
  float high = 0;
  std::int32_t column = 0;
  // For a push, a lift or a portal: its place among the scene's triggers.
  std::int16_t trigger = -1;
  Medium medium = Medium::air;
  Footing footing = Footing::none;
};

// The world as a grid of columns, each a stack of spans. Height is exact and costs nothing, so a whole map is
// some tens of thousands of spans. A grown wall is at least 32 thick, and cannot hide between columns that
// close.
class Terrain {
 public:
  struct Range {
    std::int32_t first = -1;
    std::int32_t end = -1;
  };

  Terrain(const Scenario& scenario, const Box& bounds, double spacing);

  double spacing() const { return spacing_; }
  const Span& span(int index) const { return spans_[index]; }
  int span_count() const { return static_cast<int>(spans_.size()); }

  // Grid coordinates; whole at a column.
  double grid_x(double x) const { return (x - bounds_.min.x) * per_spacing_; }
  double grid_y(double y) const { return (y - bounds_.min.y) * per_spacing_; }
  // -1 outside the grid.
  int column(int x, int y) const {
    return x >= 0 && x < width_ && y >= 0 && y < depth_ ? y * width_ + x : -1;
  }
  int column_near(double x, double y) const {
    // Shifted by one, so that whatever truncates to a column is positive. Positions are far too small to
    // overflow.
    const auto across = static_cast<std::uint64_t>(static_cast<std::int64_t>(grid_x(x) + 1.5)) - 1;
    const auto along = static_cast<std::uint64_t>(static_cast<std::int64_t>(grid_y(y) + 1.5)) - 1;
    return across < static_cast<unsigned>(width_) && along < static_cast<unsigned>(depth_)
               ? static_cast<int>(along * width_ + across)
               : -1;
  }
  Vec3 position(int column, double z) const {
    const int y = column / width_;
    return {bounds_.min.x + (column - y * width_) * spacing_, bounds_.min.y + y * spacing_, z};
  }

  // The spans of a column, from the bottom. `survey` works them out on first use; `spans_of` has none before.
  Range survey(int column) {
    return column < 0 || columns_[column].first >= 0 ? spans_of(column) : add_column(column);
  }
  Range spans_of(int column) const { return column < 0 ? Range{} : columns_[column]; }

  // The surveyed span around a point, or -1.
  int span_at(const Vec3& p) const {
    auto [index, end] = spans_of(column_near(p.x, p.y));
    while (index < end && spans_[index].high < p.z) ++index;
    return index < end && spans_[index].low <= p.z ? index : -1;
  }

  // The spans in a box or, if it falls between columns, nearest to it.
  std::vector<int> spans_in(const Box& box);

  // Visits the spans into which the player can pass from this one.
  template <class Visit>
  void for_each_neighbour(int index, Visit visit) {
    const Span from = spans_[index];
    const int y = from.column / width_;
    const int x = from.column - y * width_;
    for (int dy = -1; dy <= 1; ++dy) {
      for (int dx = -1; dx <= 1; ++dx) {
        const auto [first, end] = survey(column(x + dx, y + dy));
        for (int other = first; other < end && spans_[other].low <= from.high + kTouch; ++other) {
          if (other != index && spans_[other].high >= from.low - kTouch &&
              is_passable(from, spans_[other], dx, dy))
            visit(other);
        }
      }
    }
  }

 private:
  static constexpr float kTouch = 0.05F;

  Range add_column(int column);
  std::vector<int> columns_in(const Box& box) const;
  bool is_passable(Span from, Span to, int dx, int dy);

  const Scenario& scenario_;
  Box bounds_;
  double spacing_;
  double per_spacing_;
  int width_;
  int depth_;
  std::vector<Range> columns_;
  std::vector<Span> spans_;
};

}  // namespace strafeopt::goldsrc
