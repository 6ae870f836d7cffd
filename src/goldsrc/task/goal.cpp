#include "goldsrc/task/goal.hpp"

#include <fmt/format.h>

#include <bit>

#include "goldsrc/game/campaign/exits.hpp"
#include "goldsrc/game/entities/inspect.hpp"

namespace strafeopt::goldsrc {
namespace {

Verdict judge_harm(const Goal& goal, Progress& progress, const Player& player, const Events& events) {
  if ((goal.avoid_hurt && events.has(kHurt)) || (goal.avoid_burns && events.has(kBurnt)) ||
      player.health < goal.least_health)
    return Verdict::hurt;
  for (const Box& box : goal.keep_out) {
    if (box.contains(player.position)) return Verdict::kept_out;
  }
  if (const Ruleset& rules = ruleset_of(goal.build); events.landing_speed > rules.safe_fall) {
    progress.fall_damage += rules.fall_damage(events.landing_speed);
    if (progress.fall_damage > goal.max_fall_damage) return Verdict::fell;
  }
  return Verdict::running;
}

// Keeps the timer too.
bool finishes(const EntityGoal& goal, Progress& progress, const Player& player, const Events& events) {
  if (goal.kind == EntityGoal::Kind::touch) {
    const auto touched = events.touched();
    return std::any_of(touched.begin(), touched.end(), [&](int slot) { return goal.finish.has(slot); });
  }
  if (progress.timer_start > 0) progress.timer_ms += events.msec;
  if (events.pressed == kNoEntity) return false;
  if (goal.finish.has(events.pressed) && (goal.kind == EntityGoal::Kind::press || progress.timer_start > 0))
    return true;
  if (goal.is_started_by(player, events)) {
    progress.timer_start = progress.frame;
    progress.timer_ms = 0;
  }
  return false;
}

// A search does not follow the change, so it goes by the exit.
bool begins_level(const Goal& goal, const Events& events) {
  return events.has(kLeftLevel) && *events.next_map == goal.level &&
         (events.has(kArrived) || (goal.entity && goal.entity->finish.has(events.exit)));
}

bool has_all_required(const Goal& goal, const Progress& progress) {
  return (goal.required & ~TechniqueSet{progress.techniques.used}) == 0;
}

Verdict judge_goal(const Goal& goal, Progress& progress, const Player& player, const Events& events) {
  if (const Verdict harm = judge_harm(goal, progress, player, events); harm != Verdict::running) return harm;
  if (goal.names_techniques()) {
    progress.techniques.see(player, events, goal.speed_limit);
    if ((progress.techniques.used & goal.forbidden) != 0) return Verdict::foul;
  }
  const auto waypoints = static_cast<int>(goal.waypoints.size());
  while (progress.waypoint < waypoints && goal.waypoints[progress.waypoint].contains(player.position)) {
    ++progress.waypoint;
  }
  if (goal.measures_jump()) {
    const auto result = progress.jump.see(goal.objective->jump, goal.frame_ms, player, events);
    if (result == JumpLog::Result::spoilt) return Verdict::foul;
    if (result == JumpLog::Result::pending)
      return progress.frame < goal.objective->frames ? Verdict::running : Verdict::unmet;
  }
  const bool due = !goal.level.empty() ? begins_level(goal, events)
                   : goal.reach        ? goal.reach->contains(player.position)
                   : goal.entity       ? finishes(*goal.entity, progress, player, events)
                                       : progress.frame == goal.objective->frames || goal.measures_jump();
  if (!due) return Verdict::running;
  if (progress.waypoint == waypoints && goal.arrival.holds(player) && has_all_required(goal, progress))
    return Verdict::reached;
  return goal.objective ? Verdict::unmet : Verdict::running;
}

}  // namespace

double Objective::value(const Player& player, const Settings& settings) const {
  switch (kind) {
    case Kind::speed:
      return horizontal_length(player.velocity);
    case Kind::height:
      return player.position.z;
    case Kind::energy:
      return dot(player.velocity, player.velocity) / 2 + settings.gravity * player.position.z;
    case Kind::position:
      return dot(player.position, direction);
    case Kind::velocity:
      return dot(player.velocity, direction);
    case Kind::jump_distance:
      break;
  }
  return 0;
}

bool Arrival::holds(const Player& player) const {
  const double speed = horizontal_length(player.velocity);
  if (speed < min_speed || speed > max_speed) return false;
  if (heading && (speed == 0 || dot(player.velocity, *heading) < speed * heading_cosine)) return false;
  return !on_ground || *on_ground == player.on_ground();
}

Verdict judge(const Goal& goal, Progress& progress, const Player& player, const Events& events) {
  ++progress.frame;
  if (player.stuck) return Verdict::stuck;
  if (player.health <= 0) return Verdict::dead;
  if (events.has(kBlasted | kReloaded)) return events.has(kBlasted) ? Verdict::blasted : Verdict::reloaded;
  const Verdict verdict = goal.is_set() ? judge_goal(goal, progress, player, events) : Verdict::running;
  return verdict == Verdict::running && events.has(kLeftLevel) && !events.has(kArrived) ? Verdict::left_level
                                                                                        : verdict;
}

void aim_at_next_map(Goal& goal, const World& world, const WorldState& state) {
  const Level& level = *world.level;
  auto& maps = goal.itinerary;
  const MapFolder& folder = *state.tour->folder;
  if (const auto here = std::find(maps.begin(), maps.end() - 1, level.source->name);
      here != maps.end() - 1 && usable_exits(folder, level, maps.front()).empty())
    maps.erase(maps.begin(), here + 1);
  if (usable_exits(folder, level, maps.front()).empty())
    maps = maps_between(folder, level.source->name, goal.level);
  if (maps.empty()) maps = {goal.level};
  const std::vector<Slot> exits = usable_exits(folder, level, maps.front());
  goal.entity = {EntityGoal::Kind::touch, {exits, exits.empty() ? Box{} : describe(level, exits[0]).box}};
}

std::optional<std::string> trick_miss(const Goal& goal, const Progress& progress, Verdict verdict) {
  const auto first_of = [](TechniqueSet set) { return technique_names()[std::countr_zero(set)]; };
  const TechniqueSet used = progress.techniques.used;
  if ((used & goal.forbidden) != 0)
    return fmt::format("frame {} uses '{}', which is forbidden", progress.frame,
                       first_of(used & goal.forbidden));
  if (verdict == Verdict::foul)
    return fmt::format("from frame {} on, this is not the kind of jump that the goal measures",
                       progress.frame);
  if (verdict != Verdict::running && verdict != Verdict::unmet) return std::nullopt;
  if (!has_all_required(goal, progress))
    return fmt::format("the run never uses '{}', which is required", first_of(goal.required & ~used));
  if (goal.measures_jump() && progress.jump.landing_speed == 0) return "no jump has landed by the end";
  return std::nullopt;
}

const Box* next_box(const Goal& goal, const Progress& progress) {
  if (goal.is_timed() && progress.timer_start == 0) return &goal.entity->start.box;
  if (progress.waypoint < std::ssize(goal.waypoints)) return &goal.waypoints[progress.waypoint];
  return goal.reach ? &*goal.reach : goal.entity ? &goal.entity->finish.box : nullptr;
}

double score_of(const Goal& goal, const Settings& settings, const Progress& progress, const Vec3& before,
                const Player& player) {
  if (goal.measures_jump())
    return progress.jump.distance(before, player, settings.gravity * player.gravity_scale);
  if (goal.objective) return goal.objective->value(player, settings);
  if (goal.entity) return progress.frame - progress.timer_start;
  return progress.frame - 1 + goal.reach->entry_fraction(before, player.position);
}

}  // namespace strafeopt::goldsrc
