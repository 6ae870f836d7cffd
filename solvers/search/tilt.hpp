#pragma once

#include <array>
#include <span>

#include "core/model.hpp"

namespace strafeopt::search {

// An estimate has a bias, so a tube's leaders crowd to one side of its guide, and small true gains are lost
// among large false ones. A tilt is a cost in proportion to the offset from the guide, set afresh after each
// layer so that the leaders surround it. To be further along the guide's way is a true gain, and is left
// alone.
class Tilt {
 public:
  struct Sample {
    Place place;
    // With the present tilt.
    float cost = 0;
  };

  // So many states say enough of a layer, and one thread levels them while the others step.
  static constexpr std::size_t kMostSamples = 128;

  float cost(const Place& place, const Place& guide) const {
    float sum = 0;
#pragma GCC unroll 6
    for (std::size_t axis = 0; axis < slopes_.size(); ++axis)
      sum += slopes_[axis] * (place.coordinates[axis] - guide.coordinates[axis]);
    return sum;
  }

  // Takes a layer's states, and the guide's places before and after it. States within about `softness` of the
  // least cost count as leaders. Returns by how much that least cost changes.
  float level(std::span<const Sample> samples, const Place& guide_before, const Place& guide, float softness);

 private:
  std::array<float, 6> slopes_{};
};

}  // namespace strafeopt::search
