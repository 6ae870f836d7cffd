#include "engine/goldsrc/restyle/smooth_camera.hpp"

#include "engine/goldsrc/frame_search.hpp"
#include "engine/goldsrc/inputs.hpp"
#include "engine/goldsrc/restyle/camera_path.hpp"
#include "goldsrc/game/view.hpp"
#include "hltas/play/angles.hpp"
#include "hltas/play/move_vector.hpp"

namespace strafeopt::goldsrc {
namespace {

// Steps of yaw that the view may stray from its path: 0.13 degrees. Each offers other move vectors, and among
// so many one nearly always gives the route's next velocity to the last bit or two.
constexpr int kYawSlack = 24;
// The error in velocity that ends that search. The first keeps the view steadier; the second is for a route
// that is lost by it.
constexpr double kTolerances[] = {3e-4, 0};
constexpr double kLargestDrift = 0.25;
constexpr int kMostRepairs = 4;
constexpr std::size_t kRepairRunUp = 30;

double drift_between(const Player& a, const Player& b) {
  if (a.on_ground() != b.on_ground() || a.ducked != b.ducked) return kUnlimited;
  return length(a.position - b.position) + length(a.velocity - b.velocity);
}

Vec3 nearest_whole(const Vec3& v) { return {std::round(v.x), std::round(v.y), std::round(v.z)}; }

// Any move above the speed limit is scaled down to it, so its length is free to choose.
Vec3 truest_long_move(const Vec3& move, double max_speed) {
  if (move.z == 0) {
    const Vec3 direction = move * (1 / length(move));
    const hltas::MoveVector pair = hltas::nearest_move_vector(direction.x, direction.y);
    return {1.0 * pair.forward, 1.0 * pair.side, 0};
  }
  const Vec3 shape = move * (1 / std::max({std::abs(move.x), std::abs(move.y), std::abs(move.z)}));
  Vec3 best = nearest_whole(shape * kMaxMove);
  double least = kUnlimited;
  for (int size = kMaxMove; size > max_speed + 1; --size) {
    const Vec3 whole = nearest_whole(shape * size);
    const double error = length(whole - shape * size) / size;
    if (error >= least) continue;
    least = error;
    best = whole;
  }
  return best;
}

// The command that asks for a frame's push from another view. Only a swimmer's push has a height.
Command seen_from(const Settings& settings, const Frame& frame, int pitch, std::uint16_t yaw) {
  const Command& command = frame.command;
  const bool swims = frame.events.has(kSwam);
  const SinCos* table = yaw_table(settings.build);
  const auto ahead = [&](int down, std::uint16_t around) -> Vec3 {
    return forward_vector(swims ? game_sincos(settings.build, down * kDegreesPerStep) : SinCos{},
                          table[around]);
  };
  const Vec3 given{1.0 * command.forward, 1.0 * command.side, 1.0 * command.up};
  const Vec3 wish = ahead(command.pitch, command.yaw) * given.x + right_vector(table[command.yaw]) * given.y +
                    Vec3{0, 0, given.z};
  const Vec3 forward = ahead(pitch, yaw);
  Vec3 move{dot(horizontal(wish), forward) / std::max(1e-6, dot(horizontal(forward), forward)),
            dot(wish, right_vector(table[yaw]))};
  move.z = wish.z - forward.z * move.x;
  const bool saturates = length(given) >= std::floor(settings.speed_limit()) && length(move) > 0;
  move = saturates ? truest_long_move(move, settings.speed_limit()) : nearest_whole(move);
  const auto part = [](double size) {
    return static_cast<std::int16_t>(std::clamp<double>(size, -kMaxMove, kMaxMove));
  };
  return hltas::sendable(
      {command.msec, pitch, yaw, part(move.x), part(move.y), part(move.z),
       static_cast<std::uint16_t>(command.buttons & ~(kForward | kBack | kMoveLeft | kMoveRight))});
}

class CameraSmoother {
 public:
  CameraSmoother(const Resumption& from, std::span<const Command> route)
      : rest_(from.rest), plan_(route.begin(), route.end()) {
    const hltas::View view = from.game.pilot.steering.view;
    aim_ = {static_cast<int>(view.pitch * hltas::kStepsPerDegree),
            hltas::whole_steps(view.yaw * hltas::kStepsPerDegree)};
  }

