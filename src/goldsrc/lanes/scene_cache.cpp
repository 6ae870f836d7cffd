#include "goldsrc/lanes/scene_cache.hpp"

#include <atomic>
#include <utility>

#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/game/world/region.hpp"
#include "goldsrc/lanes/airborne_step.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr Box kEverywhere{{-1e30, -1e30, -1e30}, {1e30, 1e30, 1e30}};
// How far one command may carry the player for a cut scene to serve.
constexpr double kFrameReach = 38;
// Jumps, ladders and currents add less speed than this within one command.
constexpr double kSuddenSpeed = 1300;

constexpr int kSlotBits = 13;
constexpr int kShelves = 3;
// A scene with no more nodes than this is not worth cutting further.
constexpr std::size_t kSmallScene = 8;
constexpr int kAxisBits = 21;
constexpr double kMiddleCell = 1 << (kAxisBits - 1);

constexpr double kOpenRegionCell = 64;
// A region is carved in the scene of a place this far ahead.
constexpr double kOpenRegionLead = 32;
constexpr Vec3 kOpenRegionReach{256, 256, 256};

std::atomic<std::uint64_t> caches_made = 0;

std::uint64_t cell_key(const Vec3& p, double per_cell) {
  const auto index = [&](double x) {
    return static_cast<std::uint64_t>(
        static_cast<std::int64_t>(std::clamp(x * per_cell + kMiddleCell, 0.0, 2 * kMiddleCell - 1)));
  };
  return index(p.x) | index(p.y) << kAxisBits | index(p.z) << 2 * kAxisBits;
}

std::size_t slot_of(std::uint64_t key) { return key * 0x9E3779B97F4A7C15U >> (64 - kSlotBits); }

class SceneCutter {
 public:
  SceneCutter(const Scene& whole, const Box& box) : whole_(whole), box_(box) {}

  Scene cut() {
    part_.world_contents = copy(whole_.world_contents, box_);
    part_.conveyors = whole_.conveyors;
    for (Body solid : whole_.solids) {
      if (narrow(solid)) part_.solids.push_back(solid);
    }
    for (Volume volume : whole_.volumes) {
      if (narrow(volume.body)) part_.volumes.push_back(volume);
    }
    for (Ladder ladder : whole_.ladders) {
      // A climber traces to the ladder's centre, however far away that is.
      const int point_hull = ladder.body.heads[0];
      if (!narrow(ladder.body)) continue;
      ladder.body.heads[0] = copy(point_hull, kEverywhere);
      part_.ladders.push_back(ladder);
    }
    for (Trigger trigger : whole_.triggers) {
      if (trigger.bounds.grown({20, 20, 40}).overlaps(box_) && narrow(trigger.body))
        part_.triggers.push_back(trigger);
    }
    const bool has_more = part_.solids.size() > 1 || !part_.volumes.empty() || !part_.ladders.empty();
    part_.has_entities =
        whole_.has_entities && (has_more || (!part_.solids.empty() && part_.solids[0].entity != 0));
    return std::move(part_);
  }

 private:
  // False if nothing of the body is left.
  bool narrow(Body& body) {
    const Box box = local_box(body, box_);
    for (auto& head : body.heads) head = copy(head, box);
    return body.heads != Body{}.heads;
  }

  int copy(int node, const Box& box) {
    if (node < 0) return node;
    Node kept = whole_.nodes[node];
    const auto [low, high] = heights_over(kept.plane, box);
    if (low >= 0 || high < 0) return copy(kept.children[low >= 0 ? 0 : 1], box);
    for (auto& child : kept.children) child = copy(child, box);
    // A plane between two solids can still end a trace that starts in one.
    if (kept.children[0] == kept.children[1] && kept.children[0] != kSolid) return kept.children[0];
    part_.nodes.push_back(kept);
    return static_cast<int>(part_.nodes.size()) - 1;
  }

  const Scene& whole_;
  Box box_;
  Scene part_;
};

bool holds_water(const Scene& scene, int node) {
  return node < 0 ? is_wet(node)
                  : holds_water(scene, scene.nodes[node].children[0]) ||
                        holds_water(scene, scene.nodes[node].children[1]);
}

// Drops the point hull from a scene with no water and no ladder, and says whether it was one.
bool dry_out(Scene& scene, const Box& box) {
  if (!scene.volumes.empty() || !scene.ladders.empty() || holds_water(scene, scene.world_contents))
    return false;
  const bool had_point_hull = std::exchange(scene.world_contents, kEmpty) >= 0;
  for (Body& solid : scene.solids) solid.heads[0] = kEmpty;
  if (had_point_hull) scene = cut_scene(scene, box);
  return true;
}

}  // namespace

Scene cut_scene(const Scene& scene, const Box& box) {
  return SceneCutter(scene, box.grown({0.5, 0.5, 0.5})).cut();
}

