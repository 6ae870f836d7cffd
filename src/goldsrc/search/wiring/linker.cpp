#include "goldsrc/search/wiring/linker.hpp"

#include "goldsrc/game/entities/pickups.hpp"
#include "goldsrc/game/movement/duck.hpp"
#include "goldsrc/game/view.hpp"
#include "goldsrc/search/wiring/haul.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr double kRunningSpeed = 400;
// A floor this much lower is a gap.
constexpr double kShallowestGap = 24;
constexpr int kJumpDirections = 16;
constexpr double kFastestJump = 640;
constexpr double kLongestJump = 1400;
constexpr double kLongJumpGain = 260;
// In seconds: for a point of health, and for what no known move does.
constexpr double kHealthCost = 0.15;
constexpr double kWallCost = 60;
constexpr double kHighestWall = 640;

}  // namespace

Linker::Linker(const Scenario& scenario, const Props& props, Columns& columns, std::vector<NavLink>& links)
    : scenario_(scenario), level_(*scenario.world->level), props_(props), columns_(columns), links_(links) {
  double scale = scenario.start.gravity_scale;
  for (const EntityState& entity : level_.entities) {
    const float amount = level_.blueprint(entity).amount;
    if (entity.kind == EntityKind::gravity && amount > 0.1) scale = std::min<double>(scale, amount);
    may_long_jump_ =
        may_long_jump_ || (entity.kind == EntityKind::item && item_in(entity) == Item::long_jump);
  }
  gravity_ = std::max(50.0, scenario.settings.gravity * scale);
  const Ruleset& rules = scenario.settings.rules();
  const double speed = scenario.settings.long_jump ? rules.long_jump_speed() : rules.jump_speed();
  apex_ = speed * speed / (2 * gravity_);
}

void Linker::link(int index) {
  from_ = index;
  berth_ = columns_[index];
  point_ = columns_.point_of(index);
  if (link_teleport() || is_deadly(berth_)) return;
  if (columns_.rests_on_next(index))
    add(index - 1, berth_.is_slice() ? NavLink::Kind::swim : NavLink::Kind::drop, 0.1, false);
  if (berth_.kind == Berth::Kind::open) return;
  if (berth_.is_slice() && index + 1 < columns_.size() && columns_.rests_on_next(index + 1))
    add(index + 1, NavLink::Kind::swim, 0.12);
  bool is_at_edge = false;
  for (int side = 0; side < 9; ++side) {
    const int row = side / 3;
    if (side != 4) is_at_edge = link_beside({side % 3 - 1.0, row - 1.0, 0}) || is_at_edge;
  }
  if (is_at_edge && berth_.kind != Berth::Kind::water) {
    const double rise = std::min(berth_.is_slice() ? 0 : apex_, berth_.roof - point_.z);
    cast_jumps(point_, rise, true);
  }
  if (berth_.on != Props::kNone && berth_.kind == Berth::Kind::floor) link_rides();
  if (berth_.kind == Berth::Kind::updraft && launched_.insert(berth_.on).second) link_launch();
}

int Linker::berth_near(const Vec3& point) {
  for (const int side : {4, 1, 3, 5, 7, 0, 2, 6, 8}) {
    const int row = side / 3;
    const Vec3 offset = Vec3{side % 3 - 1.0, row - 1.0, 0} * columns_.spacing();
    const auto [first, end] = columns_.survey(columns_.column_near(point + offset));
    for (int index = end - 1; index >= first && index >= 0; --index) {
      if (columns_[index].low <= point.z + 4 && columns_[index].high >= point.z - kDuckLift) return index;
    }
  }
  return -1;
}

int Linker::prop_in(const Berth& berth, Prop::Role role) const {
  for (const int prop : berth.inside) {
    if (prop != Props::kNone && props_[prop].role == role) return prop;
  }
  return Props::kNone;
}

bool Linker::is_there(int prop) const {
  return prop != Props::kNone && props_.present(scenario_.start_world, props_[prop].slot) == prop;
}

bool Linker::is_deadly(const Berth& berth) const {
  const int hazard = prop_in(berth, Prop::Role::hazard);
  if (hazard == Props::kNone) return false;
  return level_.blueprints[props_[hazard].slot].name == 0 && props_[hazard].damage >= 4 * kDeadlyDamage;
}

// The berth in which a fall from this one ends.
int Linker::base_of(int index) const {
  while (columns_[index].kind == Berth::Kind::open && columns_.rests_on_next(index) &&
         !is_deadly(columns_[index]) && prop_in(columns_[index], Prop::Role::teleport) == Props::kNone)
    --index;
  return index;
}

