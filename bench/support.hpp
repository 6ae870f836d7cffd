#pragma once

#include <benchmark/benchmark.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "goldsrc/task/scenario.hpp"
#include "search/options.hpp"

namespace strafeopt::bench {

struct KnownRoute {
  std::string name;
  std::filesystem::path file;
  double best_known = 0;
};

std::filesystem::path project_file(const std::string& relative);

// The routes of best-known.csv that are at hand: those on other people's maps need the reference data.
std::vector<KnownRoute> known_routes();
std::optional<KnownRoute> known_route(const std::string& name);
// The scenarios of bench/community, if their maps are at hand.
std::vector<std::filesystem::path> community_scenarios();

struct Course {
  std::string name;
  std::filesystem::path file;
  // In seconds.
  double record = 0;
};

// The courses of records.csv, if the reference data is at hand.
std::vector<Course> recorded_courses();

// Registers a measurement that runs once and reports through its counters.
void register_once(const std::string& name, const std::function<void(benchmark::State&)>& measure);

// Keeps the most memory that a search adds in `peak`.
void watch_memory(search::Options& options, double& peak);

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// The baseline of every rate: frames a second of the scalar simulator on the whole world, with full traces on
// every frame, playing these commands over and over.
double baseline_rate(const goldsrc::Scenario& scenario, const std::vector<goldsrc::Command>& commands);

void register_steps();
void register_searches();
void register_routes();
void register_courses();
void register_course_rates();
void register_many_cores();
void register_heuristics();
void register_memory();
void register_environments();

}  // namespace strafeopt::bench
