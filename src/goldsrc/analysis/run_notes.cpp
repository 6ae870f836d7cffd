#include "goldsrc/analysis/run_notes.hpp"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "core/text.hpp"
#include "goldsrc/game/campaign/tour.hpp"
#include "goldsrc/game/entities/changes.hpp"
#include "goldsrc/game/entities/inspect.hpp"

namespace strafeopt::goldsrc {
namespace {

// Between the player's box and the entity's.
constexpr double kNearEntity = 48;
constexpr double kShortestSplitRun = 10;
constexpr std::size_t kMostSplits = 100;

// Those of a point class that do something only when they are fired have no place to come near.
bool has_a_body(const EntityInfo& entity) {
  constexpr std::array kBodies{"monster_", "hostage", "item_", "weapon_", "cycler_"};
  return !entity.model.empty() || std::any_of(kBodies.begin(), kBodies.end(), [&](const char* start) {
    return entity.classname.starts_with(start);
  });
}

std::optional<std::string> unmodelled_warning(const Level& level, const EntityInfo& entity,
                                              std::span<const Frame> frames, int before) {
  const Box near = entity.box.grown(half_size(Hull::standing) + Vec3{kNearEntity, kNearEntity, kNearEntity});
  const auto is_near = [&](const Frame& frame) { return near.contains(frame.player.position); };
  const auto first = has_a_body(entity) ? std::find_if(frames.begin(), frames.end(), is_near) : frames.end();
  const char* stand_in = entity.model.empty() ? "it is absent here" : "it holds still here";
  if (first != frames.end())
    return fmt::format("on frame {} the run comes near {}, which is not modelled; {}",
                       before + (first - frames.begin()) + 1, entity.title(), stand_in);
  if (!entity_in(level, frames.back().world, entity.slot).has_acted) return std::nullopt;
  return fmt::format("the run sets off {}, which is not modelled", entity.title());
}

}  // namespace

std::vector<std::string> entity_warnings(const Scenario& scenario, std::span<const Frame> frames,
                                         int before) {
  std::vector<std::string> warnings;
  if (!scenario.world->level || frames.empty()) return warnings;
  const Level& level = *scenario.world->level;
  for (const EntityInfo& entity : list_entities(level)) {
    const auto warning =
        entity.role == "unmodelled" ? unmodelled_warning(level, entity, frames, before) : std::nullopt;
    if (warning) warnings.push_back(*warning);
  }
  std::set<int> ridden;
  for (const Frame& frame : frames) {
    const int ground = frame.player.ground;
    if (level.was_entered || !level.owns(ground) || !level.entities[ground].is_pending() ||
        !ridden.insert(ground).second)
      continue;
    warnings.push_back(
        fmt::format("the run stands on {}, which moves by itself: it holds only if the game's clock reads {} "
                    "at the start",
                    describe(level, ground).title(), level.start.clock));
  }
  return warnings;
}

std::vector<std::string> landmark_warnings(std::span<const Frame> frames) {
  std::vector<std::string> warnings;
  for (const Frame& frame : frames) {
    if (!frame.events.has(kArrived)) continue;
    const Level& left = *frame.world.tour->left;
    const std::string& landmark = left.names[left.blueprints[frame.events.exit].other_name];
    if (!landmark_in(*frame.world.tour->here->level, landmark))
      warnings.push_back(one_line(
          fmt::format("{} lacks the landmark '{}', so the change from {} may put the player anywhere",
                      *frame.events.next_map, landmark, left.source->name)));
  }
  return warnings;
}

std::vector<Split> splits_by_map(std::span<const Frame> frames) {
  std::vector<Split> splits;
  std::int64_t msec = 0;
  for (const Frame& frame : frames) {
    msec += frame.command.msec;
    if (!frame.events.has(kArrived)) continue;
    const std::string& left = frame.world.tour->left->source->name;
    splits.push_back({one_line(left + " to " + *frame.events.next_map), static_cast<double>(msec) / 1000,
                      frame.player.position, left});
  }
  return splits;
}

std::vector<Split> splits_of(const Scenario& scenario, std::span<const Frame> frames, int first) {
  Vec3 position = first > 0 ? frames[first - 1].player.position : scenario.start.position;
  frames = frames.subspan(first);
  std::vector<double> ways;
  double seconds = 0;
  for (const Frame& frame : frames) {
    const double stride = length(frame.player.position - std::exchange(position, frame.player.position));
    ways.push_back((ways.empty() ? 0 : ways.back()) + (frame.events.has(kTeleported) ? 0 : stride));
    seconds += frame.command.msec / 1000.0;
  }
  std::vector<Split> splits;
  int quarter = seconds >= kShortestSplitRun ? 1 : 4;
  std::int64_t msec = 0;
  for (std::size_t index = 0; index < frames.size() && splits.size() < kMostSplits; ++index) {
    const Frame& frame = frames[index];
    msec += frame.command.msec;
    const auto add = [&](std::string label) {
      splits.push_back({std::move(label), static_cast<double>(msec) / 1000, frame.player.position});
    };
    if (quarter < 4 && ways[index] > ways.back() * quarter / 4)
      add(fmt::format("{}% of the way", 25 * quarter++));
    if (frame.events.has(kTeleported)) add("teleport");
    const bool stays_held = index > 0 && (frames[index - 1].command.buttons & kUse) != 0 &&
                            frames[index - 1].events.pressed == frame.events.pressed;
    if (frame.events.pressed != kNoEntity && !stays_held)
      add("press " + describe(*scenario.world->level, frame.events.pressed).title());
  }
  return splits;
}

}  // namespace strafeopt::goldsrc
