#pragma once

#include "engine/problem.hpp"
#include "formats/value.hpp"

namespace strafeopt::stance {

std::unique_ptr<Problem> make_problem(const Value& root, const std::filesystem::path& file);

}  // namespace strafeopt::stance
