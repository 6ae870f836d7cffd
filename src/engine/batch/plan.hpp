#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace strafeopt::batch {

struct ScenarioFile {
  // The file's stem, with as many of its folders as tell it from the others.
  std::string name;
  // Absolute.
  std::filesystem::path path;
};

struct Sweep {
  std::string key;
  std::vector<std::string> values;
  // Whether it goes in step with the sweep before it, which has as many values.
  bool follows = false;
};

struct Job {
  // Safe as a file name, and the same in any batch with this scenario, values, solver and seed.
  std::string name;
  ScenarioFile scenario;
  // One for each sweep.
  std::vector<std::string> values;
  // The batch's own, then the swept ones, as KEY=VALUE.
  std::vector<std::string> overrides;
  std::string solver;
  std::uint64_t seed = 0;
};

// Every combination of scenario, swept values, solver and seed. Jobs are made from their numbers, not stored.
struct Plan {
  std::vector<ScenarioFile> scenarios;
  std::vector<std::string> overrides;
  std::vector<Sweep> sweeps;
  std::vector<std::string> solvers;
  std::vector<std::uint64_t> seeds;
  // These hold for each job.
  std::string effort;
  bool refine = true;
  std::optional<double> time_limit;
  std::size_t memory_bytes = 0;
  std::string style = "explicit";
  std::string camera = "free";
  // Whether each job also leaves a trace, and a plot.
  bool trace = false;
  bool plot = false;

  // Throws InputError for more jobs than a folder can sensibly hold.
  std::size_t size() const;
  Job job(std::size_t index) const;
  // So many jobs in a row share a problem: a scenario and its swept values.
  std::size_t jobs_per_problem() const { return solvers.size() * seeds.size(); }
  // Safe as a file name.
  std::string problem_name(const Job& job) const;
};

// Files, shell patterns, and folders with all the .toml files under them or, failing those, all the maps.
// Sorted, and each file once.
std::vector<ScenarioFile> find_scenarios(const std::vector<std::string>& paths);
// Each is KEY=A,B,C, or several of those joined by &, which vary together. A value FROM:TO:STEP stands for a
// range. A comma or & in brackets or quotes is part of its value.
std::vector<Sweep> parse_sweeps(const std::vector<std::string>& arguments);
// Items with commas between them, each once. `option` is for errors.
std::vector<std::string> parse_list(const std::string& option, std::string_view text);
// Such as 0,5,10-19.
std::vector<std::uint64_t> parse_seeds(const std::string& text);

}  // namespace strafeopt::batch
