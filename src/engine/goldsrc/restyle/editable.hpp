#pragma once

#include "engine/goldsrc/restyle/draft.hpp"

namespace strafeopt::goldsrc {

// Searches for a few auto-strafe lines that follow a route. Where none arrive, explicit frames finish the
// run. With `smooth`, the lines strafe vectorially under a view that follows the velocity.
Draft editable_lines(const Resumption& from, std::span<const Command> route, const search::Options& options,
                     bool smooth = false);

}  // namespace strafeopt::goldsrc
