#include "cli/run_outputs.hpp"

#include "core/files.hpp"

namespace strafeopt::cli {

void RunOutputs::declare(Arguments& arguments) {
  arguments.text("--trace", "FILE", trace, "Write every frame's command and state as CSV");
}

void RunOutputs::write(const Problem& problem, std::string_view inputs, const std::string& file) const {
  if (!trace.empty()) write_atomically(trace, problem.trace(inputs, file));
}

}  // namespace strafeopt::cli
