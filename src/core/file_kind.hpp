#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace strafeopt {

// `foreign` is a known format that nothing here reads.
enum class FileKind : std::uint8_t { map, scenario, script, trace, log, foreign, unknown };

// What a file seems to be, from its first few thousand bytes.
FileKind kind_of(std::string_view content);

// Throws InputError, saying what the file is, if it is plainly something other than `wanted`.
void expect_kind(std::string_view content, const std::string& file, FileKind wanted);

}  // namespace strafeopt
