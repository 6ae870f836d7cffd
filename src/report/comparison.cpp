#include "report/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/text.hpp"

namespace strafeopt {
namespace {

std::optional<double> share_better(std::optional<double> score, std::optional<double> base,
                                   bool higher_is_better) {
  if (!score || !base) return std::nullopt;
  if (*score == *base) return 0;
  if (*base == 0) return std::nullopt;
  return (higher_is_better ? *score - *base : *base - *score) / std::abs(*base);
}

std::optional<double> as_percent(std::optional<double> share) {
  return share ? std::optional(*share * 100) : share;
}

std::string gain_cell(std::optional<double> percent) {
  // A loss too small to show must not print as -0.00.
  return percent ? fmt::format("{:+.2f}%", std::abs(*percent) < 0.005 ? 0 : *percent) : "-";
}

TableRow run_cells(const Comparison& comparison, const ComparedRun& row) {
  const auto& score = row.run.score;
  const auto gain = as_percent(comparison.gain_of(row));
  const auto gap = as_percent(comparison.gap_of(row));
  return {one_line(row.name),
          score          ? fmt::format("{:.2f}", *score)
          : row.run.miss ? "not reached"
                         : "-",
          gain_cell(gain), gap ? fmt::format("{:.2f}%", *gap) : "-",
          row.simulated_frames ? std::to_string(*row.simulated_frames) : "-"};
}

TableRow bound_cells(const Comparison& comparison) {
  const auto gain = as_percent(comparison.gain_over_greedy(comparison.bound));
  return {"bound", comparison.bound ? fmt::format("{:.2f}", *comparison.bound) : "none proved",
          gain_cell(gain), "-", "-"};
}

const Run* greedy_run(const Comparison& comparison) {
  for (const ComparedRun& row : comparison.rows) {
    if (row.name == "greedy" && row.simulated_frames) return &row.run;
  }
  return nullptr;
}

}  // namespace

std::optional<double> race_seconds(const Run& run, bool higher_is_better) {
  if (run.timer) return run.timer;
  if (higher_is_better || !run.score || run.frames() < 1) return std::nullopt;
  const double fraction = *run.score - (run.frames() - 1);
  if (fraction < 0 || fraction > 1) return std::nullopt;
  return std::lerp(run.samples[run.frames() - 1].time, run.samples.back().time, fraction);
}

bool is_better_run(const Run& a, const Run& b, bool higher_is_better) {
  if (!a.score || !b.score) return a.score.has_value();
  const auto first = race_seconds(a, higher_is_better);
  const auto second = race_seconds(b, higher_is_better);
  if (first && second) return *first < *second;
  return higher_is_better ? *a.score > *b.score : *a.score < *b.score;
}

std::optional<double> Comparison::gain_over_greedy(std::optional<double> score) const {
  const Run* greedy = greedy_run(*this);
  return greedy == nullptr ? std::nullopt : share_better(score, greedy->score, higher_is_better);
}

std::optional<double> Comparison::gap_to_bound(std::optional<double> score) const {
  return share_better(bound, score, higher_is_better);
}

std::optional<double> Comparison::gain_of(const ComparedRun& row) const {
  const Run* greedy = greedy_run(*this);
  const auto seconds = race_seconds(row.run, higher_is_better);
  if (greedy == nullptr || !seconds || !mixes_frame_times()) return gain_over_greedy(row.run.score);
  return share_better(seconds, race_seconds(*greedy, higher_is_better), false);
}

std::optional<double> Comparison::gap_of(const ComparedRun& row) const {
  return row.is_bounded ? gap_to_bound(row.run.score) : std::nullopt;
}

bool Comparison::mixes_frame_times() const {
  std::optional<double> first;
  for (const ComparedRun& row : rows) {
    const auto seconds = race_seconds(row.run, higher_is_better);
    if (!seconds || *seconds == 0) continue;
    const double frame = *seconds / row.run.score.value_or(1);
    if (!first) first = frame;
    if (std::abs(frame - *first) > 1e-9) return true;
  }
  return false;
}

const ComparedRun* Comparison::best_search() const {
  const ComparedRun* best = nullptr;
  for (const ComparedRun& row : rows) {
    if (!row.simulated_frames || !row.run.score) continue;
    if (best == nullptr || is_better_run(row.run, best->run, higher_is_better)) best = &row;
  }
  return best;
}

std::vector<TableRow> comparison_table(const Comparison& comparison) {
  const bool has_solvers = std::ranges::any_of(
      comparison.rows, [](const ComparedRun& row) { return row.simulated_frames.has_value(); });
  const bool with_seconds = comparison.mixes_frame_times() || (!has_solvers && !comparison.higher_is_better);
  std::vector<TableRow> table;
  const auto add = [&](TableRow cells, const std::string& seconds) {
    if (!has_solvers)
      cells = comparison.bound ? TableRow{cells[0], cells[1], cells[3]} : TableRow{cells[0], cells[1]};
    if (with_seconds) cells.insert(cells.begin() + 2, seconds);
    table.push_back(std::move(cells));
  };
  const auto add_rows = [&](bool solvers) {
    for (const ComparedRun& row : comparison.rows) {
      if (row.simulated_frames.has_value() != solvers) continue;
      const auto seconds = race_seconds(row.run, comparison.higher_is_better);
      add(run_cells(comparison, row), seconds ? fmt::format("{:.4f}", *seconds) : "-");
    }
  };
  add({"", "score", "over greedy", "gap to bound", "frames simulated"}, "seconds");
  add_rows(true);
  if (has_solvers || comparison.bound) add(bound_cells(comparison), "-");
  add_rows(false);
  return table;
}

std::string comparison_text(const Comparison& comparison) {
  const std::string text = table_text(comparison_table(comparison));
  if (comparison.mixes_frame_times()) return text + "Frame times differ, so fewer seconds are better.\n";
  return text + (comparison.higher_is_better ? "Higher" : "Lower") + " scores are better.\n";
}

Json comparison_json(const Comparison& comparison) {
  Json rows = Json::array();
  for (const ComparedRun& row : comparison.rows) {
    Json json{{"name", row.name}, {"kind", row.simulated_frames ? "solver" : "script"}};
    json.update(run_json(row.run));
    json["seconds"] = optional_json(race_seconds(row.run, comparison.higher_is_better));
    json["gain_over_greedy_percent"] = optional_json(as_percent(comparison.gain_of(row)));
    json["gap_to_bound_percent"] = optional_json(as_percent(comparison.gap_of(row)));
    json["simulated_frames"] = row.simulated_frames ? Json(*row.simulated_frames) : Json();
    json["stopped_early"] = row.stopped_early;
    rows.push_back(std::move(json));
  }
  return {{"higher_is_better", comparison.higher_is_better},
          {"bound", optional_json(comparison.bound)},
          {"rows", rows}};
}

}  // namespace strafeopt
