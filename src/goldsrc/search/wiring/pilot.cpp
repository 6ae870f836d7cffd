#include "goldsrc/search/wiring/pilot.hpp"

#include "goldsrc/game/entities/knife.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr double kNearCrate = 128;

bool is_on_crate(const Level& level, const Player& player) {
  return level.owns(player.ground) && level.entities[player.ground].kind == EntityKind::crate;
}

// The stretch of a guide that one move may cover.
struct Stretch {
  int end = 0;
  // Of its last link.
  NavLink::Kind kind = NavLink::Kind::walk;
  double run = 0;
  bool is_low = false;
  bool is_blocked = false;
  // The prop of the crate from which its last link is made.
  int step = Props::kNone;
};

Stretch stretch_from(const NavGraph& graph, const Guide& guide, int berth, double reach) {
  const Columns& columns = graph.columns();
  Stretch stretch{berth};
  const auto is_low = [&](int index) { return columns[index].roof - columns[index].low < 36; };
  stretch.is_low = is_low(berth);
  while (guide.next[stretch.end] >= 0 && stretch.run < reach) {
    const NavLink& link = graph.links()[guide.next[stretch.end]];
    if (link.kind == NavLink::Kind::ride || link.kind == NavLink::Kind::teleport) break;
    stretch.end = link.to;
    stretch.kind = link.kind;
    stretch.is_low = stretch.is_low || is_low(link.to);
    stretch.is_blocked = stretch.is_blocked || link.needs[0].kind == Need::Kind::pass;
    if (link.needs[0].kind == Need::Kind::step) stretch.step = link.needs[0].prop;
    if (link.kind > NavLink::Kind::swim) break;
    stretch.run += link.kind == NavLink::Kind::drop
                       ? 3 * columns.spacing()
                       : length(columns.point_of(link.to) - columns.point_of(link.from));
  }
  return stretch;
}

}  // namespace

std::uint16_t Pilot::frames(double msec) const {
  return static_cast<std::uint16_t>(std::clamp(msec / scenario_.frame_ms, 1.0, 30000.0));
}

const EntityState* Pilot::ride_of(const SearchState& state) const {
  if (planner_.props().count_of(state.player.ground) < 2) return nullptr;
  const EntityState& ground = entity_in(level_, state.world, state.player.ground);
  return ground.is_pending() && (ground.velocity != Vec3f{} || ground.spin != Vec3f{}) ? &ground : nullptr;
}

Pilot::Bearing Pilot::bearing_at(const Guide& guide, const Vec3& centre, double lift,
                                 const WorldState& world) const {
  Bearing best{-1, 1e8F};
  planner_.graph().for_berths_at(centre, lift, world, [&](int berth) {
    const auto cost = static_cast<float>(guide.cost[berth] +
                                         length(planner_.graph().columns().point_of(berth) - centre) / 400);
    if (cost < best.cost) best = {berth, cost};
  });
  return best;
}

// The guide charges for whole breakables, so blows at those just ahead are taken off.
float Pilot::work_done(const Guide& guide, int berth, const WorldState& world) const {
  const auto blows_at = [&](int slot) {
    return static_cast<float>(health_left(level_, level_.start, slot).value_or(0) -
                              health_left(level_, world, slot).value_or(0)) /
           50;
  };
  float done = 0;
  for (int count = 0; count < 8; ++count) {
    const int next = guide.next[berth];
    if (next < 0) return done + (guide.haul ? 0 : blows_at(-1 - next));
    const NavLink& link = planner_.graph().links()[next];
    for (const Need need : link.needs)
      done += need.kind == Need::Kind::pass ? blows_at(planner_.props()[need.prop].slot) : 0;
    berth = link.to;
  }
  return done;
}

