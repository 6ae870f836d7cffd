#pragma once

#include "engine/goldsrc/restyle/draft.hpp"

namespace strafeopt::goldsrc {

// The same route under a view that turns gently along it, steered by forwardmove and sidemove.
Draft smooth_camera(const Resumption& from, std::span<const Command> route, const search::Options& options);

}  // namespace strafeopt::goldsrc
