#include "formats/game_start.hpp"

#include <fmt/core.h>

#include <bit>
#include <utility>

#include "core/text.hpp"
#include "formats/scenario.hpp"
#include "hltas/play/game.hpp"
#include "hltas/text/header.hpp"
#include "hltas/text/read.hpp"

namespace strafeopt::goldsrc {
namespace {

// How much longer than usual a header may wait for the player to come to rest.
constexpr int kMostExtraSeconds = 5;

std::shared_ptr<World> newly_loaded(const Value& root, const Scenario& asked, const hltas::MapLoad& load) {
  const auto read = [&](int weapons) {
    return std::make_shared<World>(read_world(root["world"], asked.settings.build, hltas::kLoadedMs / 1000.0,
                                              {load.server, weapons, {}, asked.settings}));
  };
  // Each weapon takes a slot as the map loads, and it is the map that says how many there are.
  const int usual = Hosting{}.weapon_count;
  const auto world = read(usual);
  const int weapons = std::popcount(hltas::spawn_gear(*world->level, load.auto_switch).carried);
  return weapons == usual || !asked.settings.rules().has_weapon_speed ? world : read(weapons);
}

// The search and the bounds go by the settings, so those take over what the player carries.
void state_gear_in_settings(Scenario& scenario) {
  Gear& gear = scenario.start.gear;
  scenario.settings.long_jump = std::exchange(gear.has_long_jump, false);
  if (gear.speed != 0) scenario.settings.weapon_speed = std::exchange(gear.speed, 0.0F);
}

Scenario at_spawn(const Value& root, Scenario scenario, const hltas::MapLoad& load) {
  scenario.world = newly_loaded(root, scenario, load);
  const Level& level = *scenario.world->level;
  // Without a start, the game leaves the player at the world's origin.
  const Spawn spawn = hltas::game_spawn(level).value_or(Spawn{});
  scenario.start = starting_player(spawn.position);
  scenario.start.eye = scenario.settings.rules().standing_eye;
  scenario.start_yaw = spawn.yaw;
  scenario.start_world = level.start;
  scenario.opening = {};
  if (scenario.settings.rules().has_weapon_speed) {
    scenario.settings.server = load.server;
    scenario.settings.weapon_speed = kUnarmedSpeed;
    scenario.start.gear = hltas::spawn_gear(level, load.auto_switch);
  }
  state_gear_in_settings(scenario);
  return scenario;
}

void skip_lead_in(Scenario& scenario, const hltas::Script& script) {
  WaitingPlayer waiting{scenario.start_world.clock, scenario.start};
  bool has_touched = false;
  const hltas::Game game =
      hltas::play_lead_in(scenario, script, [&](const Frame& frame, const hltas::Game& now) {
        if (!now.lobby.has_spawned()) waiting.since = frame.world.clock;
        has_touched = has_touched || frame.events.touch_count > 0;
      });
  waiting.settings = game.settings;
  scenario.start = game.player;
  scenario.start_yaw = game.pilot.steering.view.yaw;
  auto world = std::make_shared<World>(*scenario.world);
  restart_level(*world, game.world_state, scenario.start,
                has_touched ? std::optional(waiting) : std::nullopt);
  scenario.start_world = world->level->start;
  scenario.world = std::move(world);
  state_gear_in_settings(scenario);
}

std::vector<Weapon> weapons_of(const Gear& gear) {
  std::vector<Weapon> weapons;
  if (gear.in_hand != Weapon::none) weapons.push_back(gear.in_hand);
  for (std::size_t index = 0; index < kWeapons.size(); ++index) {
    const auto weapon = static_cast<Weapon>(index);
    if (gear.carries(weapon) && weapon != gear.in_hand) weapons.push_back(weapon);
  }
  return weapons;
}

// A weapon of just this speed or, failing that, the first that is faster.
Weapon weapon_for(double speed) {
  auto found =
      std::find_if(kWeapons.begin(), kWeapons.end(), [&](const auto& spec) { return spec.speed == speed; });
  if (found == kWeapons.end())
    found = std::find_if(kWeapons.begin() + static_cast<int>(Weapon::usp), kWeapons.end(),
                         [&](const auto& spec) { return spec.speed > speed; });
  return static_cast<Weapon>(found - kWeapons.begin());
}

// Finds a header by trying it: first a bare one, to see what the map itself does to the player.
class HeaderPlanner {
 public:
  HeaderPlanner(const Value& root, const Scenario& asked)
      : root_(root), start_(root["start"]), asked_(asked) {
    Settings& settings = asked_.settings;
    if (settings.rules().has_cs_entities && settings.server == Server::multiplayer)
      settings.server = Server::deathmatch;
    plan_.start_ms =
        static_cast<int>(std::lround(start_["time"].number_or(settings.rules().start_time) * 1000));
    plan_.sets_place = !is_game_spawn(start_) || start_["velocity"] || start_["settle"].boolean_or(false);
    plan_.sets_yaw = plan_.sets_place || start_["yaw"];
  }

