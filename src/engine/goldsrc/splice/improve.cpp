#include "engine/goldsrc/splice/improve.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/file_kind.hpp"
#include "core/text.hpp"
#include "engine/goldsrc/builds.hpp"
#include "engine/goldsrc/disturbances.hpp"
#include "engine/goldsrc/frame_search.hpp"
#include "engine/goldsrc/inputs.hpp"
#include "engine/goldsrc/restyle/draft.hpp"
#include "engine/goldsrc/splice/stretches.hpp"
#include "goldsrc/analysis/outcome.hpp"
#include "hltas/splice/cut.hpp"
#include "hltas/text/read.hpp"
#include "report/comparison.hpp"

namespace strafeopt::goldsrc {
namespace {

// How nearly a new stretch must end as the author's did.
struct Rejoin {
  double box_scale = 1;
  double heading_cosine = 1;
  double least_speed_ratio = 1;
  double most_speed_ratio = kUnlimited;
};

// Tried in turn until the lines after the range do better. More speed usually helps them, but can also carry
// them past a turn or a jump, so the second asks for the same speed.
constexpr Rejoin kRejoins[] = {{1, 0.997, 0.995}, {1, 0.999, 0.995, 1.01}, {3, 0.98, 0.97}};

// A whole script's result, with what a score in frames leaves out.
struct Showing {
  Standing standing;
  double seconds = 0;
  double distance = 0;
};

Showing showing_of(const Scenario& scenario, std::span<const Frame> frames) {
  const Run run = judge_run(scenario, frames);
  return {{{}, run.reached, run.frames(), run.score},
          race_seconds(run, false).value_or(run.samples.back().time),
          run.miss ? run.miss->distance : 0};
}

// Replaces one stretch of a script.
class Improver {
 public:
  Improver(const Scenario& scenario, const SourceScript& source, const SolveOptions& options,
           FrameRange range)
      : scenario_(scenario),
        options_(options),
        solution_{source.text},
        script_(hltas::read_script(source.text, source.file)),
        frames_(play_inputs(scenario, source.text, source.file).frames),
        original_(showing_of(scenario, frames_)),
        result_{original_.standing, {range.first, std::min(range.last, original_.standing.frames)}} {}

  // Its `frames_saved` are the stretch's own, by which the later ones move.
  Solution improve() {
    if (!runs_to_end()) result_.rest_arrives = original_.standing.reached;
    if (result_.range.first <= result_.range.last) {
      look_at_end();
      search_range();
    }
    solution_.improvement = result_;
    return solution_;
  }

  // The most frames saved by a stretch that the rest of the script could not follow.
  int lost_saving() const { return lost_saving_; }

 private:
  bool runs_to_end() const { return result_.range.last == original_.standing.frames; }

  void look_at_end() {
    Referee referee(scenario_);
    hltas::play_script(scenario_, script_, [&](const Frame& frame, const hltas::Game& game, std::size_t) {
      referee.see(frame);
      counts_at_end_ = game.pilot.last;
      return game.frames < result_.range.last;
    });
    waypoints_after_ = std::ssize(scenario_.goal.waypoints) - referee.progress().waypoint;
  }

  // Scores count frames, so the search keeps to the script's own frame time.
  Scenario at_own_frame_time(std::span<const Frame> frames) const {
    std::array<int, 256> uses{};
    for (const Frame& frame : frames) ++uses[frame.command.msec];
    Scenario scenario = scenario_;
    const auto* commonest = std::max_element(uses.begin() + 1, uses.end());
    if (*commonest > 0) scenario.frame_ms = static_cast<int>(commonest - uses.begin());
    scenario.zero_ms = scenario.zero_ms || uses[0] > 0;
    return scenario;
  }

  std::optional<EntityGoal> teleport_at_end() const {
    return hltas::teleport_goal(scenario_, frames_[result_.range.last - 1].events);
  }

  Goal rejoin_goal(Goal goal, const Rejoin& rejoin, int frames, int frame_ms) const {
    goal.waypoints.resize(goal.waypoints.size() - waypoints_after_);
    goal.arrival = {};
    goal.entity.reset();
    if (goal.objective) {
      goal.objective->frames = frames;
      return goal;
    }
    // A teleport forgets how it was entered.
    goal.entity = teleport_at_end();
    if (goal.entity) {
      goal.reach.reset();
      return goal;
    }
    const Player& there = frames_[result_.range.last - 1].player;
    const double speed = horizontal_length(there.velocity);
    // Wide enough that no frame can step across it.
    const double half = std::max(2.0, 0.6 * length(there.velocity) * frame_ms / 1000) * rejoin.box_scale;
    goal.reach = Box{there.position, there.position}.grown({half, half, half});
    goal.arrival.min_speed = speed * rejoin.least_speed_ratio;
    goal.arrival.max_speed = (speed + 1) * rejoin.most_speed_ratio;
    goal.arrival.heading_cosine = rejoin.heading_cosine;
    if (speed > 50) goal.arrival.heading = horizontal(there.velocity) * (1 / speed);
    return goal;
  }

