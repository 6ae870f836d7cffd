#include "goldsrc/game/entities/world_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr int kPlatToggles = 1;

void send_plat(WorldFrame& frame, EntityState& plat, bool up) {
  const Blueprint& keys = frame.keys(plat);
  travel(frame, plat, up ? Phase::leaving : Phase::returning, up ? keys.away : keys.home);
}

}  // namespace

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
  if (plat.phase == Phase::away && !frame.keys(plat).has_flag(kPlatToggles))
    think_after(plat, Think::go_home, 3);
}

void block_plat(WorldFrame& frame, EntityState& plat) {
  harm(frame, 1, &plat);
  send_plat(frame, plat, plat.phase == Phase::returning);
}

}  // namespace strafeopt::goldsrc
