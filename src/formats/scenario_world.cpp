#include <fmt/core.h>

#include <algorithm>

#include "core/files.hpp"
#include "core/text.hpp"
#include "formats/scenario.hpp"
#include "goldsrc/game/entities/level.hpp"
#include "goldsrc/game/view.hpp"
#include "goldsrc/game/world/shapes.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr std::size_t kMaxHullPoints = 128;

// Also checks the table's keys, since each kind has its own.
Material read_material(const Value& table, std::vector<std::string> keys) {
  using Kind = Material::Kind;
  Material material;
  if (table["kind"]) {
    material.kind = static_cast<Kind>(table["kind"].choice(
        {"solid", "water", "ladder", "push", "conveyor", "friction", "gravity", "teleport", "hurt"}));
  }
  const Kind kind = material.kind;
  const bool moves = kind == Kind::push || kind == Kind::conveyor;
  const bool scales = kind == Kind::friction || kind == Kind::gravity;
  keys.emplace_back("kind");
  if (moves) keys.emplace_back("velocity");
  if (scales) keys.emplace_back("scale");
  if (kind == Kind::push) keys.emplace_back("once");
  if (kind == Kind::water) keys.emplace_back("liquid");
  if (kind == Kind::teleport) keys.emplace_back("destination");
  table.allow_keys(keys);

  if (moves) material.vector = table["velocity"].vector();
  if (kind == Kind::teleport) material.vector = table["destination"].vector();
  if (scales) material.scale = table["scale"].number(-100, 100);
  if (kind == Kind::gravity && material.scale == 0) material.scale = 1;
  if (table["liquid"])
    material.contents -= static_cast<int>(table["liquid"].choice({"water", "slime", "lava"}));
  material.once = table["once"].boolean_or(false);
  return material;
}

Shape read_plane_shape(const Value& table) {
  const Vec3 normal = read_normal(table);
  if (length(normal) < 1e-9)
    table["normal"].fail("the normal has no length", "point it away from the solid side");
  return plane_shape(normal, table["point"].vector());
}

Shape read_box_shape(const Value& table) { return box_shape(read_box(table)); }

Shape read_hull_shape(const Value& table) {
  std::vector<Vec3> points;
  for (const Value& point : table["points"].items()) points.push_back(point.vector());
  if (points.size() > kMaxHullPoints) {
    table["points"].fail(fmt::format("a hull may have {} points at most", kMaxHullPoints), "split it in two");
  }
  const auto shape = hull_shape(points);
  if (!shape)
    table["points"].fail("the points enclose nothing", "give four or more that do not lie in one plane");
  return *shape;
}

Cast read_cast(const Value& table, Build build) {
  constexpr double kLongestCue = 3600;
  Cast cast{.has_monsters = table["monsters"].boolean_or(true)};
  for (const char* key : {"follow", "blasts", "cue", "assume_cues", "monsters"}) {
    if (table[key] && build == Build::counter_strike)
      table[key].fail(fmt::format("only Half-Life has '{}'", table[key].name()),
                      "remove it, or use rules = \"half-life\"");
  }
  if (table["assume_cues"]) cast.assumed_cue = table["assume_cues"].number(0, kLongestCue);
  for (const Value& harm : table["blasts"].items()) cast.blasts.push_back(r(harm.number(0)));
  if (cast.blasts.size() > UINT8_MAX) table["blasts"].fail("a run may have 255 blasts at most", "list fewer");
  for (const Value& cue : table["cue"].items()) {
    cue.allow_keys({"name", "after", "fire", "map"});
    if (cue["name"].text().empty()) cue["name"].fail("a cue needs a name", "give the name that is fired");
    cast.cues.push_back({cue["name"].text(), cue["after"].number(0, kLongestCue),
                         cue["fire"] ? cue["fire"].text() : "", cue["map"] ? read_map_name(cue["map"]) : ""});
  }
  return cast;
}

World read_map(const Value& key, Build build, std::optional<double> start_time, const Hosting& hosting) {
  const auto path = key.path();
  if (std::error_code ignored; !std::filesystem::exists(path, ignored)) {
    key.fail(fmt::format("there is no map at '{}'", one_line(path.string())),
             "give the path of a .bsp, relative to the scenario file");
  }
  return start_time ? parse_moving_map(read_bytes(path), path.string(), build, *start_time, hosting)
                    : load_map(path, build);
}

}  // namespace

// The slope is the normal's angle above the horizontal, as for `strafeopt angle`.
Vec3 read_normal(const Value& table) {
  if (!is_given_instead(table["normal"], table["slope"])) {
    if (table["facing"] && !table["slope"])
      table["facing"].fail("'facing' goes with 'slope'", "remove this line");
    return table["normal"].vector();
  }
  const SinCos slope = game_sincos(Build::steam_windows, table["slope"].number(-90, 90));
  const SinCos facing = game_sincos(Build::steam_windows, table["facing"].number_or(90, -360, 360));
  // A right angle's cosine is not quite 0, and a floor or a wall must be exactly one.
  const auto snapped = [](double part) { return std::abs(part) < 1e-6 ? 0 : part; };
  return r(Vec3{snapped(slope.cos * facing.cos), snapped(slope.cos * facing.sin), snapped(slope.sin)});
}

World read_world(const Value& table, Build build, std::optional<double> start_time, Hosting hosting) {
  table.allow_keys(
      {"map", "moving", "plane", "box", "hull", "follow", "blasts", "cue", "assume_cues", "monsters"});
  hosting.cast = read_cast(table, build);
  World world = table["map"] ? read_map(table["map"], build, start_time, hosting)
                : start_time ? empty_moving_world(build, *start_time)
                             : World{};

  struct Entry {
    Location where;
    Material material;
    Shape shape;
  };
  std::vector<Entry> entries;
  const auto read_all = [&](const char* name, const std::vector<std::string>& keys,
                            Shape (*read)(const Value&)) {
    for (const Value& item : table[name].items()) {
      entries.push_back({item.location(), read_material(item, keys), read(item)});
    }
  };
  read_all("plane", {"normal", "slope", "facing", "point"}, read_plane_shape);
  read_all("box", {"min", "max"}, read_box_shape);
  read_all("hull", {"points"}, read_hull_shape);
  // Entity order decides ties and the order of triggers, so it is the file's.
  std::stable_sort(entries.begin(), entries.end(),
                   [](const Entry& a, const Entry& b) { return a.where.line < b.where.line; });
  for (const Entry& entry : entries) add_shape(world, entry.shape, entry.material, entry.where);
  return world;
}

}  // namespace strafeopt::goldsrc
