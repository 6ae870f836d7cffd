#include "core/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#ifdef _WIN32
#include <io.h>
#else
#include <glob.h>
#endif

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "core/error.hpp"
#include "core/text.hpp"

namespace strafeopt {
namespace {

bool sync_to_disk(std::FILE* file) {
#ifdef _WIN32
  return _commit(_fileno(file)) == 0;
#else
  return fsync(fileno(file)) == 0;
#endif
}

bool write_and_sync(const std::filesystem::path& path, std::string_view content, bool sync) {
  std::FILE* file = std::fopen(path.string().c_str(), "wb");
  if (file == nullptr) return false;
  const bool written = std::fwrite(content.data(), 1, content.size(), file) == content.size() &&
                       std::fflush(file) == 0 && (!sync || sync_to_disk(file));
  return std::fclose(file) == 0 && written;
}

[[noreturn]] void fail_to_write(const std::filesystem::path& path, const std::string& reason) {
  throw InputError({path.string()}, "cannot write this file: " + reason,
                   "name a file in a folder that exists, can be written and has room");
}

}  // namespace

std::string read_bytes(const std::filesystem::path& path, std::uintmax_t limit) {
  const Location where{path.string()};
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) throw InputError(where, "this is a folder", "name a file");
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw InputError(where, fmt::format("cannot read this file: {}", std::strerror(errno)), "check the path");
  }
  const auto check_size = [&](std::uintmax_t size) {
    if (size <= limit) return;
    throw InputError(where, fmt::format("the file is larger than the limit of {} MB", limit >> 20U),
                     "check that it is the right file");
  };
  std::string bytes;
  if (const auto size = std::filesystem::file_size(path, error); !error) {
    check_size(size);
    bytes.reserve(size);
  }
  std::string block(1U << 16U, '\0');
  while (file.read(block.data(), std::ssize(block)) || file.gcount() > 0) {
    bytes.append(block, 0, file.gcount());
    check_size(bytes.size());
  }
  return bytes;
}

std::string read_text(const std::filesystem::path& path, std::uintmax_t limit) {
  return decode_text(read_bytes(path, limit));
}

void write_atomically(const std::filesystem::path& path, std::string_view content) {
  std::error_code error;
  // Renaming over a device or a pipe would replace it.
  if (std::filesystem::is_other(path, error)) {
    if (!write_and_sync(path, content, false)) fail_to_write(path, std::strerror(errno));
    return;
  }
  auto target = std::filesystem::weakly_canonical(path, error);
  if (error) target = path;
  static std::atomic<int> serial = 0;
  auto partial = target;
  partial += fmt::format(".{}-{}.partial", getpid(), serial++);
  if (write_and_sync(partial, content, true)) {
    std::filesystem::rename(partial, target, error);
  } else {
    error.assign(errno, std::generic_category());
  }
  if (!error) return;
  const std::string reason = error.message();
  std::filesystem::remove(partial, error);
  fail_to_write(path, reason);
}

bool same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::error_code error;
  if (std::filesystem::equivalent(a, b, error)) return true;
  const auto resolved = [&](const std::filesystem::path& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  };
  const auto first = resolved(a);
  return !first.empty() && first == resolved(b);
}

bool has_extension(const std::filesystem::path& path, std::string_view extension) {
  return lower_case(path.extension().string()) == extension;
}

std::filesystem::path in_any_case(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (fs::exists(path, error)) return path;
  fs::path found;
  for (const fs::path& part : path) {
    if (fs::exists(found / part, error)) {
      found /= part;
      continue;
    }
    std::vector<fs::path> alike;
    for (const auto& entry : fs::directory_iterator(found.empty() ? "." : found, error)) {
      const fs::path name = entry.path().filename();
      if (lower_case(name.string()) == lower_case(part.string())) alike.push_back(name);
    }
    if (alike.empty()) return path;
    if (alike.size() > 1) {
      throw InputError({path.string()}, "several files have this name but for letter case",
                       "write the name exactly as it is on the disk");
    }
    found /= alike[0];
  }
  return found;
}

std::vector<std::filesystem::path> matching_paths(const std::string& pattern) {
  std::vector<std::filesystem::path> paths;
#ifdef _WIN32
  const std::filesystem::path wanted(pattern);
  _wfinddata_t found{};
  const auto search = _wfindfirst(wanted.c_str(), &found);
  if (search == -1) return paths;
  do {
    if (found.name[0] != L'.') paths.push_back(wanted.parent_path() / found.name);
  } while (_wfindnext(search, &found) == 0);
  _findclose(search);
#else
  glob_t found{};
  if (glob(pattern.c_str(), 0, nullptr, &found) == 0)
    paths.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
#endif
  return paths;
}

}  // namespace strafeopt
