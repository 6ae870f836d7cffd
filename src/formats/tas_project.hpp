#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// A project of bxt-rs's TAS editor (.hltasproj): an SQLite database with a script for each branch.
namespace strafeopt::goldsrc {

bool is_tas_project(std::string_view bytes);
// That of the current branch. Throws InputError if the database is damaged, or is of something else.
std::string script_of_project(const std::filesystem::path& path);

}  // namespace strafeopt::goldsrc
