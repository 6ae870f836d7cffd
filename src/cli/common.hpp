#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "cli/arguments.hpp"
#include "engine/problem.hpp"

namespace strafeopt::cli {

// The scenario argument, with --set, --rules and --json.
struct ScenarioArguments {
  std::string path;
  std::vector<std::string> overrides;
  bool json = false;

  // A command that has its own --from and --to leaves out those that name maps.
  void declare(Arguments& arguments, bool names_maps = true);
  // Prints the scenario's warnings.
  std::unique_ptr<Problem> load() const;
  // The same, but refuses a scenario without a goal.
  std::unique_ptr<Problem> load_with_goal() const;
};

void declare_rules(Arguments& arguments, std::vector<std::string>& overrides);
void declare_campaign(Arguments& arguments, std::vector<std::string>& overrides);
void declare_json(Arguments& arguments, bool& json);
// To standard output and to standard error. All that the program says goes through these, which let no
// control character but the line end through.
void print(const std::string& text);
void complain(const std::string& text);
void warn(const std::vector<std::string>& warnings);

struct OutputName {
  // Empty for an output that was not asked for.
  std::string file;
  // Of the format that it will have, with the dot.
  std::string extension;
};

// Refuses, before any work is done, an output that is an input or another output, is named as another format,
// or cannot be written.
void check_outputs(const std::vector<OutputName>& outputs, std::vector<std::filesystem::path> inputs);

}  // namespace strafeopt::cli
