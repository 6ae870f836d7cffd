#include "engine/goldsrc/legs.hpp"

#include <fmt/core.h>

#include "engine/goldsrc/exploration.hpp"
#include "engine/goldsrc/frame_search.hpp"
#include "engine/goldsrc/splice/resumption.hpp"
#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/search/model/half_life.hpp"
#include "search/tuning.hpp"
#include "search/work_plan.hpp"

namespace strafeopt::goldsrc {
namespace {

// Of a leg's frames: those on ramps that make it a surf, and those with nothing moving that make it still.
constexpr double kSurfShare = 0.1;
constexpr double kStillShare = 0.9;
// Waypoints are few and wide, so that they show the way and not the line.
constexpr int kWaypointMs = 2500;
constexpr Vec3 kWaypointReach{512, 512, 512};
// A distance field that expects this many times a known run's time has not found its way.
constexpr double kLostRatio = 1.5;
// For each beam, of the work that a whole search would spend on as long a route.
constexpr double kBeamWork = 0.5;

struct CourseLeg {
  std::span<const Frame> frames;
  // The teleport that ends it, or kNobody for the last.
  Slot exit = kNobody;
};

template <class Test>
double share_of(std::span<const Frame> frames, Test test) {
  return static_cast<double>(std::count_if(frames.begin(), frames.end(), test)) /
         static_cast<double>(frames.size());
}

std::vector<Command> commands_of(std::span<const Frame> frames) {
  std::vector<Command> commands;
  for (const Frame& frame : frames) commands.push_back(frame.command);
  return commands;
}

Slot teleport_in(const World& world, const Events& events) {
  if (!world.level || !events.has(kTeleported)) return kNobody;
  for (const Slot slot : events.touched()) {
    if (world.level->owns(slot) && world.level->entities[slot].kind == EntityKind::teleport) return slot;
  }
  return kNobody;
}

// From the frame on which the clock starts.
std::vector<CourseLeg> legs_of(const Scenario& scenario, std::span<const Frame> frames) {
  Progress progress;
  for (const Frame& frame : frames) judge(scenario.goal, progress, frame.player, frame.events);
  std::vector<CourseLeg> legs;
  for (std::size_t first = progress.timer_start, end = first + 1; end <= frames.size(); ++end) {
    const Slot exit = end == frames.size() ? kNobody : teleport_in(*scenario.world, frames[end - 1].events);
    if (exit == kNobody && end < frames.size()) continue;
    legs.push_back({frames.subspan(first, end - first), exit});
    first = end;
  }
  return legs;
}

Scenario scenario_of(const Scenario& whole, const CourseLeg& leg, const SimState& start,
                     const Progress& progress) {
  Scenario part = remainder_of(whole, start, progress);
  if (leg.exit == kNobody) return part;
  part.goal.reach.reset();
  part.goal.arrival = {};
  part.goal.entity = {EntityGoal::Kind::touch, {{leg.exit}, describe(*whole.world->level, leg.exit).box}};
  return part;
}

bool is_surf(std::span<const Frame> frames) {
  return share_of(frames, [](const Frame& frame) { return frame.events.has(kHitRamp); }) > kSurfShare;
}

bool suits_beam(const Scenario& scenario, std::span<const Frame> frames) {
  return !scenario.settings.bhop_cap || is_surf(frames);
}

// Among things that move the beam is too slow, so every entity stays at home. A trigger to touch becomes a
// box to reach, which tells fractions of a frame apart.
Scenario simplified(Scenario part) {
  part.start_world = {part.start_world.clock, nullptr, true};
  if (!part.goal.entity || part.goal.entity->kind != EntityGoal::Kind::touch) return part;
  const Targets finish = part.goal.entity->finish;
  auto world = std::make_shared<World>(*part.world);
  if (std::erase_if(world->scene.triggers,
                    [&](const Trigger& trigger) { return trigger.body.entity == finish.slots[0]; }) == 0)
    return part;
  part.world = std::move(world);
  part.goal.entity.reset();
  part.goal.reach = finish.box.grown(half_size(Hull::standing) - Vec3{0.125, 0.125, 0.125});
  return part;
}

Scenario with_waypoints(Scenario part, std::span<const Frame> frames) {
  const std::size_t gap = std::max(1, kWaypointMs / part.frame_ms);
  for (std::size_t frame = gap; frame + gap / 2 < frames.size(); frame += gap) {
    const Vec3 place = frames[frame].player.position;
    part.goal.waypoints.push_back(Box{place, place}.grown(kWaypointReach));
  }
  return part;
}

// The best way through one leg.
class LegSearch {
 public:
  LegSearch(const Scenario& part, const search::Options& options, Route& whole, RouteListener on_best)
      : part_(part),
        simple_(simplified(part)),
        options_(options),
        whole_(whole),
        best_(part, std::move(on_best)) {}

  // Nothing if no way is left.
  std::vector<Command> run(std::span<const Command> known, bool is_whole_route) {
    best_.offer(known);
    // What moves is elsewhere by now, since the legs before took less time. And a leg alone gets wider beams.
    if (!is_whole_route && !whole_.stopped_early && (!is_still() || suits_beam(part_, frames())))
      add_work(explore_route(part_, options_, best_));
    if (!best_.has_run()) return {};
    if (!is_still() || !suits_beam(part_, frames())) return best_.fastest();
    fly(is_surf(frames()) ? with_waypoints(simple_, frames()) : simple_, {});
    // A frame more, since the box is a little smaller than the trigger.
    std::vector<Command> longer = best_.fastest();
    longer.push_back(longer.back());
    fly(with_waypoints(simple_, frames()), longer);
    return best_.fastest();
  }

