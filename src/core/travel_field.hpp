#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "core/box.hpp"

namespace strafeopt {

// The least cost of travel to a goal from every point of a flat grid, for a model to estimate with.
class TravelField {
 public:
  static constexpr double kNever = std::numeric_limits<double>::infinity();
  // The cost of ending the journey at a point, and of one short straight leg. Either may be kNever.
  using EndCost = std::function<double(const Vec3&)>;
  using LegCost = std::function<double(const Vec3& from, const Vec3& to)>;

  // The spacing grows where the area would need too many points.
  TravelField(const Box& area, double spacing, const EndCost& end, const LegCost& leg);

  // kNever where the goal cannot be reached.
  double at(const Vec3& p) const;
  // The point that the cheapest way from `p` has reached after this many legs.
  Vec3 ahead(const Vec3& p, int legs) const;

  static double spacing_for(const Box& area, double wanted);

 private:
  struct Square {
    int corner;
    double u;
    double v;
  };

  Square square_around(const Vec3& p) const;
  Vec3 point(int index) const;

  Vec3 origin_;
  double spacing_;
  int columns_;
  int rows_;
  std::vector<double> costs_;
  std::vector<int> next_;
};

}  // namespace strafeopt
