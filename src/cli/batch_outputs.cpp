#include "cli/batch_outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "cli/common.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "report/batch_chart.hpp"
#include "report/page.hpp"

namespace strafeopt::cli {

BatchTally BatchOutputs::tally() const {
  BatchTally counts;
  each_result([&](const JobResult& result) { counts.add(result); });
  return counts;
}

BatchTally BatchOutputs::review() const {
  constexpr std::size_t kMostWarnings = 20;
  BatchTally counts;
  std::set<std::string> warnings;
  each_result([&](const JobResult& result) {
    counts.add(result);
    if (result.status == JobStatus::failed)
      complain(fmt::format("failed: {}\n  {}\n", layout.describe(result), result.problem));
    for (const std::string& warning : result.warnings) {
      if (warnings.size() < kMostWarnings) warnings.insert(one_line(result.scenario + ": " + warning));
    }
  });
  warn({warnings.begin(), warnings.end()});
  if (warnings.size() == kMostWarnings) warn({"any further warnings are in the jobs' records"});
  return counts;
}

void BatchOutputs::print_table() const {
  std::vector<std::size_t> widths(layout.headings().size());
  const auto measure = [&](const TableRow& cells) {
    for (std::size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], cells[i].size());
  };
  const auto show = [&](const TableRow& cells) {
    std::string line = fmt::format("{:<{}}", cells[0], widths[0]);
    for (std::size_t i = 1; i < widths.size(); ++i)
      line += fmt::format("  {:>{}}", cells[i].empty() ? "-" : cells[i], widths[i]);
    print(line + '\n');
  };
  measure(layout.headings());
  each_result([&](const JobResult& result) { measure(layout.cells(result)); });
  show(layout.headings());
  bool has_miss = false;
  each_result([&](const JobResult& result) {
    show(layout.cells(result));
    has_miss = has_miss || result.status == JobStatus::not_reached;
  });
  if (!has_miss) return;
  each_result([&](const JobResult& result) {
    if (result.status == JobStatus::not_reached)
      print(fmt::format("not reached: {}\n  {}\n", layout.describe(result), one_line(result.problem)));
  });
}

void BatchOutputs::print_json(const Json& summary) const {
  const std::string head = json_text(summary);
  print(head.substr(0, head.rfind("\n}")) + ",\n  \"results\": [");
  const char* separator = "\n    ";
  each_result([&](const JobResult& result) {
    print(std::exchange(separator, ",\n    ") +
          layout.json(result).dump(-1, ' ', false, Json::error_handler_t::replace));
  });
  print("\n  ]\n}\n");
}

void BatchOutputs::write_csv(const std::filesystem::path& file) const {
  write_atomically_in_parts(file, [&](const AppendBytes& append) {
    append(layout.csv_header());
    each_result([&](const JobResult& result) { append(layout.csv_row(result)); });
  });
}

void BatchOutputs::write_page(const std::filesystem::path& file, const BatchTally& counts) const {
  std::vector<JobResult> results;
  std::vector<TableRow> table{layout.headings()};
  each_result([&](const JobResult& result) {
    results.push_back(result);
    table.push_back(layout.cells(result));
  });
  if (std::ranges::any_of(results, [](const JobResult& result) { return !result.problem.empty(); })) {
    table[0].emplace_back("problem");
    for (std::size_t i = 0; i < results.size(); ++i) table[i + 1].push_back(one_line(results[i].problem));
  }
  write_atomically(file,
                   batch_page("Batch results", layout.summary(counts), batch_charts(layout, results), table));
}

}  // namespace strafeopt::cli
