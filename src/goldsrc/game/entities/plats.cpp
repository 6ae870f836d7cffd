#include <utility>

#include "goldsrc/game/campaign/campaign_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr int kPlatToggles = 1;

}  // namespace

void send_plat(WorldFrame& frame, EntityState& plat, bool up) {
  const Blueprint& keys = frame.keys(plat);
  travel(frame, plat, up ? Phase::leaving : Phase::returning, up ? keys.away : keys.home);
  if (!keys.turns) return;
  const double seconds = r(double{plat.due} - plat.age);
  plat.spin = r((up ? keys.top_angles : Vec3f{}) - plat.angles);
  if (seconds >= 0.1) {
    plat.spin = r(plat.spin * (1 / seconds));
  } else {
    plat.due = r(plat.age + 1.0);
  }
}

void touch_plat_trigger(WorldFrame& frame, const Blueprint& trigger) {
  const EntityState& seen = frame.get(trigger.owner);
  if (seen.kind != EntityKind::plat || (seen.phase != Phase::home && seen.phase != Phase::away)) return;
  EntityState& plat = frame.edit(trigger.owner);
  if (plat.phase == Phase::home) return send_plat(frame, plat, true);
  plat.due = r(plat.age + 1.0);
}

void use_plat(WorldFrame& frame, EntityState& plat, const Message& message) {
  if (frame.keys(plat).has_flag(kPlatToggles)) {
    const bool is_at_an_end = plat.phase == Phase::home || plat.phase == Phase::away;
    if (is_at_an_end && message.switches(plat.phase == Phase::home))
      send_plat(frame, plat, plat.phase == Phase::home);
  } else if (!std::exchange(plat.has_acted, true) && plat.phase == Phase::away) {
    send_plat(frame, plat, false);
  }
}

void plat_arrives(WorldFrame& frame, EntityState& plat) {
  plat.phase = plat.phase == Phase::leaving ? Phase::away : Phase::home;
  if (const Blueprint& keys = frame.keys(plat); keys.turns) {
    plat.spin = {};
    set_angles(frame, plat, plat.phase == Phase::away ? keys.top_angles : Vec3f{});
  }
  if (plat.kind == EntityKind::plat && plat.phase == Phase::away && !frame.keys(plat).has_flag(kPlatToggles))
    think_after(plat, Think::go_home, 3);
}

void block_plat(WorldFrame& frame, EntityState& plat, Slot victim) {
  hurt(frame, victim, 1, plat.box);
  (plat.kind == EntityKind::plat ? send_plat : send_track_change)(frame, plat,
                                                                  plat.phase == Phase::returning);
}

}  // namespace strafeopt::goldsrc
