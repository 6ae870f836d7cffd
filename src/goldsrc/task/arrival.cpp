#include "goldsrc/task/arrival.hpp"

#include "goldsrc/game/campaign/exits.hpp"
#include "goldsrc/game/entities/changes.hpp"
#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/game/world/trace.hpp"

namespace strafeopt::goldsrc {
namespace {

// A lift's ride or a scripted scene, in frames of 10 ms.
constexpr int kLongestRide = 9000;
constexpr std::size_t kPlacesTried = 4;
// A trigger may fill little of its box.
constexpr std::size_t kTouchesTried = 200;
// In units of distance from the place that is wanted.
constexpr double kDuckingCost = 200;
constexpr double kFloatingCost = 600;

class Entrance {
 public:
  Entrance(const Scenario& scenario, const std::string& previous)
      : scenario_(scenario),
        name_(scenario.world->level->source->name),
        world_(scenario.start_world.tour->folder->map(previous)),
        level_(*world_.level),
        start_(level_.start) {
    start_.tour = scenario.start_world.tour;
    for (int frame = 0; frame < 100; ++frame) pass_time(world_, start_, 10);
  }

  std::optional<SimState> arrival() const {
    for (const bool is_forced : {false, true}) {
      for (const Exit& exit : list_exits(level_)) {
        const auto here = landmark_in(level_, exit.landmark);
        const auto there = landmark_in(*scenario_.world->level, exit.landmark);
        if (exit.map != name_ || !here || !there) continue;
        if (auto state =
                is_forced ? at_landmark(exit, *here, *there - *here) : by(exit, *here, *there - *here))
          return state;
      }
    }
    return std::nullopt;
  }

 private:
  std::optional<SimState> by(const Exit& exit, const Vec3& landmark, const Vec3& shift) const {
    for (const Slot source : exit.sources) {
      const Box box = describe(level_, source).box;
      const double reach = level_.blueprints[source].kind == EntityKind::button ? 48 : 0;
      for (const Player& player : places_in(box.grown({reach, reach, reach}), box.centre(), {})) {
        if (auto state = wait_for_change(player, source, kLongestRide)) return state;
      }
    }
    if (!exit.is_touched) return std::nullopt;
    if (auto state = by_lift(exit)) return state;
    // The landmark lies between the two maps' changes, so on the side from which a player comes.
    const Box box = describe(level_, exit.slot).box.grown({15, 15, 17});
    for (const Player& player : places_in(box, landmark, shift, kTouchesTried)) {
      if (auto state = wait_for_change(player, kNobody, 2)) return state;
    }
    return std::nullopt;
  }

  // A lift that is one entity in both maps, and whose shaft the change lies across, brings the player along.
  std::optional<SimState> by_lift(const Exit& exit) const {
    const Box change = describe(level_, exit.slot).box;
    for (const Slot slot : level_.brushes) {
      const EntityState& lift = entity_in(level_, start_, slot);
      const Blueprint& keys = level_.blueprint(lift);
      const Box box{lift.box.min, lift.box.max};
      if (keys.global_name == 0 || keys.name == 0 || keys.kind > EntityKind::train ||
          !change.contains(with_z(box.centre(), change.min.z)))
        continue;
      for (const Slot button : level_.usable) {
        if (level_.blueprints[button].kind != EntityKind::button ||
            level_.blueprints[button].target != keys.name)
          continue;
        for (const Player& player : places_in(box.grown({0, 0, 40}), box.centre(), {})) {
          if (auto state = wait_for_change(player, button, kLongestRide)) return state;
        }
      }
    }
    return std::nullopt;
  }

  std::optional<SimState> at_landmark(const Exit& exit, const Vec3& landmark, const Vec3& shift) const {
    for (const Player& player : places_in(Box{landmark, landmark}.grown({128, 128, 128}), landmark, shift)) {
      if (auto state = wait_for_change(player, exit.slot, 2)) return state;
    }
    return std::nullopt;
  }

