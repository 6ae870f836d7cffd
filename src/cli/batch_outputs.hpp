#pragma once

#include <filesystem>
#include <functional>

#include "report/batch_results.hpp"

namespace strafeopt::cli {

// Writes out a batch's results. Each output reads them anew, and only the page holds them all.
struct BatchOutputs {
  BatchLayout layout;
  std::function<void(const std::function<void(const JobResult&)>&)> each_result;

  BatchTally tally() const;
  // The same, and prints the jobs' errors and warnings.
  BatchTally review() const;
  // With the cause of each miss below it.
  void print_table() const;
  // `summary` is an object, to which the rows are added as `results`.
  void print_json(const Json& summary) const;
  void write_csv(const std::filesystem::path& file) const;
  void write_page(const std::filesystem::path& file, const BatchTally& counts) const;
};

}  // namespace strafeopt::cli
