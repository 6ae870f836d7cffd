#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "report/summary.hpp"

namespace strafeopt {

enum class JobStatus : std::uint8_t { missing, failed, not_reached, reached };

// One job of a batch. Nothing here depends on the machine or the clock.
struct JobResult {
  std::string scenario;
  // One for each swept key.
  std::vector<std::string> values;
  std::string solver;
  std::uint64_t seed = 0;

  JobStatus status = JobStatus::missing;
  // The error, or why the goal was missed.
  std::string problem;
  std::optional<double> score;
  std::optional<double> bound;
  bool higher_is_better = false;
  int frames = 0;
  std::uint64_t simulated_frames = 0;
  bool stopped_early = false;
  // Relative to the batch's folder.
  std::string script;
  std::vector<std::string> warnings;

  bool in_baseline = false;
  std::optional<double> baseline_score;

  // The times to the goal, where the scores count frames.
  std::optional<double> seconds;
  std::optional<double> baseline_seconds;
  // How long the run's frames last, whatever the goal.
  std::optional<double> duration;

  // The time to beat, in seconds.
  std::optional<double> record;

  std::optional<double> ratio() const {
    return seconds && record ? std::optional(*seconds / *record) : std::nullopt;
  }
  bool is_finished() const { return status >= JobStatus::not_reached; }
  // "faster", "slower", "same" or "new"; empty for a job that has not run.
  std::string against_baseline() const;
};

struct BatchTally {
  std::size_t jobs = 0;
  std::map<JobStatus, std::size_t> statuses;
  std::map<std::string, std::size_t> changes;
  // The length of the first frames that a score counted, and whether any other score counts other ones.
  std::optional<double> frame_seconds;
  bool mixes_frame_times = false;
  // The jobs that have a record to beat, and those that beat it.
  std::size_t with_record = 0;
  std::size_t under_record = 0;

  void add(const JobResult& result);
};

// Lays out results one row at a time, so that no batch need be in memory.
struct BatchLayout {
  std::vector<std::string> keys;
  bool with_baseline = false;
  // Whether the table for people has seconds. The CSV and the JSON always do.
  bool with_seconds = false;
  bool with_records = false;

  // For people: the terminal's table and the page's.
  std::vector<std::string> headings() const;
  std::vector<std::string> cells(const JobResult& result) const;
  std::string summary(const BatchTally& tally) const;
  // The job in a few words.
  std::string describe(const JobResult& result) const;

  std::string csv_header() const;
  std::string csv_row(const JobResult& result) const;
  Json json(const JobResult& result) const;
  Json json(const BatchTally& tally) const;
};

}  // namespace strafeopt
