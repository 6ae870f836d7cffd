#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/vec3.hpp"
#include "goldsrc/game/rules/settings.hpp"
#include "hltas/play/custom_triggers.hpp"

namespace strafeopt::goldsrc::hltas {

enum KeySpeed : std::uint8_t { kForwardSpeed, kBackSpeed, kSideSpeed, kUpSpeed };
inline constexpr std::array<std::string_view, 4> kKeySpeedNames{"cl_forwardspeed", "cl_backspeed",
                                                                "cl_sidespeed", "cl_upspeed"};

// What a teleport leaves alone while the first of these is on.
enum TeleportSwitch : std::uint8_t { kKeepsMomentum, kKeepsVelocity, kRedirects, kKeepsView };
inline constexpr std::array<std::string_view, 4> kTeleportSwitchNames{
    "bxt_ch_trigger_tp_keeps_momentum", "bxt_ch_trigger_tp_keeps_momentum_velocity",
    "bxt_ch_trigger_tp_keeps_momentum_velocity_redirect", "bxt_ch_trigger_tp_keeps_momentum_viewangles"};

// What a line of console commands does to movement.
struct Effects {
  using Variables = std::vector<std::pair<ConsoleVariable, double>>;

  Variables variables;
  std::optional<bool> bhop_cap;
  std::optional<bool> cheats;
  std::array<std::optional<float>, 4> key_speeds;
  // The limits of the view's pitch.
  std::optional<float> pitch_up;
  std::optional<float> pitch_down;
  std::optional<Vec3f> position;
  std::optional<Vec3f> position_offset;
  std::optional<Vec3f> velocity;
  // The argument of `map`.
  std::optional<std::string> map;
  // Commands that may matter in the game and do nothing here.
  std::vector<std::string> unmodelled;
  std::optional<float> roll_angle;
  // bxt_setpos, which needs no cheats.
  std::optional<Vec3f> free_position;
  // bxt_set_angles: pitch and yaw.
  std::optional<std::array<float, 2>> angles;
  // A velocity of this size along the view.
  std::optional<float> speed_along_view;
  // In milliseconds.
  std::optional<double> remainder;
  std::array<std::optional<bool>, 4> teleport_switches;
  // Whether a map or a save is loaded, and how many of `variables` come before that.
  bool loads = false;
  std::size_t set_before_load = 0;
  // What the map is loaded with; these come too late after it.
  int player_slots = 1;
  bool deathmatch = false;
  std::optional<double> freeze_seconds;
  std::optional<int> team;
  bool joins_class = false;
  std::optional<float> health;
  std::optional<float> armor;
  // The last of Half-Life's weapons that is named.
  Tool draws = Tool::none;
  std::optional<bool> autojump;
  std::optional<bool> stamina;
  std::optional<bool> auto_switch;
  // Classes in order: those of bxt_give, and the weapons drawn by name.
  struct Outfitting {
    std::string classname;
    bool is_gift = false;
  };
  std::vector<Outfitting> outfitting;
  std::vector<TriggerOrder> triggers;

  bool moves_player() const { return position || position_offset || velocity || speed_along_view; }
  bool needs_cheats() const;
  bool changes_settings() const;
  // Whether the load that follows one of `variables` undoes it.
  bool is_lost(std::size_t index, const Ruleset& rules) const;
  void outfit(Gear& gear, const Settings& settings, bool has_cheats) const;
  void apply_to(Settings& settings) const;
  // Those that act on their own frame. The server copies the rest only after it has moved the player.
  void apply_at_once(Settings& settings) const;
};

// Loading a map sets these.
Effects::Variables reset_by_loading(const Ruleset& rules);
// Counter-Strike puts some variables back once a second, so a script cannot change them.
bool is_locked(const ConsoleVariable& variable, const Ruleset& rules);

// The commands one by one, without their comments.
std::vector<std::string_view> split_commands(std::string_view text);
// For a pitch and a yaw in degrees.
Vec3f velocity_toward(double pitch, double yaw, double speed);
Effects read_console(std::string_view text);

}  // namespace strafeopt::goldsrc::hltas
