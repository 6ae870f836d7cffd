#include "hltas/play/caveats.hpp"

#include <fmt/format.h>

#include <map>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "hltas/play/console.hpp"
#include "hltas/play/loading.hpp"

namespace strafeopt::goldsrc::hltas {
namespace {

class CaveatFinder {
 public:
  CaveatFinder(const Script& script, const Scenario& scenario)
      : script_(script),
        scenario_(scenario),
        warnings_(script.warnings),
        load_(read_load(script, scenario.map)),
        settings_(scenario.settings),
        gear_(scenario.start.gear),
        lobby_(load_ ? Lobby(settings_, *load_) : Lobby(settings_)) {}

  std::vector<std::string> find() {
    check_locked_settings();
    for (const Line& line : script_.lines) {
      ++number_;
      const auto* rule = std::get_if<ViewRule>(&line.content);
      if (rule != nullptr && rule->entity != 0) leave_out("look_at entity");
      if (const auto* reload = std::get_if<Reload>(&line.content)) leave_out(reload->word);
      const Effects effects = read_console(line.commands);
      check_console(effects);
      follow_console(effects, line.bulk());
      if (const Bulk* bulk = line.bulk()) check_bulk(*bulk);
    }
    check_loaded_game();
    if (!left_out_.empty()) warnings_.push_back(left_out_warning());
    return warnings_;
  }

 private:
  struct Transition {
    std::size_t first_line = 0;
    int lines = 0;
  };

  void leave_out(const std::string& what) {
    ++left_out_.try_emplace(what, Transition{number_}).first->second.lines;
  }

  void warn_once(std::string_view topic, const std::string& text) { warn_once(topic, text, number_); }

  void warn_once(std::string_view topic, const std::string& text, std::size_t line) {
    if (topics_.emplace(topic).second)
      warnings_.push_back(fmt::format("{}:{}: {}", script_.file, line, text));
  }

  void check_locked_settings() {
    const Settings own = Settings::defaults_for(settings_.build);
    for (const ConsoleVariable& variable : kConsoleVariables) {
      if (!is_locked(variable, settings_.rules()) || settings_.*variable.value == own.*variable.value)
        continue;
      warnings_.push_back(
          fmt::format("the scenario has {} {:g}, which Counter-Strike puts back to {:g} once a second: the "
                      "script needs a "
                      "server that unlocks it",
                      variable.name, settings_.*variable.value, own.*variable.value));
    }
  }

  // Keeps up with the settings, the weapons and the way into the game.
  void follow_console(const Effects& effects, const Bulk* bulk) {
    effects.apply_to(settings_);
    if (lobby_.has_spawned() && !(load_ && number_ <= script_.run_start))
      effects.outfit(gear_, settings_, cheats_.value_or(true));
    Lobby::Answer answer = lobby_.hear(effects);
    if (bulk != nullptr) {
      const bool acts = bulk->strafe || bulk->actions != Actions{} || (bulk->keys & ~kDuckKey) != 0;
      if (acts && lobby_.has_spawned()) check_loaded_game();
      const bool walks = bulk->strafe || (bulk->keys & kWalkKeys) != 0;
      if (walks && lobby_.has_spawned() && lobby_.is_frozen())
        warn_once("freeze",
                  "the player cannot walk until the freeze time is over; put mp_freezetime 0 before 'map', "
                  "and wait 201 frames of 10 ms");
      // A line's commands run on each of its frames.
      lobby_.pass(bulk->count - 1, msec_of(bulk->seconds));
      if (answer == Lobby::Answer::too_soon) answer = lobby_.hear(effects);
      lobby_.pass(1, msec_of(bulk->seconds));
    }
    if (answer == Lobby::Answer::not_modelled) leave_out("the spawn of a team other than 2");
    if (answer == Lobby::Answer::too_soon)
      warn_once("soon", "the game drops a jointeam in the player's first two frames");
    if (answer == Lobby::Answer::kills) {
      is_killed_ = true;
      warn_once("kills",
                "jointeam kills the player, since the map is loaded under the training rules; load it with "
                "'disconnect;maxplayers 1;deathmatch 1;map NAME'");
    }
  }

