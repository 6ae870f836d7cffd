#include "goldsrc/search/explore/obstacles.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <unordered_set>

#include "core/point_text.hpp"
#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/game/world/trace.hpp"
#include "goldsrc/search/explore/floor_profile.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr std::size_t kPlacesNamed = 3;
constexpr double kPlacesApart = 512;
constexpr double kDoorReach = 80;
// How far from a place other footing is looked for.
constexpr int kGapReach = 896;

std::string openers_of(const Level& level, Slot door) {
  const std::vector<bool> causes = causes_of(level, {&door, 1});
  std::vector<std::string> openers;
  bool has_logic = false;
  for (Slot slot = 1; slot < static_cast<Slot>(causes.size()) && openers.size() < kPlacesNamed; ++slot) {
    if (!causes[slot] || slot == door) continue;
    const Blueprint& keys = level.blueprints[slot];
    if (keys.kind == EntityKind::automatic) openers.emplace_back("the map itself, from its start");
    has_logic = true;
    if (!keys.is_brush()) continue;
    const EntityInfo opener = describe(level, slot);
    openers.push_back(opener.title() + " at " + point_text(opener.box.centre()));
  }
  if (level.blueprints[door].is_usable) openers.emplace_back("the use key");
  if (!openers.empty()) return fmt::format("which is worked by {}", fmt::join(openers, " or "));
  return has_logic ? "which only the map's own logic works" : "which no modelled entity opens";
}

class ObstacleFinder {
 public:
  ObstacleFinder(const Scenario& scenario, const Footing& footing,
                 std::span<const search::Descriptor> reached)
      : scenario_(scenario), footing_(footing), reached_(reached) {
    for (const search::Descriptor& descriptor : reached) {
      if (!descriptor.is_sparse) visited_.insert(cell_of(descriptor.position, Medium::ground, 0, 2));
    }
  }

  std::string beyond(const search::Descriptor& place) const {
    if (auto door = door_near(place.position)) return *door;
    const auto spot = new_footing_from(place);
    if (!spot) return "no new footing is in sight";
    // The nearest take-off, which need not be the place itself.
    const auto apart = [&](const search::Descriptor& descriptor) {
      return descriptor.is_sparse ? INFINITY
                                  : horizontal_length(*spot - descriptor.position) +
                                        2 * std::max<double>(0, spot->z - descriptor.position.z) +
                                        std::max<double>(0, descriptor.position.z - place.position.z - 64);
    };
    const Vec3 take_off = std::ranges::min_element(reached_, {}, apart)->position;
    const auto found = first_break_in_floor(scenario_, take_off, *spot);
    return found ? text_of(*found) : "a trace from there shows no obstacle";
  }

 private:
  std::string text_of(const FloorBreak& found) const {
    const Vec3 way = found.to - found.from;
    const std::string ends = fmt::format("from {} to {}", point_text(found.from), point_text(found.to));
    if (found.kind == FloorBreak::Kind::ledge)
      return fmt::format("beyond it is a ledge {:.0f} units high, {}", way.z, ends);
    if (found.kind == FloorBreak::Kind::gap)
      return fmt::format("beyond it is a gap of about {:.0f} units, {}", found.gap(), ends);
    return fmt::format(
        "beyond it is a drop of {:.0f} units, {}, whose fall {}", -way.z, ends,
        found.damage >= scenario_.start.health ? "kills" : "costs more than goal.max_fall_damage");
  }

  // Whether the door is what a player meets on walking at it, and nobody has stood behind it.
  bool bars_the_way(Slot slot, const Box& box, const Vec3& feet) const {
    const Vec3 centre = feet + Vec3{0, 0, 18 + scenario_.settings.step_size};
    const Vec3 way = unit(horizontal(box.nearest(centre) - centre));
    if (trace(scenario_.scene(), Hull::ducked, r(centre), r(centre + way * kDoorReach)).entity != slot)
      return false;
    const Box beside = box.grown({kDoorReach, kDoorReach, kDoorReach});
    return std::ranges::none_of(reached_, [&](const search::Descriptor& descriptor) {
      const Vec3 other = descriptor.position + Vec3{0, 0, 18};
      return beside.contains(other) && dot(other - box.centre(), way) > 0 &&
             trace(scenario_.scene(), Hull::point, r(other), r(centre)).entity == slot;
    });
  }

