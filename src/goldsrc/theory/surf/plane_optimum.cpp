#include "goldsrc/theory/surf/plane_optimum.hpp"

#include <fmt/format.h>

#include <array>

#include "goldsrc/game/world/trace.hpp"
#include "goldsrc/theory/policies/policy.hpp"
#include "search/thread_pool.hpp"

namespace strafeopt::goldsrc {
namespace {

[[noreturn]] void refuse_plane(const std::string& why) {
  throw NotOnPlane(
      {"--solver dp"}, why,
      "dp needs a maximize or minimize goal, and a run along one steep plane; otherwise use beam");
}

// Level along the plane, straight down it, and away from it. The fastest dive strafes to both sides, and so
// hops off the plane on every other frame. The hops are a fraction of a unit high, and that is left out.
struct PlaneVelocity {
  double along = 0;
  double down = 0;
  double away = 0;
};

// What one whole strafe gives.
constexpr double kFastestHop = 30;
constexpr int kHopLevels = 4;

// A hop must end at once, or heights would add up that the grid knows nothing of.
double fastest_hop_after(double away) { return std::max(0.0, kFastestHop - 3 * away); }

// One frame on the plane, without the game's rounding. Velocities are those just after the collision.
class PlaneMotion {
 public:
  PlaneMotion(const Scenario& scenario, const Vec3& plane_normal)
      : normal(plane_normal),
        objective_(*scenario.goal.objective),
        sign_(objective_.minimize ? -1 : 1),
        tau_(split_frame(scenario.frame_ms).tau),
        fall_(scenario.settings.gravity * scenario.start.gravity_scale * tau_),
        steepness_(horizontal_length(normal)),
        level_(to_the_left(normal) * (1 / steepness_)),
        downhill_(cross(level_, normal)),
        push_(PolicyView(scenario, scenario.start).push()) {
    using Kind = Objective::Kind;
    const Vec3 paid = objective_.kind == Kind::height     ? Vec3{0, 0, 1}
                      : objective_.kind == Kind::energy   ? Vec3{0, 0, scenario.settings.gravity}
                      : objective_.kind == Kind::position ? objective_.direction
                                                          : Vec3{};
    wage_ = {sign_ * tau_ * dot(paid, level_), sign_ * tau_ * dot(paid, downhill_),
             sign_ * tau_ * dot(paid, normal)};
    origin_ = scenario.start.position;
    start_value_ = dot(paid, scenario.start.position);
  }

  PlaneVelocity of(const Player& player) const {
    const Vec3 v = before_last_gravity(player);
    return {dot(v, level_), dot(v, downhill_), std::max(0.0, dot(v, normal))};
  }

  double away_speed(const Player& player) const { return dot(before_last_gravity(player), normal); }
  double height_of(const Player& player) const { return dot(player.position - origin_, normal); }

  // The objective is the sum of what each frame's move earns and of the last velocity's worth.
  double earned(PlaneVelocity v) const {
    return wage_.along * v.along + wage_.down * v.down + wage_.away * v.away;
  }
  double final_worth(PlaneVelocity at) const {
    const Vec3 v = level_ * at.along + downhill_ * at.down + normal * at.away - Vec3{0, 0, fall_ / 2};
    using Kind = Objective::Kind;
    return sign_ * (objective_.kind == Kind::speed      ? horizontal_length(v)
                    : objective_.kind == Kind::energy   ? dot(v, v) / 2
                    : objective_.kind == Kind::velocity ? dot(v, objective_.direction)
                                                        : 0);
  }
  double objective_for(double worth) const { return start_value_ + sign_ * worth; }

  // The most that the speed can be a frame later.
  double fastest_after(double speed) const {
    const double slid = speed + std::abs(fall_) * steepness_;
    return std::sqrt(slid * slid + push_.limit * push_.limit);
  }

  const frame::Push& push() const { return push_; }
  double horizontal_speed(PlaneVelocity v) const { return horizontal_length({v.along, outward_speed(v), 0}); }

  // After a push at an angle to the left (side 1) or the right (-1). Nothing if that is more than a hop.
  std::optional<PlaneVelocity> after(PlaneVelocity v, double speed, double cosine, double side) const {
    const double x = speed > 0 ? v.along / speed : 1;
    const double y = speed > 0 ? outward_speed(v) / speed : 0;
    const double sine = side * frame::sine_of(cosine);
    const double length = frame::push_length(push_, speed, cosine);
    const double outward = length * (y * cosine + x * sine);
    const double away = v.away + outward * steepness_ - fall_ * normal.z;
    if (away > fastest_hop_after(v.away)) return std::nullopt;
    return PlaneVelocity{v.along + length * (x * cosine - y * sine),
                         v.down + fall_ * steepness_ + outward * normal.z, std::max(0.0, away)};
  }

  const Vec3 normal;

 private:
  double outward_speed(PlaneVelocity v) const { return v.down * normal.z + v.away * steepness_; }
  Vec3 before_last_gravity(const Player& player) const { return player.velocity + Vec3{0, 0, fall_ / 2}; }

