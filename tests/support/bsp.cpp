#include "support/bsp.hpp"

#include <bit>

namespace strafeopt::test {
namespace {

enum BspLump {
  kBspEntities = 0,
  kBspPlanes = 1,
  kBspNodes = 5,
  kBspClipNodes = 9,
  kBspLeaves = 10,
  kBspModels = 14
};

template <class T>
void append_raw(std::string& lump, T value) {
  const auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
  lump.append(bytes.begin(), bytes.end());
}

}  // namespace

BspBuilder::BspBuilder(const Box& world) {
  // So a child of -1 is empty and one of -2 solid, in the nodes as in the clip nodes.
  for (const std::int32_t contents : {-1, -2}) {
    append_raw(lumps_[kBspLeaves], contents);
    lumps_[kBspLeaves].append(24, '\0');
  }
  add_model(world);
  entity(R"("classname" "worldspawn")");
}

BspBuilder& BspBuilder::entity(const std::string& keys) {
  lumps_[kBspEntities] += "{\n" + keys + "\n}\n";
  return *this;
}

BspBuilder& BspBuilder::brush(const Box& box, const std::string& keys) {
  entity(keys + R"( "model" "*)" + std::to_string(lumps_[kBspModels].size() / 64) + '"');
  add_model(box);
  return *this;
}

void BspBuilder::add_model(const Box& box) {
  std::string& lump = lumps_[kBspModels];
  for (const Vec3& v : {box.min, box.max, Vec3{}}) append_raw(lump, r(v));
  append_raw(lump, add_hull(box, true));
  for (const Vec3& half : {Vec3{16, 16, 36}, Vec3{32, 32, 32}, Vec3{16, 16, 18}}) {
    append_raw(lump, add_hull(box.grown(half), false));
  }
  lump.append(12, '\0');
}

std::int32_t BspBuilder::add_hull(const Box& box, bool is_point_hull) {
  std::string& lump = lumps_[is_point_hull ? kBspNodes : kBspClipNodes];
  const auto head = static_cast<std::int32_t>(lump.size() / (is_point_hull ? 24 : 8));
  for (std::int32_t face = 0; face < 6; ++face) {
    const std::int32_t axis = face / 2;
    const bool is_max = face % 2 == 0;
    const int inside = face == 5 ? -2 : head + face + 1;
    append_raw(lump, static_cast<std::int32_t>(lumps_[kBspPlanes].size() / 20));
    append_raw(lump, static_cast<std::int16_t>(is_max ? -1 : inside));
    append_raw(lump, static_cast<std::int16_t>(is_max ? inside : -1));
    if (is_point_hull) lump.append(16, '\0');

    Vec3 normal;
    normal[axis] = 1;
    append_raw(lumps_[kBspPlanes], r(normal));
    append_raw(lumps_[kBspPlanes], static_cast<float>(is_max ? box.max[axis] : box.min[axis]));
    append_raw(lumps_[kBspPlanes], axis);
  }
  return head;
}

std::string BspBuilder::bytes(bool blue_shift) const {
  auto lumps = lumps_;
  if (blue_shift) std::swap(lumps[kBspEntities], lumps[kBspPlanes]);
  std::string header;
  std::string body;
  append_raw(header, std::int32_t{30});
  for (const std::string& lump : lumps) {
    append_raw(header, static_cast<std::int32_t>(4 + 8 * lumps.size() + body.size()));
    append_raw(header, static_cast<std::int32_t>(lump.size()));
    body += lump;
  }
  return header + body;
}

}  // namespace strafeopt::test
