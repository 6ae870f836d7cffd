#pragma once

#include "goldsrc/game/entities/level.hpp"
#include "goldsrc/task/scenario.hpp"
#include "hltas/play/console.hpp"
#include "hltas/script.hpp"

// What the game does between a script's `map` command and the player's first free move.
namespace strafeopt::goldsrc::hltas {

// The clock once a map has loaded, and in Counter-Strike at the first free command with no freeze time.
inline constexpr int kLoadedMs = 1000;
inline constexpr int kUnfrozenMs = 3010;

// How a script loads its map.
struct MapLoad {
  // The index of the line with the command.
  std::size_t line = 0;
  Server server = Server::training;
  double freeze_seconds = 6;
  bool auto_switch = true;
};

// The name by which a script loads this file: its own, with `_` for whatever the console would not take.
std::string console_name(const std::filesystem::path& map);
bool names_map(std::string_view name, const std::filesystem::path& map);

// Nothing unless the script begins, in `load_command` or on its first frame line, by loading this map.
std::optional<MapLoad> read_load(const Script& script, const std::filesystem::path& map);

// Where the game puts the only player of a newly loaded level. Nothing if it has no info_player_start.
std::optional<Spawn> game_spawn(const Level& level);
// What Counter-Strike's player carries there, as the first weapon is being drawn.
Gear spawn_gear(const Level& level, bool auto_switch);
// As bxt_give does. Whatever does not bear on movement is left out.
void give_class(Gear& gear, std::string_view classname, const Settings& settings);
std::optional<Weapon> weapon_of_class(std::string_view classname);

// Counter-Strike's way into a round: a team, a class, and the freeze time.
class Lobby {
 public:
  enum class Answer : std::uint8_t { none, too_soon, kills, not_modelled };

  // For a player who is in the game already.
  explicit Lobby(const Settings& settings);
  Lobby(const Settings& settings, const MapLoad& load);

  Answer hear(const Effects& effects);
  void pass(std::int64_t frames, int msec);

  bool has_spawned() const { return stage_ == Stage::playing; }
  bool is_frozen() const { return clock_ms_ < free_ms_; }

 private:
  enum class Stage : std::uint8_t { choosing_team, choosing_class, playing };
  // The game drops a `jointeam` on these first frames.
  static constexpr int kDeafFrames = 2;

  bool is_training_;
  bool has_teams_ = false;
  Stage stage_ = Stage::playing;
  std::int64_t frames_ = kDeafFrames;
  std::int64_t clock_ms_ = kLoadedMs;
  std::int64_t free_ms_ = 0;
};

}  // namespace strafeopt::goldsrc::hltas