  Objective objective_;
  double sign_;
  double tau_;
  double fall_;
  double steepness_;
  Vec3 level_;
  Vec3 downhill_;
  frame::Push push_;
  PlaneVelocity wage_;
  Vec3 origin_;
  double start_value_ = 0;
};

// Lagrange's, for nodes at -1, 0, 1 and 2.
std::array<float, 4> cubic_weights(double place) {
  const auto t = static_cast<float>(place);
  const float inner = t * (t - 1) * (1.0F / 6);
  const float outer = (t + 1) * (t - 2) * 0.5F;
  return {inner * (2 - t), outer * (t - 1), -outer * t, inner * (t + 1)};
}

// A node's worth at each speed away from the plane.
using Levels = float __attribute__((vector_size(kHopLevels * sizeof(float))));

// What the rest of the run is worth from each velocity that one frame can have.
class WorthGrid {
 public:
  WorthGrid(int cells, double top_speed)
      : cells_(cells), half_(top_speed), per_unit_(cells / (2 * top_speed)) {}

  void allocate() { worth_.resize(static_cast<std::size_t>(cells_ + 1) * (cells_ + 1)); }
  PlaneVelocity node(int row, int column, int level) const {
    return {column / per_unit_ - half_, row / per_unit_ - half_, level * kFastestHop / (kHopLevels - 1)};
  }
  void set(int row, int column, int level, double worth) {
    worth_[index(row, column)][level] = static_cast<float>(worth);
  }

  // Cubic, since a frame moves the velocity by far less than a cell, and a linear blend would blur the worth
  // more than the frame changes it.
  double at(PlaneVelocity v) const {
    const double x = std::clamp((v.along + half_) * per_unit_, 1.0, cells_ - 1.000001);
    const double y = std::clamp((v.down + half_) * per_unit_, 1.0, cells_ - 1.000001);
    const auto column = static_cast<int>(x);
    const auto row = static_cast<int>(y);
    const auto across = cubic_weights(x - column);
    const auto down = cubic_weights(y - row);
    Levels sum{};
    // Differences from one node, so that floats lose nothing.
    const float base = worth_[index(row, column)][0];
    for (int i = 0; i < 4; ++i) {
      const Levels* nodes = &worth_[index(row - 1 + i, column - 1)];
      sum += down[i] * (across[0] * (nodes[0] - base) + across[1] * (nodes[1] - base) +
                        across[2] * (nodes[2] - base) + across[3] * (nodes[3] - base));
    }
    const auto up = cubic_weights(v.away * ((kHopLevels - 1) / kFastestHop) - 1);
    return double{base} + (up[0] * sum[0] + up[1] * sum[1] + up[2] * sum[2] + up[3] * sum[3]);
  }

 private:
  std::size_t index(int row, int column) const {
    return static_cast<std::size_t>(row) * (cells_ + 1) + column;
  }

