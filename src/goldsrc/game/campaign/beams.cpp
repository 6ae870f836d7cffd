// An env_laser or an env_beam that does damage. It is away while it is on. One that strikes has the time
// between strikes as its `wait`. Its `box` is round its last burn.

#include <utility>

#include "goldsrc/game/campaign/campaign_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr int kStrikerToggles = 2;

bool strikes(const Blueprint& keys) { return keys.amount != 0; }

SolidExtent box_from(const Vec3f& origin, const Vec3f& other) {
  const SolidExtent ends = SolidExtent::around(origin, other);
  return {r(r(origin + r(ends.min - origin)) - Vec3{1, 1, 1}),
          r(r(origin + r(ends.max - origin)) + Vec3{1, 1, 1})};
}

// Nothing if either end is missing.
std::optional<std::pair<Vec3f, Vec3f>> ends_of(const WorldFrame& frame, const EntityState& beam) {
  const Blueprint& keys = frame.keys(beam);
  const EntityState* start = keys.classname == "env_laser" ? &beam : first_named(frame, keys.ends[0]);
  const EntityState* end = first_named(frame, keys.ends[1]);
  if (start == nullptr || end == nullptr) return std::nullopt;
  return std::pair(start->origin, end->origin);
}

}  // namespace

void use_beam(WorldFrame& frame, EntityState& beam, const Message& message) {
  const Blueprint& keys = frame.keys(beam);
  const bool is_on = beam.phase == Phase::away;
  if (!message.switches(is_on)) return;
  if (strikes(keys) && !keys.has_flag(kStrikerToggles) && std::exchange(beam.has_acted, true)) return;
  if (is_on) {
    beam.phase = Phase::home;
    beam.due = 0;
    return;
  }
  if (strikes(keys)) return think_at(beam, Think::act, frame.now + 0.1);
  beam.phase = Phase::away;
  beam.last = r(frame.now);
  think_at(beam, Think::act, frame.now);
}

void burn(WorldFrame& frame, EntityState& beam) {
  const Blueprint& keys = frame.keys(beam);
  const double dose = strikes(keys) ? keys.damage : r(keys.damage * (frame.now - beam.last));
  beam.phase = Phase::away;
  beam.last = r(frame.now);
  think_at(beam, Think::act, strikes(keys) ? frame.now + keys.amount + keys.wait : frame.now + 0.1);
  const auto ends = ends_of(frame, beam);
  beam.box = ends ? box_from(ends->first, ends->second) : box_from(beam.origin, beam.origin);
  if (!ends) return;
  const Trace hit = sweep_box(frame, {.meets_player = true}, ends->first, ends->second);
  if (hit.fraction == 1) return;
  if (hit.entity == kThePlayer) frame.events.flags |= kBurnt;
  const SolidExtent source = strikes(keys)                   ? box_from(beam.origin, beam.angles)
                             : keys.classname == "env_laser" ? box_from(beam.origin, hit.end)
                                                             : beam.box;
  hurt(frame, hit.entity, dose, source);
}

}  // namespace strafeopt::goldsrc
