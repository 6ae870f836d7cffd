#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "core/box.hpp"
#include "core/run.hpp"

namespace strafeopt {

using Json = nlohmann::ordered_json;

Json vector_json(const Vec3& v);
Json box_json(const Box& box);
Json optional_json(const std::optional<double>& value);
// Indented, ending in a newline. Bytes that are not UTF-8 are replaced.
std::string json_text(const Json& json);

Json run_json(const Run& run);

std::string vector_text(const Vec3& v);
// One row of a summary: a label in a column of its own, then the text.
std::string summary_row(std::string_view label, std::string_view text);
std::string run_text(const Run& run);

Json standing_json(const Standing& standing);
// The key `other_builds`, and its row. The row is empty when there are none.
void add_other_builds(Json& json, const std::vector<Standing>& builds);
std::string other_builds_text(const std::vector<Standing>& builds);

// Why a solve's script misses: first whether the search was stopped or gave up, and then its own notes. Only
// the beam is a search that can give up.
std::vector<std::string> reasons_for_miss(const Run& run, std::string_view solver, bool was_stopped,
                                          std::vector<std::string> notes);

Json margins_json(const Margins& margins);
std::string margins_text(const Margins& margins);

}  // namespace strafeopt
