#include "hltas/play/caveats.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "core/text.hpp"
#include "goldsrc/entities/knife.hpp"
#include "hltas/play/console.hpp"

namespace strafeopt::goldsrc::hltas {
namespace {

class CaveatFinder {
 public:
  CaveatFinder(const Script& script, const Scenario& scenario)
      : script_(script), scenario_(scenario), warnings_(script.warnings) {}

  std::vector<std::string> find() {
    for (const Line& line : script_.lines) {
      ++number_;
      const auto* rule = std::get_if<ViewRule>(&line.content);
      if (rule != nullptr && rule->entity != 0) leave_out("look_at entity");
      if (const auto* reload = std::get_if<Reload>(&line.content)) leave_out(reload->word);
      check_console(read_console(line.commands));
      if (const Bulk* bulk = line.bulk()) check_bulk(*bulk);
    }
    if (!left_out_.empty()) warnings_.push_back(left_out_warning());
    return warnings_;
  }

 private:
  struct Sighting {
    int first_line = 0;
    int lines = 0;
  };

  void leave_out(const std::string& what) {
    ++left_out_.try_emplace(what, Sighting{number_}).first->second.lines;
  }

  void warn_once(std::string_view topic, const std::string& text) {
    if (topics_.insert(topic).second)
      warnings_.push_back(fmt::format("{}:{}: {}", script_.file, number_, text));
  }

  void check_bulk(const Bulk& bulk) {
    moving_ = true;
    const bool has_knife = scenario_.world->level && holds_knife(scenario_.settings, scenario_.start);
    if ((bulk.keys & (has_knife ? std::uint16_t{kReloadKey} : kWeaponKeys)) != 0) leave_out("weapon keys");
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

  void check_console(const Effects& effects) {
    for (const std::string& name : effects.unmodelled) leave_out(name);
    if (effects.map && (moving_ || lower_case(*effects.map) != lower_case(scenario_.map.stem().string()))) {
      leave_out("map " + *effects.map);
    }
    for (const auto& [variable, value] : effects.variables) {
      check_setting(variable.name, value, scenario_.settings.*variable.value);
    }
    if (effects.bhop_cap) check_setting("bxt_bhopcap", *effects.bhop_cap, scenario_.settings.bhop_cap);
    if (effects.free_position)
      warn_once("setpos",
                "only an old branch of Bunnymod XT has bxt_setpos; write bxt_ch_set_pos, after sv_cheats 1");
    if (effects.cheats) cheats_ = effects.cheats;
    const bool keeps_momentum = effects.teleport_switches[kKeepsMomentum] == true;
    if ((!effects.needs_cheats() && !keeps_momentum) || cheats_ == true) return;
    warn_once("cheats", cheats_ ? "bxt_ch_ commands do nothing after sv_cheats 0"
                                : "bxt_ch_ commands take effect here, but the game needs sv_cheats 1 first");
  }

  std::string left_out_warning() const {
    std::multimap<int, std::string> by_line;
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
  std::map<std::string, Sighting> left_out_;
  std::set<std::string_view> topics_;
  std::optional<bool> cheats_;
  bool moving_ = false;
  int number_ = 0;
};

}  // namespace

std::vector<std::string> script_caveats(const Script& script, const Scenario& scenario) {
  return CaveatFinder(script, scenario).find();
}

}  // namespace strafeopt::goldsrc::hltas
