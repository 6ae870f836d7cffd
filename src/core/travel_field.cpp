#include "core/travel_field.hpp"

#include <numeric>

#include "core/dijkstra.hpp"

namespace strafeopt {

double TravelField::spacing_for(const Box& area, double wanted) {
  constexpr double kMostAlongSide = 400;
  return std::max(
      {wanted, (area.max.x - area.min.x) / kMostAlongSide, (area.max.y - area.min.y) / kMostAlongSide});
}

TravelField::TravelField(const Box& area, double spacing, const EndCost& end, const LegCost& leg)
    : origin_(horizontal(area.min)),
      spacing_(spacing_for(area, spacing)),
      columns_(static_cast<int>((area.max.x - area.min.x) / spacing_) + 2),
      rows_(static_cast<int>((area.max.y - area.min.y) / spacing_) + 2),
      costs_(columns_ * rows_),
      next_(columns_ * rows_) {
  Dijkstra<double> open;
  for (int index = 0; index < columns_ * rows_; ++index) {
    costs_[index] = end(point(index));
    next_[index] = index;
    if (costs_[index] < kNever) open.offer(costs_[index], index);
  }
  while (const auto next = open.next([&](int index) { return costs_[index]; })) {
    const auto [cost, to] = *next;
    // With the knight's moves, no straight way is overrated by more than 3%.
    for (int dy = -2; dy <= 2; ++dy) {
      for (int dx = -2; dx <= 2; ++dx) {
        const int x = to % columns_ + dx;
        const int y = to / columns_ + dy;
        if (std::gcd(dx, dy) != 1 || x < 0 || y < 0 || x >= columns_ || y >= rows_) continue;
        const int from = y * columns_ + x;
        if (costs_[from] > cost && open.relax(costs_[from], cost + leg(point(from), point(to)), from))
          next_[from] = to;
      }
    }
  }
}

Vec3 TravelField::point(int index) const {
  const int row = index / columns_;
  return origin_ + Vec3{spacing_ * (index % columns_), spacing_ * row, 0};
}

TravelField::Square TravelField::square_around(const Vec3& p) const {
  const double x = std::clamp((p.x - origin_.x) / spacing_, 0.0, columns_ - 1.0);
  const double y = std::clamp((p.y - origin_.y) / spacing_, 0.0, rows_ - 1.0);
  const int column = std::min(static_cast<int>(x), columns_ - 2);
  const int row = std::min(static_cast<int>(y), rows_ - 2);
  return {row * columns_ + column, x - column, y - row};
}

double TravelField::at(const Vec3& p) const {
  const auto [corner, u, v] = square_around(p);
  double sum = 0;
  double weights = 0;
  for (int i = 0; i < 4; ++i) {
    const double cost = costs_[corner + i % 2 + i / 2 * columns_];
    if (cost == kNever) continue;
    const double weight = (i % 2 == 0 ? 1 - u : u) * (i < 2 ? 1 - v : v) + 1e-9;
    sum += weight * cost;
    weights += weight;
  }
  return weights > 0 ? sum / weights : kNever;
}

Vec3 TravelField::ahead(const Vec3& p, int legs) const {
  const int corner = square_around(p).corner;
  int index = corner;
  for (const int other : {corner + 1, corner + columns_, corner + columns_ + 1}) {
    if (costs_[other] < costs_[index]) index = other;
  }
  for (int leg = 0; leg < legs; ++leg) index = next_[index];
  return point(index);
}

}  // namespace strafeopt
