#include "formats/view/surfaces.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>

#include "core/bytes.hpp"
#include "core/text.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr int kLargestTexture = 4096;
constexpr std::size_t kPaletteBytes = 768;
constexpr int kTexelsPerLight = 16;
constexpr int kLargestLightmap = 256;
constexpr int kMostLightStyles = 4;
// The format's own limits are lower. Records can share their data, so the file's size bounds none of these.
constexpr std::size_t kMostRecords = 65536;
constexpr std::int64_t kMostCorners = 1 << 20;
constexpr std::int64_t kMostTexels = 1 << 25;
constexpr std::int64_t kMostLightSamples = 1 << 23;

struct Damage : std::runtime_error {
  Damage() : std::runtime_error("damaged") {}
};

void expect_sound(bool holds) {
  if (!holds) throw Damage();
}

// Bytes that throw Damage when read out of range.
struct Checked {
  std::string_view bytes;

  Checked part(std::int64_t offset, std::int64_t size) const {
    expect_sound(offset >= 0 && size >= 0 && offset + size <= std::ssize(bytes));
    return {bytes.substr(offset, size)};
  }
  Checked from(std::int64_t offset) const { return part(offset, std::ssize(bytes) - offset); }
  Checked record(std::int64_t index, int size) const { return part(index * size, size); }
  std::size_t count(int size) const { return std::min(bytes.size() / size, kMostRecords); }

  template <class T>
  T at(std::int64_t offset) const {
    return value_at<T>(part(offset, sizeof(T)).bytes, 0);
  }
  float number(std::int64_t offset) const {
    const auto value = at<float>(offset);
    expect_sound(std::abs(value) < 1e7F);
    return value;
  }
  Vec3f vector(std::int64_t offset) const { return {number(offset), number(offset + 4), number(offset + 8)}; }
};

// Adds to `failures` if `read` finds damage.
template <class Read>
void count_damage(int& failures, const Read& read) {
  try {
    read();
  } catch (const Damage&) {
    ++failures;
  }
}

std::string texture_name(const Checked& data) {
  const auto name = data.part(0, 16).bytes;
  return lower_case(name.substr(0, name.find('\0')));
}

void read_texture(const Checked& data, view::Texture& texture, std::int64_t& texels_left) {
  texture.name = texture_name(data);
  const auto width = data.at<std::int32_t>(16);
  const auto height = data.at<std::int32_t>(20);
  const auto first_level = data.at<std::uint32_t>(24);
  if (first_level == 0) return;
  expect_sound(width > 0 && height > 0 && width <= kLargestTexture && height <= kLargestTexture);
  const auto texels = data.part(first_level, width * height).bytes;
  // The palette follows the last of four levels, each a quarter of the one before, and its own length.
  const std::int64_t last_level = data.at<std::uint32_t>(36);
  const auto palette = data.part(last_level + (width / 8) * (height / 8) + 2, kPaletteBytes).bytes;
  texels_left -= std::ssize(texels) + std::ssize(palette);
  expect_sound(texels_left >= 0);
  texture = {texture.name, width, height, std::string(texels), std::string(palette)};
}

class SurfaceReader {
 public:
  explicit SurfaceReader(std::string_view bytes) : file_{bytes} {}

  MapSurfaces read() {
    count_damage(bad_textures_, [&] { read_textures(); });
    count_damage(bad_textures_, [&] { read_mappings(); });
    count_damage(bad_models_, [&] { read_models(); });
    warn(bad_textures_, "textures", "plain shading");
    warn(bad_lightmaps_, "lightmaps", "even light");
    warn(bad_models_, "models' faces", "the plain shape of their hulls");
    return std::move(surfaces_);
  }

 private:
  enum Lump : std::uint8_t {
    kTextures = 2,
    kVertices = 3,
    kMappings = 6,
    kFaces = 7,
    kLighting = 8,
    kEdges = 12,
    kFaceEdges = 13,
    kModels = 14
  };

  Checked lump(Lump index) const {
    return file_.part(file_.at<std::uint32_t>(4 + 8 * index), file_.at<std::uint32_t>(8 + 8 * index));
  }

  void warn(int failures, const char* what, const char* instead) {
    if (failures == 0) return;
    surfaces_.warnings.push_back(
        fmt::format("some of the map's {} are damaged or too large, and are drawn with {}", what, instead));
  }

  void read_textures() {
    const Checked data = lump(kTextures);
    if (data.bytes.empty()) return;
    const auto count = data.at<std::uint32_t>(0);
    expect_sound(count <= data.count(4));
    surfaces_.textures.resize(count);
    for (std::uint32_t index = 0; index < count; ++index) {
      count_damage(bad_textures_, [&] {
        // Compilers write -1 for a texture that they could not find.
        const auto offset = data.at<std::int32_t>(4 + 4 * index);
        if (offset != -1) read_texture(data.from(offset), surfaces_.textures[index], texels_left_);
      });
    }
  }

  void read_mappings() {
    const Checked data = lump(kMappings);
    surfaces_.mappings.resize(data.count(40));
    for (int index = 0; index < std::ssize(surfaces_.mappings); ++index) {
      count_damage(bad_textures_, [&] {
        const Checked record = data.record(index, 40);
        view::TextureMapping& mapping = surfaces_.mappings[index];
        mapping = {{record.vector(0), record.vector(16)}, {record.number(12), record.number(28)}};
        const auto texture = record.at<std::int32_t>(32);
        expect_sound(texture >= 0 && texture < std::ssize(surfaces_.textures));
        mapping.texture = texture;
      });
    }
  }

