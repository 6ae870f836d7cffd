#include "goldsrc/search/explore/course_model.hpp"

#include <cstring>

#include "goldsrc/game/entities/changes.hpp"
#include "goldsrc/lanes/yaw.hpp"
#include "goldsrc/search/explore/rollout.hpp"
#include "goldsrc/search/explore/trial_batches.hpp"

namespace strafeopt::goldsrc {
namespace {

// Finer yaws gain under half a percent of a strafe, and their table would not stay in the cache.
constexpr int kFlightYawStride = 16;
constexpr int kSampledColumns = 24;
constexpr int kDistrictScale = 3;
// Only the gates that matter everywhere count here.
constexpr Vec3 kFarAway{1e8, 0, 0};
constexpr double kLowMissWeight = 3;
constexpr double kHighMissWeight = 0.3;
constexpr double kEndMissWeight = 0.03;

// In units for each millisecond: about how much shorter the next jump is.
constexpr float kLengthPerStamina = 0.03F;

// The parts of a state's cost offset. The shares of a fall's energy and of speed over the cap that count as
// speed:
constexpr double kFallWorth = 0.6;
constexpr double kOverCapWorth = 0.9;
// The share of a full turn's time that is lost, and the seconds that a second of stamina costs:
constexpr double kTurnCost = 0.8;
constexpr double kStaminaSeconds = 0.1;
// With no cap, too little speed for a gap means a lap to gain more. Seconds by the share that is lacking:
constexpr double kShortfallSeconds = 5;
constexpr double kMostShortfallSeconds = 0.8;

BatchRules flight_rules_for(const Transition& transition) {
  const Scenario& scenario = transition.scenario;
  BatchRules rules(scenario.settings, scenario.frame_ms, transition.driver.key_move(), kFlightYawStride);
  std::memcpy(rules.best_along, transition.driver.rules().best_along, sizeof rules.best_along);
  return rules;
}

int stage_of(const SearchState& state) {
  return state.progress.waypoint + (state.progress.timer_start > 0 ? 1 : 0);
}

std::uint64_t surface_key(std::uint32_t surface, std::uint32_t layer) {
  return surface == 0 ? 0 : std::uint64_t{layer} << 32U | surface;
}

// No surface's number is this high.
std::uint32_t teleport_number(Slot slot) { return (1U << 31U) + slot; }

// About how far a player can get in one move, and how soon.
class Reach {
 public:
  Reach(const Transition& transition, const Player& player)
      : feet_(feet_of(player)),
        gravity_(std::max(1.0, transition.scenario.settings.gravity * player.gravity_scale)),
        gain_(transition.sprint.air_gain) {
    const Settings& settings = transition.scenario.settings;
    const bool is_flying = medium_of(player) == Medium::air;
    speed_ =
        std::max(horizontal_length(player.velocity), is_flying            ? 0
                                                     : settings.long_jump ? 560
                                                                          : 1.15 * settings.speed_limit());
    rising_ = is_flying            ? player.velocity.z
              : settings.long_jump ? settings.rules().long_jump_speed()
                                   : settings.rules().jump_speed();
    // A run to the edge, a duck in the air, and in water or on a ladder a climb.
    run_ = is_flying ? 16 : 64;
    lift_ = medium_of(player) >= Medium::water ? 64 : is_flying && player.ducked ? 2 : 20;
  }

  // Nothing if it is too high or too far.
  std::optional<double> seconds_to(const Vec3& feet) const {
    const double square = rising_ * rising_ + 2 * gravity_ * (feet_.z + lift_ - feet.z);
    if (square < 0) return std::nullopt;
    const double seconds = std::min(kLongestFlight, (rising_ + std::sqrt(square)) / gravity_);
    const double distance = horizontal_length(feet - feet_);
    if (distance > range(seconds)) return std::nullopt;
    return std::max(distance / (speed_ + 50), feet.z < feet_.z - 40 ? seconds / 2 : 0);
  }

  // Without the benefit of the doubt: a jump and a duck rise 63 units, and many blocks are 64 high.
  bool is_low_enough(const Vec3& feet) const {
    return feet.z - feet_.z < lift_ - kLiftDoubt + std::max(rising_, 0.0) * rising_ / (2 * gravity_);
  }

  double range(double seconds) const {
    return run_ + seconds * (speed_ + std::sqrt(speed_ * speed_ + gain_ * std::abs(seconds))) / 2;
  }

 private:
  static constexpr double kLongestFlight = 2;
  static constexpr double kLiftDoubt = 1.9;