  // What the header has left undone when the player first acts, or the script ends.
  void check_loaded_game() {
    if (!load_ || std::exchange(has_checked_load_, true)) return;
    const auto warn = [&](std::string_view topic, const std::string& text) {
      warn_once(topic, text, load_->line + 1);
    };
    const bool is_cs = settings_.rules().has_weapon_speed;
    if (load_->server == Server::multiplayer)
      warn("slots",
           "with more than one player slot the game ignores a script's frame times; put "
           "'disconnect;maxplayers 1' before 'map'");
    if (!is_cs && load_->server != Server::training)
      warn("deathmatch", "Half-Life's deathmatch, which spawns the player at random, is not modelled");
    if (!lobby_.has_spawned()) {
      warn("joins", "the player never spawns: this server takes 'jointeam 2' and then 'joinclass 1'");
    } else if (is_cs && gear_.in_hand == Weapon::none && !is_killed_) {
      warn("unarmed",
           fmt::format("the player is left unarmed, at a speed of {:g}, since {}",
                       scenario_.settings.weapon_speed,
                       load_->server == Server::training ? "the map is loaded under the training rules; put "
                                                           "'deathmatch 1' before 'map', and join a team"
                                                         : "the map gives no weapon"));
    }
    for (const auto& [variable, value] : reset_by_loading(settings_.rules())) {
      Settings asked = settings_;
      asked.*variable.value = scenario_.settings.*variable.value;
      const bool matters = variable.value == &Settings::max_speed
                               ? asked.speed_limit() != settings_.speed_limit()
                               : asked != settings_;
      if (matters && settings_.*variable.value == value) {
        warn(variable.name, fmt::format("loading the map sets {} to {:g}, in place of the scenario's {:g}",
                                        variable.name, value, asked.*variable.value));
      }
    }
  }

  void check_bulk(const Bulk& bulk) {
    const bool has_knife =
        scenario_.world->level && settings_.rules().has_cs_entities && gear_.in_hand == Weapon::knife;
    // What Half-Life's player holds is known only from the run, which has its own warning.
    const bool may_have_tool =
        scenario_.world->from_map && scenario_.world->level && !settings_.rules().has_cs_entities;
    if ((bulk.keys & (has_knife || may_have_tool ? std::uint16_t{kReloadKey} : kWeaponKeys)) != 0)
      leave_out("weapon keys");
    if ((bulk.keys & kUseKey) != 0 && !scenario_.world->level) leave_out("what the use key operates");
    const int msec = msec_of(bulk.seconds);
    if (bulk.seconds <= 0 || bulk.seconds >= 0.256) {
      leave_out(fmt::format("a frame time out of range, played as {} ms", msec));
    } else if (bulk.seconds * 1000.0 - msec > 0.999) {
      warn_once(
          "frame time",
          fmt::format("the game rounds the frame time {} down to {} ms at first, and makes up for it later; "
                      "for {} ms throughout write {}",
                      bulk.seconds, msec, msec + 1, seconds_of(msec + 1)));
    }
    if (bulk.actions[kJumpbug].times > 0) {
      warn_once("b", "in Bunnymod XT, and so here, a 'b' with a count acts on its line's first frame alone");
    }
    if (bulk.actions[kDuckWhenJumping].times > 0) {
      warn_once("w", "in Bunnymod XT, and so here, a 'w' with a count lasts until a 'w' without one");
    }
  }

  void check_setting(std::string_view name, double value, double scenario_value) {
    if (value == scenario_value) return;
    warn_once(name, fmt::format("the script sets {} to {:g}, in place of the scenario's {:g}", name, value,
                                scenario_value));
  }

