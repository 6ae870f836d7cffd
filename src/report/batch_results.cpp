#include "report/batch_results.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/text.hpp"

namespace strafeopt {
namespace {

constexpr const char* kJobStatusNames[] = {"missing", "failed", "not reached", "reached"};
constexpr const char* kChangeNames[] = {"faster", "slower", "same", "new"};

const char* job_status_name(JobStatus status) { return kJobStatusNames[static_cast<int>(status)]; }

// Far less than any frame, and far more than the rounding of their sum.
constexpr double kSameSeconds = 1e-9;

std::optional<double> frame_seconds_of(std::optional<double> seconds, std::optional<double> score) {
  return seconds && score && *seconds > 0 ? std::optional(*seconds / *score) : std::nullopt;
}

// Where the baseline's frames were of another length, its time is first counted in this job's frames.
std::optional<double> score_change(const JobResult& result) {
  if (!result.score || !result.baseline_score) return std::nullopt;
  const auto frame = frame_seconds_of(result.seconds, result.score);
  const auto earlier = frame_seconds_of(result.baseline_seconds, result.baseline_score);
  if (frame && earlier && std::abs(*frame - *earlier) > kSameSeconds) {
    const double seconds = result.seconds.value_or(0) - result.baseline_seconds.value_or(0);
    return std::abs(seconds) < kSameSeconds ? 0 : seconds / *frame;
  }
  return *result.score - *result.baseline_score;
}

std::string table_number(std::optional<double> value) { return value ? fmt::format("{:.2f}", *value) : ""; }

std::string table_seconds(std::optional<double> value) { return value ? fmt::format("{:.4f}", *value) : ""; }

template <class Key>
std::size_t tally_of(const std::map<Key, std::size_t>& counts, const Key& key) {
  return counts.contains(key) ? counts.at(key) : 0;
}

// A spreadsheet runs a cell that starts like a formula, even in quotes; an apostrophe makes it text.
std::string spreadsheet_cell(const Json& value) {
  if (!value.is_string()) return value.is_null() ? "" : value.dump();
  const std::string text = one_line(value.get<std::string>());
  // One that has its own apostrophe there gets another, so that the two stay apart.
  const std::string_view start =
      std::string_view(text).substr(std::min(text.find_first_not_of("' "), text.size()));
  const bool is_formula = start.find_first_of("=+-@") == 0 && !parse_number(text);
  std::string cell = is_formula ? "'" : "";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return text.find_first_of(",;\"") == std::string::npos ? cell : '"' + cell + '"';
}

Json outcome_json(const JobResult& result, const BatchLayout& layout) {
  const bool finished = result.is_finished();
  Json json{{"solver", result.solver},
            {"seed", result.seed},
            {"status", job_status_name(result.status)},
            {"score", optional_json(result.score)},
            {"frames", finished ? Json(result.frames) : Json()},
            {"bound", optional_json(result.bound)},
            {"simulated_frames", finished ? Json(result.simulated_frames) : Json()},
            {"stopped_early", result.stopped_early},
            {"script", finished ? Json(result.script) : Json()},
            {"problem", result.problem.empty() ? Json() : Json(result.problem)}};
  if (layout.with_baseline) {
    json["baseline_score"] = optional_json(result.baseline_score);
    json["change"] = optional_json(score_change(result));
    json["verdict"] = result.against_baseline();
    json["baseline_seconds"] = optional_json(result.baseline_seconds);
  }
  json["seconds"] = optional_json(result.seconds);
  json["duration"] = optional_json(result.duration);
  if (layout.with_records) {
    json["record"] = optional_json(result.record);
    json["ratio"] = optional_json(result.ratio());
  }
  return json;
}

}  // namespace

std::string JobResult::against_baseline() const {
  if (status == JobStatus::missing) return "";
  if (!in_baseline) return "new";
  const auto change = score_change(*this);
  if (!change) return score ? "faster" : baseline_score ? "slower" : "same";
  if (*change == 0) return "same";
  return (*change > 0) == higher_is_better ? "faster" : "slower";
}

void BatchTally::add(const JobResult& result) {
  ++jobs;
  ++statuses[result.status];
  ++changes[result.against_baseline()];
  with_record += result.record ? 1 : 0;
  under_record += result.ratio().value_or(1) < 1 ? 1 : 0;
  for (const auto frame : {frame_seconds_of(result.seconds, result.score),
                           frame_seconds_of(result.baseline_seconds, result.baseline_score)}) {
    if (!frame) continue;
    if (!frame_seconds) frame_seconds = frame;
    mixes_frame_times = mixes_frame_times || std::abs(*frame - frame_seconds.value_or(0)) > kSameSeconds;
  }
}

std::vector<std::string> BatchLayout::headings() const {
  std::vector<std::string> row{"scenario"};
  for (const std::string& key : keys) row.push_back(one_line(key));
  row.insert(row.end(), {"solver", "seed", "score", "bound", "status"});
  if (with_seconds) row.emplace_back("seconds");
  if (with_records) row.insert(row.end(), {"record", "ratio"});
  if (with_seconds && with_baseline) row.emplace_back("baseline seconds");
  if (with_baseline) row.insert(row.end(), {"baseline", "change", "verdict"});
  return row;
}

std::vector<std::string> BatchLayout::cells(const JobResult& result) const {
  std::vector<std::string> row{one_line(result.scenario)};
  for (const std::string& value : result.values) row.push_back(one_line(value));
  row.insert(row.end(),
             {one_line(result.solver), std::to_string(result.seed), table_number(result.score),
              table_number(result.bound),
              std::string(job_status_name(result.status)) + (result.stopped_early ? " (time limit)" : "")});
  if (with_seconds) row.push_back(table_seconds(result.seconds));
  if (with_records) {
    const auto ratio = result.ratio();
    row.insert(row.end(), {table_seconds(result.record), ratio ? fmt::format("{:.3f}", *ratio) : ""});
  }
  if (with_seconds && with_baseline) row.push_back(table_seconds(result.baseline_seconds));
  if (with_baseline) {
    const auto change = score_change(result);
    row.insert(row.end(), {table_number(result.baseline_score), change ? fmt::format("{:+.2f}", *change) : "",
                           result.against_baseline()});
  }
  return row;
}

std::string BatchLayout::summary(const BatchTally& tally) const {
  std::string text = fmt::format("{} job{}", tally.jobs, tally.jobs == 1 ? "" : "s");
  const char* separator = ": ";
  for (auto entry = tally.statuses.rbegin(); entry != tally.statuses.rend(); ++entry) {
    text +=
        fmt::format("{}{} {}", std::exchange(separator, ", "), entry->second, job_status_name(entry->first));
  }
  if (with_records)
    text += fmt::format(". Under the record: {} of {}", tally.under_record, tally.with_record);
  if (with_baseline) {
    separator = ". Against the baseline: ";
    for (const char* name : kChangeNames)
      text += fmt::format("{}{} {}", std::exchange(separator, ", "),
                          tally_of<std::string>(tally.changes, name), name);
  }
  return text + ".";
}

std::string BatchLayout::describe(const JobResult& result) const {
  std::string text = result.scenario;
  for (std::size_t i = 0; i < keys.size(); ++i) text += fmt::format(", {}={}", keys[i], result.values[i]);
  return one_line(fmt::format("{}, {}, seed {}", text, result.solver, result.seed));
}

std::string BatchLayout::csv_header() const {
  std::string row = "scenario";
  for (const std::string& key : keys) row += ',' + spreadsheet_cell(key);
  const Json columns = outcome_json({}, *this);
  for (const auto& column : columns.items()) row += ',' + column.key();
  return row + '\n';
}

std::string BatchLayout::csv_row(const JobResult& result) const {
  std::string row = spreadsheet_cell(result.scenario);
  for (const std::string& value : result.values) row += ',' + spreadsheet_cell(value);
  for (const Json& value : outcome_json(result, *this)) row += ',' + spreadsheet_cell(value);
  return row + '\n';
}

Json BatchLayout::json(const JobResult& result) const {
  Json row{{"scenario", result.scenario}, {"sweep", Json::object()}};
  for (std::size_t i = 0; i < keys.size(); ++i) row["sweep"][keys[i]] = result.values[i];
  row.update(outcome_json(result, *this));
  return row;
}

Json BatchLayout::json(const BatchTally& tally) const {
  Json counts{{"jobs", tally.jobs},
              {"reached", tally_of(tally.statuses, JobStatus::reached)},
              {"not_reached", tally_of(tally.statuses, JobStatus::not_reached)},
              {"failed", tally_of(tally.statuses, JobStatus::failed)},
              {"missing", tally_of(tally.statuses, JobStatus::missing)}};
  if (with_records) counts["under_record"] = tally.under_record;
  if (!with_baseline) return counts;
  for (const char* name : kChangeNames) counts[name] = tally_of<std::string>(tally.changes, name);
  return counts;
}

}  // namespace strafeopt
