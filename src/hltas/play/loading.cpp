#include "hltas/play/loading.hpp"

#include "core/text.hpp"
#include "goldsrc/game/entities/pickups.hpp"

namespace strafeopt::goldsrc::hltas {
namespace {

constexpr int kCounterTerrorists = 2;

// The entities that the level has loaded, in the map's order.
std::vector<const Entity*> loaded_entities(const Level& level, bool is_deathmatch) {
  constexpr int kNotInDeathmatch = 2048;
  std::vector<const Entity*> loaded;
  for (const Entity& entity : level.source->entities) {
    if (!is_deathmatch || !entity.has_flag(kNotInDeathmatch)) loaded.push_back(&entity);
  }
  return loaded;
}

bool has_aimed_camera(const std::vector<const Entity*>& entities) {
  const auto camera = std::find_if(entities.begin(), entities.end(), [](const Entity* entity) {
    return entity->classname() == "trigger_camera";
  });
  if (camera == entities.end() || (*camera)->text("target").empty()) return false;
  return std::any_of(entities.begin(), entities.end(), [&](const Entity* entity) {
    return entity->text("targetname") == (*camera)->text("target");
  });
}

bool is_on_deathmatch_server(const Level& level) {
  return ruleset_of(level.build).has_cs_entities && level.source->hosting.server != Server::training;
}

}  // namespace

std::string console_name(const std::filesystem::path& map) {
  std::string name = map.stem().string();
  const bool is_text = is_utf8(name);
  std::replace_if(
      name.begin(), name.end(),
      [&](unsigned char letter) {
        // The console ends a word, or a command, at each of these.
        constexpr std::string_view kBreaks = ";\"'\\{}(),:\x7F";
        return letter <= ' ' || kBreaks.find(static_cast<char>(letter)) != std::string_view::npos ||
               (letter >= 0x80 && !is_text);
      },
      '_');
  return name;
}

bool names_map(std::string_view name, const std::filesystem::path& map) {
  std::string given = lower_case(name);
  if (given.ends_with(".bsp")) given.resize(given.size() - 4);
  return !map.empty() && (given == lower_case(console_name(map)) || given == lower_case(map.stem().string()));
}

std::optional<MapLoad> read_load(const Script& script, const std::filesystem::path& map) {
  std::string commands;
  for (std::size_t index = 0; index < script.lines.size(); ++index) {
    const Line& line = script.lines[index];
    if (line.commands.empty() && line.bulk() == nullptr) continue;
    const Effects effects = read_console((commands += line.commands) += '\n');
    if (effects.map) {
      if (!names_map(*effects.map, map)) break;
      const Server server = effects.player_slots > 1 ? Server::multiplayer
                            : effects.deathmatch     ? Server::deathmatch
                                                     : Server::training;
      MapLoad load{index, server};
      load.freeze_seconds = effects.freeze_seconds.value_or(load.freeze_seconds);
      load.auto_switch = effects.auto_switch.value_or(load.auto_switch);
      return load;
    }
    if (line.bulk() != nullptr) break;
  }
  return std::nullopt;
}

std::optional<Spawn> game_spawn(const Level& level) {
  const bool is_deathmatch = is_on_deathmatch_server(level);
  const auto entities = loaded_entities(level, is_deathmatch);
  std::vector<const Entity*> starts;
  std::optional<std::size_t> before_rival;
  for (const Entity* entity : entities) {
    if (entity->classname() == "info_player_start") starts.push_back(entity);
    if (entity->classname() == "info_player_deathmatch" && !before_rival) before_rival = starts.size();
  }
  if (starts.empty()) return std::nullopt;
  std::size_t chosen = 0;
  if (is_deathmatch) {
    // The game steps on through its starts: once more if no camera takes the view while the player joins.
    chosen = std::min(before_rival.value_or(0), starts.size() - 1);
    if (!has_aimed_camera(entities)) chosen = (chosen + 1) % starts.size();
  }
  const Entity& start = *starts[chosen];
  return Spawn{std::string(start.classname()), r(start.vector("origin") + Vec3{0, 0, 1}), start.angles().y};
}

Gear spawn_gear(const Level& level, bool auto_switch) {
  Gear gear = Gear::carrying({});
  if (const auto equipment = equipment_at_spawn(level)) {
    for (const Weapon weapon : *equipment) gear.give(weapon, auto_switch);
  } else if (is_on_deathmatch_server(level)) {
    for (const Weapon weapon : {Weapon::usp, Weapon::knife}) gear.give(weapon, false);
  }
  return gear;
}

std::optional<Weapon> weapon_of_class(std::string_view classname) {
  constexpr std::string_view kPrefix = "weapon_";
  return classname.starts_with(kPrefix) ? weapon_named(classname.substr(kPrefix.size())) : std::nullopt;
}

void give_class(Gear& gear, std::string_view classname, const Settings& settings) {
  if (!settings.rules().has_weapon_speed) {
    gear.has_suit = gear.has_suit || classname == "item_suit";
    gear.has_long_jump = gear.has_long_jump || (gear.has_suit && classname == "item_longjump");
    if (const auto tool = tool_of_class(classname)) gear.give(*tool);
    return;
  }
  // The weapon is made at the player's feet, and a second primary is left lying there.
  const auto weapon = weapon_of_class(classname);
  if (weapon && !(spec_of(*weapon).is_primary() && gear.has_had_primary))
    gear.give(*weapon, settings.auto_switch);
}

Lobby::Lobby(const Settings& settings)
    : is_training_(settings.rules().has_cs_entities && settings.server == Server::training) {}

Lobby::Lobby(const Settings& settings, const MapLoad& load)
    : is_training_(settings.rules().has_cs_entities && load.server == Server::training),
      has_teams_(settings.rules().has_cs_entities && !is_training_),
      stage_(has_teams_ ? Stage::choosing_team : Stage::playing),
      frames_(0),
      free_ms_(has_teams_ ? kUnfrozenMs + std::llround(load.freeze_seconds) * 1000 : 0) {}

Lobby::Answer Lobby::hear(const Effects& effects) {
  constexpr int kSpectators = 6;
  Answer answer = Answer::none;
  if (effects.team && (is_training_ || has_teams_)) {
    if (frames_ < kDeafFrames) return Answer::too_soon;
    if (is_training_) return Answer::kills;
    if (*effects.team != kCounterTerrorists) answer = Answer::not_modelled;
    if (stage_ == Stage::choosing_team && *effects.team != kSpectators) stage_ = Stage::choosing_class;
  }
  if (effects.joins_class && stage_ == Stage::choosing_class) stage_ = Stage::playing;
  return answer;
}

void Lobby::pass(std::int64_t frames, int msec) {
  frames_ += frames;
  clock_ms_ += frames * msec;
}

}  // namespace strafeopt::goldsrc::hltas
