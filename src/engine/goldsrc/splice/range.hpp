#pragma once

#include "engine/problem.hpp"

namespace strafeopt::goldsrc::hltas {

// The frames of a script's lines, given as in L12:L40; or those from a comment that holds this text up to the
// next comment, where FIRST..LAST names two. Throws InputError if that names no frames, or is ambiguous.
FrameRange range_named(std::string_view name, const SourceScript& source);

}  // namespace strafeopt::goldsrc::hltas
