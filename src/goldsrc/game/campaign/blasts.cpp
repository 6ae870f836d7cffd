// An env_explosion, whose `health` is its size.

#include "goldsrc/game/campaign/campaign_frame.hpp"
#include "goldsrc/game/entities/knife.hpp"

namespace strafeopt::goldsrc {
namespace {

enum ExplosionFlag : int { kHarmless = 1, kRepeats = 2 };

class Blast {
 public:
  Blast(WorldFrame& frame, const EntityState& explosion)
      : frame_(frame),
        box_(explosion.box),
        size_(explosion.health),
        from_(r(explosion.origin + Vec3{0, 0, 1})),
        is_in_water_(contents_at(frame, explosion.origin) == kWater) {}

  void spread() {
    frame_.has_seen_player = true;
    if (frame_.player != nullptr) reach_player();
    for (const Slot slot : frame_.level.brushes) {
      const EntityState& brush = frame_.get(slot);
      const int wetness = brush.kind == EntityKind::crate ? static_cast<int>(brush.count) : 0;
      if (!health_left(frame_.level, frame_.state, slot) || !may_reach(brush.box, wetness)) continue;
      const Trace hit = sweep_box(frame_, {.meets_player = true}, from_, r(centre_of(brush.box)));
      if (hit.fraction < 1 && hit.entity != slot) continue;
      damage(frame_, slot,
             hit.started_solid ? size_ : std::max(0.0, r(size_ - r(0.4) * length(r(from_ - hit.end)))));
    }
  }

 private:
  bool may_reach(const SolidExtent& box, int wetness) const {
    return is_within(box, from_, r(2.5 * size_)) && (is_in_water_ ? wetness > 0 : wetness < 3);
  }

  // The game aims at random, between half and 1.1 times the height of the eyes.
  void reach_player() {
    Player& player = *frame_.player;
    if (!may_reach(player_box(frame_), player.water_level)) return;
    const auto is_clear = [&](double share) {
      const Vec3f aim = r(player.position + Vec3{0, 0, share * player.eye});
      const Trace hit = sweep_box(frame_, {.meets_player = true}, from_, aim);
      return hit.fraction == 1 || hit.entity == kThePlayer;
    };
    const auto& harms = frame_.level.source->hosting.cast.blasts;
    if (player.gear.blasts < harms.size()) {
      if (is_clear(0.8)) harm(frame_, harms[player.gear.blasts++], &box_);
      return;
    }
    for (int tenths = 5; tenths <= 11; ++tenths) {
      if (is_clear(tenths / 10.0)) frame_.events.flags |= kBlasted;
    }
  }

  WorldFrame& frame_;
  SolidExtent box_;
  double size_;
  Vec3f from_;
  bool is_in_water_;
};

}  // namespace

void explode(WorldFrame& frame, EntityState& explosion) {
  const Blueprint& keys = frame.keys(explosion);
  const int flags = keys.kind == EntityKind::explosion ? keys.flags : 0;
  const Vec3f above = r(explosion.origin + Vec3{0, 0, 8});
  const Trace floor = sweep_box(frame, {.meets_monsters = false}, above, r(above - Vec3{0, 0, 40}));
  if (floor.fraction < 1)
    explosion.origin = r(floor.end + r(r(floor.normal * (explosion.health - 24.0)) * r(0.6)));
  if ((flags & kHarmless) == 0) Blast(frame, explosion).spread();
  if ((flags & kRepeats) == 0) think_at(explosion, Think::perish, frame.now + 0.3);
}

void set_off_charge(WorldFrame& frame, const EntityState& breakable) {
  EntityState& explosion = create(frame, EntityKind::explosion, breakable);
  explosion.origin = r(centre_of(breakable.box));
  explosion.box = {r(explosion.origin - Vec3{1, 1, 1}), r(explosion.origin + Vec3{1, 1, 1})};
  explosion.health = frame.keys(breakable).blast;
  explode(frame, explosion);
}

}  // namespace strafeopt::goldsrc