  std::optional<std::string> door_near(const Vec3& feet) const {
    const Level* level = scenario_.world->level.get();
    for (Slot slot = 1; level != nullptr && slot < static_cast<Slot>(level->blueprints.size()); ++slot) {
      const Blueprint& keys = level->blueprints[slot];
      const bool is_locked = (keys.kind == EntityKind::door || keys.kind == EntityKind::wall_toggle) &&
                             (keys.name != 0 || keys.master != 0);
      if ((!is_locked && keys.kind != EntityKind::breakable) ||
          level->entities[slot].solidity != Solidity::solid)
        continue;
      const EntityInfo door = describe(*level, slot);
      if (door.box.distance(feet + Vec3{0, 0, 36}) > kDoorReach || !bars_the_way(slot, door.box, feet))
        continue;
      return is_locked
                 ? fmt::format("beside it is a locked door, {}, {}", door.title(), openers_of(*level, slot))
                 : fmt::format("beside it is {}, which may have to be shot", door.title());
    }
    return std::nullopt;
  }

  bool is_in_sight(const Vec3& from, const Vec3& to) const {
    const auto is_clear = [&](const Vec3& a, const Vec3& b) {
      return trace(scenario_.scene(), Hull::point, r(a), r(b)).fraction == 1;
    };
    const Vec3 corner{from.x, from.y, std::max(from.z, to.z) + 30};
    return is_clear(from + Vec3{0, 0, 18}, corner) && is_clear(corner, to + Vec3{0, 0, 30});
  }

  // The footing that nobody stood on which is nearest, with a liking for the goal's side.
  std::optional<Vec3> new_footing_from(const search::Descriptor& place) const {
    const Goal& goal = scenario_.goal;
    const Box* box =
        next_box(goal, {.waypoint = std::min<int>(place.stage, static_cast<int>(goal.waypoints.size())),
                        .timer_start = place.is_free ? 0 : 1});
    std::optional<Vec3> best;
    double least = INFINITY;
    for (int x = -kGapReach; x <= kGapReach; x += static_cast<int>(Footing::kColumnWidth)) {
      for (int y = -kGapReach; y <= kGapReach; y += static_cast<int>(Footing::kColumnWidth)) {
        for (const Spot& spot : footing_.column_at(place.position.x + static_cast<float>(x),
                                                   place.position.y + static_cast<float>(y))) {
          const Vec3 way = spot.feet - place.position;
          const double cost =
              length(way) + 4 * std::max(0.0, -way.z) + (box != nullptr ? box->distance(spot.feet) / 2 : 0);
          if (cost >= least || spot.medium != Medium::ground || (horizontal_length(way) < 96 && way.z < 40) ||
              visited_.contains(cell_of(spot.feet, Medium::ground, 0, 2)) ||
              !is_in_sight(place.position, spot.feet))
            continue;
          least = cost;
          best = spot.feet;
        }
      }
    }
    return best;
  }

  const Scenario& scenario_;
  const Footing& footing_;
  std::span<const search::Descriptor> reached_;
  std::unordered_set<std::uint64_t> visited_;
};

}  // namespace

std::vector<std::string> describe_obstacles(const Scenario& scenario, const Footing& footing,
                                            std::span<const search::Descriptor> reached, bool was_stopped) {
  const ObstacleFinder finder(scenario, footing, reached);
  std::vector<Vec3> named;
  std::vector<std::string> notes;
  if (!reached.empty() && reached[0].is_free) notes.emplace_back("the timer was never started");
  if (was_stopped) {
    notes.push_back("the furthest place reached is " + point_text(reached[0].position));
    return notes;
  }
  for (const search::Descriptor& descriptor : reached) {
    if (named.size() == kPlacesNamed ||
        (!named.empty() && (descriptor.is_sparse || descriptor.stage != reached[0].stage)))
      break;
    if (std::any_of(named.begin(), named.end(),
                    [&](const Vec3& other) { return length(other - descriptor.position) < kPlacesApart; }))
      continue;
    notes.push_back(fmt::format("{} is {}; {}",
                                named.empty() ? "the furthest place reached" : "another far place",
                                point_text(descriptor.position), finder.beyond(descriptor)));
    named.push_back(descriptor.position);
  }
  return notes;
}

}  // namespace strafeopt::goldsrc
