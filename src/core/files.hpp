#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace strafeopt {

inline constexpr std::uintmax_t kMaxFileBytes = 512U << 20U;

// The whole file. Throws InputError when it is missing, unreadable or larger than `limit`.
std::string read_bytes(const std::filesystem::path& path, std::uintmax_t limit = kMaxFileBytes);

// The file as UTF-8 with "\n" line ends, whatever an editor saved it as.
std::string read_text(const std::filesystem::path& path, std::uintmax_t limit = kMaxFileBytes);

// Leaves either the old file or the whole new one, never a part. A symbolic link stays, and the file that it
// names is written.
void write_atomically(const std::filesystem::path& path, std::string_view content);

// The same for content that need not be in memory all at once.
using AppendBytes = std::function<void(std::string_view)>;
void write_atomically_in_parts(const std::filesystem::path& path,
                               const std::function<void(const AppendBytes&)>& write);

// Writes a file that did not exist: this one, or else "NAME-2.EXT", "NAME-3.EXT" and so on. Returns which.
std::filesystem::path write_new(const std::filesystem::path& path, std::string_view content);
// "NAME.LABEL.EXT", in the same folder.
std::filesystem::path with_label(const std::filesystem::path& path, std::string_view label);

// Throws now the InputError that a write would throw later, as far as that can be told. Changes nothing.
void check_writable(const std::filesystem::path& path);

// Throws InputError if the name ends as files of some other format than `extension` do.
void check_extension(const std::filesystem::path& path, std::string_view extension);

// Whether two paths name one file, which need not exist yet.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

// Whether a path, which need not exist, leads into a folder or one below it.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

// The path as it is reached from a folder, with forward slashes: for files that are shared, which must not
// say where their maker keeps things. From another drive there is no such path, and it is the file's name.
std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& path);

// In any letter case. `extension` is in small letters, with its dot.
bool has_extension(const std::filesystem::path& path, std::string_view extension);

// The file that Windows would find at this path: a part that does not exist as written may differ in letter
// case. Throws InputError if two files would do.
std::filesystem::path in_any_case(const std::filesystem::path& path);

// What a shell pattern names. On Windows only its last part may have wildcards.
std::vector<std::filesystem::path> matching_paths(const std::string& pattern);

}  // namespace strafeopt
