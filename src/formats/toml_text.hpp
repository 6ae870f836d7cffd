#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/vec3.hpp"

namespace strafeopt {

// Readies a scenario's text for the TOML parser, and moves no letter. In a quoted path to a .bsp or a .log,
// backslashes become slashes, since "maps\test.bsp" means no tab. Throws InputError for a key with so many
// parts that the parser would run out of stack.
std::string prepare_toml(std::string_view text, const std::string& file);

// The text in quotes, with whatever TOML cannot hold as it is escaped.
std::string toml_string(std::string_view text);

// The same for a file that a scenario is to name. Throws InputError if the scenario would name another.
std::string toml_path(const std::filesystem::path& path);

std::string toml_point(const Vec3f& p);

}  // namespace strafeopt
