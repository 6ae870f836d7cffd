#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "core/scenery.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

enum class Medium : std::uint8_t { ground, air, water, ladder };

// A hash of the cell that a player's feet are in; never 0. `scale` widens the cells.
std::uint64_t cell_of(const Vec3& feet, Medium medium, std::uint32_t layer, int scale = 1);

// Whether to stand here teleports, hurts or is kept out of. The floor under a course's blocks is mostly one
// great teleport.
bool is_forbidden_footing(const Scenario& scenario, const Vec3& feet);

// A place to put the feet: on a floor, a ramp, a ladder or the water.
struct Spot {
  Vec3f feet;
  Medium medium = Medium::ground;
  // The same for spots between which one can walk, swim or climb; from 1.
  std::uint32_t surface = 0;
};

// A spot in each cell that has one. They come from the faces of the player's own hull, so no ledge is too
// narrow to be found.
class Footing {
 public:
  static constexpr double kColumnWidth = 64;

  explicit Footing(const Scenario& scenario);

  std::span<const Spot> column_at(double x, double y) const;
  // All of them, in an order that is the same everywhere.
  std::vector<Spot> spots() const;
  // That of the cell's spot, or 0.
  std::uint32_t surface_at(const Vec3& feet, Medium medium) const;
  // Exploration keeps within this, or it would never end in an open world.
  const Box& region() const { return region_; }
  // On the ground.
  std::size_t cell_count() const { return ground_cells_; }

 private:
  Box region_;
  std::unordered_map<std::uint64_t, std::vector<Spot>> columns_;
  std::size_t ground_cells_ = 0;
};

}  // namespace strafeopt::goldsrc
