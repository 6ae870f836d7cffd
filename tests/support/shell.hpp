#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace strafeopt::test {

// Runs a bash script with these arguments. In it, $strafeopt is the built program.
ProgramResult run_shell(const std::string& script, const std::vector<std::string>& arguments = {});

// Whether a program is on the PATH. If it is not, says that the test is skipped.
bool has_program(const std::string& name);

}  // namespace strafeopt::test
