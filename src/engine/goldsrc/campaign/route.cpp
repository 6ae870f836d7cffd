#include "engine/goldsrc/campaign/route.hpp"

#include <utility>

#include "core/text.hpp"
#include "engine/goldsrc/splice/resumption.hpp"
#include "goldsrc/game/campaign/tour.hpp"
#include "goldsrc/game/entities/changes.hpp"
#include "goldsrc/search/wiring/detours.hpp"
#include "goldsrc/search/wiring/pathfinder.hpp"
#include "goldsrc/task/arrival.hpp"
#include "search/explore/explore.hpp"

namespace strafeopt::goldsrc {
namespace {

// Of the health with which a map is entered: what a shorter way must leave for the later maps, if the first
// way did.
constexpr float kHealthKept = 0.8F;
// How often a map is crossed anew because the next could not be.
constexpr int kMostRetries = 2;
// On the way across one map; and each half of one gets this share of a search's effort.
constexpr int kMostDetours = 2;
constexpr double kDetourEffort = 0.5;

// A run up to the start of some map, or to the goal.
struct Passage {
  std::vector<Command> commands;
  SimState state;
  Progress progress;
  std::size_t maps_done = 0;
};

// How one crossing is searched.
struct Attempt {
  bool shortens = false;
  int retry = 0;
  int detours_left = kMostDetours;
  // Such a crossing does not count on the itinerary.
  bool is_detour = false;
};

// A crate that the map has wedged in a wall tries to fall on every frame, which doubles a frame's cost. That
// could only reorder ties, and each way is played again in the true world.
void still_wedged_crates(const World& world, WorldState& state, int msec) {
  constexpr int kWatchedFrames = 20;
  const Level& level = *world.level;
  WorldState later = state;
  for (int frame = 0; frame < kWatchedFrames; ++frame) pass_time(world, later, msec);
  for (const Slot slot : level.crates) {
    const EntityState& crate = entity_in(level, later, slot);
    if (crate.is_eager && !crate.is_grounded && crate.count == 0 && crate.velocity == Vec3f{} &&
        crate.origin == entity_in(level, state, slot).origin)
      edit_entity(level, state, slot).is_eager = false;
  }
}

class Campaigner {
 public:
  Campaigner(const Scenario& scenario, const search::Options& options, Incumbent& best)
      : scenario_(scenario), options_(options), best_(best), maps_(scenario.goal.itinerary) {}

  // A shorter way through one map changes all the later ones. So a run of several is first found as fast as
  // may be, and finished so again after each map is shortened, for a search that is stopped to keep its
  // gains.
  Route run() {
    const Passage start{{}, scenario_.start_state()};
    if (maps_.size() > 1 && options_.refine) go_through(start, false);
    if (maps_.size() == 1 || !options_.refine || best_.has_run()) go_through(start, options_.refine);
    return std::move(route_);
  }

 private:
  void go_through(const Passage& start, bool shortens) {
    std::vector<Passage> done{start};
    std::vector<int> retries(maps_.size());
    while (done.back().maps_done < maps_.size() && !route_.stopped_early) {
      const std::size_t map = done.back().maps_done;
      if (auto next = cross(done.back(), {maps_[map]}, {shortens, retries[map]})) {
        if (shortens) go_through(*next, false);
        done.push_back(*std::move(next));
      } else if (done.size() > 1 && retries[map - 1]++ < kMostRetries - 1 && retries[map]++ < kMostRetries) {
        // The player may have come in too weak, or too fast.
        done.pop_back();
      } else {
        return;
      }
    }
  }

  // The map that the passage has come to, as a scenario of its own that ends at the change.
  Scenario leg_after(const Passage& passage, const MapCrossing& crossing, bool is_detour) const {
    Scenario leg = remainder_of(scenario_, passage.state, passage.progress);
    leg.goal.level = crossing.to;
    auto& maps = leg.goal.itinerary;
    maps.assign(maps_.begin() + static_cast<std::ptrdiff_t>(passage.maps_done), maps_.end());
    if (is_detour) maps.insert(maps.begin(), crossing.to);
    aim_at_next_map(leg.goal, *leg.world, leg.start_world);

    leg.start_world.tour.reset();
    auto world = std::make_shared<World>(*leg.world);

    still_wedged_crates(*world, leg.start_world, leg.frame_ms);
    expect_rest(*world, leg.start_world, leg.frame_ms);
    if (is_detour) narrow_goal(leg.goal, *world, crossing);
    leg.world = std::move(world);
    leg.settings.long_jump = std::exchange(leg.start.gear.has_long_jump, false) || leg.settings.long_jump;
    return leg;
  }

  // Nothing unless the commands come to the next map, with a player who can go on there.
  std::optional<Passage> extended(Passage passage, std::span<const Command> commands,
                                  const MapCrossing& crossing, bool is_detour) const {
    Verdict verdict = Verdict::running;
    const auto play = [&](const Command& command) {
      passage.commands.push_back(command);
      const Events events = step(*scenario_.world, scenario_.settings, passage.state, command);
      verdict = judge(scenario_.goal, passage.progress, passage.state.player, events);
      return events;
    };
    const auto changes = [&](const Command& command) {
      return play(command).has(kLeftLevel) || verdict != Verdict::running;
    };
    const auto last = std::find_if(commands.begin(), commands.end(), changes);
    const std::string& here = world_in(*scenario_.world, passage.state.world).level->source->name;
    const auto is_on = [&globals = passage.state.world.tour->globals](const std::string& name) {
      return globals.contains(name) && globals.at(name).state == 1;
    };
    if (last == commands.end() || here != crossing.to ||
        !std::all_of(crossing.globals.begin(), crossing.globals.end(), is_on))
      return std::nullopt;
    if (!is_detour) ++passage.maps_done;
    if (passage.maps_done == maps_.size())
      return verdict == Verdict::reached ? std::optional(std::move(passage)) : std::nullopt;
    const Command padding = padding_for(passage.state.player, *last);
    for (int count = 0; count < (scenario_.player_limits ? 0 : kPaddingFrames); ++count) {
      if (verdict != Verdict::running || play(padding).has(kLeftLevel)) return std::nullopt;
    }
    return verdict == Verdict::running ? std::optional(std::move(passage)) : std::nullopt;
  }

