#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace strafeopt {

inline constexpr std::uintmax_t kMaxFileBytes = 512U << 20U;

// The whole file. Throws InputError when it is missing, unreadable or larger than `limit`.
std::string read_bytes(const std::filesystem::path& path, std::uintmax_t limit = kMaxFileBytes);

// The file as UTF-8 with "\n" line ends, whatever an editor saved it as.
std::string read_text(const std::filesystem::path& path, std::uintmax_t limit = kMaxFileBytes);

// Leaves either the old file or the whole new one, never a part.
void write_atomically(const std::filesystem::path& path, std::string_view content);

// Whether two paths name one file, which need not exist yet.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

// In any letter case. `extension` is in small letters, with its dot.
bool has_extension(const std::filesystem::path& path, std::string_view extension);

// The file that Windows would find at this path: a part that does not exist as written may differ in letter
// case. Throws InputError if two files would do.
std::filesystem::path in_any_case(const std::filesystem::path& path);

// What a shell pattern names. On Windows only its last part may have wildcards.
std::vector<std::filesystem::path> matching_paths(const std::string& pattern);

}  // namespace strafeopt