  void search_range() {
    const auto [first, last] = result_.range;
    const hltas::Cut cut = hltas::cut_script(script_, first, last, counts_at_end_);
    const Scenario timed = at_own_frame_time(std::span(frames_).subspan(first - 1, last - first + 1));
    Resumption from = resume_after(timed, cut.head, script_.file);
    std::vector<Command> known;
    for (int frame = from.game.frames; frame < last; ++frame) known.push_back(frames_[frame].command);
    if (known.empty() || from.verdict != Verdict::running) return;

    const Goal goal = from.rest.goal;
    for (const Rejoin& rejoin : kRejoins) {
      if (!runs_to_end()) from.rest.goal = rejoin_goal(goal, rejoin, std::ssize(known), timed.frame_ms);
      const Route route = improve_route(from.rest, known, options_.search,
                                        [&](const Route& better) { tell_if_best(cut, from, better); });
      solution_.simulated_frames += route.simulated_frames;
      solution_.stopped_early = route.stopped_early;
      if (route.commands != known || options_.style != Style::plain)
        try_route(cut, from, told_ ? told_route_ : route);
      if (result_.changed || runs_to_end() || goal.objective || route.stopped_early || teleport_at_end())
        return;
    }
  }

  std::string splice(const hltas::Cut& cut, const Resumption& from, Draft draft) const {
    const auto length = std::ssize(draft.frames);
    for (const auto& [place, keys] : cut.weapon_keys) {
      DraftFrame& frame = draft.frames[static_cast<std::size_t>(place * length)];
      frame.command.buttons |= hltas::buttons_of(keys);
      if (frame.line) frame.line->keys |= keys;
    }
    hltas::LineWriter writer(from.game.client, from.game.settings.speed_limit());
    writer.run_once(from.first_commands);
    auto note = cut.notes.begin();
    for (int i = 0; i < length; ++i) {
      for (; note != cut.notes.end() && note->place * length < i + 1; ++note) {
        if (note->is_command) {
          writer.run_once(note->text);
        } else {
          writer.add_text(note->text);
        }
      }
      if (i + 1 == length) writer.run_once(from.last_commands);
      draft.write_frame(i, writer);
    }
    return from.text + writer.finish() + (draft.sets_view_rule ? cut.view_rule : "") + cut.tail;
  }

  // Of a script that arrives. By time, since a race's score counts frames of 0 ms too.
  double gain_over(const Showing& before, const Showing& after) const {
    if (!before.standing.score) return INFINITY;
    const auto& objective = scenario_.goal.objective;
    return objective ? objective->cost(*before.standing.score) - objective->cost(*after.standing.score)
                     : before.seconds - after.seconds;
  }

  bool beats_original(const Showing& other, int saved) const {
    if (!other.standing.score)
      return !original_.standing.score && !runs_to_end() && saved > 0 && other.distance <= original_.distance;
    const double gain = gain_over(original_, other);
    // A style is worth having at the same score.
    return gain > 0 || (gain == 0 && options_.style != Style::plain);
  }

  bool is_robust(const std::string& text) const {
    return arrives_under_all(under_each_build(scenario_), text, script_.file) &&
           margins_of(disturbances_of(scenario_), text, script_.file, options_.search.threads).failed.empty();
  }

  // A better stretch need not make a better script, so the best whole one is kept for the end.
  void tell_if_best(const hltas::Cut& cut, const Resumption& from, const Route& route) {
    const std::string text = splice(cut, from, draft_route(from, route, Style::plain, options_.search));
    const Showing showing = showing_of(scenario_, play_inputs(scenario_, text, script_.file).frames);
    if (!showing.standing.reached || gain_over(told_ ? *told_ : original_, showing) <= 0 ||
        (options_.robust && !is_robust(text)))
      return;
    told_ = showing;
    told_route_ = route;
    if (options_.on_script) options_.on_script(text);
  }

  void try_route(const hltas::Cut& cut, const Resumption& from, const Route& route) {
    const Draft draft = draft_route(from, route, options_.style, styling_options(options_));
    solution_.stopped_early = solution_.stopped_early || draft.stopped_early;
    solution_.simulated_frames += draft.simulated_frames;
    if (draft.frames.empty()) return;
    const std::string text = splice(cut, from, draft);
    const Showing showing = showing_of(scenario_, play_inputs(scenario_, text, script_.file).frames);
    const int saved = result_.range.last - from.game.frames - static_cast<int>(draft.frames.size());
    if (!beats_original(showing, saved) || (options_.robust && !is_robust(text))) {
      if (!runs_to_end()) lost_saving_ = std::max(lost_saving_, saved);
      return;
    }
    solution_.script = text;
    result_.changed = true;
    result_.frames_saved = saved;
    if (!runs_to_end()) result_.rest_arrives = showing.standing.reached;
    if (options_.style == Style::plain) return;
    Restyling restyling = draft.summary();
    const Draft plain = draft_route(from, route, Style::plain, options_.search);
    restyling.plain = standing_of(scenario_, splice(cut, from, plain), script_.file);
    solution_.restyling = restyling;
  }