SceneCache::SceneCache(const Scene& whole, int shelf, double cell_size, const Vec3& margin,
                       const SceneCache* coarse)
    : whole_(whole),
      identity_(++caches_made),
      coarse_(coarse),
      shelf_(shelf),
      cell_size_(cell_size),
      per_cell_(1 / cell_size),
      margin_(margin) {}

const SceneCache::Entry& SceneCache::around(const Vec3& p) const {
  static thread_local std::vector<Entry> shelves;
  if (shelves.empty()) shelves.resize(std::size_t{kShelves} << kSlotBits);
  const std::uint64_t key = cell_key(p, per_cell_);
  Entry& entry = shelves[(shelf_ << kSlotBits) + slot_of(key)];
  if (entry.key != key || entry.owner != identity_) return fill(entry, key);
  if (entry.stand_in == nullptr) return entry;
  return entry.stand_in->filling == entry.filling ? *entry.stand_in : fill(entry, key);
}

const SceneCache::Entry& SceneCache::fill(Entry& entry, std::uint64_t key) const {
  Vec3 corner;
  for (int axis = 0; axis < 3; ++axis) {
    corner[axis] =
        (static_cast<double>(key >> axis * kAxisBits & ((1U << kAxisBits) - 1)) - kMiddleCell) * cell_size_;
  }
  const Box box = Box{corner, corner + Vec3{cell_size_, cell_size_, cell_size_}}.grown(margin_);
  const Entry* outer = coarse_ != nullptr ? &coarse_->around(box.centre()) : nullptr;
  const bool is_covered = outer != nullptr && outer->box.contains(box.min) && outer->box.contains(box.max);
  entry.owner = identity_;
  entry.key = key;
  entry.stand_in = is_covered && outer->scene.nodes.size() <= kSmallScene ? outer : nullptr;
  static thread_local std::uint64_t fillings = 0;
  entry.filling = entry.stand_in != nullptr ? outer->filling : ++fillings;
  if (entry.stand_in != nullptr) return *outer;
  // Far from the origin, rounding would eat the margin.
  const bool is_far = length(corner) > 1e6;
  entry.box = is_far ? kEverywhere : box;
  entry.scene = is_far ? whole_ : cut_scene(is_covered ? outer->scene : whole_, box);
  entry.is_dry = !is_far && dry_out(entry.scene, box);
  return entry;
}

// Downwards, edge friction looks 72 units before the move; upwards, a ducktap and a step or the eye add to
// it.
LocalStepper::LocalStepper(const Scene& whole, const Settings& settings)
    : settings_(settings),
      push_per_ms_(std::max(std::abs(settings.accelerate), std::abs(settings.air_accelerate)) *
                   settings.max_speed / 1000),
      district_cache_(whole, 0, 256, {144, 144, 144}),
      wide_cache_(whole, 1, 64, {144, 144, 144}, &district_cache_),
      cache_(whole, 2, 64,
             {kFrameReach + 2, kFrameReach + 2, kFrameReach + 30 + std::max(18.0, settings.step_size)},
             &district_cache_) {}

const SceneCache::Entry& LocalStepper::surroundings(const Vec3& position) const {
  // A long run in the open crosses more of the wide cache's cells than a core's cache holds, and needs none.
  const auto& district = district_cache_.around(position);
  return district.scene.nodes.size() <= kSmallScene ? district : wide_cache_.around(position);
}

bool LocalStepper::find_open_region(FreeRegion& region, Hull hull, const Vec3& p, const Vec3& step,
                                    std::span<const std::int16_t> left_out) const {
  // A region holds wherever it was carved from, so its place only says where to look. The newest is first.
  struct Kept {
    std::uint64_t owner = 0;
    FreeRegion region;
  };
  static thread_local std::vector<std::array<Kept, 6>> table(std::size_t{1} << (kSlotBits - 1));
  const std::uint64_t owner = 4 * cache_.identity() + static_cast<int>(hull);
  auto& kept = table[slot_of(cell_key(p, 1 / kOpenRegionCell) + (owner << 50U)) / 2];
  const auto is_left_out = [&](int entity) { return std::ranges::find(left_out, entity) != left_out.end(); };
  for (const Kept& one : kept) {
    if (one.owner != owner || !one.region.holds(p) || !one.region.holds(p + step)) continue;
    if (one.region.left_out != 0 && !is_left_out(one.region.left_out)) continue;
    region = one.region;
    return true;
  }
  const auto& near = cache_.around(p + step * (kOpenRegionLead / (length(step) + 1e-3)));
  // Mostly there is none because the frame meets something, and that is quicker seen than carved.
  const Vec3 end = p + step;
  const auto is_entered = [&](const Body& body, const Vec3& point) {
    return near.scene.contents_of(body, hull, point) == kSolid && !is_left_out(body.entity);
  };
  if (std::ranges::any_of(near.scene.solids,
                          [&](const Body& solid) {
                            return is_entered(solid, end - Vec3{0, 0, 2});
                          }) ||
      std::ranges::any_of(near.scene.triggers, [&](const Trigger& trigger) {
        return !trigger.is_healer && trigger.body.head(hull) >= 0 && is_entered(trigger.body, end);
      }))
    return false;
  const Box known = near.box.grown({-1, -1, -40});
  region.reset({known.nearest(p - kOpenRegionReach), known.nearest(p + kOpenRegionReach)});
  if (!carve_open_region(region, near.scene, hull, p, step, left_out)) return false;
  std::shift_right(kept.begin(), kept.end(), 1);
  kept[0] = {owner, region};
  return true;
}

