// A scenario's [game] table, and what the player carries.
#include <fmt/core.h>

#include <bit>
#include <set>

#include "formats/scenario.hpp"

namespace strafeopt::goldsrc {
namespace {

void refuse_outside_cs(const Value& key) {
  if (key)
    key.fail(fmt::format("only Counter-Strike has '{}'", key.name()),
             "add rules = \"cs\" under [game], or remove this line");
}

Build read_build(const Value& game) {
  std::vector<std::string> names;
  names.reserve(kBuilds.size());
  for (const Build build : kBuilds) names.emplace_back(name_of(build));
  const Build build = game["build"] ? kBuilds[game["build"].choice(names)] : Build::steam_windows;
  if (!game["rules"] || game["rules"].choice({"half-life", "cs"}) == 0) {
    for (const char* key : {"weapon_speed", "server", "auto_switch"}) refuse_outside_cs(game[key]);
    if (game["stamina"].boolean_or(false)) refuse_outside_cs(game["stamina"]);
    return build;
  }
  if (build != Build::steam_windows)
    game["build"].fail("Counter-Strike has only the steam-windows build", "remove this line");
  if (game["long_jump"].boolean_or(false))
    game["long_jump"].fail("Counter-Strike has no long jump module", "remove this line");
  return Build::counter_strike;
}

// A preset changes the defaults; the other keys still count.
void apply_preset(const Value& preset, Scenario& scenario) {
  const bool is_hl_kz = preset.choice({"hl-kz", "no-cap"}) == 0;
  scenario.settings.bhop_cap = false;
  if (!is_hl_kz) return;
  if (scenario.settings.build == Build::counter_strike)
    preset.fail("this preset is for Half-Life's rules",
                "write rules = \"half-life\", or preset = \"no-cap\"");
  scenario.settings.max_speed = 300;
  scenario.frame_ms = 4;
}

std::vector<Weapon> read_weapons(const Value& list) {
  std::vector<std::string> names;
  names.reserve(kWeapons.size());
  for (const WeaponSpec& weapon : kWeapons) names.emplace_back(weapon.name);
  std::vector<Weapon> weapons;
  for (const Value& item : list.items()) weapons.push_back(static_cast<Weapon>(item.choice(names)));
  return weapons;
}

void read_frame_lengths(const Value& value, Scenario& scenario) {
  if (!value || !value.toml().starts_with('[')) {
    scenario.frame_ms = value.integer_or(scenario.frame_ms, 1, 255);
    return;
  }
  std::set<int> lengths;
  for (const Value& item : value.items()) lengths.insert(item.integer(1, 255));
  if (lengths.empty()) value.fail("'game.frame_ms' lists no length", "write frame_ms = [1, 10]");
  scenario.frame_lengths.assign(lengths.begin(), lengths.end());
  scenario.frame_ms = *lengths.begin();
}

}  // namespace

void read_game(const Value& game, Scenario& scenario) {
  constexpr std::pair<const char*, bool Settings::*> kSwitches[] = {{"bhop_cap", &Settings::bhop_cap},
                                                                    {"long_jump", &Settings::long_jump},
                                                                    {"autojump", &Settings::autojump},
                                                                    {"stamina", &Settings::stamina},
                                                                    {"auto_switch", &Settings::auto_switch}};
  std::vector<std::string> keys{"rules",    "build",   "preset",       "server", "weapon_speed",
                                "frame_ms", "zero_ms", "sv_rollangle", "skill",  "lost_frames"};
  for (const auto& [name, member] : kSwitches) keys.emplace_back(name);
  for (const auto& variable : kConsoleVariables) keys.emplace_back(variable.name);
  game.allow_keys(keys);

  Settings& settings = scenario.settings;
  settings = Settings::defaults_for(read_build(game));
  if (game["preset"]) apply_preset(game["preset"], scenario);
  if (game["server"])
    settings.server = static_cast<Server>(game["server"].choice({kServerNames.begin(), kServerNames.end()}));
  for (const auto& [name, member] : kConsoleVariables) {
    const bool is_size =
        member == &Settings::max_speed || member == &Settings::max_velocity || member == &Settings::step_size;
    settings.*member = r(game[std::string(name)].number_or(settings.*member, is_size ? 0 : -Value::kLargest));
  }
  if (game["sv_rollangle"]) settings.roll_angle = r(game["sv_rollangle"].number_or(0, -90, 90));
  for (const auto& [name, member] : kSwitches) settings.*member = game[name].boolean_or(settings.*member);
  read_frame_lengths(game["frame_ms"], scenario);
  scenario.zero_ms = game["zero_ms"].boolean_or(false);
  settings.skill = game["skill"].integer_or(1, 1, 3);
  settings.lost_frames = game["lost_frames"].integer_or(0, 0, 10'000);
}

Hosting hosting_for(const Settings& settings, const Gear& gear) {
  Hosting hosting{settings.server, std::popcount(gear.carried), {}, settings};
  for (const Tool tool : {Tool::crowbar, Tool::gauss}) {
    if (gear.carries(tool))
      hosting.tools.insert(tool == gear.tool ? hosting.tools.end() : hosting.tools.begin(), tool);
  }
  return hosting;
}

Gear read_gear(const Value& root, Settings& settings) {
  const Value list = root["start"]["weapons"];
  const Value items = root["start"]["items"];
  Gear gear;
  if (!settings.rules().has_weapon_speed) {
    refuse_outside_cs(list);
    for (const Value& item : items.items()) {
      const auto tool = static_cast<Tool>(item.choice({"suit", "crowbar", "gauss"}));
      gear.has_suit = gear.has_suit || tool == Tool::none;
      if (tool != Tool::none && !gear.give(tool)) gear.draw(tool);
    }
    gear.drawing = 0;
    gear.armor = r(root["start"]["armor"].number_or(0, 0, 100));
    return gear;
  }
  if (const Value armor = root["start"]["armor"])
    armor.fail("only Half-Life has 'start.armor'", "remove this line");
  if (items) items.fail("only Half-Life has 'start.items'", "remove this line");
  if (const Value speed = root["game"]["weapon_speed"]; is_given_instead(list, speed)) {
    settings.weapon_speed = r(speed.number_or(0, 0.001));
    if (settings.weapon_speed != spec_of(Weapon::knife).speed) gear.in_hand = Weapon::usp;
  } else if (list) {
    gear = Gear::carrying(read_weapons(list));
    settings.weapon_speed = gear.in_hand == Weapon::none ? kUnarmedSpeed : spec_of(gear.in_hand).speed;
  }
  return gear;
}

}  // namespace strafeopt::goldsrc