 private:
  std::vector<Frame> frames() const {
    return simulate(*simple_.world, simple_.settings, simple_.start_state(), best_.fastest());
  }

  bool is_still() const {
    Scenario still = part_;
    still.start_world = simple_.start_world;
    return best_.has_run() && arrival_score(still, best_.fastest()) &&
           share_of(frames(), [](const Frame& frame) { return is_at_rest(frame.world); }) > kStillShare;
  }

  void add_work(const Route& found) {
    whole_.simulated_frames += found.simulated_frames;
    whole_.stopped_early = found.stopped_early;
  }

  // From nothing, or else by refining a run.
  void fly(const Scenario& scenario, std::span<const Command> known) {
    if (whole_.stopped_early) return;
    HalfLife model(scenario, known);
    if (known.empty() && model.pace().expected_frames > kLostRatio * best_.least_cost()) return;
    model.expect(static_cast<int>(best_.fastest().size()));
    search::Options options = options_;
    options.effort_scale *=
        kBeamWork * std::min(1.0, best_.least_cost() / model.pace().hold / search::kBudgetTuning.usual_holds);
    add_work(optimised_route(model, known.size(), options,
                             [&](const Route& better) { best_.offer(better.commands); }));
  }

  const Scenario& part_;
  Scenario simple_;
  const search::Options& options_;
  Route& whole_;
  Incumbent best_;
};

class LegByLeg {
 public:
  LegByLeg(const Scenario& scenario, const search::Options& options, Incumbent& best, Route& route)
      : scenario_(scenario), options_(options), best_(best), route_(route), state_(scenario.start_state()) {}

  void run(std::span<const Frame> frames, std::span<const CourseLeg> legs) {
    play(commands_of({frames.data(), legs[0].frames.data()}));
    for (std::size_t index = 0; index < legs.size(); ++index) {
      if (options_.on_phase)
        options_.on_phase(fmt::format("flying the way that was found, leg {} of {}", index + 1, legs.size()));
      const CourseLeg& leg = legs[index];
      const std::span<const Frame> later{leg.frames.data() + leg.frames.size(),
                                         frames.data() + frames.size()};
      const Scenario part = scenario_of(scenario_, leg, state_, progress_);
      const search::Options options = options_for(index, legs.size());
      const auto join = [&](const Route& better) { offer_joined(better.commands, later); };
      const auto best = LegSearch(part, options, route_, join).run(commands_of(leg.frames), legs.size() == 1);
      if (best.empty()) break;
      play(best);
    }
    warn_of_lost_gain();
  }

 private:
  // The legs so far, this one, and the old run's later ones.
  void offer_joined(std::span<const Command> leg, std::span<const Frame> later) {
    std::vector<Command> whole = commands_;
    whole.insert(whole.end(), leg.begin(), leg.end());
    for (const Frame& frame : later) whole.push_back(frame.command);
    fewest_frames_ = std::min(fewest_frames_, whole.size());
    best_.offer(whole);
  }

  void warn_of_lost_gain() {
    const std::size_t frames = best_.fastest().size();
    if (!route_.stopped_early || fewest_frames_ >= frames) return;
    route_.warnings.push_back(fmt::format(
        "{} frames gained on the first legs are not in the script, since no way on that keeps them was found "
        "before the stop; {}",
        frames - fewest_frames_,
        options_.checkpoint != nullptr ? "the same command goes on from them"
                                       : "--checkpoint keeps such gains"));
  }

  // A leg's time would mean nothing to the caller.
  search::Options options_for(std::size_t index, std::size_t count) const {
    search::Options options = options_;
    options.on_phase = {};
    if (!options.on_progress) return options;
    options.on_progress = [this, index, count](double share, std::optional<double> /*cost*/) {
      options_.on_progress((static_cast<double>(index) + std::min(share, 1.0)) / static_cast<double>(count),
                           best_.least_cost());
    };
    return options;
  }

  void play(std::span<const Command> commands) {
    for (const Command& command : commands) {
      commands_.push_back(command);
      const Events events = step(*scenario_.world, scenario_.settings, state_, command);
      if (judge(scenario_.goal, progress_, state_.player, events) != Verdict::running) return;
    }
  }

  const Scenario& scenario_;
  const search::Options& options_;
  Incumbent& best_;
  Route& route_;
  SimState state_;
  Progress progress_;
  std::vector<Command> commands_;
  // Of any run that was joined, whether or not it arrives.
  std::size_t fewest_frames_ = SIZE_MAX;
};

}  // namespace

void fly_again(const Scenario& scenario, const search::Options& options, Incumbent& best, Route& search) {
  if (search.stopped_early || !options.refine || !scenario.goal.waypoints.empty() ||
      scenario.watches_frames() || !best.has_run())
    return;
  const auto frames = simulate(*scenario.world, scenario.settings, scenario.start_state(), best.fastest());
  const auto legs = legs_of(scenario, frames);
  if (std::any_of(legs.begin(), legs.end(),
                  [&](const CourseLeg& leg) { return suits_beam(scenario, leg.frames); }))
    LegByLeg(scenario, options, best, search).run(frames, legs);
}

}  // namespace strafeopt::goldsrc