  // The best few places for a player, well apart. With a shift, they are free in the next map too.
  std::vector<Player> places_in(const Box& box, const Vec3& wanted, const std::optional<Vec3>& shift,
                                std::size_t most = kPlacesTried) const {
    std::vector<std::pair<double, Player>> found;
    Scene scratch;
    const Scene& scene = scene_around(world_, {r(box.nearest(wanted))}, start_, scratch);
    const auto consider = [&](Player player) {
      if (scene.inside_solid(player.hull(), player.position)) return;
      const Trace below = trace(scene, player.hull(), player.position, r(player.position - Vec3{0, 0, 96}));
      const bool stands =
          below.normal.z >= kFloorNormal && below.end.z >= box.min.z - (player.ducked ? 0 : 18);
      if (stands) player.position = below.end;
      if (shift && scenario_.scene().inside_solid(player.hull(), r(player.position + *shift))) return;
      found.emplace_back(length(player.position - wanted) + (player.ducked ? kDuckingCost : 0) +
                             (stands ? 0 : kFloatingCost),
                         player);
    };
    constexpr int kSteps = 12;
    const Vec3 size = box.max - box.min;
    for (int index = 0; index < kSteps * kSteps * kSteps; ++index) {
      const auto share = [&](int stride) { return (index / stride % kSteps + 0.03) / (kSteps - 0.94); };
      const Vec3 point =
          box.min + Vec3{size.x * share(1), size.y * share(kSteps), size.z * share(kSteps * kSteps)};
      for (const bool ducked : {false, true}) consider(starting_player(point, {}, ducked));
    }
    std::stable_sort(found.begin(), found.end(),
                     [](const auto& a, const auto& b) { return a.first < b.first; });
    std::vector<Player> places;
    for (const auto& entry : found) {
      const auto is_near = [&](const Player& other) {
        return length(other.position - entry.second.position) < 32;
      };
      if (places.size() < most && std::none_of(places.begin(), places.end(), is_near))
        places.push_back(entry.second);
    }
    return places;
  }

  // One who came a little otherwise would not be in a floor or a wall of the new map.
  void free_player(SimState& state) const {
    Player& player = state.player;
    Scene scratch;
    const Scene& scene = scene_around(world_in(world_, state.world), player, state.world, scratch);
    for (const double step : {0, 1, 4, 18, 36, 72}) {
      for (const Vec3& way : {Vec3{0, 0, 1}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}}) {
        if (scene.inside_solid(player.hull(), r(player.position + way * step))) continue;
        player.position = r(player.position + way * step);
        return;
      }
    }
  }

  std::optional<SimState> wait_for_change(Player player, Slot source, int frames) const {
    player.gear = scenario_.start.gear;
    // Whatever harms on the way is not the start's concern.
    player.health = 1e6;
    SimState state{player, start_};
    if (source != kNobody) set_off_from_afar(world_, scenario_.settings, state, source);
    const Command idle{.msec = 10, .buttons = player.buttons};
    for (int frame = 0; frame < frames && !state.player.stuck; ++frame) {
      const Events events = step(world_, scenario_.settings, state, idle);
      if (!events.has(kLeftLevel)) continue;
      if (!events.has(kArrived) || *events.next_map != name_) break;
      free_player(state);
      SimState later = state;
      for (int count = 0; count < 10; ++count) {
        if (step(world_, scenario_.settings, later, idle).has(kLeftLevel) || later.player.stuck)
          return std::nullopt;
      }
      return state;
    }
    return std::nullopt;
  }

  const Scenario& scenario_;
  std::string name_;
  const World& world_;
  const Level& level_;
  WorldState start_;
};

}  // namespace

bool arrive_from(const std::string& previous, Scenario& scenario) {
  auto arrival = Entrance(scenario, previous).arrival();
  if (!arrival) return false;
  auto world = std::make_shared<World>(*begin_here(scenario.world, arrival->world));
  Player player = starting_player(arrival->player.position, scenario.start.velocity, arrival->player.ducked);
  player.gravity_scale = arrival->player.gravity_scale;
  player.health = scenario.start.health;
  player.gear = scenario.start.gear;
  restart_level(*world, arrival->world, player, std::nullopt);
  scenario.start = player;
  scenario.start_world = world->level->start;
  scenario.start_world.tour = arrival->world.tour;
  scenario.world = std::move(world);
  return true;
}

}  // namespace strafeopt::goldsrc
