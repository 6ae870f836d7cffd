#include "goldsrc/game/campaign/travellers.hpp"

#include <utility>

#include "goldsrc/game/campaign/campaign_frame.hpp"
#include "goldsrc/game/world/region.hpp"

namespace strafeopt::goldsrc {
namespace {

// The leaves that can be seen from a point.
class Sight {
 public:
  Sight(const Scene& scene, const Visibility& visibility, const Vec3& point)
      : scene_(scene), visibility_(visibility) {
    int node = scene.world_contents;
    while (node >= 0) node = visibility.children[node][scene.nodes[node].plane.height(point) > 0 ? 0 : 1];
    const auto leaf = static_cast<std::size_t>(-1 - node);
    const int row = scene.world_contents >= 0 && leaf > 0 ? visibility.leaves[leaf].row : -1;
    sees_everything_ = row < 0 || visibility.rows.empty();
    const std::string& rows = visibility.rows;
    for (std::size_t at = row;
         !sees_everything_ && at < rows.size() && 8 * bits_.size() < visibility.leaves.size(); ++at) {
      const char byte = rows[at];
      bits_.append(byte != 0 || ++at == rows.size() ? 1 : static_cast<std::uint8_t>(rows[at]), byte);
    }
  }

  bool sees(const SolidExtent& box) const {
    return scene_.world_contents < 0 || sees(scene_.world_contents, {box.min, box.max});
  }

 private:
  bool sees(int node, const Box& box) const {
    if (node < 0) {
      const auto leaf = static_cast<std::size_t>(-1 - node);
      if (visibility_.leaves[leaf].contents == kSolid) return false;
      return sees_everything_ ||
             ((leaf - 1) / 8 < bits_.size() && (bits_[(leaf - 1) / 8] >> (leaf - 1) % 8 & 1) != 0);
    }
    const auto [low, high] = heights_over(scene_.nodes[node].plane, box);
    return (high >= 0 && sees(visibility_.children[node][0], box)) ||
           (low < 0 && sees(visibility_.children[node][1], box));
  }

  const Scene& scene_;
  const Visibility& visibility_;
  bool sees_everything_ = false;
  std::string bits_;
};

class Carrier {
 public:
  Carrier(StoredMap& from, WorldFrame& frame, Level& level, const Vec3f& shift, Tour& tour)
      : from_(from), old_(from.level), frame_(frame), level_(level), shift_(shift), tour_(tour) {
    for (const Slot exit : exits_to(old_, level.source->name)) {
      const Name landmark = old_.blueprints[exit].other_name;
      if (const auto point = landmark_in(old_, old_.names[landmark]))
        landmarks_.emplace_back(landmark, Sight(from.world->scene, *old_.source->visibility, *point));
    }
  }

  void run() {
    for (EntityState& entity : old_.entities) {
      const Blueprint& keys = old_.blueprint(entity);
      const bool is_own = entity.slot == entity.blueprint && entity.kind != EntityKind::inert;
      const bool is_global = is_own && keys.global_name != 0 && entity.kind != EntityKind::carried;
      const bool is_loose = entity.kind == EntityKind::carried || entity.kind == EntityKind::delay ||
                            entity.kind == EntityKind::item || (is_own && keys.is_loose);
      if (entity.is_asleep || entity.is_doomed || !(is_global || is_loose) || !travels(entity)) continue;
      is_global ? take_over(entity) : move_over(entity);
    }
  }

 private:
  // A messenger is the delay that is halted.
  bool travels(const EntityState& entity) const {
    if (entity.kind == EntityKind::carried) return true;
    const bool has_box = entity.filed != 0 || entity.kind == EntityKind::explosion;
    const SolidExtent box =
        has_box ? entity.box
                : SolidExtent{r(entity.origin - Vec3{1, 1, 1}), r(entity.origin + Vec3{1, 1, 1})};
    WorldState state;
    Events unused;
    const WorldFrame frame{old_,  from_.world->scene, {&from_.world->scene}, frame_.rules, state, nullptr,
                           unused};
    const bool is_messenger = entity.kind == EntityKind::delay && entity.is_halted;
    return std::any_of(landmarks_.begin(), landmarks_.end(), [&](const auto& landmark) {
      return (is_messenger || is_in_transition(frame, landmark.first, box)) && landmark.second.sees(box);
    });
  }

  void translate(Name& name) { name = level_.intern(old_.names[name]); }

  Blueprint translated(Blueprint keys) {
    for (Name* name :
         {&keys.name, &keys.target, &keys.kill_target, &keys.master, &keys.net_name, &keys.message,
          &keys.global, &keys.other_name, &keys.global_name, &keys.ends.front(), &keys.ends.back()})
      translate(*name);
    for (Blueprint::Cue& cue : keys.plan) translate(cue.name);
    keys.inputs.clear();
    return keys;
  }

  EntityState translated(EntityState entity, Slot slot) {
    entity.slot = entity.blueprint = slot;
    for (Name* name : {&entity.name, &entity.target, &entity.message}) translate(*name);
    if (entity.activator != kThePlayer) entity.activator = kNobody;
    entity.corner = entity.partner = entity.nodes[0] = entity.nodes[1] = kNobody;
    restore_times(entity, from_.clock, frame_.state.clock);
    return entity;
  }