  Scenario scenario() {
    const Scenario bare = come_to_rest();
    if (bare.start.health <= 0) {
      root_["world"]["map"].fail(
          "the map kills a player who waits at its spawn, so no script can load it",
          "give a start of your own, leave out --standalone, and splice the script into yours");
    }
    plan_.sets_health = (plan_.sets_place || start_["health"]) && asked_.start.health != bare.start.health;
    if (asked_.settings.rules().has_weapon_speed) {
      plan_weapons(bare);
    } else {
      if (asked_.start.gear.has_suit || asked_.settings.long_jump) plan_.gifts.emplace_back("item_suit");
      if (asked_.settings.long_jump) plan_.gifts.emplace_back("item_longjump");
      for (const Tool tool : hosting_for(asked_.settings, asked_.start.gear).tools)
        plan_.gifts.push_back(fmt::format("weapon_{}", name_of(tool)));
    }
    return played(plan_);
  }

 private:
  Scenario played(const hltas::HeaderPlan& plan) const {
    const Opening opening = hltas::write_header(asked_, plan);
    const std::string first_line = "----------|------|------|0.001|-|-|1|" + opening.first_commands;
    Scenario result =
        as_loaded_by(root_, asked_, hltas::read_script(opening.text + first_line, "the header"));
    result.opening = opening;
    return result;
  }

  // A run that starts at rest does not mind a client that comes in a few frames late.
  Scenario come_to_rest() {
    Scenario usual = played({plan_.start_ms});
    const auto rests = [](const Scenario& tried) { return tried.start.velocity == Vec3f{}; };
    if (plan_.sets_place || start_["time"] || rests(usual)) return usual;
    for (int extra = 1; extra <= kMostExtraSeconds; ++extra) {
      Scenario later = played({plan_.start_ms + 1000 * extra});
      if (!rests(later) || later.start.health <= 0) continue;
      plan_.start_ms += 1000 * extra;
      return later;
    }
    return usual;
  }

  void plan_weapons(const Scenario& bare) {
    Gear gear = bare.start.gear;
    const Value speed_key = root_["game"]["weapon_speed"];
    if (is_game_spawn(start_) && !start_["weapons"] && !speed_key) {
      plan_.draws = gear.carries(Weapon::knife) ? Weapon::knife : gear.in_hand;
      return;
    }
    Settings& settings = asked_.settings;
    std::vector<Weapon> wanted = weapons_of(asked_.start.gear);
    if (!wanted.empty() && spec_of(wanted[0]).speed != settings.weapon_speed)
      wanted.insert(wanted.begin(), weapon_for(settings.speed_limit()));
    std::erase(wanted, Weapon::none);
    for (const Weapon weapon : wanted) {
      if (gear.carries(weapon)) continue;
      const std::string classname = fmt::format("weapon_{}", spec_of(weapon).name);
      hltas::give_class(gear, classname, settings);
      if (gear.carries(weapon)) plan_.gifts.push_back(classname);
    }
    plan_.draws = !wanted.empty() && gear.carries(wanted[0]) ? wanted[0] : gear.in_hand;
    const double speed =
        plan_.draws == Weapon::none ? bare.settings.weapon_speed : spec_of(plan_.draws).speed;
    if (speed < settings.speed_limit()) {
      (speed_key ? speed_key : start_["weapons"])
          .fail(fmt::format("on this map no script can give the player a speed of {:g}",
                            settings.speed_limit()),
                fmt::format("ask for {:g} at most, or splice the script into one of your own", speed));
    }
    // The game takes the lower of the two, so this stands in for a slower weapon.
    if (speed > settings.speed_limit()) settings.max_speed = settings.speed_limit();
  }

  const Value& root_;
  Value start_;
  Scenario asked_;
  hltas::HeaderPlan plan_;
};

}  // namespace

bool is_game_spawn(const Value& start) {
  return start["spawn"] && lower_case(start["spawn"].toml()) == "\"game\"";
}

void start_at_game_spawn(const Value& root, Scenario& scenario) {
  const Value key = root["start"]["spawn"];
  if (scenario.map.empty())
    key.fail("the game's own spawn needs a map", "name one under [world], or give a position instead");
  Settings settings = scenario.settings;
  if (settings.server == Server::multiplayer) {
    if (root["game"]["server"])
      root["game"]["server"].fail(
          "a server with several player slots cannot play a script",
          R"(write server = "deathmatch" or "training", or give start.spawn a number)");
    settings.server = Server::deathmatch;
  }
  const Value time = root["start"]["time"];
  const double earliest = hltas::earliest_start_ms(settings) / 1000.0;
  if (time.number_or(earliest) < earliest)
    time.fail("a script's header cannot get the player ready so early",
              fmt::format("write time = {:g} or more", earliest));
  const World world = read_world(root["world"], settings.build, 1, {settings.server});
  const auto spawn = hltas::game_spawn(*world.level);
  if (!spawn)
    key.fail("the map has no info_player_start, so the game has no spawn of its own",
             "give a spawn's number or a position instead");
  scenario.start.position = spawn->position;
  scenario.start_yaw = spawn->yaw;
}

Scenario as_loaded_by(const Value& root, const Scenario& asked, const hltas::Script& script) {
  const auto load = hltas::read_load(script, asked.map);
  if (!load) return asked;
  Scenario scenario = at_spawn(root, asked, *load);
  if (script.run_start > 0) skip_lead_in(scenario, script);
  if (!asked.world->level) {
    scenario.world = asked.world;
    scenario.start_world = asked.start_world;
    if (scenario.start.on_ground()) scenario.start.ground = 0;
  }
  read_tour_and_goal(root, scenario);
  return scenario;
}

Scenario with_header(const Value& root, const Scenario& asked) {
  if (asked.map.empty() || !asked.opening.text.empty()) return asked;
  return HeaderPlanner(root, asked).scenario();
}

}  // namespace strafeopt::goldsrc
