#include "hltas/text/header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hltas/play/angles.hpp"
#include "hltas/play/loading.hpp"
#include "hltas/text/bulk.hpp"

namespace strafeopt::goldsrc::hltas {
namespace {

constexpr int kLeadInFrameMs = 10;

using CommandList = std::vector<std::string>;

std::string vector_words(const Vec3f& v) {
  return fmt::format("{} {} {}", decimal(v.x), decimal(v.y), decimal(v.z));
}

std::string joined_commands(const CommandList& commands) {
  return fmt::format("{}", fmt::join(commands, ";"));
}

bool joins_team(const Settings& settings) {
  return settings.rules().has_cs_entities && settings.server != Server::training;
}

std::string settings_commands(const Settings& settings) {
  CommandList commands;
  for (const auto& [name, member] : kConsoleVariables)
    commands.push_back(fmt::format("{} {}", name, decimal(static_cast<float>(settings.*member))));
  if (settings.build == Build::anniversary || settings.roll_angle) commands.emplace_back("sv_rollangle 0");
  if (settings.rules().has_weapon_speed) {
    // Counter-Strike's client would otherwise limit how fast the view turns, and scale the moves down itself.
    commands.push_back(
        fmt::format("_cl_autowepswitch {:d};bxt_anglespeed_cap 0;bxt_speed_scaling 0;bxt_remove_stamina {:d}",
                    settings.auto_switch, !settings.stamina));
  }
  commands.push_back(fmt::format("bxt_autojump {:d};bxt_bhopcap {:d}", settings.autojump, settings.bhop_cap));
  return joined_commands(commands);
}

std::string properties(const Scenario& scenario) {
  std::string text = fmt::format("version 1\nhlstrafe_version {}\n", kNewestVersion);
  if (scenario.zero_ms) text += fmt::format("frametime0ms {}\n", decimal(kZeroFrameSeconds));
  return text;
}

// With more than one player slot the engine ignores the frame times, and the number of slots can change only
// while no map runs.
std::string load_command(const Scenario& scenario) {
  return fmt::format(
      "load_command disconnect;maxplayers 1;{}{}map {}\n",
      scenario.settings.skill != 1 || !scenario.goal.level.empty()
          ? fmt::format("skill {};", scenario.settings.skill)
          : "",
      joins_team(scenario.settings) ? "deathmatch 1;mp_freezetime 0;mp_roundtime 9;mp_timelimit 0;" : "",
      console_name(scenario.map));
}

std::string game_comment(const Settings& settings, bool names_speed) {
  const std::string game =
      !settings.rules().has_weapon_speed ? fmt::format("the {} build", name_of(settings.build))
      : names_speed ? fmt::format("Counter-Strike 1.6, with a weapon of speed {:g}", settings.weapon_speed)
                    : "Counter-Strike 1.6";
  return fmt::format("// Written by strafeopt for {}{}.\n", game,
                     settings.long_jump ? ", with the long jump module" : "");
}

std::string start_comment(const Player& start) {
  return fmt::format("// Starts {}at {} with velocity {}.\n", start.ducked ? "ducked " : "",
                     vector_words(start.position), vector_words(start.velocity));
}

// The frames before the run, on which the player only waits.
class LeadIn {
 public:
  // No cheat sets the duck state, so a ducked start is crouched into.
  explicit LeadIn(bool ducks) : keys_(ducks ? kDuckKey : 0) {}

  void run(std::string_view commands, std::optional<float> yaw = std::nullopt) {
    text_ += format_bulk({.keys = keys_, .seconds = seconds_of(kLeadInFrameMs), .yaw = yaw}, commands);
    clock_ms_ += kLeadInFrameMs;
  }

