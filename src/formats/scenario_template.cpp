#include "formats/scenario_template.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "core/files.hpp"
#include "core/text.hpp"
#include "formats/free_position.hpp"
#include "formats/map_rules.hpp"
#include "formats/toml_text.hpp"
#include "goldsrc/game/campaign/exits.hpp"
#include "goldsrc/game/entities/inspect.hpp"
#include "hltas/play/loading.hpp"

namespace strafeopt::goldsrc {
namespace {

// A map, as far as its scenario depends on it.
struct MapFacts {
  std::string file;
  World world;
  std::optional<TimerLabels> timer;
  GameSigns signs;
  bool is_cs = false;
  // Whether the rules were given, and the start.
  bool has_rules = false;
  bool has_start = false;
  // Whether the goal was given as a map to come to.
  bool names_level = false;
};

MapFacts read_facts(const std::filesystem::path& map, const std::vector<std::string>& overrides) {
  const Value given = Value::parse_scenario("", map, overrides);
  const Value game = given["game"];
  const std::string bytes = read_bytes(map);
  MapFacts facts{map.string(), parse_moving_map(bytes, map.string(), Build::steam_windows, 1)};
  facts.timer = find_timer(*facts.world.level);
  if (facts.timer) facts.signs = game_signs(*facts.world.level, *facts.timer);
  const bool is_hl_kz = game["preset"] && lower_case(game["preset"].text()) == "hl-kz";
  facts.has_rules = game["rules"] || game["build"] || is_hl_kz;
  facts.has_start = given["start"]["spawn"] || given["start"]["position"] || given["start"]["log"] ||
                    given["start"]["from"];
  facts.names_level = static_cast<bool>(given["goal"]["level"]);
  if (facts.names_level) facts.timer.reset();
  if (facts.names_level) facts.signs = {};
  facts.is_cs = game["rules"] ? game["rules"].choice({"half-life", "cs"}) == 1
                              : facts.timer && !facts.has_rules && !facts.signs.says_half_life();
  if (facts.is_cs)
    facts.world = parse_moving_map(bytes, map.string(), Build::counter_strike, 1, {Server::deathmatch});
  return facts;
}

void refuse_doubt(const MapFacts& facts) {
  if (facts.has_rules || !facts.signs.is_ambiguous()) return;
  throw InputError({facts.file},
                   fmt::format("this map may be Half-Life's, as {}, or Counter-Strike's, as {}",
                               facts.signs.half_life, facts.signs.counter_strike),
                   "say which, with --rules half-life or --rules cs");
}

std::string game_lines(const MapFacts& facts) {
  const bool is_hl_kz = !facts.is_cs && !facts.signs.half_life.empty();
  Settings defaults = Settings::defaults_for(facts.is_cs ? Build::counter_strike : Build::steam_windows);
  if (is_hl_kz) defaults.max_speed = 300;
  std::string text = facts.is_cs ? "rules = \"cs\"  # or \"half-life\"\n"
                     : is_hl_kz  ? "preset = \"hl-kz\"  # as on Half-Life's kz servers\n"
                                 : "";
  text += "# The defaults. Remove a '#' to change one.\n";
  if (!facts.is_cs) {
    text +=
        "# rules = \"half-life\"  # or \"cs\", which has defaults of its own\n"
        "# build = \"steam-windows\"  # or \"steam-linux\", \"anniversary\"\n";
  }
  text += fmt::format("# frame_ms = {}\n# bhop_cap = {}\n", is_hl_kz ? 4 : 10, !is_hl_kz);
  for (const auto& [name, member] : kConsoleVariables)
    text += fmt::format("# {} = {}\n", name, defaults.*member);
  return text;
}

std::optional<Box> start_button(const MapFacts& facts) {
  if (!facts.timer) return std::nullopt;
  const Level& level = *facts.world.level;
  return describe(level, entities_labelled(level, facts.timer->start, can_be_pressed)[0]).box;
}

// The first that is free or, with a timer, the nearest to its start button.
std::optional<std::size_t> best_spawn(const MapFacts& facts) {
  const World& world = facts.world;
  const Box button = start_button(facts).value_or(*world.bounds);
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < world.spawns.size(); ++i) {
    if (world.scene.inside_solid(Hull::standing, r(world.spawns[i].position + Vec3{0, 0, 1}))) continue;
    if (!best || button.distance(world.spawns[i].position) < button.distance(world.spawns[*best].position))
      best = i;
  }
  return best;
}

// A free place near a spawn point or, in a map without one, near its start button or its middle.
Vec3f likely_start(const MapFacts& facts) {
  const World& world = facts.world;
  const Vec3f guess = world.spawns.empty() ? r(start_button(facts).value_or(*world.bounds).centre())
                                           : world.spawns[best_spawn(facts).value_or(0)].position;
  const auto place = free_position_in(world.scene, world.bounds->grown({64, 64, 64}), guess);
  if (!place)
    throw InputError({facts.file}, "this map has no room for a player",
                     "compile it again, with its clipping hulls");
  return *place;
}

std::string start_lines(const MapFacts& facts, const Vec3f& place) {
  if (facts.has_start) return "";
  const World& world = facts.world;
  const std::string position = "position = " + toml_point(place) + '\n';
  const auto own = hltas::game_spawn(*world.level);
  if ((facts.timer || facts.names_level) && own && !world.scene.inside_solid(Hull::standing, own->position))
    return "spawn = \"game\"  # or the number of one; 'strafeopt map' lists them\n# " + position;
  const auto spawn = best_spawn(facts);
  if (!spawn) return "# The map has no spawn point with room for a player.\n" + position;
  return fmt::format("spawn = {}  # of {}; 'strafeopt map' lists them\n# {}", *spawn + 1, world.spawns.size(),
                     position);
}

std::string goal_lines(const std::optional<TimerLabels>& timer) {
  if (!timer) return "# The most horizontal speed after 100 frames.\nmaximize = \"speed\"\nframes = 100";
  return fmt::format("# The map's timer, from button to button.\ntimer = {{ start = {}, stop = {} }}",
                     toml_string(timer->start), toml_string(timer->stop));
}

[[noreturn]] void refuse_untimed(const Level& level, const std::string& file) {
  std::map<std::string, int> counts;
  std::vector<std::string> buttons;
  for (const EntityInfo& entity : list_entities(level)) {
    ++counts[entity.role];
    if (entity.role == "button" && buttons.size() < 5)
      buttons.push_back("'" + one_line(labels_of(level, entity.slot)[0]) + "'");
  }
  if (const auto exits = list_exits(level); !exits.empty()) {
    std::set<std::string> maps;
    for (const Exit& exit : exits) maps.insert(one_line(exit.map));
    throw InputError(
        {file}, fmt::format("this map has no kz timer; its level changes lead to {}", fmt::join(maps, ", ")),
        "give the goal, a map to come to, with --to, and the one before this with --from");
  }
  const std::string names = buttons.empty() ? "" : fmt::format(" ({})", fmt::join(buttons, ", "));
  throw InputError(
      {file},
      fmt::format(
          "this map has no kz timer that is known by name; it has {} buttons{}, {} triggers and {} doors",
          counts["button"], names, counts["trigger"], counts["door"]),
      "'strafeopt map' lists them; 'strafeopt init' writes a scenario, in whose [goal] you can put press = "
      "\"NAME\", "
      "touch = \"NAME\", timer = { start = \"NAME\", stop = \"NAME\" } or a box to reach");
}

// `map` is a TOML string.
std::string template_text(const MapFacts& facts, const std::string& map) {
  const World& world = facts.world;
  const Vec3f start = likely_start(facts);
  return fmt::format(
      R"(# A scenario for strafeopt. Set the start and the goal, then give this file to 'strafeopt solve'.
format = 1

[game]
{}
[world]
# Relative to this file. The map reaches from {} to {}.
map = {}

[start]
# Give either a spawn point or the position of the player's centre, 36 units above the floor.
# With spawn = "game" the script loads the map, and runs from where the game puts the player.
# A position may be pasted as the game prints it, in quotes: "484 318 -203.97".
{}# velocity = [0, 0, 0]
# yaw = 0
# ducked = false

[goal]
{}
# To get somewhere in the least time, put a box for the player's centre in place of that.
# 'strafeopt map FILE --plot map.svg' draws the map under a coordinate grid.
# reach = {{ min = {}, max = {} }}
)",
      game_lines(facts), toml_point(r(world.bounds->min)), toml_point(r(world.bounds->max)), map,
      start_lines(facts, start), goal_lines(facts.timer), toml_point(r(start + Vec3{192, -32, -64})),
      toml_point(r(start + Vec3{256, 32, 64})));
}

// See Value::path.
constexpr const char* kTheMapItself = R"("")";

}  // namespace

std::string scenario_template(const std::filesystem::path& file, const std::filesystem::path& written,
                              const std::vector<std::string>& overrides) {
  const MapFacts facts = read_facts(file, overrides);
  refuse_doubt(facts);
  return template_text(facts, toml_path(written));
}

Value map_scenario(const std::filesystem::path& map, const std::vector<std::string>& overrides) {
  const MapFacts facts = read_facts(map, overrides);
  if (facts.names_level) return map_scenario_to_view(map, overrides, true);
  if (!facts.timer) refuse_untimed(*facts.world.level, facts.file);
  refuse_doubt(facts);
  return Value::parse_scenario(template_text(facts, kTheMapItself), map, overrides);
}

Value map_scenario_to_view(const std::filesystem::path& map, const std::vector<std::string>& overrides,
                           bool has_runs) {
  const MapFacts facts = read_facts(map, overrides);
  if (has_runs) refuse_doubt(facts);
  std::string text = template_text(facts, kTheMapItself);
  if (!facts.timer) text.erase(text.rfind("\n[goal]"));
  return Value::parse_scenario(text, map, overrides);
}

}  // namespace strafeopt::goldsrc