  void move_over(EntityState& entity) {
    const auto slot = static_cast<Slot>(level_.entities.size());
    Blueprint keys = translated(old_.blueprint(entity));
    if (keys.kind != entity.kind) {
      keys = {.kind = entity.kind,
              .classname = entity.kind == EntityKind::item ? "item" : "",
              .kill_target = entity.kind == EntityKind::delay ? keys.kill_target : 0};
    }
    if (keys.is_box()) keys.heads.fill(kEmpty);
    EntityState moved = translated(entity, slot);
    entity = {.slot = entity.slot, .blueprint = entity.blueprint};
    moved.origin = r(moved.origin + shift_);
    if (keys.kind == EntityKind::explosion)
      moved.box = {r(moved.box.min + shift_), r(moved.box.max + shift_)};
    if (moved.kind == EntityKind::delay && std::exchange(moved.is_halted, false))
      think_at(moved, Think::act, 1.0 + moved.delay);
    const Vec3 centre = moved.origin + (keys.is_brush() ? (keys.mins + keys.maxs) * 0.5 : Vec3{});
    const Scene& scene = frame_.whole;
    if (moved.kind != EntityKind::carried &&
        contents_in(scene.node_data(), scene.world_contents, centre) == kSolid)
      return;
    if (moved.kind == EntityKind::carried && static_cast<Tool>(moved.count) == Tool::crowbar)
      level_.registers.crowbar = slot;
    // Slots that were taken after spawning have had no blueprints of their own.
    level_.blueprints.resize(slot);
    level_.blueprints.push_back(std::move(keys));
    level_.entities.push_back(moved);
    level_.registers.slot_count = slot + 1;
    if (moved.name != 0) level_.named[moved.name].push_back(slot);
    if (level_.blueprints.back().is_brush()) place(frame_, level_.entities.back());
  }

  void take_over(const EntityState& entity) {
    Blueprint keys = translated(old_.blueprint(entity));
    const auto twin =
        std::find_if(level_.blueprints.begin(), level_.blueprints.end(), [&](const Blueprint& other) {
          return other.global_name == keys.global_name && other.classname == keys.classname;
        });
    Tour::Global& global = tour_.globals[level_.names[keys.global_name]];
    if (twin == level_.blueprints.end() || global.owner != old_.source->name) return;
    const auto slot = static_cast<Slot>(twin - level_.blueprints.begin());
    EntityState& own = level_.entities[slot];
    if (own.kind != entity.kind) return;
    global.owner = level_.source->name;
    EntityState moved = translated(entity, slot);
    const Vec3f offset = r(r(shift_ - twin->mins) + keys.mins);
    const bool has_ends =
        keys.kind != EntityKind::pendulum && keys.kind != EntityKind::wheel && !keys.rotates;
    const bool glides = has_ends && keys.kind != EntityKind::crate;
    for (Vec3f* position : {&moved.origin, has_ends ? &keys.home : nullptr, has_ends ? &keys.away : nullptr,
                            glides ? &moved.destination : nullptr}) {
      if (position != nullptr && (*position != Vec3f{})) *position = r(*position + offset);
    }
    keep_own_keys(*twin, keys);
    moved.name = own.name;
    moved.target = own.target;
    *twin = std::move(keys);
    own = moved;
    resume(own, entity);
    if (twin->is_brush()) place(frame_, own);
  }

  static void keep_own_keys(const Blueprint& own, Blueprint& keys) {
    keys.model = own.model;
    keys.heads = own.heads;
    keys.large_head = own.large_head;
    keys.mins = own.mins;
    keys.maxs = own.maxs;
    keys.name = own.name;
    keys.target = own.target;
  }

  void resume(EntityState& own, const EntityState& old) {
    if (own.kind == EntityKind::track_train) {
      own.is_eager = false;
      think_after(own, Think::find_nearest_track, 0.1);
    } else if (own.kind == EntityKind::track_change && !own.is_pending()) {
      think_after(own, Think::find_track, 1);
    } else if (own.kind == EntityKind::train && own.velocity != Vec3f{} && old.corner != kNobody) {
      own.target = level_.intern(old_.names[old_.entities[old.corner].name]);
      think_after(own, Think::depart, 0.1);
      if (first_named(frame_, own.target) != nullptr) return;
      own.velocity = {};
      own.due = 0;
    }
  }

  StoredMap& from_;
  Level& old_;
  WorldFrame& frame_;
  Level& level_;
  Vec3f shift_;
  Tour& tour_;
  std::vector<std::pair<Name, Sight>> landmarks_;
};

}  // namespace

void restore_times(EntityState& entity, double stored_clock, double clock) {
  for (float* time : {&entity.due, &entity.age, &entity.ready, &entity.last})
    restore_time(*time, stored_clock, clock);
}

void bring_travellers(StoredMap& from, WorldFrame& frame, Level& level, const Vec3f& shift, Tour& tour) {
  Carrier(from, frame, level, shift, tour).run();
}

}  // namespace strafeopt::goldsrc
