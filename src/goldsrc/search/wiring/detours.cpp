#include "goldsrc/search/wiring/detours.hpp"

#include <set>

#include "goldsrc/game/campaign/exits.hpp"
#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/search/wiring/planner.hpp"

namespace strafeopt::goldsrc {
namespace {

const std::string& landmark_of(const Level& level, Slot exit) {
  return level.names[level.blueprints[exit].other_name];
}

// An env_global that can be fired; kNobody if the map has none.
Slot setter_of(const Level& level, const std::string& global) {
  for (Slot slot = 1; slot < static_cast<Slot>(level.blueprints.size()); ++slot) {
    const Blueprint& keys = level.blueprints[slot];
    if (keys.kind == EntityKind::global && keys.name != 0 && keys.amount != 0 &&
        level.names[keys.global] == global)
      return slot;
  }
  return kNobody;
}

// A landmark lies on the way between the two maps' changes, so it stands for where a player comes in.
std::vector<Vec3> entrances_of(const Level& level) {
  std::vector<Vec3> entrances;
  for (const Exit& exit : list_exits(level)) {
    if (const auto place = landmark_in(level, exit.landmark)) entrances.emplace_back(*place);
  }
  return entrances;
}

// The changes from `other` after which nothing bars the plan but global states that `other` can set.
MapCrossing way_back(Planner& planner, const Scenario& scenario, const MapFolder& folder,
                     const Level& other) {
  const Level& level = *scenario.world->level;
  MapCrossing back{level.source->name};
  std::set<std::string> globals;
  for (const Slot exit : usable_exits(folder, other, back.to)) {
    SimState state = scenario.start_state();
    state.player.position = landmark_in(level, landmark_of(other, exit)).value_or(Vec3f{});
    state.player.ducked = true;
    const Plan plan = planner.plan(state, Planner::kHonestWallFactor);

    const auto is_lifted = [&](const Barrier& barrier) {
      return barrier.kind == Barrier::Kind::global &&
             setter_of(other, level.names[level.blueprints[barrier.slot].global]) != kNobody;
    };
    if (!plan.is_found || !std::all_of(plan.barriers.begin(), plan.barriers.end(), is_lifted)) continue;
    back.landmarks.push_back(landmark_of(other, exit));
    if (plan.barriers.empty()) continue;
    // A plan takes one firing to be enough for anything, but each of two pumps may raise the water halfway.
    const std::vector<bool> causes = causes_of(level, plan.watched);
    for (Slot slot = 1; slot < static_cast<Slot>(causes.size()); ++slot) {
      const Blueprint& keys = level.blueprints[slot];
      if (causes[slot] && keys.global != 0 && keys.kind != EntityKind::global &&
          registers_in(level, state.world).global(keys.global) != 1 &&
          setter_of(other, level.names[keys.global]) != kNobody)
        globals.insert(level.names[keys.global]);
    }
  }
  back.globals.assign(globals.begin(), globals.end());
  return back;
}

}  // namespace

std::vector<Detour> list_detours(Scenario scenario, const MapFolder& folder, const std::string& shunned) {
  const Level& level = *scenario.world->level;
  std::set<std::string> neighbours;
  for (const Exit& exit : list_exits(level)) {
    if (exit.map != shunned && exit.map != scenario.goal.level &&
        !usable_exits(folder, level, exit.map).empty())
      neighbours.insert(exit.map);
  }
  std::vector<Detour> detours;
  if (neighbours.empty() || level.source->name == shunned) return detours;
  Planner planner(scenario, entrances_of(level));
  std::vector<Slot>& exits = scenario.goal.entity.value().finish.slots;
  const std::vector<Slot> onward = exits;
  for (const std::string& map : neighbours) {
    exits = onward;
    const MapCrossing back = way_back(planner, scenario, folder, *folder.map(map).level);
    if (back.landmarks.empty()) continue;
    for (const Slot exit : usable_exits(folder, level, map)) {
      const std::string& landmark = landmark_of(level, exit);
      // To come back the same way, with nothing done, gains nothing.
      if (back.globals.empty() && std::count(back.landmarks.begin(), back.landmarks.end(), landmark) > 0)
        continue;
      exits = {exit};
      if (planner.plan(scenario.start_state()).is_clear()) detours.push_back({{map, {landmark}}, back});
    }
  }
  return detours;
}

void narrow_goal(Goal& goal, World& world, const MapCrossing& crossing) {
  const auto own = std::make_shared<Level>(*world.level);
  world.level = own;
  Level& level = *own;
  for (const std::string& global : crossing.globals) goal.gates.push_back(setter_of(level, global));
  std::sort(goal.gates.begin(), goal.gates.end());
  const std::vector<bool> causes = causes_of(level, goal.gates);
  for (std::size_t slot = 0; slot < causes.size(); ++slot)
    level.is_bystander[slot] = level.is_bystander[slot] && !causes[slot];
  if (crossing.landmarks.empty()) return;
  Targets& finish = goal.entity.value().finish;
  std::erase_if(finish.slots, [&](Slot exit) {
    return std::count(crossing.landmarks.begin(), crossing.landmarks.end(), landmark_of(level, exit)) == 0;
  });
  if (!finish.slots.empty()) finish.box = describe(level, finish.slots[0]).box;
}

}  // namespace strafeopt::goldsrc