Pilot::Bearing Pilot::bearing_of(const Guide& guide, const SearchState& state) const {
  const Vec3 centre = ducked_centre(state.player);
  // One who has ducked in the air has nothing left with which to get on to a ledge.
  const double lift = state.player.ducked && medium_of(state.player) == Medium::air ? 0 : 18;
  Bearing best = bearing_at(guide, centre, lift, state.world);

  if (best.berth >= 0) {
    best.cost -= work_done(guide, best.berth, state.world);
    if (guide.haul) best.cost += guide.haul->seconds_left(level_, state.world) - guide.haul_seconds;
    if (is_on_crate(level_, state.player) &&
        stretch_from(planner_.graph(), guide, best.berth, kNearCrate).step != Props::kNone)
      best.cost -= 1;
  }
  const EntityState* ride = ride_of(state);
  if (ride == nullptr) return best;
  // A rider is as good as at any stop ahead.
  const Props& props = planner_.props();
  for (int prop = props.first_of(ride->slot); prop < props.first_of(ride->slot) + props.count_of(ride->slot);
       ++prop) {
    const Vec3 there = props.carried(centre, ride->origin, ride->axes, prop);
    if (dot(there - centre, ride->velocity) < 0) continue;
    Bearing stop = bearing_at(guide, there, lift, state.world);
    stop.cost +=
        static_cast<float>(length(there - centre) / std::clamp<double>(std::abs(ride->speed), 50, 400));
    if (stop.berth >= 0 && stop.cost < best.cost) best = stop;
  }
  return best;
}

Vec3 Pilot::point_ahead(const Guide& guide, int berth, double reach) const {
  const NavGraph& graph = planner_.graph();
  return graph.columns().point_of(stretch_from(graph, guide, berth, reach).end) - Vec3{0, 0, 18};
}

Maneuver Pilot::wait(const Player& player, int msec) const {
  Maneuver move{.target = r(feet_of(player)), .frames = frames(msec), .kind = Maneuver::Kind::hold};
  move.control.steer = Control::Steer::coast;
  move.control.legs = player.water_level >= 2 ? Control::Legs::hold_jump
                      : player.ducked         ? Control::Legs::duck
                                              : Control::Legs::stand;
  if (scenario_.frame_lengths.size() > 1) {
    move.errand = Maneuver::Errand::long_frames;
    move.errand_size = static_cast<std::uint8_t>(scenario_.frame_lengths.back());
  }
  return move;
}

// A crate takes the velocity of one who walks into it, and of one who holds the use key on it from any side.
Maneuver Pilot::push(const Haul& haul, const SearchState& state, Random& random) const {
  const Box box = box_of_crate(level_, state.world, haul.crate);
  const Vec3 feet = feet_of(state.player);
  const Vec3 way = haul.way_left(level_, state.world);
  const Vec3 axis = main_axis({way.x * random.uniform(), way.y * random.uniform(), 0});
  Maneuver move{
      .frames = frames(random.uniform(100, 700)), .kind = Maneuver::Kind::rest, .stops_at_target = true};
  const Vec3 gap = horizontal(box.nearest(feet) - feet);
  if (dot(gap, axis) > 12 && length(gap - axis * dot(gap, axis)) < 12) {
    move.target = r(feet + (random.chance(0.5) ? way : axis * dot(way, axis)) + axis * dot(gap, axis));
    move.frames = frames(random.uniform(100, 2000));
  } else if (random.chance(0.3)) {
    move.target = r(feet + way);
    move.errand = Maneuver::Errand::boost;
    move.errand_size = static_cast<std::uint8_t>(std::min<int>(255, frames(random.uniform(30, 200))));
  } else {
    // By a corner, if the crate is in between.
    const Vec3 across{axis.y, axis.x, 0};
    const Vec3 side = pushing_spot(box, across * (dot(feet - box.centre(), across) > 0 ? -1 : 1));
    const Vec3 spot = pushing_spot(box, axis);
    const Vec3 corner = side + horizontal(spot - box.centre());
    move.target = r(dot(gap, axis) > 12 ? spot : dot(gap, axis) < -12 && random.chance(0.5) ? side : corner);
  }
  return move;
}

