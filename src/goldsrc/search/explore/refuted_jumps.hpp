#pragma once

#include <span>
#include <string>

#include "goldsrc/task/scenario.hpp"
#include "search/explore/frontier.hpp"

namespace strafeopt::goldsrc {

// A line for each of the first few whose gap or ledge a trace shows, with what the rules have to do with it.
std::vector<std::string> describe_refuted_jumps(const Scenario& scenario,
                                                std::span<const search::RefutedJump> jumps);

}  // namespace strafeopt::goldsrc
