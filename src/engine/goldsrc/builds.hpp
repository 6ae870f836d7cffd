#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "engine/goldsrc/inputs.hpp"

namespace strafeopt::goldsrc {

// The scenario as each build of the game plays it, its own build first.
std::vector<Scenario> under_each_build(const Scenario& scenario);

// `inputs` are what `standing_of` takes: commands, or a text and its file's name.
template <class... Inputs>
bool arrives_under_all(std::span<const Scenario> builds, const Inputs&... inputs) {
  return std::all_of(builds.begin(), builds.end(),
                     [&](const Scenario& build) { return standing_of(build, inputs...).reached; });
}

}  // namespace strafeopt::goldsrc
