#include "report/map_review.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <span>
#include <utility>

#include "core/point_text.hpp"
#include "core/text.hpp"
#include "report/jump_list.hpp"
#include "report/route_gap.hpp"
#include "report/shortcuts.hpp"

namespace strafeopt {
namespace {

// Anything easier that crosses no gap is only a way of getting along.
constexpr double kLeastDifficulty = 0.4;
constexpr double kSameJump = 96;
constexpr std::size_t kJumpsPrinted = 10;
// Among MapReview::runs.
constexpr std::size_t kToolsRun = 0;
constexpr std::size_t kHumanRun = 1;
constexpr std::size_t kRouteRun = 2;

// Those that take off between two samples and are worth ranking, the hardest first.
std::vector<std::size_t> hardest_first(const Run& run, std::size_t first, std::size_t last) {
  const auto& jumps = jumps_of(run);
  const std::vector<bool> is_loop = loops_of(run);
  std::vector<std::size_t> order;
  for (std::size_t index = 0; index < jumps.size(); ++index) {
    const Jump& jump = jumps[index];
    // After a fall the same jumps are made again.
    const auto repeats_it = [&](const Jump& later) {
      return length(later.from - jump.from) < kSameJump && length(later.to - jump.to) < kSameJump;
    };
    if (is_loop[jump.frame] && std::ranges::any_of(std::span(jumps).subspan(index + 1), repeats_it)) continue;
    if (std::cmp_greater(jump.landing_frame, first) && std::cmp_less_equal(jump.frame, last) &&
        jump.difficulty && (jump.difficulty >= kLeastDifficulty || jump.gap > 0))
      order.push_back(index);
  }
  // Equal blocks stay in the course's order.
  std::ranges::stable_sort(
      order, {}, [&](std::size_t index) { return -std::round(100 * jumps[index].difficulty.value_or(0)); });
  return order;
}

class ReviewWriter {
 public:
  explicit ReviewWriter(const MapReview& review)
      : review_(review),
        runs_(review.runs()),
        ranked_run_(review.route                   ? kRouteRun
                    : review.human.row.run.reached ? kHumanRun
                                                   : kToolsRun),
        ranking_(hardest_first(run(ranked_run_), sample_at_clock(run(ranked_run_), 0),
                               run(ranked_run_).frames())) {
    if (!review.route) return;
    for (const std::size_t by : {kToolsRun, kHumanRun}) {
      if (!run(by).reached) continue;
      for (const Shortcut& shortcut : shortcuts_of(run(by), run(kRouteRun))) cuts_.push_back({by, shortcut});
    }
    std::ranges::stable_sort(cuts_, {}, [](const Cut& cut) { return cut.shortcut.skipped[0]; });
  }

  std::vector<PageSection> sections() const { return {verdicts(), hardest_jumps(), shortcuts()}; }

  Json json() const {
    Json json{{"tools", attempt_json(review_.tools)},
              {"human", attempt_json(review_.human)},
              {"route", review_.route ? attempt_json({*review_.route}) : Json()},
              {"ranked_run", runs_[ranked_run_].name},
              {"hardest_jumps", Json::array()},
              {"shortcuts", review_.route ? Json::array() : Json()}};
    for (const std::size_t index : ranking_)
      json["hardest_jumps"].push_back(jump_json(run(ranked_run_), index));
    for (const Cut& cut : cuts_) {
      const auto own = hardest_taken(cut);
      Json skipped = Json::array();
      for (const std::size_t index : jumps_skipped(cut)) skipped.push_back(index + 1);
      json["shortcuts"].push_back(
          {{"by", runs_[cut.by].name},
           {"from", vector_json(end_of(cut, 0))},
           {"to", vector_json(end_of(cut, 1))},
           {"saves", cut.shortcut.seconds},
           {"skips",
            {{"distance", cut.shortcut.distance}, {"jumps", skipped}, {"events", events_skipped(cut)}}},
           {"hardest_jump", own ? jump_json(run(cut.by), *own) : Json()}});
    }
    return json;
  }

 private:
  struct Cut {
    std::size_t by = kToolsRun;
    Shortcut shortcut;
  };

  const Run& run(std::size_t index) const { return runs_[index].run; }
  Vec3 end_of(const Cut& cut, int end) const { return run(cut.by).samples[cut.shortcut.taken[end]].position; }

  std::optional<std::size_t> hardest_taken(const Cut& cut) const {
    const auto order = hardest_first(run(cut.by), cut.shortcut.taken[0], cut.shortcut.taken[1]);
    return order.empty() ? std::nullopt : std::optional(order[0]);
  }

  std::vector<std::size_t> jumps_skipped(const Cut& cut) const {
    auto order = hardest_first(run(kRouteRun), cut.shortcut.skipped[0], cut.shortcut.skipped[1]);
    std::ranges::sort(order);
    return order;
  }

  // The presses and teleports.
  std::vector<std::string> events_skipped(const Cut& cut) const {
    const Run& route = run(kRouteRun);
    std::vector<std::string> events;
    for (const Split& split : route.splits) {
      if (split.time > route.clock(cut.shortcut.skipped[0]) + 1e-6 &&
          split.time < route.clock(cut.shortcut.skipped[1]) - 1e-6 && !split.label.ends_with("of the way"))
        events.push_back(one_line(split.label));
    }
    return events;
  }

