#include <catch2/catch.hpp>
#include <cstring>
#include <random>

#include "core/files.hpp"
#include "engine/problem.hpp"
#include "formats/demo/bytes.hpp"
#include "formats/view/hull_faces.hpp"
#include "formats/view/map_parts.hpp"
#include "formats/view/surfaces.hpp"
#include "support/bsp.hpp"
#include "support/files.hpp"

namespace strafeopt::test {
namespace {

std::uint32_t header_word(const std::string& bytes, int lump, int word) {
  std::uint32_t value = 0;
  std::memcpy(&value, &bytes[4 + 8 * lump + 4 * word], sizeof value);
  return value;
}

Vec3 area_vector(const view::Face& face) {
  Vec3 sum;
  const Vec3 first = face.corners[0];
  for (std::size_t i = 2; i < face.corners.size(); ++i)
    sum = sum + cross(face.corners[i - 1] - first, face.corners[i] - first) * 0.5;
  return sum;
}

double floor_area(const view::World& world) {
  double area = 0;
  for (const view::Face& face : world.parts.at(0).faces) area += std::max(area_vector(face).z, 0.0);
  return area;
}

TEST_CASE("view: damaged faces or textures give a warning and a plainer picture") {
  const std::string sound = read_bytes(project_path("scenarios/maps/blocks.bsp"));
  const view::World whole = goldsrc::map_view(sound, "blocks.bsp");
  CHECK(whole.warnings.empty());
  // Textures, vertices, texture mappings, faces, edges and the faces' edges.
  const int lump = GENERATE(2, 3, 6, 7, 12, 13);
  CAPTURE(lump);
  std::string bytes = sound;
  bytes.replace(header_word(bytes, lump, 0), header_word(bytes, lump, 1), header_word(bytes, lump, 1),
                '\x7f');
  const view::World damaged = goldsrc::map_view(bytes, "blocks.bsp");
  REQUIRE(damaged.warnings.size() == 1);
  CHECK_THAT(damaged.warnings[0], Catch::Contains(lump == 2 || lump == 6 ? "textures" : "faces"));
  CHECK(floor_area(damaged) == Approx(floor_area(whole)).epsilon(0.01));
}

TEST_CASE("view: whatever is read of a scrambled map stays in range") {
  const std::string sound = read_bytes(project_path("scenarios/maps/cistern.bsp"));
  std::mt19937 random(22);
  int warned = 0;
  for (int trial = 0; trial < 200; ++trial) {
    std::string bytes = sound;
    for (int change = 0; change < 30; ++change) bytes[random() % bytes.size()] = static_cast<char>(random());
    const goldsrc::MapSurfaces surfaces = goldsrc::read_surfaces(bytes);
    warned += surfaces.warnings.empty() ? 0 : 1;
    bool in_range = true;
    for (const auto& mapping : surfaces.mappings) in_range &= mapping.texture < std::ssize(surfaces.textures);
    for (const auto& texture : surfaces.textures)
      in_range &= std::ssize(texture.texels) == texture.width * texture.height;
    for (const auto& faces : surfaces.models) {
      for (const view::Face& face : faces) {
        in_range &= face.mapping < std::ssize(surfaces.mappings) &&
                    std::ssize(face.light.samples) == 3 * face.light.size[0] * face.light.size[1];
      }
    }
    REQUIRE(in_range);
  }
  CHECK(warned > 50);
}

TEST_CASE("view: a course's lightmaps take up its lighting exactly") {
  const auto map = shared_path("public/courses/kz_megabhop.bsp");
  if (!map) return;
  const std::string bytes = read_bytes(*map);
  const goldsrc::MapSurfaces surfaces = goldsrc::read_surfaces(bytes);
  CHECK(surfaces.warnings.empty());
  std::size_t size = 0;
  std::size_t record = header_word(bytes, 7, 0);
  for (const auto& faces : surfaces.models) {
    for (const view::Face& face : faces) {
      const std::string styles = bytes.substr(record + 12, 4);
      size += face.light.samples.size() * std::min(styles.find('\xff'), styles.size());
      record += 20;
    }
  }
  CHECK(size == header_word(bytes, 8, 1));
}

TEST_CASE("view: a texture that a map lacks comes from a .wad beside it") {
  const std::string whole = read_bytes(project_path("scenarios/maps/cistern.bsp"));
  const view::Texture texture = goldsrc::read_surfaces(whole).textures.at(0);
  REQUIRE(!texture.texels.empty());
  std::int32_t first = 0;
  std::memcpy(&first, &whole[header_word(whole, 2, 0) + 4], sizeof first);
  const std::size_t start = header_word(whole, 2, 0) + first;
  const std::string lump = whole.substr(start, 40 + texture.texels.size() * 85 / 64 + 770);
  const auto size = static_cast<std::int32_t>(lump.size());
  const Scratch scratch;
  scratch.write("bare.bsp", std::string(whole).replace(start + 24, 16, 16, '\0'));
  const auto viewed = [&] {
    return load_problem(scratch.write("bare.toml", "[world]\nmap = 'bare.bsp'\n[start]\nspawn = 1\n"))
        ->view({}, ".")
        .value_or(view::World{});
  };
  CHECK(viewed().textures.at(0).texels.empty());
  scratch.write("Broken.wad", "WAD3" + raw_bytes(9, 9000));
  scratch.write("STONE.WAD", "WAD3" + raw_bytes(1, 12 + size) + lump + raw_bytes(12, size, size, 0x43) +
                                 lump.substr(0, 16));
  const view::World world = viewed();
  CHECK(world.textures.at(0).texels == texture.texels);
  CHECK(world.textures.at(0).palette == texture.palette);
  REQUIRE(world.warnings.size() == 1);
  CHECK_THAT(world.warnings[0], Catch::Contains("Broken.wad is damaged"));
}

TEST_CASE("view: a clip brush is what stops a player with nothing to be seen") {
  goldsrc::Bsp bsp = goldsrc::parse_bsp(BspBuilder({{0, 0, 0}, {100, 100, 100}}).bytes(), "box.bsp");
  goldsrc::HullFaces hulls(bsp.nodes);
  CHECK(hulls.outside_of(bsp.models[0]).size() == 6);
  CHECK(hulls.clip_brushes_of(bsp.models[0]).empty());
  bsp.models[0].heads[0] = goldsrc::kEmpty;
  const auto faces = hulls.clip_brushes_of(bsp.models[0]);
  REQUIRE(faces.size() == 6);
  for (const view::Face& face : faces) {
    const Vec3 area = area_vector(face);
    CHECK(dot(face.corners[0] - Vec3{50, 50, 50}, area) / length(area) == Approx(50));
  }
}

}  // namespace
}  // namespace strafeopt::test
