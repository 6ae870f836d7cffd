// Where in a map each entity can be worked from.

#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/search/wiring/planner.hpp"

namespace strafeopt::goldsrc {
namespace {

// A jump and a duck lift the centre this far above a standing player's.
constexpr double kJumpLift = 45;
constexpr double kTallBerth = 128;
constexpr float kDoubtfulCost = 30;
constexpr float kOutOfReachCost = 200;

}  // namespace

Planner::Planner(const Scenario& scenario, std::vector<Vec3> entrances)
    : scenario_(scenario),
      entrances_(std::move(entrances)),
      props_(scenario),
      entity_penalties_(scenario.world->level->entities.size()) {
  constexpr int kMostFineBerths = 40'000;
  const SimState start = scenario.start_state();
  Plan first;
  const auto survey_and_plan = [&](const NavGraph::Extent& extent) {
    survey(extent);
    first = plan(start);
  };
  survey_and_plan({});
  if (first.is_clear()) return;
  if (!graph_->is_cut_short()) {
    // A narrow vent may lie between two columns.
    if (graph_->columns().size() >= kMostFineBerths * (first.is_found ? 1 : 3)) return;
    survey({.spacing = 8});
    if (graph_->is_cut_short()) survey({});
    return;
  }
  survey_and_plan({.keeps_near_entities = true});
  // Open country needs no fine grid.
  for (const double spacing : {32, 64}) {
    if (!first.is_found || (graph_->is_cut_short() && !first.is_clear()))
      survey_and_plan({.spacing = spacing});
  }
  if (!first.is_found) survey({.most_links = 2 * NavGraph::Extent{}.most_links});
}

void Planner::survey(const NavGraph::Extent& extent) {
  const Level& level = *scenario_.world->level;
  graph_.emplace(scenario_, props_, extent, entrances_);
  work_ += 4 * graph_->links().size();
  berth_penalties_.assign(graph_->columns().size(), 0);
  posts_.clear();
  for (const Slot slot : level.brushes) {
    if (!is_source(level, level.entities[slot])) continue;
    std::vector<Post> posts = posts_of(slot);
    // A player may get nearer to a small trigger than any column is.
    if (posts.empty() && level.entities[slot].kind == EntityKind::trigger_multiple)
      posts = posts_of(slot, extent.spacing);
    posts_.insert(posts_.end(), posts.begin(), posts.end());
  }
  std::stable_sort(posts_.begin(), posts_.end(),
                   [](const Post& a, const Post& b) { return a.berth < b.berth; });
}

template <class Visit>
void Planner::for_berths_over(const Box& range, Visit visit) const {
  const Columns& columns = graph_->columns();
  const auto steps = [&](int axis) {
    return static_cast<int>(std::min(1024.0, (range.max - range.min)[axis] / columns.spacing()));
  };
  for (int x = 0; x <= steps(0); ++x) {
    for (int y = 0; y <= steps(1); ++y) {
      const auto [first, end] =
          columns.berths_of(columns.column_near(range.min + Vec3{1.0 * x, 1.0 * y, 0} * columns.spacing()));
      for (int index = first; index < end; ++index) {
        if (graph_->is_reached(index)) visit(index);
      }
    }
  }
}

std::vector<Planner::Post> Planner::posts_round(Slot crate, const Box& box, const Vec3& spot) const {
  const Columns& columns = graph_->columns();
  const double reach = 24 + columns.spacing();
  std::vector<Post> posts;
  for_berths_over(box.grown({reach, reach, 0}), [&](int berth) {
    const Vec3 point = columns.point_of(berth);
    if (columns[berth].kind != Berth::Kind::open && point.z > box.min.z - 36 && point.z < box.max.z + 8)
      posts.push_back({berth, crate, static_cast<float>(horizontal_length(point - spot) / 100)});
  });
  return posts;
}

std::vector<Planner::Post> Planner::posts_of(Slot slot, double slack) const {
  const Level& level = *scenario_.world->level;
  const EntityState& entity = level.entities[slot];
  const Blueprint& keys = level.blueprints[slot];
  const Columns& columns = graph_->columns();
  const bool is_trigger = entity.solidity == Solidity::trigger || keys.kind >= EntityKind::trigger_multiple;
  const bool is_used = keys.is_usable && keys.kind != EntityKind::crate;
  const double reach = is_trigger || keys.kind == EntityKind::track_train ? slack
                       : is_used                                          ? kUseReach - 8
                                                                          : 24 + columns.spacing();
  const Box own = keys.kind == EntityKind::track_train ? Box{entity.origin, entity.origin}.grown({32, 32, 64})
                                                       : Box{entity.box.min, entity.box.max};
  const Box box = is_trigger ? own.grown({15, 15, 17}) : own;
  const Box range = box.grown(Vec3{reach, reach, 0} + Vec3{1, 1, 0} * columns.spacing());
  const Body body{keys.heads, entity.origin};
  const bool has_hull = is_trigger && slack == 0 && keys.model >= 0 && keys.kind != EntityKind::transition;
  std::vector<Post> posts;
  const auto consider = [&](int index) {
    const Berth& berth = columns[index];
    const Vec3 point = columns.point_of(index);
    const auto works_at = [&](double low, double high) {
      const Vec3 centre = with_z(point, std::clamp(box.centre().z, low, std::max(low, high)));
      if (box.distance(centre) > reach) return false;
      return !has_hull || scenario_.scene().contents_of(body, Hull::standing, centre) == kSolid;
    };
    // Nothing holds a player up in a tall open berth.
    const double top = berth.is_slice() ? berth.high
                       : berth.kind == Berth::Kind::open
                           ? std::min<double>(berth.high, berth.low + kTallBerth)
                           : std::min<double>(berth.roof, berth.low + 36);
    if (!is_trigger && berth.kind == Berth::Kind::open) return;
    if (works_at(berth.low + (berth.is_slice() ? 2 : 0), top))
      return posts.push_back({index, slot, slack > 0 ? kDoubtfulCost : 0});
    if (berth.is_slice()) return;
    if (works_at(berth.low, std::min<double>(berth.roof, top + kJumpLift)))
      return posts.push_back({index, slot, slack > 0 ? kDoubtfulCost : 0.5F});
    if (!works_at(berth.low, berth.high)) return;
    posts.push_back({index, slot, kOutOfReachCost});
    // It may be fallen through.
    for (const int link : graph_->links_to(index)) {
      const int from = graph_->links()[link].from;
      if (is_trigger && columns[from].low > box.min.z && graph_->links()[link].kind <= NavLink::Kind::jump)
        posts.push_back({from, slot, 1});
    }
  };
  for_berths_over(range, consider);
  return posts;
}

void Planner::doubt_berth(int berth, double radius, float seconds) {
  const Columns& columns = graph_->columns();
  const Vec3 centre = columns.point_of(berth);
  for_berths_over(Box{centre, centre}.grown({radius, radius, 0}), [&](int index) {
    if (std::abs(columns[index].height() - centre.z) < 24) berth_penalties_[index] += seconds;
  });
}

}  // namespace strafeopt::goldsrc
