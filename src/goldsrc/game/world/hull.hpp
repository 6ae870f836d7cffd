#pragma once

#include <cstdint>

#include "core/vec3.hpp"

namespace strafeopt::goldsrc {

enum class Hull : std::uint8_t { point, standing, ducked };
inline constexpr int kHullCount = 3;

constexpr double half_height(Hull hull) {
  return hull == Hull::standing ? 36 : hull == Hull::ducked ? 18 : 0;
}
constexpr Vec3 half_size(Hull hull) { return hull == Hull::point ? Vec3{} : Vec3{16, 16, half_height(hull)}; }

inline constexpr int kEmpty = -1;
inline constexpr int kSolid = -2;
inline constexpr int kWater = -3;
inline constexpr int kSlime = -4;
inline constexpr int kLava = -5;
inline constexpr int kSky = -6;
inline constexpr int kFirstCurrent = -9;
inline constexpr int kLastCurrent = -14;

constexpr bool is_wet(int contents) { return contents <= kWater && contents >= kLastCurrent; }
constexpr bool is_current(int contents) { return contents <= kFirstCurrent && contents >= kLastCurrent; }

constexpr Vec3 flow_of(int current) {
  constexpr Vec3 kFlow[] = {{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
  return kFlow[kFirstCurrent - current];
}

// The least upward normal that can be stood on.
inline constexpr double kFloorNormal = 0.7;

struct Plane {
  Vec3f normal;
  float distance = 0;
  // 0, 1 or 2 for a plane across that axis; anything else for an oblique one.
  std::int32_t type = 3;

  double height(const Vec3& p) const { return (type < 3 ? p[type] : dot(p, normal)) - distance; }
};

// A node of a hull's tree. A negative child is contents; child 0 lies on and above the plane.
struct Node {
  Plane plane;
  std::int32_t children[2] = {kEmpty, kEmpty};
};

inline int contents_in(const Node* nodes, int node, const Vec3& p) {
  while (node >= 0) node = nodes[node].children[nodes[node].plane.height(p) < 0 ? 1 : 0];
  return node;
}

}  // namespace strafeopt::goldsrc
