#include "formats/view/wads.hpp"

#include <map>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "formats/view/surfaces.hpp"
#include "goldsrc/game/world/bsp.hpp"
#include "goldsrc/game/world/entity_text.hpp"

namespace strafeopt::goldsrc {
namespace {

using WadsByName = std::map<std::string, std::filesystem::path>;

// The names are in small letters.
WadsByName wads_in(const std::filesystem::path& folder) {
  WadsByName wads;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (has_extension(entry.path(), ".wad") && entry.is_regular_file(ignored))
      wads.emplace(lower_case(entry.path().filename().string()), entry.path());
  }
  return wads;
}

// `named` has the paths on the mapper's own disk, with semicolons between them.
std::vector<std::filesystem::path> wads_for(const std::filesystem::path& map, std::string_view named) {
  const std::filesystem::path folder = map.has_parent_path() ? map.parent_path() : ".";
  std::array folders{wads_in(folder), wads_in(folder / ".."), wads_in(folder / "../../valve")};
  std::vector<std::filesystem::path> files;
  for (const std::string_view path : split(named, ';')) {
    const std::string name = lower_case(trim(path.substr(path.find_last_of("/\\") + 1)));
    for (WadsByName& wads : folders) {
      if (const auto found = wads.extract(name)) files.push_back(found.mapped());
    }
  }
  for (const auto& entry : folders[0]) files.push_back(entry.second);
  return files;
}

}  // namespace

void add_wad_textures(const std::filesystem::path& map, std::string_view map_bytes, view::World& world) {
  const auto entities = parse_entities(parse_bsp(map_bytes, map.string()).entities, map.string());
  const auto is_lacking = [](const view::Texture& texture) {
    return texture.texels.empty() && !texture.name.empty();
  };
  for (const auto& wad : wads_for(map, entities.empty() ? "" : entities[0].text("wad"))) {
    if (std::ranges::none_of(world.textures, is_lacking)) return;
    try {
      if (fill_from_wad(read_bytes(wad), world.textures)) continue;
    } catch (const InputError&) {
      // A picture can do without.
    }
    world.warnings.push_back(
        one_line(wad.filename().string()) +
        " is damaged, too large or unreadable, so its textures may be drawn with plain shading");
  }
}

}  // namespace strafeopt::goldsrc