  search::Options options_for(const Passage& passage, const Attempt& attempt) const {
    search::Options options = options_;
    options.seed += static_cast<std::uint64_t>(attempt.retry) << 32U;
    if (attempt.is_detour) options.effort_scale *= kDetourEffort;
    if (options.on_phase && (maps_.size() > 1 || attempt.is_detour)) {
      const std::string map = one_line(world_in(*scenario_.world, passage.state.world).level->source->name);
      options.on_phase = [this, map](const std::string& phase) { options_.on_phase(map + ": " + phase); };
    }
    if (!options.on_progress) return options;
    options.on_progress = [this, done = passage.maps_done](double share, std::optional<double> /*cost*/) {
      options_.on_progress(
          (static_cast<double>(done) + std::min(share, 1.0)) / static_cast<double>(maps_.size()),
          best_.has_run() ? std::optional(best_.least_cost()) : std::nullopt);
    };
    return options;
  }

  std::optional<Passage> follow(const Passage& before, const Detour& detour, Attempt attempt) {
    const Attempt half{attempt.shortens, attempt.retry, 0, true};
    auto passage = cross(before, detour.out, half);
    if (passage) passage = cross(*passage, detour.back, half);
    --attempt.detours_left;
    return passage ? cross(*passage, {maps_[before.maps_done]}, attempt) : std::nullopt;
  }

  // Only a detour that is known to lead on is worth shortening.
  std::optional<Passage> go_round(const Passage& before, const Scenario& leg, const Attempt& attempt) {
    for (const Detour& detour : list_detours(leg, *before.state.world.tour->folder, maps_.back())) {
      const auto first = follow(before, detour, {false, attempt.retry, attempt.detours_left});
      if (!first) continue;
      const auto shorter = attempt.shortens ? follow(before, detour, attempt) : std::nullopt;
      return shorter ? shorter : first;
    }
    return std::nullopt;
  }

  std::optional<Passage> cross(const Passage& before, const MapCrossing& crossing, const Attempt& attempt) {
    if (route_.stopped_early) return std::nullopt;
    Scenario leg = leg_after(before, crossing, attempt.is_detour);
    const search::Options options = options_for(before, attempt);
    std::optional<Passage> best;
    const auto offer = [&](const CourseModel& model, const std::vector<Maneuver>& moves) {
      auto passage = extended(before, model.commands(moves), crossing, attempt.is_detour);
      if (passage && passage->maps_done == maps_.size()) best_.offer(passage->commands);
      if (passage) best = passage;
      return passage.has_value();
    };
    const CourseModel scout(leg);
    const auto gives_up = [&] {
      if (attempt.detours_left > 0) best = go_round(before, leg, attempt);
      return best || attempt.is_detour;
    };
    const Path path = find_path(leg, scout, options,
                                {[&](const std::vector<Maneuver>& moves) { return offer(scout, moves); },
                                 gives_up, attempt.shortens});
    add_work(path.simulated_frames, path.stopped_early);
    if (!best && !attempt.is_detour && attempt.detours_left == kMostDetours) note_miss(before, scout, path);
    if (!path.is_found || !attempt.shortens || route_.stopped_early) return best;

    leg.goal.gates = path.gates;
    if (best->maps_done < maps_.size())
      leg.goal.least_health = std::min(best->state.player.health, kHealthKept * leg.start.health);
    const CourseModel model(leg);
    const auto result =
        search::Explorer<CourseModel>(model, options, [&](const search::Itinerary<Maneuver>& run) {
          offer(model, run.moves);
        }).run(0, {&path.moves, 1});
    add_work(result.simulated_frames, result.stopped_early);
    return best;
  }

  void add_work(std::uint64_t frames, bool was_stopped) {
    route_.simulated_frames += frames;
    route_.stopped_early = route_.stopped_early || was_stopped;
  }

  void note_miss(const Passage& before, const CourseModel& model, const Path& path) {
    if (before.maps_done < std::exchange(furthest_map_, std::max(furthest_map_, before.maps_done))) return;
    route_.commands = before.commands;
    for (const Command& command : model.commands(path.moves)) route_.commands.push_back(command);
    route_.notes = path.notes;
    route_.explored = before.maps_done == 0 ? path.explored : std::vector<Vec3>{};
  }

  const Scenario& scenario_;
  const search::Options& options_;
  Incumbent& best_;
  const std::vector<std::string>& maps_;
  Route route_;
  std::size_t furthest_map_ = 0;
};

}  // namespace

Route campaign_route(const Scenario& scenario, const search::Options& options, Incumbent& best) {
  return Campaigner(scenario, options, best).run();
}

}  // namespace strafeopt::goldsrc