Maneuver Pilot::work(Slot slot, const SearchState& state, Random& random) const {
  const EntityState& entity = entity_in(level_, state.world, slot);
  const Box box{entity.box.min, entity.box.max};
  const Vec3 feet = feet_of(state.player);
  const Vec3 point = random.chance(0.5) ? box.centre() : box.nearest(state.player.position);
  Maneuver move = model_.propose(
      state, {.point = r(with_z(point, std::max(box.min.z - 36, std::min(feet.z, box.max.z))))}, random);
  move.press_frame = 0;
  if (medium_of(state.player) != Medium::ground || entity.solidity == Solidity::trigger || random.chance(0.4))
    return move;
  move = {.target = r(random.chance(0.5) ? feet : with_z(point, feet.z)),
          .frames = frames(random.uniform(100, 500)),
          .press_frame = 0,
          .kind = Maneuver::Kind::rest,
          .stops_at_target = true};
  if (state.player.ducked) move.duck = Maneuver::Duck::always;
  if (entity.kind == EntityKind::wheel || entity.kind == EntityKind::track_train)
    move.frames = frames(random.uniform(500, 8000));
  if (entity.kind == EntityKind::track_train) move.errand = Maneuver::Errand::drive;
  return move;
}

Maneuver Pilot::move_from(const Guide& guide, int berth, const SearchState& state, Random& random) const {
  const Player& player = state.player;
  const Columns& columns = planner_.graph().columns();
  if (guide.haul && medium_of(player) == Medium::ground &&
      (guide.next[berth] < -1 ||
       (box_of_crate(level_, state.world, guide.haul->crate).distance(player.position) < kNearCrate &&
        random.chance(0.6))))
    return push(*guide.haul, state, random);
  if (guide.next[berth] < -1) return work(static_cast<Slot>(-1 - guide.next[berth]), state, random);
  const double share = random.uniform();
  const Stretch stretch = stretch_from(planner_.graph(), guide, berth, 24 + 400 * share * share);
  Vec3 target = columns.point_of(stretch.end) - Vec3{0, 0, 18};
  if (stretch.step != Props::kNone && !is_on_crate(level_, player)) {
    const Box crate = box_of_crate(level_, state.world, planner_.props()[stretch.step].slot);
    Maneuver mount = model_.propose(state, {.point = r(with_z(crate.centre(), crate.max.z))}, random);
    mount.press_frame = UINT16_MAX;
    return mount;
  }
  const Vec3 way = target - feet_of(player);
  // A landing's first berth is on its very edge.
  if (stretch.kind > NavLink::Kind::swim) target = target + unit(horizontal(way)) * random.uniform(0, 32);
  Maneuver move = model_.propose(state, {.point = r(target)}, random);
  if (stretch.is_blocked) move.press_frame = 0;
  if (move.kind != Maneuver::Kind::travel) return move;
  move.frames = move.run_frames + frames(5000);
  if (medium_of(player) != Medium::ground || random.chance(0.4)) return move;

  // The plainest move that the guide suggests.
  const bool jumps = stretch.kind > NavLink::Kind::swim;
  const double speed = stretch.is_low ? 100 : 300;
  move = {
      .target = r(target),
      .press_frame = stretch.is_blocked || random.chance(0.3) ? std::uint16_t{0} : std::uint16_t{UINT16_MAX}};
  move.duck = stretch.is_low && !jumps ? Maneuver::Duck::always
              : jumps                  ? Maneuver::Duck::to_reach
                                       : Maneuver::Duck::never;
  move.duck_distance = static_cast<std::uint16_t>(random.uniform(40, 140));
  move.stops_at_target = random.chance(0.6);
  move.runs_to_edge = stretch.kind == NavLink::Kind::jump;
  move.take_off = !jumps ? Maneuver::TakeOff::none
                  : move.runs_to_edge && (scenario_.settings.long_jump || player.gear.has_long_jump) &&
                          horizontal_length(way) > 200
                      ? Maneuver::TakeOff::long_jump
                      : Maneuver::TakeOff::jump;
  const double run = stretch.kind == NavLink::Kind::jump ? stretch.run + 64
                     : jumps                             ? stretch.run - random.uniform(20, 90)
                                                         : horizontal_length(way);
  move.run_frames = frames(1000 * run / speed + (stretch.is_low && !player.ducked && !jumps ? 400 : 0) +
                           (stretch.is_blocked && !jumps ? random.uniform(0, 1200) : 0));
  move.frames = move.run_frames + frames(5000);
  return move;
}

}  // namespace strafeopt::goldsrc
