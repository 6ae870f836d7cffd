#pragma once

#include "goldsrc/task/scenario.hpp"
#include "hltas/script.hpp"

namespace strafeopt::goldsrc::hltas {

// Warnings on whatever in a script will not play here as its author may expect, each with its line.
std::vector<std::string> script_caveats(const Script& script, const Scenario& scenario);

}  // namespace strafeopt::goldsrc::hltas