bool LocalStepper::stays_near(const Player& player, int msec) const {
  return most_travel(player, msec) < kFrameReach;
}

double LocalStepper::most_travel(const Player& player, int msec) const {
  const auto size = [](const Vec3& v) { return std::abs(v.x) + std::abs(v.y) + std::abs(v.z); };
  double speed = length(player.velocity) + 2 * size(player.base_velocity) + push_per_ms_ * msec;
  for (const Conveyor& conveyor : cache_.whole().conveyors) {
    if (conveyor.entity == player.ground) speed += std::abs(conveyor.speed);
  }
  // Within these limits, no friction or bounce adds speed.
  const double overbounce = 1 + settings_.bounce * (1 - player.friction_scale);
  const bool is_tame = player.friction_scale >= 0 && player.friction_scale <= 1 && overbounce >= 0 &&
                       overbounce <= 2 && settings_.friction >= 0 && settings_.edge_friction >= 0 &&
                       std::abs(settings_.gravity * player.gravity_scale) < 1e4;
  return is_tame ? (speed + kSuddenSpeed) * msec * 0.001 : INFINITY;
}

Events LocalStepper::step_plainly(const BatchRules& rules, Player& player, const Command& command) const {
  if (!player.on_ground() && command.msec <= kLongestCommandMs && stays_near(player, command.msec)) {
    if (const auto& near = cache_.around(player.position); near.is_dry) {
      if (const auto events = step_airborne(near.scene, rules, player, command)) return *events;
    }
  }
  return step(player, command);
}

Events LocalStepper::step(const World& world, const BatchRules& rules, Player& player, WorldState& state,
                          const Command& command) const {
  if (!world.level) return step(player, command);
  const Cut cut = needs_whole_scene(*world.level, state, player) ? Cut{} : cut_for(player, command.msec);
  if (cut.near == nullptr) return goldsrc::step(world, settings_, player, state, command);
  Surroundings near{.scene = &cut.near->scene, .box = cut.near->box, .core = cut.core};
  if (cut.near->is_dry) near.reach = cut.reach;
  const auto wishes = cut.near->is_dry ? rules.wishes_of(player, command) : std::nullopt;
  if (wishes) near.wishes = &*wishes;
  return goldsrc::step(world, near, settings_, player, state, command);
}

LocalStepper::Cut LocalStepper::cut_for(const Player& player, int msec) const {
  const double travel = most_travel(player, msec);
  if (msec > kLongestCommandMs || !(travel < kFrameReach)) return {};
  const Vec3 p = player.position;
  // Edge friction looks 16 units ahead, but only before the move.
  const double aside = std::max(travel, 16.0) + 2;
  const Vec3 way = player.velocity * (msec * 0.001);
  const double spread = 1 + 0.5 * (std::abs(way.x) + std::abs(way.y));
  Box core = Box{p, p}.including(p + way).grown({spread, spread, 3});
  if (player.on_ground()) core.max.z += settings_.step_size;
  return {&cache_.around(p),
          Box{p, p}.grown({aside, aside, travel + 30 + std::max(44.0, settings_.step_size)}),
          {r(core.min), r(core.max)}};
}

Events LocalStepper::step_plainly(const World& world, const BatchRules& rules, Player& player,
                                  WorldState& state, const Command& command) const {
  if (!world.level) return step_plainly(rules, player, command);
  if (!player.on_ground() && player.water_level == 0 && is_at_rest(state) &&
      command.msec <= kLongestCommandMs && stays_near(player, command.msec)) {
    if (const auto& near = cache_.around(player.position);
        near.is_dry && !near.scene.has_entities && near.scene.triggers.empty()) {
      if (auto events = step_airborne(near.scene, rules, player, command)) {
        state.clock += command.msec * 0.001;
        events->msec = command.msec;
        return *events;
      }
    }
  }
  return step(world, rules, player, state, command);
}

Events LocalStepper::step(Player& player, const Command& command) const {
  if (stays_near(player, command.msec)) {
    const Player before = player;
    const Events events = goldsrc::step(scene_at(player.position), settings_, player, command);
    // The triggers after a teleport see the player at the far end.
    if (!events.has(kTeleported)) return events;
    player = before;
  }
  return goldsrc::step(cache_.whole(), settings_, player, command);
}

}  // namespace strafeopt::goldsrc