double Linker::fall_cost(double height, int into) const {
  const Berth& base = columns_[base_of(into)];
  const double square = 2 * gravity_ * (height - base.low);
  const double safe = scenario_.settings.rules().safe_fall;
  if (base.kind >= Berth::Kind::steep || square <= safe * safe) return 0;
  const double damage = scenario_.settings.rules().fall_damage(std::sqrt(square));
  return damage < scenario_.start.health ? 1 + kHealthCost * damage : kWallCost;
}

void Linker::add_need(NavLink& link, Need::Kind kind, int prop) const {
  const auto is_same = [&](Need need) { return need.kind == kind && need.prop == prop; };
  if (std::any_of(link.needs.begin(), link.needs.end(), is_same) ||
      (kind != Need::Kind::long_jump && props_.is_worked_from(props_[prop].slot, point_)))
    return;
  // With no room for all, those that cost the least as the map begins give way.
  const auto weight = [&](Need need) {
    if (need.kind != Need::Kind::pass) return need.kind == Need::Kind::none ? 0 : 4;
    const Prop& passed = props_[need.prop];
    if (!is_there(need.prop) && !props_.is_armed(scenario_.start_world, passed.slot)) return 1;
    return passed.role == Prop::Role::hazard && passed.damage < kDeadlyDamage ? 2 : 3;
  };
  const Need added{kind, static_cast<std::int16_t>(prop)};
  Need& lightest = *std::min_element(link.needs.begin(), link.needs.end(),
                                     [&](Need a, Need b) { return weight(a) < weight(b); });
  if (weight(lightest) < weight(added)) lightest = added;
}

// A hazard counts on every step, and a solid only on the way in.
void Linker::need_to_pass(NavLink& link, const Berth& berth) const {
  for (const int prop : berth.inside) {
    if (prop == Props::kNone || props_[prop].role == Prop::Role::teleport) continue;
    if (props_[prop].role == Prop::Role::hazard || !berth_.is_inside(prop))
      add_need(link, Need::Kind::pass, prop);
  }
}

NavLink& Linker::add(int to, NavLink::Kind kind, double seconds, bool needs_support) {
  const Berth& goal = columns_[to];
  NavLink link{from_, to, static_cast<float>(seconds + (goal.is_noxious ? 3 : 0)), kind};
  need_to_pass(link, goal);
  // The floor under water that may be gone is still there.
  const bool is_on_bed =
      berth_.is_slice() && !columns_.rests_on_next(from_) && goal.low <= berth_.low + kDuckLift;
  if (needs_support && berth_.on != Props::kNone && !is_on_bed) add_need(link, Need::Kind::stand, berth_.on);
  return links_.emplace_back(link);
}

// True if nothing else leads on from here.
bool Linker::link_teleport() {
  const int portal = prop_in(berth_, Prop::Role::teleport);
  if (portal == Props::kNone) return false;
  const Blueprint& keys = level_.blueprints[props_[portal].slot];
  const int arrival = berth_near(level_.entities[level_.named[keys.target][0]].origin + Vec3{0, 0, 19});
  if (arrival >= 0) add_need(add(arrival, NavLink::Kind::teleport, 0.5, false), Need::Kind::stand, portal);
  return keys.master == 0 && keys.name == 0;
}

bool Linker::is_open_at(const Vec3& offset, double height) {
  const auto [first, end] = columns_.survey(columns_.column_near(point_ + offset));
  for (int index = first; index < end; ++index) {
    if (columns_[index].low <= height + kDuckLift && columns_[index].high >= height - kDuckLift) return true;
  }
  return false;
}

bool Linker::is_gap(int index, double height) const {
  const Berth& base = columns_[base_of(index)];
  return base.low < height - kShallowestGap || base.is_noxious ||
         (base.inside != berth_.inside && (prop_in(base, Prop::Role::hazard) != Props::kNone ||
                                           prop_in(base, Prop::Role::teleport) != Props::kNone)) ||
         (base.on != Props::kNone && base.on != berth_.on);
}

