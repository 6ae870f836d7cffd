#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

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

}  // namespace strafeopt