  const Scenario& scenario_;
  const SolveOptions& options_;
  Solution solution_;
  hltas::Script script_;
  std::vector<Frame> frames_;
  Showing original_;
  Improvement result_;
  hltas::Actions counts_at_end_{};
  std::size_t waypoints_after_ = 0;
  int lost_saving_ = 0;
  // The best whole script that the search has given, and its stretch.
  std::optional<Showing> told_;
  Route told_route_;
};

FrameRange within_run(FrameRange range, int frames, const std::string& file) {
  range.last = std::min(range.last, frames);
  if (range.first <= range.last) return range;
  throw InputError({file},
                   fmt::format("the range begins at frame {}, but this script's run ends on frame {}",
                               range.first, frames),
                   "give a range within the run");
}

std::string kept_warning(const std::vector<FrameRange>& kept) {
  constexpr std::size_t kMostNamed = 8;
  std::vector<std::string> names;
  for (const auto [first, last] : std::span(kept).first(std::min(kept.size(), kMostNamed)))
    names.push_back(first == last ? std::to_string(first) : fmt::format("{} to {}", first, last));
  return fmt::format(
      "frames {}{} are kept: there the script waits, loads, resets the timer, changes a setting, moves the "
      "player or presses use",
      fmt::join(names, ", "), kept.size() > kMostNamed ? " and more" : "");
}

void take_stretch(Solution& whole, Improvement& result, Solution part) {
  whole.simulated_frames += part.simulated_frames;
  whole.stopped_early = part.stopped_early;
  result.rest_arrives = part.improvement->rest_arrives;
  if (!part.improvement->changed) return;
  whole.script = std::move(part.script);
  result.changed = true;
  result.frames_saved += part.improvement->frames_saved;
  if (!part.restyling) return;
  const Restyling before = whole.restyling.value_or(Restyling{});
  whole.restyling = {part.restyling->plain, before.lines + part.restyling->lines,
                     before.plain_frames + part.restyling->plain_frames,
                     std::max(before.largest_turn, part.restyling->largest_turn)};
}

// Up to the goal. Those of 0 ms are no loss.
int timed_frames(const Scenario& scenario, const std::string& script, const std::string& file) {
  const auto frames = play_inputs(scenario, script, file).frames;
  const auto run = std::span(frames).first(standing_of(scenario, script, file).frames);
  return static_cast<int>(
      std::ranges::count_if(run, [](const Frame& frame) { return frame.command.msec > 0; }));
}

// The best script that another version left in the checkpoint, if it is still the best.
void take_inherited_script(const Scenario& scenario, const SolveOptions& options, Solution& whole,
                           Improvement& result) {
  if (options.search.checkpoint == nullptr || options.style != Style::plain || options.robust) return;
  const auto run_of = [&](const std::string& text) {
    return judge_run(scenario, play_inputs(scenario, text, "the checkpoint's script").frames);
  };
  const bool higher_is_better = scenario.goal.objective && !scenario.goal.objective->minimize;
  for (const std::string& script : options.search.checkpoint->inherited(search::kBestScriptKey)) {
    if (!is_better_run(run_of(script), run_of(whole.script), higher_is_better)) continue;
    whole.script = decode_text(script);
    result.changed = true;
  }
}

}  // namespace

Solution improve_script(const Scenario& scenario, const SourceScript& source, const SolveOptions& options) {
  Solution whole{as_script(scenario, source.text, source.file)};
  const Standing original = standing_of(scenario, whole.script, source.file);
  Improvement result{original, within_run(options.range, original.frames, source.file)};
  const auto [free, kept] = hltas::stretches_of(scenario, hltas::read_script(whole.script, source.file),
                                                result.range, kind_of(source.text) == FileKind::script);
  if (!kept.empty()) whole.warnings.push_back(kept_warning(kept));
  if (!free.empty()) result.range = {free.front().first, free.back().last};
  // From the front, since an author's auto-strafe lines can follow a change and explicit frames cannot.
  for (const auto [first, last] : free) {
    Improver improver(scenario, {whole.script, source.file}, options,
                      {first - result.frames_saved, last - result.frames_saved});
    Solution part = improver.improve();
    if (!part.improvement->changed && improver.lost_saving() > 0) {
      whole.warnings.push_back(fmt::format(
          "frames {} to {} can be done in {} fewer, but the lines after them then do no better or no "
          "longer arrive, so they are unchanged; end the range elsewhere, or at the goal",
          first, last, improver.lost_saving()));
    }
    take_stretch(whole, result, std::move(part));
    if (whole.stopped_early) break;
  }
  take_inherited_script(scenario, options, whole, result);
  if (original.reached)
    result.frames_saved =
        timed_frames(scenario, source.text, source.file) - timed_frames(scenario, whole.script, source.file);
  if (!result.changed && options.style != Style::plain) {
    whole.warnings.emplace_back(
        "in this style nothing did as well as the original; solve without --improve to accept a cost");
  }
  whole.improvement = result;
  return whole;
}

}  // namespace strafeopt::goldsrc
