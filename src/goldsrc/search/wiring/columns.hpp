#pragma once

#include <span>

#include "goldsrc/search/wiring/props.hpp"

namespace strafeopt::goldsrc {

// A stretch of one column that a ducked player's centre can be in, if the props that fill it are out of the
// way.
struct Berth {
  enum class Kind : std::uint8_t { floor, steep, open, water, ladder, updraft };

  std::int32_t column = 0;
  float low = 0;
  float high = 0;
  // Where the next fixed solid above begins.
  float roof = 0;
  Kind kind = Kind::floor;
  // Slime or lava.
  bool is_noxious = false;
  // The prop without which there is no floor, water or updraft here.
  std::int16_t on = Props::kNone;
  // The solids, hazards and teleports that fill it.
  std::array<std::int16_t, 3> inside{Props::kNone, Props::kNone, Props::kNone};

  bool is_slice() const { return kind >= Kind::water; }
  float height() const { return is_slice() ? (low + high) / 2 : low; }
  bool is_inside(int prop) const { return std::find(inside.begin(), inside.end(), prop) != inside.end(); }
};

// A map as a grid of columns, each a stack of berths, surveyed when it is first asked for. A grown wall is at
// least 32 units thick, so none hides between two columns.
class Columns {
 public:
  struct Range {
    std::int32_t first = -1;
    std::int32_t end = -1;
  };

  Columns(const Scenario& scenario, const Props& props, double spacing);

  double spacing() const { return spacing_; }
  int size() const { return static_cast<int>(berths_.size()); }
  const Berth& operator[](int index) const { return berths_[index]; }
  // -1 outside the grid.
  int column_near(const Vec3& point) const;
  Vec3 point_of(int berth) const { return with_z(foot_of(berths_[berth].column), berths_[berth].height()); }
  Range survey(int column);
  // Empty before it is surveyed.
  Range berths_of(int column) const { return column < 0 ? Range{} : columns_[column]; }
  // Whether the next berth down begins where this one ends.
  bool rests_on_next(int berth) const {
    return berth > 0 && berths_[berth - 1].column == berths_[berth].column &&
           berths_[berth - 1].roof == berths_[berth].roof;
  }

 private:
  Vec3 foot_of(int column) const;

  const Scenario& scenario_;
  const Props& props_;
  double spacing_;
  Box bounds_;
  int width_ = 0;
  int depth_ = 0;
  std::vector<Range> columns_;
  std::vector<Berth> berths_;
};

}  // namespace strafeopt::goldsrc
