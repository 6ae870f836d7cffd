#include "engine/review/easy_way.hpp"

#include <map>

#include "core/dijkstra.hpp"
#include "goldsrc/analysis/floors.hpp"
#include "goldsrc/game/entities/bystanders.hpp"
#include "goldsrc/search/explore/course_model.hpp"
#include "search/explore/archive.hpp"

namespace strafeopt::goldsrc {
namespace {

using search::TransitionGraph;

// A jump of difficulty 1 costs this many seconds, and one a tenth harder five times as much. So a long row of
// blocks is preferred to one leap past them.
constexpr double kFullJumpSeconds = 10000;
// A fall is easy, but seldom what the mapper meant: one this deep counts as a full jump.
constexpr double kFullFall = 320;
constexpr double kLastMoveSecondsPerUnit = 0.3;
// Beyond this it was a surf or a push, whose floors say nothing.
constexpr double kMostDifficulty = 1.6;
// Places in one cube of this size share their crossings.
constexpr double kCrossingCube = 96;
// The moves do not say which were teleports. One ends this near to a destination, and further than any jump.
constexpr double kTeleportScatter = 96;
constexpr double kLongestJump = 400;
// A waypoint is too low for a jump that skips its block, and on one floor they are this far apart.
constexpr Box kAroundFeet{{-28, -28, 0}, {28, 28, 40}};
constexpr double kWaypointSpacing = 384;
// The easy way needs each block, and the fastest only some, so the survey is longer than a solve's.
constexpr double kSurveyRatio = 2;

// Dijkstra's search over the moves that exploration made. A flight may take several moves, so it is charged
// as it ends, from the last place that held the player.
class EasyWayFinder {
 public:
  EasyWayFinder(const Scenario& scenario, const Footing& footing, const TransitionGraph& graph)
      : scenario_(scenario), graph_(graph), places_(graph.size()) {
    for (int node = TransitionGraph::kGoal + 1; node < graph.size(); ++node) {
      Place& place = places_[node];
      place.medium = medium_at(feet(node));
      // A block that has begun to sink may be in the cell below its own.
      for (int lift = 0; lift <= 16 && place.surface == 0; lift += 4)
        place.surface = footing.surface_at(feet(node) + Vec3{0, 0, 1.0 * lift}, place.medium);
    }
  }

  std::vector<Box> waypoints(int start) {
    search_from(start);
    std::vector<int> way;
    for (int node = places_[TransitionGraph::kGoal].parent; node > 0; node = places_[node].parent)
      way.push_back(node);
    std::ranges::reverse(way);
    const Goal& goal = scenario_.goal;
    const int first_stage = goal.is_timed() ? 1 : 0;
    std::vector<Box> boxes;
    std::size_t own = 0;
    int last = start;
    for (const int node : way) {
      const int stage = graph_.node(node).stage - first_stage;
      while (static_cast<int>(own) < stage) boxes.push_back(goal.waypoints[own++]);
      if (stage < 0) last = node;
      if (stage < 0 || places_[node].medium != Medium::ground) continue;
      if (share_a_surface(node, last) && length(feet(node) - feet(last)) < kWaypointSpacing) continue;
      boxes.push_back(kAroundFeet.moved(feet(last = node)));
    }
    boxes.insert(boxes.end(), goal.waypoints.begin() + static_cast<std::ptrdiff_t>(own),
                 goal.waypoints.end());
    return boxes;
  }

 private:
  struct Place {
    Medium medium = Medium::ground;
    std::uint32_t surface = 0;
    double cost = INFINITY;
    int parent = TransitionGraph::kNone;
    // The last node on the way here, itself included, that is not in the air.
    int support = 0;
  };

  Vec3 feet(int node) const { return graph_.node(node).course.from; }

  bool share_a_surface(int a, int b) const {
    return places_[a].surface == places_[b].surface && places_[a].surface != 0;
  }

  Medium medium_at(const Vec3& feet) const {
    const Scene& scene = scenario_.scene();
    const Vec3 centre = feet + Vec3{0, 0, half_height(Hull::standing)};
    const auto holds = [&](const Ladder& ladder) {
      return scene.contents_of(ladder.body, Hull::standing, centre) != kEmpty;
    };
    if (std::ranges::any_of(scene.ladders, holds)) return Medium::ladder;
    if (is_wet(scene.contents(centre))) return Medium::water;
    return has_floor(scenario_, feet) ? Medium::ground : Medium::air;
  }