  static Json attempt_json(const MapReview::Attempt& attempt) {
    Json json{{"name", attempt.row.name}, {"seconds", optional_json(race_seconds(attempt.row.run, false))}};
    json.update(run_json(attempt.row.run));
    json["stopped_early"] = attempt.row.stopped_early;
    json["notes"] = attempt.findings.notes;
    return json;
  }

  PageSection verdicts() const {
    const char* meanings[] = {
        "with any inputs", "within a person's limits",
        review_.route && review_.route->simulated_frames ? "by the easiest way found" : "by your own run"};
    PageSection section{
        "Can it be finished?", "Times are the best found, and a miss is no proof.", {{"run", "", "result"}}};
    for (std::size_t index = 0; index < runs_.size(); ++index) {
      const auto seconds = race_seconds(run(index), false);
      const auto& notes = (index == kToolsRun ? review_.tools : review_.human).findings.notes;
      section.table.push_back(
          {one_line(runs_[index].name), meanings[index],
           seconds ? fmt::format("finished in {:.3f} s", *seconds)
                   : "not finished: it stops at " + point_text(run(index).samples.back().position)});
      section.links.push_back({index, run(index).reached ? static_cast<int>(sample_at_clock(run(index), 0))
                                                         : run(index).frames()});
      if (!seconds && index != kRouteRun)
        section.text +=
            fmt::format("\n{}: {}.", runs_[index].name, one_line(fmt::format("{}", fmt::join(notes, "; "))));
    }
    return section;
  }

  PageSection hardest_jumps() const {
    PageSection section{
        "The hardest jumps",
        fmt::format("Those of the run '{}'{}. At difficulty 1, a jump at running speed just makes it.",
                    one_line(runs_[ranked_run_].name),
                    review_.route ? "" : ", which may be harder than the map needs"),
        {{"jump", "difficulty", "gap", "rise", "from", "to", "made as"}}};
    for (const std::size_t index : ranking_) {
      const Jump& jump = jumps_of(run(ranked_run_))[index];
      section.table.push_back({std::to_string(index + 1), fmt::format("{:.2f}", jump.difficulty.value_or(0)),
                               std::to_string(std::llround(jump.gap.value_or(0))),
                               std::to_string(std::llround(jump.to.z - jump.from.z)), point_text(jump.from),
                               point_text(jump.to), jump.kind});
      section.links.push_back({ranked_run_, jump.frame - 1});
    }
    if (ranking_.empty())
      section.text = fmt::format("The run '{}' needs no real jump.", one_line(runs_[ranked_run_].name));
    return section;
  }

  std::string skips_text(const Cut& cut) const {
    std::vector parts{fmt::format("{:.0f} units", cut.shortcut.distance)};
    if (const auto jumps = jumps_skipped(cut); !jumps.empty()) {
      parts.push_back(jumps.size() == 1
                          ? fmt::format("jump {}", jumps[0] + 1)
                          : fmt::format("{} jumps ({} to {})", jumps.size(), jumps[0] + 1, jumps.back() + 1));
    }
    std::ranges::move(events_skipped(cut), std::back_inserter(parts));
    return fmt::format("{}", fmt::join(parts, ", "));
  }

  PageSection shortcuts() const {
    PageSection section{"Shortcuts", "", {{"taken by", "saves", "from", "to", "difficulty", "skips"}}};
    if (!review_.route) {
      section.text = "Not known, for want of a run of the way that is meant. Give your own after the map.";
      return section;
    }
    section.text = fmt::format("{} part of the run '{}'.",
                               cuts_.empty() ? "Neither search left out any" : "Each leaves out a",
                               one_line(review_.route->name));
    for (const Cut& cut : cuts_) {
      const auto own = hardest_taken(cut);
      section.table.push_back(
          {runs_[cut.by].name, fmt::format("{:.2f} s", cut.shortcut.seconds), point_text(end_of(cut, 0)),
           point_text(end_of(cut, 1)),
           own ? fmt::format("{:.2f}", jumps_of(run(cut.by))[*own].difficulty.value_or(0)) : "-",
           skips_text(cut)});
      section.links.push_back({cut.by, static_cast<int>(cut.shortcut.taken[0])});
    }
    return section;
  }

  const MapReview& review_;
  std::vector<ComparedRun> runs_;
  std::size_t ranked_run_;
  std::vector<std::size_t> ranking_;
  std::vector<Cut> cuts_;
};

}  // namespace

std::vector<ComparedRun> MapReview::runs() const {
  std::vector all{tools.row, human.row};
  if (route) all.push_back(*route);
  return all;
}

std::vector<PageSection> review_sections(const MapReview& review) { return ReviewWriter(review).sections(); }

Json review_json(const MapReview& review) { return ReviewWriter(review).json(); }

std::string review_text(const MapReview& review) {
  auto sections = review_sections(review);
  auto& ranking = sections[1].table;
  const std::size_t ranked = ranking.size() - 1;
  if (ranked > kJumpsPrinted) {
    ranking.resize(kJumpsPrinted + 1);
    sections[1].text += fmt::format(" --json and --report have all {}.", ranked);
  }
  std::string text;
  for (const auto& [heading, sentence, table, links] : sections) {
    text += fmt::format("{}{}\n{}\n", text.empty() ? "" : "\n", heading, sentence);
    if (table.size() > 1) text += table_text(table, {0, table[0].size() - 1, table[0][1].empty() ? 1U : 0U});
  }
  return text;
}

}  // namespace strafeopt
