#include "goldsrc/theory/policies/greedy.hpp"

#include <algorithm>

#include "frame/angles.hpp"
#include "goldsrc/theory/bounds/survey.hpp"
#include "numeric/brent.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr int kScanStride = 64;
constexpr int kScanSamples = kAngleSteps / kScanStride;
constexpr int kPeaksRefined = 6;
// Rounding makes the top of a peak ragged.
constexpr int kRaggedSteps = 8;

struct YawTrial {
  double cost = 0;
  // The cost is smooth between two yaws at which these are all the same.
  std::uint32_t flags = 0;
  Vec3f contact;
  bool on_ground = false;
  bool dead = false;

  bool same_piece(const YawTrial& other) const {
    return flags == other.flags && contact == other.contact && on_ground == other.on_ground &&
           dead == other.dead;
  }
};

// Tries yaws and remembers the first of the best.
class YawSearch {
 public:
  explicit YawSearch(PolicyView& view) : view_(view) {}

  int best_yaw() const { return best_yaw_; }
  double best_cost() const { return best_cost_; }

  double cost_of(const Player& player) const {
    const Objective& objective = *view_.scenario().goal.objective;
    return objective.cost(objective.value(player, view_.scenario().settings));
  }

  YawTrial test(int yaw) {
    const Frame frame = view_.attempt(view_.forward(yaw));
    const double cost = cost_of(frame.player);
    if (cost < best_cost_) {
      best_cost_ = cost;
      best_yaw_ = yaw;
    }
    return {cost, frame.events.flags, frame.events.contact, frame.player.on_ground(), stopped_dead(frame)};
  }

  void test_around(int yaw, int steps) {
    for (int near = yaw - steps; near <= yaw + steps; ++near) test(near);
  }

  // The best yaw is often the last before a collision begins, where no smooth method would find it.
  void find_borders(int low, const YawTrial& at_low, int high, const YawTrial& at_high) {
    if (high - low < 2 || at_low.same_piece(at_high)) return;
    const int middle = (low + high) / 2;
    const YawTrial at_middle = test(middle);
    find_borders(low, at_low, middle, at_middle);
    find_borders(middle, at_middle, high, at_high);
  }

  void climb_peak(int yaw) {
    const auto cost = [&](double x) {
      return test(yaw + static_cast<int>(std::lround(x * kScanStride))).cost;
    };
    const double top = numeric::brent_minimum(cost, -1, 1, 8);
    test_around(yaw + static_cast<int>(std::lround(top * kScanStride)), kRaggedSteps);
  }

 private:
  PolicyView& view_;
  int best_yaw_ = 0;
  double best_cost_ = kUnlimited;
};

// Whether only the push decides this frame's speed, so that the closed forms hold.
bool moves_freely(const PolicyView& view) {
  const Scenario& scenario = view.scenario();
  const Player& player = view.player();
  const double fastest = length(player.velocity) + std::abs(view.push().size);
  if (scenario.frame_ms > kLongestCommandMs || player.base_velocity != Vec3f{} || player.ducked ||
      player.water_jump_timer != 0)
    return false;
  if (fastest >= scenario.settings.max_velocity) return false;
  const double reach =
      (fastest + std::abs(player.gravity_scale * scenario.settings.gravity) * view.tau()) * view.tau() + 3;
  const Survey near =
      survey(scenario.scene(), Box{player.position, player.position}.grown({reach, reach, reach}));
  return !near.lawless && !near.wall && !near.terrain.slope && !near.terrain.water && !near.terrain.ladder;
}

// Both sides of the closed-form angle. False if a walk is so slow that the game may round it to a stop.
bool try_closed_form(YawSearch& search, const PolicyView& view) {
  const double speed = length(view.velocity_before_push());
  const bool slow_down = view.scenario().goal.objective->minimize;
  const frame::Push push = view.push();
  const double cosine = (slow_down ? frame::max_decel_cosine : frame::max_accel_cosine)(push, speed);
  const Vec3 ahead = view.heading();
  for (const double side : {1, -1}) {
    const int yaw = yaw_between(ahead, to_the_left(ahead) * side, cosine);
    search.test(yaw);
    search.test_around(yaw, kRaggedSteps);
  }
  return frame::speed_after(push, speed, cosine) > 1.01;
}

// Samples the whole circle, then closes in on each border and on the best peaks. True if anything was hit.
bool scan_circle(YawSearch& search, int first_yaw) {
  const auto yaw_of = [&](int sample) { return first_yaw + sample * kScanStride; };
  std::vector<YawTrial> samples(kScanSamples);
  for (int i = 0; i < kScanSamples; ++i) samples[i] = search.test(yaw_of(i));

  bool touched = false;
  std::vector<std::pair<double, int>> peaks;
  for (int i = 0; i < kScanSamples; ++i) {
    const YawTrial& next = samples[(i + 1) % kScanSamples];
    const YawTrial& last = samples[(i + kScanSamples - 1) % kScanSamples];
    search.find_borders(yaw_of(i), samples[i], yaw_of(i + 1), next);
    if (samples[i].cost < last.cost && samples[i].cost <= next.cost) peaks.emplace_back(samples[i].cost, i);
    touched |= samples[i].contact != Vec3f{};
  }
  std::sort(peaks.begin(), peaks.end());
  peaks.resize(std::min<std::size_t>(peaks.size(), kPeaksRefined));
  for (const auto& peak : peaks) search.climb_peak(yaw_of(peak.second));
  search.test_around(search.best_yaw(), kScanStride);
  return touched;
}

// In contact, rounding can make a lone yaw the best: it may stop the player dead, or add to a large energy.
bool rounding_may_win(const YawSearch& search, const PolicyView& view) {
  const Scenario& scenario = view.scenario();
  Player stopped = view.player();
  stopped.velocity = r(Vec3{0, 0, -stopped.gravity_scale * scenario.settings.gravity * view.tau() / 2});
  return scenario.goal.objective->kind == Objective::Kind::energy ||
         search.cost_of(stopped) < search.best_cost() - 0.005;
}

}  // namespace

Command greedy_command(PolicyView& view) {
  const Objective::Kind kind = view.scenario().goal.objective->kind;
  YawSearch search(view);
  const bool about_speed = kind == Objective::Kind::speed || kind == Objective::Kind::energy;
  if (about_speed && try_closed_form(search, view) && moves_freely(view)) {
    return view.forward(search.best_yaw());
  }
  if (scan_circle(search, nearest_yaw(view.heading())) && rounding_may_win(search, view)) {
    for (int yaw = 0; yaw < kAngleSteps; ++yaw) search.test(yaw);
  }
  return view.forward(search.best_yaw());
}

}  // namespace strafeopt::goldsrc
