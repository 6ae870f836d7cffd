#include "report/split_losses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/text.hpp"

namespace strafeopt {
namespace {

// A run that stays further than this from a split took another way, or ended before it.
constexpr double kSplitReach = 192;
// A pass by the split is over once the run is this much further away again.
constexpr double kPassDepth = 128;

struct SplitLoss {
  Split split;
  std::optional<double> time;
  // Since the last split that the run passed.
  double lost = 0;
};

// Those before the finish. A run too short to have any is cut into quarters.
std::vector<Split> splits_on_the_way(const Run& run) {
  const double start = run.timer_start.value_or(0);
  const double whole = run.samples.back().time - start;
  std::vector<Split> splits = run.splits;
  std::erase_if(splits, [&](const Split& split) { return split.time > whole - 1e-6; });
  if (!splits.empty()) return splits;
  for (const int quarter : {1, 2, 3}) {
    const auto sample = std::find_if(run.samples.begin(), run.samples.end() - 1, [&](const Sample& there) {
      return there.time - start >= whole * quarter / 4;
    });
    splits.push_back({fmt::format("{}% of the time", 25 * quarter), sample->time - start, sample->position});
  }
  return splits;
}

// The nearest sample of the first pass from `first` on.
std::optional<std::size_t> first_pass(const Run& run, std::size_t first, const Vec3& place) {
  std::optional<std::size_t> nearest;
  double least = kSplitReach;
  for (std::size_t index = first; index < run.samples.size(); ++index) {
    const double distance = length(run.samples[index].position - place);
    if (nearest && distance > least + kPassDepth) break;
    if (distance >= least) continue;
    least = distance;
    nearest = index;
  }
  return nearest;
}

std::vector<SplitLoss> losses_of(const Run& run, const Run& best) {
  const double start = run.timer_start.value_or(0);
  std::size_t next = 0;
  while (next + 1 < run.samples.size() && run.samples[next].time < start - 1e-6) ++next;
  std::vector<SplitLoss> losses;
  double behind = 0;
  const auto add = [&](const Split& split, std::optional<double> time) {
    losses.push_back({split, time, time ? *time - split.time - behind : 0});
    behind += losses.back().lost;
  };
  // Without its own timer, a run has no time to set beside a timer's.
  if (best.timer && !run.timer) return losses;
  for (const Split& split : splits_on_the_way(best)) {
    const auto pass = first_pass(run, next, split.position);
    next = pass.value_or(next);
    add(split, pass ? std::optional(run.samples[next].time - start) : std::nullopt);
  }
  add({"finish", *race_seconds(best, false), best.samples.back().position}, race_seconds(run, false));
  return losses;
}

template <class Visit>
void each_users_losses(const Comparison& comparison, const Visit& visit) {
  const ComparedRun* best = comparison.best_search();
  for (const ComparedRun& row : comparison.rows) {
    if (best == nullptr || row.simulated_frames || !race_seconds(best->run, comparison.higher_is_better))
      continue;
    if (const auto losses = losses_of(row.run, best->run); !losses.empty()) visit(row.name, losses);
  }
}

}  // namespace

std::string split_losses_text(const Comparison& comparison) {
  std::string text;
  each_users_losses(comparison, [&](const std::string& name, const std::vector<SplitLoss>& losses) {
    text += fmt::format("\n{} against the best search, in seconds:\n{:>8} {:>8} {:>8} {:>8}  split\n",
                        one_line(name), "search", "yours", "behind", "lost");
    for (const auto& [split, time, lost] : losses) {
      const std::string yours =
          time ? fmt::format("{:8.3f} {:+8.3f} {:+8.3f}", *time, *time - split.time, lost)
               : fmt::format("{:>26}", "does not pass here");
      text += fmt::format("{:8.3f} {}  {}, at {}\n", split.time, yours, one_line(split.label),
                          vector_text(split.position));
    }
  });
  return text;
}

Json split_losses_json(const Comparison& comparison) {
  Json json = Json::array();
  each_users_losses(comparison, [&](const std::string& name, const std::vector<SplitLoss>& losses) {
    Json splits = Json::array();
    for (const auto& [split, time, lost] : losses) {
      splits.push_back({{"label", split.label},
                        {"position", vector_json(split.position)},
                        {"search", split.time},
                        {"time", optional_json(time)},
                        {"lost", time ? Json(lost) : Json()}});
    }
    json.push_back({{"name", name}, {"splits", splits}});
  });
  return json;
}

}  // namespace strafeopt
