#include "goldsrc/search/wiring/nav_graph.hpp"

#include <numeric>
#include <unordered_set>

#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/search/wiring/linker.hpp"

namespace strafeopt::goldsrc {
namespace {

// The places within about 500 units of some entity. A map's lights, sounds and monsters' nodes mark where its
// maker expects a player. The sky, in which one can swim, is left out.
class Furnished {
 public:
  explicit Furnished(const Scenario& scenario) : scene_(scenario.scene()) {
    const Level& level = *scenario.world->level;
    for (const Entity& entity : level.source->entities) add(entity.vector("origin"));
    for (const Slot slot : level.brushes) add(describe(level, slot).box.centre());
  }

  bool contains(const Vec3& point) const {
    return cells_.contains(cell_at(point)) &&
           contents_in(scene_.node_data(), scene_.world_contents, point) != kSky;
  }

 private:
  static constexpr double kCellSize = 256;

  static std::int64_t cell_at(const Vec3& point) {
    const auto step = [](double value) { return std::llround(std::clamp(value / kCellSize, -500.0, 500.0)); };
    return (step(point.x) * 1024 + step(point.y)) * 1024 + step(point.z);
  }

  void add(const Vec3& point) {
    for (int x = -2; x <= 2; ++x) {
      for (int y = -2; y <= 2; ++y) {
        for (int z = -1; z <= 1; ++z)
          cells_.insert(cell_at(point + Vec3{1.0 * x, 1.0 * y, 1.0 * z} * kCellSize));
      }
    }
  }

  const Scene& scene_;
  std::unordered_set<std::int64_t> cells_;
};

bool is_over_wall(const NavLink& link) {
  return link.kind == NavLink::Kind::wall || link.needs[0].kind == Need::Kind::step;
}

}  // namespace

NavGraph::NavGraph(const Scenario& scenario, const Props& props, const Extent& extent,
                   std::span<const Vec3> entrances)
    : props_(props), columns_(scenario, props, extent.spacing) {
  // Over a wall there is often only the sky's floor.
  constexpr std::size_t kMostLinksOverWalls = 400'000;
  std::size_t most = extent.most_links;
  std::optional<Furnished> furnished;
  if (extent.keeps_near_entities) furnished.emplace(scenario);
  Linker linker(scenario, props, columns_, links_);
  const auto spread_from = [&](int berth) {
    out_.resize(columns_.size());
    if (berth < 0 || is_reached(berth)) return;
    if (furnished && columns_[berth].kind != Berth::Kind::open &&
        !furnished->contains(columns_.point_of(berth)))
      return;
    const auto first = static_cast<std::int32_t>(links_.size());
    linker.link(berth);
    out_[berth] = {first, static_cast<std::int32_t>(links_.size())};
  };
  spread_from(linker.berth_near(ducked_centre(scenario.start)));
  for (const Vec3& entrance : entrances) spread_from(linker.berth_near(entrance));
  // Breadth first, and over a wall only when all else is done.
  std::vector<int> walls;
  for (std::size_t next = 0, next_wall = 0;
       links_.size() < most && (next < links_.size() || next_wall < walls.size());) {
    if (next == links_.size()) {
      if (next_wall == 0) most = links_.size() + kMostLinksOverWalls;
      spread_from(walls[next_wall++]);
    } else if (const NavLink link = links_[next++]; is_over_wall(link)) {
      walls.push_back(link.to);
    } else {
      spread_from(link.to);
    }
  }
  is_cut_short_ = most == extent.most_links && links_.size() >= most;
  in_starts_.resize(columns_.size() + 2);
  for (const NavLink& link : links_) ++in_starts_[link.to + 2];
  std::partial_sum(in_starts_.begin(), in_starts_.end(), in_starts_.begin());
  in_.resize(links_.size());
  for (int index = 0; index < std::ssize(links_); ++index) in_[in_starts_[links_[index].to + 1]++] = index;
}

}  // namespace strafeopt::goldsrc
