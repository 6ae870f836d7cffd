#include "hltas/play/console.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "hltas/play/angles.hpp"
#include "hltas/play/loading.hpp"

namespace strafeopt::goldsrc::hltas {
namespace {

// Commands that draw, record or time a run. Anything else unknown could be an alias, so it is named.
bool leaves_movement_alone(std::string_view name) {
  constexpr std::string_view kNames[] = {"sensitivity",
                                         "stop",
                                         "record",
                                         "echo",
                                         "say",
                                         "volume",
                                         "developer",
                                         "condebug",
                                         "clear",
                                         "crosshair",
                                         "default_fov",
                                         "snapshot",
                                         "toggleconsole",
                                         "pausable",
                                         "disconnect",
                                         "mp_timelimit",
                                         "skill",
                                         "mp_roundtime",
                                         "bxt_triggers_list",
                                         "bxt_triggers_export",
                                         "bxt_triggers_color",
                                         "bxt_autojump_prediction"};
  constexpr std::string_view kPrefixes[] = {"r_",
                                            "gl_",
                                            "hud_",
                                            "net_graph",
                                            "cl_show",
                                            "cl_bob",
                                            "bxt_hud",
                                            "bxt_timer_",
                                            "bxt_cap_",
                                            "bxt_show_",
                                            "bxt_cam_",
                                            "bxt_taslog",
                                            "_bxt_taslog",
                                            "bxt_record",
                                            "_bxt_norefresh",
                                            "bxt_tas_editor_",
                                            "bxt_disable_hud",
                                            "bxt_anglespeed_cap",
                                            "bxt_speed_scaling",
                                            "bxt_bhopcap_prediction",
                                            "_bxt_min_frametime"};
  return std::find(std::begin(kNames), std::end(kNames), name) != std::end(kNames) ||
         std::any_of(std::begin(kPrefixes), std::end(kPrefixes),
                     [&](std::string_view prefix) { return name.starts_with(prefix); });
}

// A word in quotes may hold spaces.
std::vector<std::string_view> console_words(std::string_view command) {
  std::vector<std::string_view> found;
  while (!(command = trim(command)).empty()) {
    const bool is_quoted = command.starts_with('"');
    if (is_quoted) command.remove_prefix(1);
    const std::size_t end = std::min(command.find_first_of(is_quoted ? "\"" : " \t\r"), command.size());
    found.push_back(command.substr(0, end));
    command.remove_prefix(std::min(end + 1, command.size()));
  }
  return found;
}

bool set_server(Effects& effects, std::string_view name, float value) {
  if (name != "maxplayers" && name != "deathmatch" && name != "mp_freezetime") return false;
  if (effects.map) return true;
  if (name == "mp_freezetime") {
    effects.freeze_seconds = std::clamp(std::trunc(value), 0.0F, 60.0F);
  } else if (name == "deathmatch") {
    effects.deathmatch = value != 0;
  } else {
    effects.player_slots = static_cast<int>(value);
    effects.deathmatch = effects.player_slots > 1;
  }
  return true;
}

bool set_switch(Effects& effects, std::string_view name, bool on) {
  constexpr std::pair<std::string_view, std::optional<bool> Effects::*> kSwitches[] = {
      {"bxt_bhopcap", &Effects::bhop_cap},
      {"sv_cheats", &Effects::cheats},
      {"bxt_autojump", &Effects::autojump},
      {"_cl_autowepswitch", &Effects::auto_switch}};
  for (const auto& [known, member] : kSwitches) {
    if (name != known) continue;
    effects.*member = on;
    return true;
  }
  if (name == "bxt_remove_stamina") effects.stamina = !on;
  return name == "bxt_remove_stamina";
}

bool set_variable(Effects& effects, std::string_view name, float value) {
  for (const ConsoleVariable& variable : kConsoleVariables) {
    if (variable.name != name) continue;
    if (value < 0 && (name == "sv_maxspeed" || name == "sv_maxvelocity" || name == "sv_stepsize"))
      return false;
    effects.variables.emplace_back(variable, value);
    return true;
  }
  const auto* speed = std::find(kKeySpeedNames.begin(), kKeySpeedNames.end(), name);
  const auto* teleport = std::find(kTeleportSwitchNames.begin(), kTeleportSwitchNames.end(), name);
  if (speed != kKeySpeedNames.end()) {
    effects.key_speeds[speed - kKeySpeedNames.begin()] = value;
  } else if (teleport != kTeleportSwitchNames.end()) {
    effects.teleport_switches[teleport - kTeleportSwitchNames.begin()] = value != 0;
  } else if (name == "sv_rollangle") {
    effects.roll_angle = value;
  } else if (name == "_bxt_set_frametime_remainder") {
    effects.remainder = value;
  } else if (name == "bxt_ch_set_health") {
    effects.health = value;
  } else if (name == "bxt_ch_set_armor") {
    effects.armor = std::clamp(value, 0.0F, 100.0F);
  } else if (name == "jointeam") {
    effects.team = static_cast<int>(value);
  } else if (name == "joinclass") {
    effects.joins_class = true;
  } else if (name == "cl_pitchup") {
    effects.pitch_up = value;
  } else if (name == "cl_pitchdown") {
    effects.pitch_down = value;
  } else {
    return set_switch(effects, name, value != 0) || set_server(effects, name, value);
  }
  return true;
}

bool set_vector(Effects& effects, std::string_view name, const Vec3f& value) {
  if (name == "bxt_ch_set_pos") {
    effects.position = value;
    effects.position_offset.reset();
  } else if (name == "bxt_ch_set_pos_offset") {
    effects.position_offset = r(effects.position_offset.value_or(Vec3f{}) + value);
  } else if (name == "bxt_ch_set_vel") {
    effects.velocity = value;
    effects.speed_along_view.reset();
  } else if (name == "bxt_setpos") {
    effects.free_position = value;
  } else if (name == "bxt_ch_set_vel_angles") {
    effects.velocity = velocity_toward(value.x, value.y, value.z);
    effects.speed_along_view.reset();
  } else {
    return false;
  }
  return true;
}

bool order_trigger(Effects& effects, std::string_view name, std::span<const std::string_view> arguments,
                   const std::vector<float>& numbers) {
  using Kind = TriggerOrder::Kind;
  TriggerOrder order;
  const auto take_number = [&] { order.number = static_cast<std::size_t>(std::max(0.0F, numbers[0])); };
  if (name == "bxt_triggers_add" && numbers.size() == 6) {
    const Vec3 corner{numbers[0], numbers[1], numbers[2]};
    order.box = Box{corner, corner}.including({numbers[3], numbers[4], numbers[5]});
  } else if (name == "bxt_triggers_setcommand" &&
             (arguments.size() == 1 || (arguments.size() == 2 && !numbers.empty()))) {
    order = {.kind = Kind::set_command, .command = std::string(arguments.back())};
    if (arguments.size() == 2) take_number();
  } else if (name == "bxt_triggers_delete" && arguments.size() == numbers.size()) {
    order.kind = Kind::remove;
    if (!numbers.empty()) take_number();
  } else if (name == "bxt_triggers_clear") {
    order.kind = Kind::clear;
  } else {
    return false;
  }
  effects.triggers.push_back(std::move(order));
  return true;
}

void note_load(Effects& effects, std::string_view name) {
  if (name != "map" && name != "load" && name != "reload" && name != "restart" && name != "changelevel")
    return;
  effects.loads = true;
  effects.set_before_load = effects.variables.size();
  if (name == "map") effects.cheats = false;
}

void read_console_command(Effects& effects, std::string_view command) {
  const auto parts = console_words(command);
  if (parts.empty()) return;
  const std::string name = lower_case(parts[0]);
  std::vector<float> numbers;
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const auto number = parse_number(parts[i]);
    if (!number || std::abs(*number) > 1e9) break;
    numbers.push_back(static_cast<float>(*number));
  }
  if (!numbers.empty() && set_variable(effects, name, numbers[0])) return;
  if (numbers.size() == 3 && set_vector(effects, name, {numbers[0], numbers[1], numbers[2]})) return;
  if (order_trigger(effects, name, std::span(parts).subspan(1), numbers)) return;
  note_load(effects, name);
  if (name == "bxt_set_angles" && (numbers.size() == 2 || numbers.size() == 3)) {
    effects.angles = {numbers[0], numbers[1]};
  } else if (name == "bxt_ch_set_vel_angles" && numbers.size() == 1) {
    effects.speed_along_view = numbers[0];
  } else if (name == "_bxt_reset_frametime_remainder") {
    effects.remainder = 0;
  } else if (name == "map" && parts.size() > 1) {
    effects.map = parts[1];
  } else if (name == "bxt_give" && parts.size() == 2) {
    effects.outfitting.push_back({std::string(parts[1]), true});
  } else if (weapon_of_class(name) || tool_of_class(name)) {
    effects.draws = tool_of_class(name).value_or(effects.draws);
    effects.outfitting.push_back({name});
  } else if (!leaves_movement_alone(name)) {
    effects.unmodelled.push_back(name);
  }
}

}  // namespace