  bool is_teleport(const Vec3& from, const Vec3& to) const {
    return length(to - from) > kLongestJump &&
           std::ranges::any_of(scenario_.scene().triggers, [&](const Trigger& trigger) {
             return trigger.kind == Trigger::Kind::teleport &&
                    horizontal_length(trigger.vector - to) < kTeleportScatter &&
                    trigger.bounds.distance(from) < kLongestJump;
           });
  }

  double difficulty(const Vec3& from, const Vec3& to) const {
    if (is_teleport(from, to)) return 0;
    const Crossing crossing = narrowest_crossing(scenario_, from, to);
    const double rise = crossing.to.z - crossing.from.z;
    // Only a lift or a push gets that high.
    if (rise > 2 * jump_reach(scenario_.settings)) return 1;
    return std::min(std::max(crossing.difficulty(scenario_.settings), std::min(-rise / kFullFall, 1.1)),
                    kMostDifficulty);
  }

  double penalty(int from, int to) {
    const Place& first = places_[from];
    const Place& second = places_[to];
    if (share_a_surface(from, to) &&
        (first.medium != Medium::ground || length(feet(to) - feet(from)) < kCrossingCube))
      return 0;
    const auto cube = [&](int node, int axis) {
      return static_cast<int>(std::floor(feet(node)[axis] / kCrossingCube));
    };
    const auto [entry, is_new] = penalties_.try_emplace(
        {static_cast<int>(first.surface), static_cast<int>(second.surface), cube(from, 0), cube(from, 1),
         cube(from, 2), cube(to, 0), cube(to, 1), cube(to, 2)});
    if (is_new) {
      double power = difficulty(feet(from), feet(to));
      for (int squaring = 0; squaring < 4; ++squaring) power *= power;
      entry->second = kFullJumpSeconds * power;
    }
    return entry->second;
  }

  void search_from(int start) {
    Dijkstra<double> open;
    places_[start].support = start;
    open.relax(places_[start].cost, 0, start);
    while (const auto nearest = open.next([&](int node) { return places_[node].cost; })) {
      const auto [cost, node] = *nearest;
      if (node == TransitionGraph::kGoal) break;
      for (const TransitionGraph::Edge& edge : graph_.edges(node)) {
        Place& next = places_[edge.to];
        if (cost + edge.seconds >= next.cost) continue;
        const int support = places_[node].support;
        const bool lands = next.medium != Medium::air;
        const double total = cost + edge.seconds +
                             (edge.to == TransitionGraph::kGoal ? last_penalty(support)
                              : lands                           ? penalty(support, edge.to)
                                                                : 0);
        if (!open.relax(next.cost, total, edge.to)) continue;
        next.parent = node;
        next.support = lands ? edge.to : support;
      }
    }
  }

  // A finish has no place of its own, so the further from the goal that its move begins, the harder.
  double last_penalty(int from) const {
    const Goal& goal = scenario_.goal;
    const Box* box = next_box(goal, {.waypoint = static_cast<int>(goal.waypoints.size()), .timer_start = 1});
    return kLastMoveSecondsPerUnit * box->distance(feet(from));
  }

  const Scenario& scenario_;
  const TransitionGraph& graph_;
  std::vector<Place> places_;
  std::map<std::array<int, 8>, double> penalties_;
};

}  // namespace

std::optional<std::vector<Box>> easy_way(const Scenario& scenario, const search::Options& options,
                                         double most_frames) {
  Scenario quieter = scenario;
  const EntityGoal buttons = scenario.goal.entity.value_or(EntityGoal{});
  if (auto world = with_more_bystanders(*scenario.world, buttons.start.slots, buttons.finish.slots))
    quieter.world = std::move(world);
  const CourseModel model(quieter);
  TransitionGraph graph;
  search::WorkBudget budget(options, most_frames);
  search::Archive<CourseModel> archive(model, graph, budget, options.seed);
  while (!archive.best().finished && budget.left() > 0 && !budget.stopped()) archive.expand_round();
  if (!archive.best().finished) return std::nullopt;
  graph.update_costs_to_go();
  const double seconds = std::max<double>(archive.to_go(), search::kExploreTuning.short_route);
  const double end =
      budget.spent() + kSurveyRatio * options.effort_scale * seconds / model.frame_seconds() *
                           search::kExploreEfforts[static_cast<int>(options.effort)].survey_seconds;
  while (budget.spent() < end && !budget.stopped()) archive.expand_round();
  return EasyWayFinder(scenario, model.footing(), graph)
      .waypoints(graph.find(model.descriptor(model.start()).cell));
}

}  // namespace strafeopt::goldsrc