// Returns whether the floor falls away on that side.
bool Linker::link_beside(const Vec3& side) {
  const Vec3 offset = side * columns_.spacing();
  const double here = point_.z;
  const double speed = berth_.is_slice() ? 220 : berth_.roof - here < 2 * kDuckLift ? 130 : kRunningSpeed;
  const double seconds = length(offset) / speed;
  const bool is_diagonal = side.x != 0 && side.y != 0;
  const auto [first, end] = columns_.survey(columns_.column_near(point_ + offset));
  bool is_edge = false;
  for (int index = first; index < end; ++index) {
    const Berth other = columns_[index];
    const bool is_level =
        other.low <= here + 0.5 &&
        (other.high > here + 0.5 || (other.high == other.roof && other.high >= here - kDuckLift));
    const double rise = other.low - here;
    const bool is_above = rise > 0.5 && rise < kHighestWall && other.kind != Berth::Kind::open &&
                          other.low <= berth_.roof + (rise <= kDuckLift ? kDuckLift : 0);
    if (!is_level && !is_above) continue;
    const double height = std::max<double>(here, other.low);
    if (is_diagonal &&
        (rise > kDuckLift || !is_open_at({offset.x, 0, 0}, height) || !is_open_at({0, offset.y, 0}, height)))
      continue;
    if (is_above) {
      link_up(index, rise, seconds);
      continue;
    }
    const bool falls = is_gap(index, here) && !other.is_slice();
    is_edge = is_edge || falls || (other.is_slice() && !berth_.is_slice());
    const auto kind = other.is_slice()                    ? NavLink::Kind::swim
                      : other.low < here - kShallowestGap ? NavLink::Kind::drop
                                                          : NavLink::Kind::walk;
    add(index, kind, seconds + (falls ? 0.1 + fall_cost(here, index) : 0));
  }
  return is_edge;
}

void Linker::link_up(int index, double rise, double seconds) {
  const Berth& other = columns_[index];
  const double reach = berth_.is_slice()                   ? berth_.high - point_.z + 50
                       : berth_.kind == Berth::Kind::steep ? 40
                                                           : apex_ + kDuckLift;
  if (rise > reach && other.kind != Berth::Kind::floor) return;
  const bool walks = rise <= kDuckLift && berth_.kind != Berth::Kind::steep;
  const double toil = berth_.kind == Berth::Kind::steep || other.kind == Berth::Kind::steep ? 2
                      : walks                                                               ? 0
                                                                                            : 0.3;
  NavLink& link = rise > reach
                      ? add(index, NavLink::Kind::wall, kWallCost + 0.2 * rise)
                      : add(index, walks ? NavLink::Kind::walk : NavLink::Kind::climb, seconds + toil);
  for (int above = from_ + 1;
       above < columns_.size() && columns_.rests_on_next(above) && columns_[above].low < other.low && !walks;
       ++above)
    need_to_pass(link, columns_[above]);
  const int crate = rise > reach ? crate_for_step(rise - reach) : Props::kNone;
  if (crate == Props::kNone) return;
  NavLink by_crate{
      from_, index, 2, NavLink::Kind::climb, {{{Need::Kind::step, static_cast<std::int16_t>(crate)}}}};
  for (const Need need : link.needs) {
    if (need.kind != Need::Kind::none) add_need(by_crate, need.kind, need.prop);
  }
  links_.push_back(by_crate);
}

// The nearest on this floor that is so high, and can be climbed.
int Linker::crate_for_step(double lacking) const {
  int nearest = Props::kNone;
  double least = kLongestHaul;
  for (const Slot slot : level_.crates) {
    const Box box = box_of_crate(level_, scenario_.start_world, slot);
    const double top = box.max.z + kDuckLift - point_.z;
    if (berth_.kind != Berth::Kind::floor || props_.count_of(slot) == 0 || top < lacking ||
        top > apex_ + kDuckLift || std::abs(box.min.z + kDuckLift - point_.z) > kDuckLift ||
        box.distance(point_) >= least)
      continue;
    least = box.distance(point_);
    nearest = props_.first_of(slot);
  }
  return nearest;
}

void Linker::cast_jumps(const Vec3& start, double rise, bool needs_edge) {
  for (int direction = 0; direction < kJumpDirections; ++direction) {
    const SinCos way = yaw_table(Build::steam_windows)[direction * (kAngleSteps / kJumpDirections)];
    cast_jump(start, {way.cos, way.sin, 0}, rise, needs_edge);
  }
}

// The highest berth of a column that a flight at this height can go on in, from one whose floor is `floor`.
int Linker::berth_in_flight(const Vec3& point, double floor) {
  const auto [first, end] = columns_.survey(columns_.column_near(point));
  for (int index = end - 1; index >= first && index >= 0; --index) {
    if (columns_[index].low <= point.z) return columns_[index].high >= floor ? index : -1;
  }
  return -1;
}