bool Effects::needs_cheats() const {
  return moves_player() || health || armor ||
         std::any_of(outfitting.begin(), outfitting.end(),
                     [](const Outfitting& step) { return step.is_gift; });
}

bool Effects::changes_settings() const {
  return !variables.empty() || loads || bhop_cap || roll_angle || autojump || stamina || auto_switch;
}

bool Effects::is_lost(std::size_t index, const Ruleset& rules) const {
  if (index >= set_before_load) return false;
  const Variables resets = reset_by_loading(rules);
  return std::any_of(resets.begin(), resets.end(),
                     [&](const auto& reset) { return reset.first.name == variables[index].first.name; });
}

void Effects::outfit(Gear& gear, const Settings& settings, bool has_cheats) const {
  for (const auto& [classname, is_gift] : outfitting) {
    if (is_gift) {
      if (has_cheats) give_class(gear, classname, settings);
    } else if (const auto weapon = weapon_of_class(classname); weapon && settings.rules().has_weapon_speed) {
      if (gear.carries(*weapon) && gear.in_hand != *weapon) gear.draw(*weapon);
    } else if (const auto tool = tool_of_class(classname)) {
      gear.draw(*tool);
    }
  }
}

void Effects::apply_to(Settings& settings) const {
  const Ruleset& rules = settings.rules();
  for (const auto& [variable, value] : loads ? reset_by_loading(rules) : Variables{})
    settings.*variable.value = value;
  for (std::size_t index = 0; index < variables.size(); ++index) {
    const auto& [variable, value] = variables[index];
    if (!is_lost(index, rules) && !is_locked(variable, rules)) settings.*variable.value = value;
  }
  settings.bhop_cap = bhop_cap.value_or(settings.bhop_cap);
  settings.autojump = autojump.value_or(settings.autojump);
  if (rules.has_weapon_speed) {
    settings.stamina = stamina.value_or(settings.stamina);
    settings.auto_switch = auto_switch.value_or(settings.auto_switch);
  }
  if (roll_angle) settings.roll_angle = *roll_angle;
}