  void wait_until(int clock_ms) {
    const int left = clock_ms - clock_ms_;
    if (const auto frames = static_cast<std::uint32_t>(left / kLeadInFrameMs); frames > 0)
      text_ += format_bulk({.keys = keys_, .seconds = seconds_of(kLeadInFrameMs), .count = frames});
    if (left % kLeadInFrameMs > 0)
      text_ += format_bulk({.keys = keys_, .seconds = seconds_of(left % kLeadInFrameMs)});
    clock_ms_ = clock_ms;
  }

  const std::string& text() const { return text_; }

 private:
  std::uint16_t keys_;
  int clock_ms_ = kLoadedMs;
  std::string text_;
};

std::string start_cheats(const Player& start, const HeaderPlan& plan) {
  CommandList commands;
  if (plan.sets_place) {
    commands.push_back("bxt_ch_set_pos " + vector_words(start.position));
    commands.push_back("bxt_ch_set_vel " + vector_words(start.velocity));
  }
  if (plan.sets_health) commands.push_back("bxt_ch_set_health " + decimal(start.health));
  if (start.gear.armor != 0) commands.push_back("bxt_ch_set_armor " + decimal(start.gear.armor));
  return joined_commands(commands);
}

// What needs the player to be in the game.
CommandList outfitting(const Player& start, const HeaderPlan& plan) {
  CommandList commands;
  if (plan.sets_place || plan.sets_health || !plan.gifts.empty() || start.gear.armor != 0)
    commands.emplace_back("sv_cheats 1");
  for (const std::string& gift : plan.gifts) commands.push_back("bxt_give " + gift);
  if (plan.draws != Weapon::none) commands.push_back(fmt::format("weapon_{}", spec_of(plan.draws).name));
  return commands;
}

}  // namespace

int earliest_start_ms(const Settings& settings) { return joins_team(settings) ? kUnfrozenMs + 90 : 1600; }

Opening write_header(const Scenario& scenario, const HeaderPlan& plan) {
  const bool loads = !scenario.map.empty();
  std::optional<float> yaw;
  if (plan.sets_yaw) yaw = middle_of_step(whole_steps(scenario.start_yaw * kStepsPerDegree));
  LeadIn lead_in(scenario.start.ducked);
  CommandList outfit = outfitting(scenario.start, plan);
  // Loading a map resets some settings, so they come after it.
  if (loads && joins_team(scenario.settings)) {
    lead_in.wait_until(1500);
    lead_in.run("jointeam 2");
    lead_in.wait_until(1700);
    lead_in.run("joinclass 1");
    lead_in.wait_until(1900);
    outfit.push_back(settings_commands(scenario.settings));
    lead_in.run(joined_commands(outfit), yaw);
  } else {
    lead_in.run(settings_commands(scenario.settings));
    if (!outfit.empty() || yaw) {
      lead_in.wait_until(1500);
      lead_in.run(joined_commands(outfit), yaw);
    }
  }
  lead_in.wait_until(std::max(plan.start_ms, earliest_start_ms(scenario.settings)));
  return {
      fmt::format("{}{}frames\n{}{}{}{}\n", properties(scenario), loads ? load_command(scenario) : "",
                  game_comment(scenario.settings, !loads),
                  plan.sets_place ? start_comment(scenario.start) : "// Starts at the game's own spawn.\n",
                  lead_in.text(), kRunStartsHere),
      start_cheats(scenario.start, plan)};
}

Opening open_script(const Scenario& scenario, bool standalone) {
  if (!scenario.opening.text.empty()) return scenario.opening;
  if (standalone) {
    HeaderPlan plan{.start_ms = static_cast<int>(scenario.settings.rules().start_time * 1000),
                    .sets_place = true,
                    .sets_health = scenario.start.health != Player{}.health};
    if (scenario.settings.long_jump) plan.gifts = {"item_suit", "item_longjump"};
    return write_header(scenario, plan);
  }
  return {properties(scenario) + "frames\n" + game_comment(scenario.settings, true) +
              start_comment(scenario.start),
          settings_commands(scenario.settings)};
}

}  // namespace strafeopt::goldsrc::hltas