  Vec3 feet_;
  double gravity_, gain_, speed_, rising_, run_, lift_;
};

}  // namespace

CourseModel::CourseModel(const Scenario& scenario)
    : transition_(scenario),
      flight_rules_(flight_rules_for(transition_)),
      footing_(scenario),
      mechanisms_(transition_.scenario) {}

std::uint32_t CourseModel::layer_of(const State& state, const Vec3& feet) const {
  return mechanisms_.gate_key(state.world, feet) * 1021 + stage_of(state);
}

// A block that is sinking is still the same place.
Vec3 CourseModel::place_of_feet(const State& state) const {
  return feet_of(state.player) + Vec3{0, 0, mechanisms_.sinking_of(state.world, state.player.ground)};
}

search::Descriptor CourseModel::descriptor(const State& state) const {
  const Player& player = state.player;
  const Medium medium = medium_of(player);
  const Vec3 feet = feet_of(player);
  const Vec3 place = place_of_feet(state);
  const std::uint32_t layer = layer_of(state, place);
  const auto speed = static_cast<float>(medium == Medium::ground ? horizontal_length(player.velocity)
                                                                 : length(player.velocity));
  const int octant =
      speed < 60
          ? 8
          : static_cast<std::uint16_t>(yaw_of(player.velocity.x, player.velocity.y) + kAngleSteps / 16) /
                (kAngleSteps / 8);
  const Settings& settings = transition_.scenario.settings;
  const int posture = medium == Medium::air ? (player.velocity.z > 150    ? 1
                                               : player.velocity.z < -150 ? 2
                                                                          : 0)
                                            : (player.stamina > 300 ? 1
                                               : player.stamina > 0 ? 2
                                                                    : 0) +
                                                  (settings.bhop_cap && speed > settings.cap_speed() ? 4 : 0);
  const std::uint32_t context =
      state.world.changes ? mechanisms_.context_key(state.world, player.position) : 0;
  const auto health_class = static_cast<std::uint32_t>(std::min(player.health + 24, 200.0F) / 25);
  // What lasts, and is no part of the motion.
  const std::uint32_t traits = std::bit_cast<std::uint32_t>(player.gravity_scale) * 31 +
                               player.spent_pushes * 0x9E3779B9U + health_class * 0x85EBCA6BU +
                               (player.gear.has(kCharging) ? 0xC2B2AE35U : 0);
  const bool is_timed = transition_.scenario.goal.is_timed();
  return {
      .position = r(feet),
      .velocity = player.velocity,
      .cell = cell_of(place, medium, layer),
      .district = cell_of(place, medium, layer, kDistrictScale),
      .layer = layer,
      .state_class = (context ^ traits) * 512 + (octant | posture << 4 | (player.ducked ? 256 : 0)),
      .context = context,
      .speed = speed,
      .reserve = static_cast<float>(health_class),
      .fatigue = kLengthPerStamina * player.stamina,
      .time = static_cast<float>(is_timed ? state.progress.timer_ms : state.elapsed_ms) * 0.001F,
      .stage = static_cast<std::uint16_t>(stage_of(state)),
      .gait = static_cast<std::uint8_t>(static_cast<int>(medium) | (posture & 4) | (player.ducked ? 8 : 0)),
      .is_free = is_timed && state.progress.timer_start == 0,
      .is_sparse = medium == Medium::air};
}

void CourseModel::aims(const State& state, Random& random, std::vector<search::Aim>& out) const {
  const Player& player = state.player;
  const Vec3 feet = feet_of(player);
  const Reach reach(transition_, player);
  const std::uint32_t lasting_layer = layer_of(state, kFarAway);

  const auto around = [&](const Vec3& centre, double radius) {
    const SinCos way = yaw_table(Build::steam_windows)[random.below(1024) * 64];
    return centre + Vec3{way.cos, way.sin, 0} * (radius * std::sqrt(random.uniform()));
  };
  for (int count = 0; count < kSampledColumns; ++count) {
    const double seconds = count % 6 == 0 ? 1.3 : count % 6 == 1 ? 0.3 : 0.75;
    // A fast player can hardly turn back.
    const double drift = seconds * std::clamp(horizontal_length(player.velocity) / 1200 - 0.15, 0.0, 0.7);
    const Vec3 lead = horizontal(player.velocity) * drift;
    const Vec3 point = around(feet + lead, reach.range(seconds) - 0.8 * length(lead));
    const auto spots = footing_.column_at(point.x, point.y);
    const std::size_t first = spots.empty() ? 0 : random.below(static_cast<int>(spots.size()));
    int taken = 0;
    for (std::size_t index = 0; index < spots.size() && taken < 3; ++index) {
      const Spot& spot = spots[(first + index) % spots.size()];
      const auto time =
          spot.feet.z < feet.z - (seconds > 1 ? 2000 : 256) ? std::nullopt : reach.seconds_to(spot.feet);
      if (!time) continue;
      const std::uint32_t layer = layer_of(state, spot.feet);
      out.push_back({spot.feet,
                     cell_of(spot.feet, spot.medium, layer),
                     static_cast<float>(*time),
                     {},
                     false,
                     spot.medium == Medium::air || !reach.is_low_enough(spot.feet)
                         ? 0
                         : surface_key(spot.surface, lasting_layer)});
      ++taken;
    }
  }
  for (const auto& [slot, box] : mechanisms_.small_teleports) {
    const Vec3 point = with_z(box.centre(), std::max(box.min.z - 60, std::min(feet.z, box.max.z - 4)));
    if (const auto time = reach.seconds_to(point))
      out.push_back({.point = r(point),
                     .seconds = static_cast<float>(*time),
                     .surface = surface_key(teleport_number(slot), lasting_layer)});
  }
  std::vector<Vec3f> others;
  if (state.world.changes) mechanisms_.add_moving_footing(state.world, player.position, others);
  for (const Vec3f& point : others) {
    if (const auto time = reach.seconds_to(point))
      out.push_back(
          {point, cell_of(point, Medium::ground, layer_of(state, point)), static_cast<float>(*time)});
  }
  const double rise = random.uniform(-64, 48);
  others.push_back(r(around(feet, reach.range(0.7)) + Vec3{0, 0, rise}));
  const auto add_box = [&](const Box& box) {
    if (box.distance(player.position) < reach.range(1))
      others.push_back(r(box.nearest(around(player.position, 96)) - Vec3{0, 0, 36}));
  };
  if (const Box* goal = next_box(transition_.scenario.goal, state.progress)) add_box(*goal);
  // One of those in reach, each as likely as another.
  const Box* attraction = nullptr;
  int in_reach = 0;
  const double range = reach.range(1);
  for (const Box& box : mechanisms_.attractions) {
    if (box.distance(player.position) < range && random.below(++in_reach) == 0) attraction = &box;
  }
  if (attraction != nullptr) add_box(*attraction);
  for (const Vec3f& point : others) out.push_back({point});
}

float CourseModel::seconds_away(const State& state) const {
  // Whatever is joined to nothing lies behind all that is.
  constexpr double kUnjoinedSeconds = 1e4;
  const Scenario& scenario = transition_.scenario;
  const Box* goal = next_box(scenario.goal, state.progress);
  if (goal == nullptr) return 0;
  const double straight =
      goal->distance(state.player.position) / std::max(1.0, scenario.settings.speed_limit());
  if (stage_of(state) < std::ssize(scenario.goal.waypoints) + (scenario.goal.is_timed() ? 1 : 0))
    return static_cast<float>(straight);
  std::call_once(has_jump_graph_, [&] { jump_graph_.emplace(scenario, footing_, *goal); });
  return static_cast<float>(std::clamp<double>(jump_graph_->seconds_from(feet_of(state.player)), straight,
                                               kUnjoinedSeconds + straight));
}

// What is shared differs between the lanes and the scalar simulator, so it is estimated, from a heap profile
// of kz_bhopwarehouse. The entities that are awake are the state's own. Of those that have settled, a few are
// new since the kept states before it, and part of their list has been copied.
std::size_t CourseModel::heap_bytes(const State& state) const {
  constexpr std::size_t kNewlySettled = 4;
  constexpr std::size_t kEntityBytes = sizeof(SharedEntity) + 96;
  if (!state.world.changes) return 0;
  std::size_t bytes = sizeof(Changes) + (awake_in(state.world).size() + kNewlySettled) * kEntityBytes;
  for (const auto* link = state.world.changes->settled.get(); link != nullptr; link = link->next.get())
    bytes += sizeof(Changes::Settled);
  return bytes;
}

float CourseModel::cost_offset(const State& state, const search::Course& course, float speed_horizon) const {
  const Player& player = state.player;
  const Settings& settings = transition_.scenario.settings;
  const Medium medium = medium_of(player);
  if (medium >= Medium::water || course.speed == 0) return 0;
  const double speed = horizontal_length(player.velocity);
  // Turning through an angle at the rate w loses (angle - sin angle) / w; near enough, this.
  const double astray = course.direction == Vec3f{} || speed == 0
                            ? 0
                            : std::max(0.0, 1 - dot(player.velocity, course.direction) / speed);
  const double turning = kTurnCost * astray * std::sqrt(astray) * speed / transition_.sprint.turn_rate;

  double worth = speed;
  if (medium == Medium::air) {
    const double height = 2 * settings.gravity * player.gravity_scale * (feet_of(player).z - course.from.z);
    worth = std::sqrt(
        std::max(0.0, speed * speed + kFallWorth * (player.velocity.z * player.velocity.z + height)));
  } else if (settings.bhop_cap && speed > settings.cap_speed()) {
    // A jump would lose the surplus and more, and a ducktap pays for friction and tiredness.
    const double tired = player.stamina > 0 ? tired_share(player.stamina) : 1;
    // One who is ducked must first stand up, which is a frame more on the ground.
    const double rising = player.ducked ? tired * transition_.driver.rules().friction_share : 1;
    worth =
        std::max(settings.cap_speed() * settings.rules().cap_share, speed * tired * rising * kOverCapWorth);
  }
  const double lacks = medium == Medium::ground && !settings.bhop_cap && speed < course.needed_speed
                           ? 1 - speed / course.needed_speed
                           : 0;
  const double shortfall = std::min(kMostShortfallSeconds, kShortfallSeconds * lacks);
  const double horizon = speed_horizon * (settings.bhop_cap ? 0.5 : 2);
  return static_cast<float>(
      turning + horizon * (1 - worth / std::max<double>(course.speed, 0.5 * (course.speed + worth))) +
      kStaminaSeconds * player.stamina / 1000 + shortfall);
}

Outcome CourseModel::within_region(const State& state, Outcome outcome) const {
  if (outcome.status == Status::finished ? !mechanisms_.may_leave(state.world)
                                         : !footing_.region().contains(state.player.position))
    outcome.status = Status::dead;
  return outcome;
}

Outcome CourseModel::roll_out(State& state, const Move& move, std::vector<Command>* commands) const {
  if (commands == nullptr)
    return within_region(state, roll_out_in_lane(transition_, flight_rules_, mechanisms_, state, move, {}));
  Rollout rollout(transition_, flight_rules_, mechanisms_, state, move);
  while (!rollout.is_over()) commands->push_back(rollout.step());
  return within_region(state, rollout.outcome());
}

// Height that is lacking is harder to make up than distance, and height to spare is nearly free.
search::Approach CourseModel::approach(State& state, const Move& move, const search::Aim& aim) const {
  const Vec3 point = aim.point;
  double least = INFINITY;
  bool has_passed = false;
  const float health = state.player.health;
  const auto watch = [&](const Vec3& feet, const Events& events) {
    for (const Slot slot : events.touched())
      has_passed |=
          events.has(kTeleported) && teleport_number(slot) == static_cast<std::uint32_t>(aim.surface);
    Vec3 way = point - feet;
    way.z *= way.z > 0 ? kLowMissWeight : kHighMissWeight;
    least = std::min(least, dot(way, way));
  };
  const Outcome outcome =
      roll_out_in_lane(transition_, flight_rules_, mechanisms_, state, move, std::cref(watch));
  if (has_passed) return {outcome, 0, true};
  return {within_region(state, outcome),
          static_cast<float>(std::sqrt(least) + kEndMissWeight * length(point - feet_of(state.player)) +
                             (state.player.health <= 0 ? std::max(health, 100.0F) : 0))};
}

std::uint64_t CourseModel::surface(const State& state) const {
  const Medium medium = medium_of(state.player);
  return medium == Medium::air
             ? 0
             : surface_key(footing_.surface_at(place_of_feet(state), medium), layer_of(state, kFarAway));
}

std::uint64_t CourseModel::roll_out_all(const search::TrialSource<State, Move>& next_trials) const {
  std::vector<std::span<search::Trial<State, Move>>> taken;
  const std::uint64_t frames = roll_out_in_batches(transition_, flight_rules_, mechanisms_,
                                                   [&] { return taken.emplace_back(next_trials()); });
  for (const auto trials : taken) {
    for (auto& trial : trials) trial.outcome = within_region(trial.state, trial.outcome);
  }
  return frames;
}

std::vector<Command> CourseModel::commands(std::span<const Move> moves) const {
  std::vector<Command> commands;
  State state = start();
  for (const Move& move : moves) roll_out(state, move, &commands);
  return commands;
}

}  // namespace strafeopt::goldsrc
