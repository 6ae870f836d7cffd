#include "goldsrc/search/wiring/barriers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/point_text.hpp"
#include "core/text.hpp"
#include "goldsrc/analysis/visits.hpp"
#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/game/entities/knife.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr std::size_t kBarriersNamed = 4;

std::string text_of(const Level& level, const SimState& state, const Barrier& barrier) {
  if (barrier.kind == Barrier::Kind::wall)
    return fmt::format("the lowest way on is a climb of {:.0f} units at {}", barrier.to.z - barrier.from.z,
                       point_text(barrier.from));
  const EntityInfo entity = describe(level, barrier.slot);
  const std::string what = entity.title() + " at " + point_text(entity.box.centre());
  const Blueprint& keys = level.blueprints[barrier.slot];
  switch (barrier.kind) {
    case Barrier::Kind::sequence:
      if (keys.name == 0)
        return fmt::format(
            "only a monster opens the way, by {}, which starts by itself: give --assume-cues SECONDS", what);
      return fmt::format(
          "only a monster opens the way, by {}: give --assume-cues SECONDS, or time it in the game and add "
          "{}",
          what, cue_to_fill_in(level.names[keys.name]));
    case Barrier::Kind::fight:
      return fmt::format(
          "only a fight opens the way, with {}: time it in the game from something that is fired before, and "
          "add {}",
          what, cue_to_fill_in("NAME", level.names[keys.message]));
    case Barrier::Kind::global:
      return one_line(fmt::format("the way needs the global state '{}', which another map sets",
                                  level.names[keys.global]));
    case Barrier::Kind::crate:
      return fmt::format("the way needs {}, which only a monster sets off, or a crate that is out of reach",
                         what);
    case Barrier::Kind::hazard:
      return fmt::format("the way leads through {}, which kills", what);
    default:
      if (health_left(level, state.world, barrier.slot) && state.player.gear.carries(Tool::crowbar))
        return fmt::format("{} is in the way, and explodes if it is broken", what);
      if (health_left(level, state.world, barrier.slot))
        return fmt::format("{} is in the way, and the player has no crowbar; --items gives one", what);
      return fmt::format("the way needs {} to move, and nothing in reach works it", what);
  }
}

// The first link ahead that is more than a walk.
std::string next_difficulty(const Level& level, const NavGraph& graph, const Guide& guide, int berth) {
  constexpr int kLinksAhead = 24;
  for (int count = 0; berth >= 0 && count < kLinksAhead; ++count) {
    if (guide.next[berth] == -1) break;
    if (guide.next[berth] < 0)
      return "; it could not work " + describe(level, -1 - guide.next[berth]).title();
    const NavLink& link = graph.links()[guide.next[berth]];
    const Vec3 way = graph.columns().point_of(link.to) - graph.columns().point_of(link.from);
    const std::string end = point_text(graph.columns().point_of(link.to));
    if (link.kind == NavLink::Kind::jump)
      return fmt::format("; next is a jump of {:.0f} units to {}", horizontal_length(way), end);
    if (link.kind == NavLink::Kind::ride) return "; next is a ride to " + end;
    if (link.kind == NavLink::Kind::climb || link.kind == NavLink::Kind::wall)
      return fmt::format("; next is a climb of {:.0f} units to {}", way.z, end);
    if (way.z < -200) return fmt::format("; next is a drop of {:.0f} units to {}", -way.z, end);
    berth = link.to;
  }
  return "";
}

}  // namespace

std::string describe_plan(const Level& level, const Plan& plan) {
  std::vector<std::string> steps;
  steps.reserve(plan.steps.size());
  for (const Slot step : plan.steps) steps.push_back(describe(level, step).title());
  return steps.empty() ? "to wait" : fmt::format("{}", fmt::join(steps, ", then "));
}

std::vector<std::string> describe_barriers(const Scenario& scenario, Planner& planner, const SimState& state,
                                           const Guide& guide, int berth) {
  const Level& level = *scenario.world->level;
  std::vector notes{fmt::format("in {} the furthest place reached is {}{}", one_line(level.source->name),
                                point_text(state.player.position),
                                next_difficulty(level, planner.graph(), guide, berth))};
  Plan plan = planner.plan(state, Planner::kHonestWallFactor);
  // A sequence that has been started and waits for its monster shows only in a plan from the start, without
  // the doubts that the wait has raised.
  const auto has = [](const Plan& each, Barrier::Kind kind) {
    return std::ranges::count(each.barriers, kind, &Barrier::kind) > 0;
  };
  if (!plan.is_found || has(plan, Barrier::Kind::shut)) {
    Plan first = Planner(scenario).plan(scenario.start_state(), Planner::kHonestWallFactor);
    if (!plan.is_found || has(first, Barrier::Kind::sequence)) plan = std::move(first);
  }
  if (!plan.is_found) {
    notes.emplace_back("neither the map's wiring nor its shape shows a way to the exit");
    return notes;
  }
  if (!plan.steps.empty()) notes.push_back("the plan from there is " + describe_plan(level, plan));
  plan.barriers.resize(std::min(plan.barriers.size(), kBarriersNamed));
  for (const Barrier& barrier : plan.barriers) notes.push_back(text_of(level, state, barrier));
  return notes;
}

}  // namespace strafeopt::goldsrc