  int cells_;
  double half_;
  double per_unit_;
  std::vector<Levels> worth_;
};

// The best of `worth(cosine, side)`. A push is told by the velocity's component along it: a list of those is
// tried on both sides, from no push to a full brake, and the best one's gap is then halved `rounds` times.
template <class Worth>
double best_push_worth(const frame::Push& push, double speed, int rounds, const Worth& worth) {
  constexpr std::array kShortOfLimit{0.0, 8.0, 16.0, 24.0, 30.0, 38.0, 50.0, 70.0, 120.0, 300.0, 1e9};
  double best = -kUnlimited;
  double best_side = 1;
  double best_along = 0;
  const auto offer = [&](double along, double side) {
    const double found = worth(frame::cosine_for(along, speed), side);
    if (found <= best) return;
    best = found;
    best_side = side;
    best_along = std::clamp(along, -speed, speed);
  };
  for (const double side : {1.0, -1.0}) {
    for (const double room : kShortOfLimit) offer(push.limit - room, side);
  }
  double stride = std::max(4.0, std::abs(best_along) / 2);
  for (int round = 0; round < rounds; ++round, stride /= 2) {
    const double centre = best_along;
    offer(centre - stride, best_side);
    offer(centre + stride, best_side);
  }
  return best;
}

void fill_grid(WorthGrid& grid, const WorthGrid* next, const PlaneMotion& motion, int cells, int threads) {
  const auto worth_of = [&](PlaneVelocity v) {
    if (next == nullptr) return motion.final_worth(v);
    const double speed = motion.horizontal_speed(v);
    const double best = best_push_worth(motion.push(), speed, 3, [&](double cosine, double side) {
      const auto moved = motion.after(v, speed, cosine, side);
      return moved ? motion.earned(*moved) + next->at(*moved) : -kUnlimited;
    });
    // Where no push ends the hop, gravity soon does.
    return best > -kUnlimited ? best : next->at({v.along, v.down, 0});
  };
  grid.allocate();
  search::run_in_pool(threads, [&](int part) {
    for (int row = part; row <= cells; row += threads) {
      for (int column = 0; column <= cells; ++column) {
        for (int level = 0; level < kHopLevels; ++level)
          grid.set(row, column, level, worth_of(grid.node(row, column, level)));
      }
    }
  });
}

// Judges real commands by the grid, so that rounding and dead stops are those of the game.
Command best_plane_command(PolicyView& view, const PlaneMotion& motion, const WorthGrid& next) {
  const Vec3 ahead = view.heading();
  Command best = view.no_keys(nearest_yaw(ahead));
  double most = -kUnlimited;
  // Height that hops have left over counts as speed away from the plane, so that it is given back.
  constexpr double kFramesToReturn = 3;
  const double owed = std::max(0.0, motion.height_of(view.player())) / (kFramesToReturn * view.tau());
  const double allowed = fastest_hop_after(motion.of(view.player()).away);
  const auto worth = [&](double cosine, double side) {
    const Frame frame = view.attempt(view.forward(yaw_between(ahead, to_the_left(ahead) * side, cosine)));
    PlaneVelocity v = motion.of(frame.player);
    v.away = std::max(0.0, motion.away_speed(frame.player) + owed);
    const double excess = std::max(0.0, v.away - allowed);
    v.away -= excess;
    const double found = motion.earned(v) + next.at(v) - 1e6 * excess;
    if (found > most) best = frame.command;
    most = std::max(most, found);
    return found;
  };
  best_push_worth(motion.push(), horizontal_length(view.player().velocity), 7, worth);
  return best;
}

Vec3 plane_under_start(const Scenario& scenario) {
  const Goal& goal = scenario.goal;
  const Player& start = scenario.start;
  if (!goal.objective || goal.measures_jump())
    refuse_plane("this goal is not a value after a number of frames");
  if (!goal.waypoints.empty() || !goal.keep_out.empty() || !goal.arrival.asks_nothing() ||
      goal.names_techniques())
    refuse_plane("this goal has further conditions");
  if (scenario.frame_ms > kLongestCommandMs || scenario.settings.gravity * start.gravity_scale <= 0 ||
      scenario.settings.air_accelerate < 0)
    refuse_plane("these settings have split frames, no gravity or a negative acceleration");
  const Vec3 normal =
      trace(scenario.scene(), start.hull(), start.position, r(start.position - Vec3{0, 0, 2})).normal;
  if (normal.z < 0.01 || normal.z >= kFloorNormal)
    refuse_plane("the start is not within 2 units above a ramp");
  if (dot(start.velocity, normal) > kFastestHop) refuse_plane("the start's velocity leads off the ramp");
  return normal;
}

void check_stays_on(const Scenario& scenario, const Vec3& normal, const Route& route) {
  int number = 0;
  for (const Frame& frame :
       simulate(*scenario.world, scenario.settings, scenario.start_state(), route.commands)) {
    const Vec3f& p = frame.player.position;
    const Vec3 below = trace(scenario.scene(), frame.player.hull(), p, r(p - Vec3{0, 0, 256})).normal;
    const bool meets_more = (frame.events.flags & ~std::uint32_t{kHitRamp}) != 0;
    ++number;
    if (meets_more || dot(below, normal) < 0.9999)
      refuse_plane(fmt::format("on frame {} the run leaves the ramp, or meets something else", number));
  }
}

}  // namespace

int plane_grid_cells(search::Effort effort) { return 32 << static_cast<int>(effort); }

PlaneOptimum plane_optimum(const Scenario& scenario, int cells, const search::Options& options) {
  const PlaneMotion motion(scenario, plane_under_start(scenario));
  const int frames = scenario.goal.objective->frames;
  if (const double bytes = (cells + 1.0) * (cells + 1) * (frames + 1) * sizeof(Levels);
      bytes > static_cast<double>(options.memory_bytes))
    throw NotOnPlane({"--solver dp"}, fmt::format("the grids need {:.0f} MB", bytes / (1U << 20U)),
                     "raise --memory, or give a lower --effort or fewer frames");
  const PlaneVelocity start = motion.of(scenario.start);
  std::vector<WorthGrid> grids;
  double top_speed = horizontal_length({start.along, start.down, 0}) + 30;
  for (int frame = 0; frame <= frames; ++frame, top_speed = motion.fastest_after(top_speed))
    grids.emplace_back(cells, top_speed * (1 + 6.0 / cells));

  const int threads = search::threads_for(options.threads);
  for (int frame = frames; frame >= 0; --frame) {
    if (options.should_stop && options.should_stop()) {
      // No policy is known for the first frames until all the later ones are.
      Route coast = run_policy(
          scenario, [](PolicyView& view) { return view.no_keys(0); }, [] { return true; });
      coast.stopped_early = true;
      return {std::move(coast)};
    }
    fill_grid(grids[frame], frame == frames ? nullptr : &grids[frame + 1], motion, cells, threads);
    if (options.on_progress) options.on_progress(1 - 1.0 * frame / frames, std::nullopt);
  }
  std::size_t frame = 0;
  Route route = run_policy(
      scenario, [&](PolicyView& view) { return best_plane_command(view, motion, grids[++frame]); });
  check_stays_on(scenario, motion.normal, route);
  return {std::move(route), motion.objective_for(grids[0].at(start))};
}

}  // namespace strafeopt::goldsrc