// Follows the highest arc that a jump can take, and links to each floor that begins under it.
void Linker::cast_jump(const Vec3& start, const Vec3& way, double rise, bool needs_edge) {
  const double to_apex = std::sqrt(2 * rise / gravity_);
  const double top = start.z + rise + kDuckLift;
  const bool has_module = scenario_.settings.long_jump;
  const double stride = std::max(16.0, columns_.spacing());
  double ceiling = INFINITY;
  double floor = needs_edge ? start.z : -INFINITY;
  bool is_over_gap = !needs_edge;
  NavLink passed;
  for (int count = 1; count * stride < kLongestJump; ++count) {
    const double distance = count * stride;
    const double falling = std::max(0.0, distance / (kFastestJump + (has_module ? 100 : 0)) - to_apex);
    const double height = std::min(ceiling, top - gravity_ * falling * falling / 2);
    int index = berth_in_flight(with_z(start + way * distance, height), floor);
    // What hangs above the take-off is passed under.
    while (index >= 0 && columns_.rests_on_next(index) && columns_[index].low > start.z + kDuckLift &&
           is_there(prop_in(columns_[index], Prop::Role::solid))) {
      if (count > 2) ceiling = std::min<double>(ceiling, columns_[index].low);
      --index;
    }
    if (index < 0 || (count == 1 && needs_edge && !is_gap(index, start.z) && !columns_[index].is_slice()))
      return;
    if (count > 2) ceiling = std::min<double>(ceiling, columns_[index].roof);
    need_to_pass(passed, columns_[index]);
    const int base = base_of(index);
    const Berth ground = columns_[base];
    const bool is_bad = prop_in(ground, Prop::Role::hazard) != Props::kNone || ground.is_noxious ||
                        ground.kind == Berth::Kind::steep ||
                        (ground.kind == Berth::Kind::open && !columns_.rests_on_next(base));
    if (count > 1 && !is_bad &&
        (is_over_gap || ground.low > floor + kShallowestGap || (ground.is_slice() && count % 4 == 0))) {
      const double speed =
          distance / (to_apex + std::sqrt(2 * std::max(1.0, top - ground.height()) / gravity_));
      const double haste = std::max(0.0, speed - (has_module ? kLongJumpGain : 0) - 300) / 100;
      const bool wants_module = may_long_jump_ && !has_module && haste > 1.5;
      NavLink& link = add(base, NavLink::Kind::jump,
                          distance / kRunningSpeed + 0.4 + (wants_module ? 1 : 1.5 * haste * haste) +
                              fall_cost(top - kDuckLift, base));
      for (const Need need : passed.needs) {
        if (need.kind != Need::Kind::none) add_need(link, need.kind, need.prop);
      }
      if (wants_module) add_need(link, Need::Kind::long_jump, 0);
      if (ground.low > start.z - kShallowestGap && ground.on == Props::kNone &&
          ground.kind == Berth::Kind::floor)
        return;
    }
    is_over_gap =
        is_bad || (ground.on != Props::kNone && count % 2 == 0) || (ground.kind == Berth::Kind::open);
    floor = ground.on != Props::kNone || ground.is_slice() ? std::min<double>(floor, ground.low) : ground.low;
  }
}

void Linker::link_rides() {
  const Prop& prop = props_[berth_.on];
  const int first = props_.first_of(prop.slot);
  const int count = props_.count_of(prop.slot);
  const int own = berth_.on - first;
  for (int other = 0; other < count; ++other) {
    if (other == own || (std::abs(other - own) > 2 && other != 0)) continue;
    const Vec3 there = props_.carried(point_, prop.origin, prop.axes, first + other);
    const int arrival = berth_near(there + Vec3{0, 0, 2});
    if (arrival < 0 || arrival == from_) continue;
    const double speed = std::clamp<double>(level_.blueprints[prop.slot].speed, 40, kRunningSpeed);
    NavLink link{from_, arrival, static_cast<float>(1 + length(there - point_) / speed), NavLink::Kind::ride};
    add_need(link, Need::Kind::ride, first);
    links_.push_back(link);
  }
}

// A jump pad is tried, to see how high it throws.
void Linker::link_launch() {
  Player player = starting_player(point_ + Vec3{0, 0, 0.5}, {}, true);
  player.gravity_scale = static_cast<float>(gravity_ / scenario_.settings.gravity);
  Vec3 apex = point_;
  for (int frame = 0; frame < 400 && !player.stuck; ++frame) {
    step(scenario_.scene(), scenario_.settings, player, {.msec = 10, .buttons = kDuck});
    if (player.position.z > apex.z) apex = player.position;
  }
  if (apex.z > point_.z + apex_) cast_jumps(apex - Vec3{0, 0, kDuckLift + 32}, 32, false);
}

}  // namespace strafeopt::goldsrc
