#pragma once

#include <functional>
#include <span>

#include "goldsrc/task/route.hpp"
#include "goldsrc/task/scenario.hpp"
#include "search/options.hpp"

namespace strafeopt::python {

// A value for each final state; higher is better.
using OwnObjective = std::function<std::vector<double>(std::span<const goldsrc::Player>)>;

// The best run found of the scenario's `frames`. The objective is only ever asked about final states, many
// at a time, on the caller's thread.
goldsrc::Route search_own_objective(const goldsrc::Scenario& scenario, const OwnObjective& objective,
                                    const search::Options& options);

}  // namespace strafeopt::python
