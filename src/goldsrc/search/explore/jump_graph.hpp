#pragma once

#include "goldsrc/search/explore/footing.hpp"

namespace strafeopt::goldsrc {

// An optimistic graph of the walks and jumps between a world's footing, before any has been tried. It says
// about how far a place is from a box. Where it sees no way, it assumes one at a price, since a lift, a door
// or a push may be there.
class JumpGraph {
 public:
  JumpGraph(const Scenario& scenario, const Footing& footing, const Box& target);

  // By the footing nearest to the feet; infinite if that is joined to nothing.
  float seconds_from(const Vec3& feet) const;

 private:
  // The spots of one surface in one column, and within about as much height.
  struct Patch {
    std::vector<Vec3f> spots;
    Box box;
    std::uint32_t surface = 0;
    float seconds = INFINITY;
    // Where its best jump ends.
    Vec3 onward;
  };

  template <class Visit>
  void for_each_near(const Box& box, Visit visit) const;
  void add(const Spot& spot);
  int patch_under(const Vec3& feet) const;
  void search(const Scenario& scenario, const Box& target);

  std::vector<Patch> patches_;
  std::unordered_map<std::uint64_t, std::vector<int>> columns_;
};

}  // namespace strafeopt::goldsrc
