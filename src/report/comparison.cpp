#include "report/comparison.hpp"

#include <fmt/core.h>

#include <array>
#include <nlohmann/json.hpp>

#include "core/text.hpp"

namespace strafeopt {
namespace {

using ComparisonCells = std::vector<std::string>;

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

ComparisonCells run_cells(const Comparison& comparison, const ComparedRun& row) {
  const auto& score = row.run.score;
  const auto gain = as_percent(comparison.gain_over_greedy(score));
  const auto gap = as_percent(comparison.gap_to_bound(score));
  return {one_line(row.name),
          score          ? fmt::format("{:.2f}", *score)
          : row.run.miss ? "not reached"
                         : "-",
          gain_cell(gain), gap ? fmt::format("{:.2f}%", *gap) : "-",
          row.simulated_frames ? std::to_string(*row.simulated_frames) : "-"};
}

ComparisonCells bound_cells(const Comparison& comparison) {
  const auto gain = as_percent(comparison.gain_over_greedy(comparison.bound));
  return {"bound", comparison.bound ? fmt::format("{:.2f}", *comparison.bound) : "none proved",
          gain_cell(gain), "-", "-"};
}

}  // namespace

std::optional<double> Comparison::gain_over_greedy(std::optional<double> score) const {
  for (const ComparedRun& row : rows) {
    if (row.name == "greedy" && row.simulated_frames)
      return share_better(score, row.run.score, higher_is_better);
  }
  return std::nullopt;
}

std::optional<double> Comparison::gap_to_bound(std::optional<double> score) const {
  return share_better(bound, score, higher_is_better);
}

std::vector<ComparisonCells> comparison_table(const Comparison& comparison) {
  std::vector<ComparisonCells> table{{"", "score", "over greedy", "gap to bound", "frames simulated"}};
  for (const ComparedRun& row : comparison.rows) {
    if (row.simulated_frames) table.push_back(run_cells(comparison, row));
  }
  table.push_back(bound_cells(comparison));
  for (const ComparedRun& row : comparison.rows) {
    if (!row.simulated_frames) table.push_back(run_cells(comparison, row));
  }
  return table;
}

std::string comparison_text(const Comparison& comparison) {
  const auto table = comparison_table(comparison);
  std::array<std::size_t, 5> widths{};
  for (const auto& cells : table) {
    for (std::size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], cells[i].size());
  }
  std::string text;
  for (const auto& cells : table) {
    text += fmt::format("{:<{}}", cells[0], widths[0]);
    for (std::size_t i = 1; i < widths.size(); ++i) text += fmt::format("  {:>{}}", cells[i], widths[i]);
    text += '\n';
  }
  return text + (comparison.higher_is_better ? "Higher" : "Lower") + " scores are better.\n";
}

Json comparison_json(const Comparison& comparison) {
  Json rows = Json::array();
  for (const ComparedRun& row : comparison.rows) {
    Json json{{"name", row.name}, {"kind", row.simulated_frames ? "solver" : "script"}};
    json.update(run_json(row.run));
    json["gain_over_greedy_percent"] = optional_json(as_percent(comparison.gain_over_greedy(row.run.score)));
    json["gap_to_bound_percent"] = optional_json(as_percent(comparison.gap_to_bound(row.run.score)));
    json["simulated_frames"] = row.simulated_frames ? Json(*row.simulated_frames) : Json();
    json["stopped_early"] = row.stopped_early;
    rows.push_back(std::move(json));
  }
  return {{"higher_is_better", comparison.higher_is_better},
          {"bound", optional_json(comparison.bound)},
          {"rows", rows}};
}

}  // namespace strafeopt