  void check_variable(const ConsoleVariable& variable, double value, bool is_lost) {
    const double asked = scenario_.settings.*variable.value;
    if (is_lost) {
      warn_once(
          fmt::format("lost {}", variable.name),
          fmt::format("loading the map resets {}, so this value is lost; set it afterwards", variable.name));
    } else if (!is_locked(variable, settings_.rules())) {
      check_setting(variable.name, value, asked);
    } else if (value != asked) {
      warn_once(
          variable.name,
          fmt::format(
              "Counter-Strike puts {} back within a second, so it stays at {:g} here; for a server that "
              "unlocks it, set game.{}",
              variable.name, asked, variable.name));
    }
  }

  void check_outfitting(const Effects::Outfitting& step) {
    const bool is_cs = settings_.rules().has_weapon_speed;
    const bool is_known = is_cs ? weapon_of_class(step.classname).has_value()
                                : step.classname == "item_suit" || step.classname == "item_longjump" ||
                                      tool_of_class(step.classname);
    if (!is_known) leave_out((step.is_gift ? "bxt_give " : "") + step.classname);
  }

  void check_console(const Effects& effects) {
    for (const std::string& name : effects.unmodelled) leave_out(name);
    if (effects.map && !(load_ && load_->line + 1 == number_)) leave_out("map " + *effects.map);
    for (const TriggerOrder& order : effects.triggers) check_console(read_console(order.command));
    for (const Effects::Outfitting& step : effects.outfitting) check_outfitting(step);
    for (std::size_t index = 0; index < effects.variables.size(); ++index) {
      const auto& [variable, value] = effects.variables[index];
      check_variable(variable, value, effects.is_lost(index, settings_.rules()));
    }
    const Settings& asked = scenario_.settings;
    if (effects.bhop_cap) check_setting("bxt_bhopcap", *effects.bhop_cap, asked.bhop_cap);
    if (effects.autojump) check_setting("bxt_autojump", *effects.autojump, asked.autojump);
    if (effects.stamina && asked.rules().has_weapon_speed)
      check_setting("bxt_remove_stamina", !*effects.stamina, !asked.stamina);
    if (effects.free_position)
      warn_once("setpos",
                "only an old branch of Bunnymod XT has bxt_setpos; write bxt_ch_set_pos, after sv_cheats 1");
    if (effects.cheats) cheats_ = effects.cheats;
    const bool keeps_momentum = effects.teleport_switches[kKeepsMomentum] == true;
    if ((!effects.needs_cheats() && !keeps_momentum) || cheats_ == true) return;
    warn_once(
        "cheats",
        cheats_ ? "bxt_ch_ commands and bxt_give do nothing without sv_cheats 1, set after the map has loaded"
                : "bxt_ch_ commands and bxt_give take effect here, but the game needs sv_cheats 1 first");
  }

  std::string left_out_warning() const {
    std::multimap<std::size_t, std::string> by_line;
    for (const auto& [what, seen] : left_out_) {
      const std::string more = seen.lines > 1 ? fmt::format(" and {} more", seen.lines - 1) : "";
      by_line.emplace(seen.first_line, fmt::format("{} (line {}{})", one_line(what), seen.first_line, more));
    }
    std::string list;
    for (const auto& entry : by_line) list += (list.empty() ? "" : ", ") + entry.second;
    return fmt::format("{}: not modelled, so the game may differ from there on: {}", script_.file, list);
  }

  const Script& script_;
  const Scenario& scenario_;
  std::vector<std::string> warnings_;
  std::map<std::string, Transition> left_out_;
  std::set<std::string> topics_;
  std::optional<MapLoad> load_;
  // As the lines so far leave them.
  Settings settings_;
  Gear gear_;
  Lobby lobby_;
  std::optional<bool> cheats_;
  bool is_killed_ = false;
  bool has_checked_load_ = false;
  std::size_t number_ = 0;
};

}  // namespace

std::vector<std::string> script_caveats(const Script& script, const Scenario& scenario) {
  return CaveatFinder(script, scenario).find();
}

}  // namespace strafeopt::goldsrc::hltas
