#pragma once

#include <memory>

#include "cli/arguments.hpp"

namespace strafeopt::cli {

std::unique_ptr<Subcommand> solve_command();
std::unique_ptr<Subcommand> replay_command();
std::unique_ptr<Subcommand> verify_command();
std::unique_ptr<Subcommand> compare_command();
std::unique_ptr<Subcommand> batch_command();
std::unique_ptr<Subcommand> threshold_command();
std::unique_ptr<Subcommand> angle_command();
std::unique_ptr<Subcommand> map_command();
std::unique_ptr<Subcommand> view_command();
std::unique_ptr<Subcommand> review_command();
std::unique_ptr<Subcommand> audit_command();
std::unique_ptr<Subcommand> init_command();

struct CommandEntry {
  const char* name;
  const char* summary;
  const char* example;
  std::unique_ptr<Subcommand> (*make)();
};

std::vector<CommandEntry> all_commands();

// Parses the command line and runs the command that it names.
int run_command_line(int argc, char** argv);

}  // namespace strafeopt::cli