  Draft run(search::Options options) {
    const bool arrives = standing_of(rest_, plan_).reached;
    Draft fallback = finished_plainly();
    options.effort = search::Effort::quick;
    options.refine = true;
    for (int repairs = 0; arrives || repairs == 0; ++repairs) {
      std::vector<Step> steps;
      for (const double tolerance : kTolerances) {
        steps = follow(tolerance, options);
        if (options.should_stop && options.should_stop()) {
          fallback.stopped_early = true;
          return fallback;
        }
        Referee referee(rest_);
        for (const Step& taken : steps) referee.see(taken.frame);
        if (arrives ? !referee.standing().reached : steps.size() < plan_.size()) continue;
        keep(std::span(steps).first(referee.progress().frame));
        return draft_;
      }
      if (repairs == kMostRepairs || !arrives) break;
      keep(std::span(steps).first(steps.size() - std::min(steps.size(), kRepairRunUp)));
      ++options.seed;
      const Route mended = improve_route(rest_, plan_, options);
      draft_.simulated_frames += mended.simulated_frames;
      plan_ = mended.commands;
      if (!standing_of(rest_, plan_).reached) break;
      fallback = finished_plainly();
    }
    fallback.simulated_frames = draft_.simulated_frames;
    return fallback;
  }

 private:
  struct Step {
    Frame frame;
    double drift = kUnlimited;
    bool own_view = false;
  };

  Step closest_step(const Frame& before, const Frame& wanted, const Aim& aim, double tolerance) {
    Step best;
    const auto consider = [&](const Command& command, bool own_view) {
      Step next{{command, before.player, {}, before.world}, 0, own_view};
      next.frame.events = step(*rest_.world, rest_.settings, next.frame.player, next.frame.world, command);
      ++draft_.simulated_frames;
      next.drift = drift_between(next.frame.player, wanted.player);
      if (next.drift < best.drift) best = next;
    };
    for (int tried = 0; !aim.fixed && tried <= 2 * kYawSlack; ++tried) {
      const int stray = tried % 2 == 0 ? tried / 2 : -(tried + 1) / 2;
      consider(seen_from(rest_.settings, wanted, aim.pitch, aim.yaw + stray), false);
      if (best.drift <= kLargestDrift &&
          length(best.frame.player.velocity - wanted.player.velocity) <= tolerance)
        break;
    }
    if (best.drift > kLargestDrift) consider(wanted.command, true);
    return best;
  }

  // Follows the plan's states for as long as it can stay on them.
  std::vector<Step> follow(double tolerance, const search::Options& options) {
    const auto wanted = simulate(*rest_.world, rest_.settings, rest_.start_state(), plan_);
    const std::vector<Aim> path = camera_path(rest_.start, aim_, wanted);
    std::vector<Step> steps;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      if (options.should_stop && options.should_stop()) break;
      const Step next =
          closest_step(i == 0 ? Frame{{}, rest_.start, {}, rest_.start_world} : steps.back().frame, wanted[i],
                       path[i], tolerance);
      if (next.drift > kLargestDrift) break;
      steps.push_back(next);
    }
    return steps;
  }

  void keep(std::span<const Step> steps) {
    if (steps.empty()) return;
    Referee referee(rest_);
    for (const Step& taken : steps) {
      referee.see(taken.frame);
      draft_.frames.push_back({taken.frame.command});
      draft_.plain_frames += taken.own_view ? 1 : 0;
    }
    const Frame& last = steps.back().frame;
    aim_ = {last.command.pitch, last.command.yaw};
    rest_ = remainder_of(rest_, SimState{last.player, last.world}, referee.progress());
    plan_.erase(plan_.begin(), plan_.begin() + std::ssize(steps));
  }

  Draft finished_plainly() const {
    Draft draft = draft_;
    draft.add(plan_);
    draft.plain_frames += static_cast<int>(plan_.size());
    return draft;
  }

  // What is smoothed so far, and the scenario, commands and view that go on from there.
  Draft draft_;
  Scenario rest_;
  std::vector<Command> plan_;
  Aim aim_;
};

}  // namespace

Draft smooth_camera(const Resumption& from, std::span<const Command> route, const search::Options& options) {
  return CameraSmoother(from, route).run(options);
}

}  // namespace strafeopt::goldsrc
