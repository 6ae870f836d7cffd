#pragma once

#include "cli/arguments.hpp"
#include "search/options.hpp"

namespace strafeopt::cli {

// The arguments of every command that searches.
struct SearchArguments {
  std::string effort = "normal";
  std::optional<double> time_limit;
  std::int64_t threads = 0;
  std::int64_t seed = 0;
  std::string memory = "2GB";

  void declare(Arguments& arguments);
  // The time limit counts from this call. The search also stops at Ctrl-C.
  search::Options options() const;
};

}  // namespace strafeopt::cli
