#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "core/world_view.hpp"
#include "goldsrc/game/world/bsp.hpp"

namespace strafeopt::goldsrc {

// The part of a plane that lies within a box, anticlockwise as seen from the front.
std::vector<Vec3> plane_outline(const Vec3& normal, double distance, const Box& region);

view::Face plain_face(std::span<const Vec3> outline);

// Finds faces in a map's hulls, for what has none of its own.
class HullFaces {
 public:
  explicit HullFaces(std::span<const Node> nodes) : nodes_(nodes) {}

  // The boundary of the model's point hull.
  std::vector<view::Face> outside_of(const BspModel& model);
  // Where the model stops a player with nothing to be seen. A map keeps its clip brushes only as grown by the
  // player's box, so each face is moved back into place but still overhangs by half of that box.
  std::vector<view::Face> clip_brushes_of(const BspModel& model);
  // A contrived map gets an incomplete picture instead of a long wait.
  bool gave_up() const { return steps_left_ < 0; }

 private:
  using Outline = std::vector<Vec3>;
  using FaceSink = std::function<void(const Outline& face, const Vec3& normal)>;

  void each_face(int index, const FaceSink& sink);
  void sort_into(int index, const Outline& outline, const std::function<void(int, const Outline&)>& sink);
  bool touches(int index, const Box& box);

  std::span<const Node> nodes_;
  Box region_;
  // The half-spaces from the tree's head to the node being visited.
  std::vector<std::pair<Vec3, double>> cell_;
  std::int64_t steps_left_ = 30'000'000;
};

}  // namespace strafeopt::goldsrc