  void read_models() {
    const Checked data = lump(kModels);
    surfaces_.models.resize(data.count(64));
    for (int index = 0; index < std::ssize(surfaces_.models); ++index) {
      count_damage(bad_models_, [&] {
        const std::int64_t first = data.record(index, 64).at<std::int32_t>(56);
        const std::int64_t count = data.record(index, 64).at<std::int32_t>(60);
        std::vector<view::Face> faces;
        for (std::int64_t face = first; face < first + count; ++face)
          faces.push_back(read_face(lump(kFaces).record(face, 20)));
        surfaces_.models[index] = std::move(faces);
      });
    }
  }

  view::Face read_face(const Checked& record) {
    view::Face face;
    const std::int64_t first = record.at<std::int32_t>(4);
    const int count = record.at<std::uint16_t>(8);
    corners_left_ -= std::max(count, 3);
    expect_sound(corners_left_ >= 0);
    // The map's corners run clockwise.
    for (int corner = count - 1; corner >= 0; --corner) {
      const std::int64_t edge = lump(kFaceEdges).at<std::int32_t>(4 * (first + corner));
      const auto vertex = lump(kEdges).at<std::uint16_t>(4 * std::abs(edge) + (edge < 0 ? 2 : 0));
      face.corners.push_back(lump(kVertices).vector(12 * vertex));
    }
    const int mapping = record.at<std::uint16_t>(10);
    if (mapping >= std::ssize(surfaces_.mappings)) {
      ++bad_textures_;
      return face;
    }
    face.mapping = mapping;
    if (count >= 3) count_damage(bad_lightmaps_, [&] { face.light = read_light(record, face); });
    return face;
  }

  // The file does not hold a lightmap's size: it follows from the face's extent on its texture.
  view::Lightmap light_extent(const view::Face& face) const {
    const view::TextureMapping& mapping = surfaces_.mappings[face.mapping];
    view::Lightmap light;
    for (int axis = 0; axis < 2; ++axis) {
      const auto along = [&](const Vec3f& p) {
        return r(dot(p, mapping.axes[axis]) + mapping.offsets[axis]);
      };
      const auto [low, high] = std::ranges::minmax(face.corners, {}, along);
      const double first = std::floor(along(low) / kTexelsPerLight);
      const double size = std::ceil(along(high) / kTexelsPerLight) - first + 1;
      expect_sound(std::abs(first) < 1e7 && size <= kLargestLightmap);
      light.first[axis] = static_cast<int>(first);
      light.size[axis] = static_cast<int>(size);
    }
    return light;
  }

  // A face has a lightmap for each style of light that reaches it. All are taken to be on.
  view::Lightmap read_light(const Checked& record, const view::Face& face) {
    const auto offset = record.at<std::int32_t>(16);
    const auto has_style = [&](int style) { return record.at<std::uint8_t>(12 + style) != 255; };
    if (offset == -1 || !has_style(0) || lump(kLighting).bytes.empty()) return {};
    view::Lightmap light = light_extent(face);
    const int size = 3 * light.size[0] * light.size[1];
    light_samples_left_ -= size / 3;
    expect_sound(light_samples_left_ >= 0);
    light.samples.resize(size);
    for (int style = 0; style < kMostLightStyles && has_style(style); ++style) {
      const auto samples = lump(kLighting).from(offset).record(style, size).bytes;
      for (int i = 0; i < size; ++i) {
        const int sum = static_cast<std::uint8_t>(light.samples[i]) + static_cast<std::uint8_t>(samples[i]);
        light.samples[i] = static_cast<char>(std::min(sum, 255));
      }
    }
    return light;
  }

  Checked file_;
  MapSurfaces surfaces_;
  int bad_textures_ = 0;
  int bad_lightmaps_ = 0;
  int bad_models_ = 0;
  std::int64_t corners_left_ = kMostCorners;
  std::int64_t texels_left_ = kMostTexels;
  std::int64_t light_samples_left_ = kMostLightSamples;
};

}  // namespace

MapSurfaces read_surfaces(std::string_view bytes) { return SurfaceReader(bytes).read(); }

bool fill_from_wad(std::string_view bytes, std::vector<view::Texture>& textures) {
  constexpr int kEntryBytes = 32;
  constexpr char kWallTexture = 0x43;
  std::int64_t texels_left = kMostTexels;
  std::multimap<std::string, view::Texture*> lacking;
  for (view::Texture& texture : textures) {
    texels_left -= std::ssize(texture.texels);
    if (texture.texels.empty()) lacking.emplace(texture.name, &texture);
  }
  const Checked file{bytes};
  int failures = 0;
  count_damage(failures, [&] {
    expect_sound(bytes.starts_with("WAD3"));
    const Checked directory = file.from(file.at<std::int32_t>(8));
    for (int index = 0; index < file.at<std::int32_t>(4); ++index) {
      const Checked entry = directory.record(index, kEntryBytes);
      if (entry.at<char>(12) != kWallTexture) continue;
      while (const auto found = lacking.extract(texture_name(entry.from(16)))) {
        count_damage(failures, [&] {
          read_texture(file.from(entry.at<std::int32_t>(0)), *found.mapped(), texels_left);
        });
        found.mapped()->name = found.key();
      }
    }
  });
  return failures == 0;
}

}  // namespace strafeopt::goldsrc
