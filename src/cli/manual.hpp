#pragma once

#include <string>
#include <vector>

#include "cli/commands.hpp"

namespace strafeopt::cli {

// The commands as the parser knows them, so that the man page and the completion cannot go stale.
struct OptionHelp {
  // One name in capitals for a positional argument.
  std::vector<std::string> names;
  // A placeholder, or choices as {a,b}. Empty for a flag.
  std::string value;
  std::string help;
};

struct CommandHelp {
  CommandEntry entry;
  std::vector<OptionHelp> options;
};

std::string man_page(const std::vector<CommandHelp>& commands);
std::string bash_completion(const std::vector<CommandHelp>& commands);

}  // namespace strafeopt::cli