void Effects::apply_at_once(Settings& settings) const {
  const Settings before = settings;
  apply_to(settings);
  for (const ConsoleVariable& variable : kConsoleVariables) {
    if (variable.value != &Settings::max_speed) settings.*variable.value = before.*variable.value;
  }
  settings.roll_angle = before.roll_angle;
}

Effects::Variables reset_by_loading(const Ruleset& rules) {
  constexpr double kCounterStrikeMaxSpeed = 900;
  Effects::Variables resets;
  for (const ConsoleVariable& variable : kConsoleVariables) {
    if (variable.value == &Settings::gravity || variable.value == &Settings::step_size)
      resets.emplace_back(variable, Settings{}.*variable.value);
    if (variable.value == &Settings::max_speed && rules.has_weapon_speed)
      resets.emplace_back(variable, kCounterStrikeMaxSpeed);
  }
  return resets;
}

bool is_locked(const ConsoleVariable& variable, const Ruleset& rules) {
  return rules.has_weapon_speed &&
         (variable.value == &Settings::accelerate || variable.value == &Settings::friction ||
          variable.value == &Settings::stop_speed);
}

Vec3f velocity_toward(double pitch, double yaw, double speed) {
  const double down = pitch * kRadiansPerDegree;
  const double around = yaw * kRadiansPerDegree;
  return r(Vec3{std::cos(down) * std::cos(around), std::cos(down) * std::sin(around), -std::sin(down)} *
           speed);
}

std::vector<std::string_view> split_commands(std::string_view text) {
  std::vector<std::string_view> commands;
  std::size_t start = 0;
  bool quoted = false;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i < text.size() && text[i] == '"') quoted = !quoted;
    if (i < text.size() && text[i] != '\n' && (text[i] != ';' || quoted)) continue;
    const std::string_view piece = text.substr(start, i - start);
    const std::string_view command = trim(piece.substr(0, piece.find("//")));
    if (!command.empty()) commands.push_back(command);
    start = i + 1;
    quoted = false;
  }
  return commands;
}

Effects read_console(std::string_view text) {
  Effects effects;
  for (const std::string_view command : split_commands(text)) read_console_command(effects, command);
  return effects;
}

}  // namespace strafeopt::goldsrc::hltas
