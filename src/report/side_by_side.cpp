#include "report/side_by_side.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "core/text.hpp"
#include "report/jump_list.hpp"
#include "report/route_gap.hpp"

namespace strafeopt {
namespace {

struct JumpPair {
  std::optional<std::size_t> first;
  std::optional<std::size_t> second;
  // The second run's, where the row's jump lands, and what was added to that since the row before.
  std::optional<double> behind;
  std::optional<double> lost;
};

// Those that land before the timer starts.
std::size_t run_up_jumps(const Run& run) {
  return std::ranges::count_if(
      jumps_of(run), [&](const Jump& jump) { return run.timer_start && run.clock(jump.landing_frame) <= 0; });
}

class JumpPairer {
 public:
  JumpPairer(const Run& first, const Run& second)
      : first_(first), second_(second), gaps_(seconds_behind(second, first)) {
    for (std::size_t index = 0; index < gaps_.size(); ++index)
      matched_.push_back(second.clock(index) - gaps_[index]);
  }

  std::vector<JumpPair> pairs() const {
    const auto& firsts = jumps_of(first_);
    const auto& seconds = jumps_of(second_);
    std::vector<JumpPair> pairs;
    double behind = 0;
    for (std::size_t a = run_up_jumps(first_), b = run_up_jumps(second_);
         a < firsts.size() || b < seconds.size();) {
      const int order = a == firsts.size() ? 1 : b == seconds.size() ? -1 : order_of(firsts[a], seconds[b]);
      JumpPair& pair = pairs.emplace_back();
      if (order <= 0) pair.first = a++;
      if (order >= 0) pair.second = b++;
      pair.behind = order >= 0 ? gap_on(seconds[b - 1].landing_frame)
                               : gap_at(first_.clock(firsts[a - 1].landing_frame));
      if (pair.behind) pair.lost = *pair.behind - std::exchange(behind, *pair.behind);
    }
    return pairs;
  }

 private:
  // 0 if they share half of the longer one's stretch, and else negative if the first ends first. Without a
  // route to go by, jumps pair in their order.
  int order_of(const Jump& a, const Jump& b) const {
    if (gaps_.empty()) return 0;
    const double starts[] = {first_.clock(a.frame - 1), matched_[b.frame - 1]};
    const double ends[] = {first_.clock(a.landing_frame), matched_[b.landing_frame]};
    const double shared = std::min(ends[0], ends[1]) - std::max(starts[0], starts[1]);
    if (2 * shared >= std::max(ends[0] - starts[0], ends[1] - starts[1])) return 0;
    return ends[0] < ends[1] ? -1 : 1;
  }

  std::optional<double> gap_on(std::size_t sample) const {
    if (sample >= gaps_.size() || second_.clock(sample) < 0) return std::nullopt;
    return gaps_[sample];
  }

  std::optional<double> gap_at(double first_clock) const {
    return gap_on(std::ranges::lower_bound(matched_, first_clock - 1e-6) - matched_.begin());
  }

  const Run& first_;
  const Run& second_;
  std::vector<double> gaps_;
  // For each of the second's samples, the first's clock at that point of the route.
  std::vector<double> matched_;
};

template <class Visit>
void each_pair_of_runs(const Comparison& comparison, const Visit& visit) {
  std::vector<const ComparedRun*> own;
  for (const ComparedRun& row : comparison.rows) {
    if (!row.simulated_frames) own.push_back(&row);
  }
  const ComparedRun* first = own.size() > 1 ? own[0] : comparison.best_search();
  for (const ComparedRun* second : own) {
    if (first == nullptr || second == first) continue;
    if (const auto pairs = JumpPairer(first->run, second->run).pairs(); !pairs.empty())
      visit(*first, *second, pairs);
  }
}

TableRow jump_cells(const Run& run, std::optional<std::size_t> index) {
  if (!index) return TableRow(7);
  const Jump& jump = jumps_of(run)[*index];
  return {std::to_string(*index + 1),   jump.kind,
          figure_text(jump.distance),   figure_text(jump.prestrafe),
          std::to_string(jump.strafes), fmt::format("{:.0f}%", jump.sync),
          figure_text(jump.margin)};
}

TableRow joined_cells(TableRow first, const TableRow& second, const std::string& behind,
                      const std::string& lost) {
  first.emplace_back("|");
  first.insert(first.end(), second.begin(), second.end());
  first.insert(first.end(), {"|", behind, lost});
  return first;
}

std::string gap_cell(std::optional<double> seconds) {
  return seconds ? fmt::format("{:+.2f}", std::abs(*seconds) < 0.005 ? 0 : *seconds) : "";
}

}  // namespace

std::string side_by_side_text(const Comparison& comparison) {
  std::string text;
  each_pair_of_runs(comparison, [&](const ComparedRun& first, const ComparedRun& second,
                                    const std::vector<JumpPair>& pairs) {
    const TableRow headings{"#", "kind", "dist", "pre", "str", "sync", "margin"};
    std::vector<TableRow> table{joined_cells(headings, headings, "behind", "lost")};
    for (const JumpPair& pair : pairs) {
      table.push_back(joined_cells(jump_cells(first.run, pair.first), jump_cells(second.run, pair.second),
                                   gap_cell(pair.behind), gap_cell(pair.lost)));
    }
    text +=
        fmt::format("\nJump by jump: {} on the left, and {} with its seconds behind on the right.\n{}",
                    one_line(first.name), one_line(second.name), table_text(table, {1, 2 + headings.size()}));
  });
  return text;
}

Json side_by_side_json(const Comparison& comparison) {
  Json json = Json::array();
  each_pair_of_runs(comparison, [&](const ComparedRun& first, const ComparedRun& second,
                                    const std::vector<JumpPair>& pairs) {
    const auto number = [](std::optional<std::size_t> index) { return index ? Json(*index + 1) : Json(); };
    Json rows = Json::array();
    for (const JumpPair& pair : pairs) {
      rows.push_back({{"first", number(pair.first)},
                      {"second", number(pair.second)},
                      {"behind", optional_json(pair.behind)},
                      {"lost", optional_json(pair.lost)}});
    }
    json.push_back({{"first", first.name}, {"second", second.name}, {"jumps", rows}});
  });
  return json;
}

}  // namespace strafeopt
