#include "core/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#ifdef _WIN32
#include <io.h>
#else
#include <glob.h>
#include <sys/stat.h>
#endif

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <memory>
#include <random>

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

[[noreturn]] void fail_to_write(const std::filesystem::path& path, const std::string& reason) {
  throw InputError({path.string()}, "cannot write this file: " + reason,
                   "name a file in a folder that exists, can be written and has room");
}

// `name` is what errors call the file.
void write_and_sync(const std::filesystem::path& path, const std::filesystem::path& name,
                    const std::function<void(const AppendBytes&)>& write, bool sync) {
  const auto expect = [&](bool done) {
    if (!done) fail_to_write(name, std::strerror(errno));
  };
  const auto closer = [](std::FILE* stream) { std::fclose(stream); };
  std::unique_ptr<std::FILE, decltype(closer)> file(std::fopen(path.string().c_str(), "wb"), closer);
  expect(file != nullptr);
  write([&](std::string_view bytes) {
    expect(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size());
  });
  expect(std::fflush(file.get()) == 0 && (!sync || sync_to_disk(file.get())));
  expect(std::fclose(file.release()) == 0);
}

// Where a write would land. weakly_canonical alone stops at a link to a file that does not exist yet.
std::filesystem::path final_target(std::filesystem::path path, std::error_code& error) {
  namespace fs = std::filesystem;
  // As many as Linux follows. A loop is then reported by weakly_canonical.
  constexpr int kMostLinks = 40;
  for (int count = 0; count < kMostLinks && fs::is_symlink(path, error); ++count)
    path = path.parent_path() / fs::read_symlink(path, error);
  return fs::weakly_canonical(fs::absolute(path, error), error);
}

std::filesystem::path target_to_write(const std::filesystem::path& path) {
  std::error_code error;
  auto target = final_target(path, error);
  if (error) fail_to_write(path, error.message());
  return target;
}

// The name is short, since the target's may be as long as names can be; and random, since processes on two
// machines can share a folder and a process number.
std::filesystem::path temporary_beside(const std::filesystem::path& target) {
  std::random_device device;
  return target.parent_path() / fmt::format(".{:08x}{:08x}.partial", device(), device());
}

// In a folder such as /tmp, anyone may add a file, but only its owner may replace it.
bool belongs_to_another([[maybe_unused]] const std::filesystem::path& target) {
#ifdef _WIN32
  return false;
#else
  struct stat file {};
  struct stat folder {};
  const uid_t user = geteuid();
  return stat(target.c_str(), &file) == 0 && stat(target.parent_path().c_str(), &folder) == 0 &&
         (folder.st_mode & S_ISVTX) != 0 && user != 0 && user != file.st_uid && user != folder.st_uid;
#endif
}

// A rename asks only the folder's leave, and the superuser needs none; but the mark says to keep the file.
void refuse_if_read_only(const std::filesystem::path& target, const std::filesystem::path& name) {
  using std::filesystem::perms;
  std::error_code ignored;
  const auto status = std::filesystem::status(target, ignored);
  if (!std::filesystem::is_regular_file(status)) return;
  const perms writers =
      status.permissions() & (perms::owner_write | perms::group_write | perms::others_write);
  if (writers == perms::none || access(target.string().c_str(), W_OK) != 0)
    throw InputError({name.string()}, "this file is read-only",
                     "name another file, or make this one writable");
}

// Leaves room for the ending within the 255 bytes that a name may have.
std::filesystem::path with_stem_ending(const std::filesystem::path& path, const std::string& ending) {
  constexpr std::size_t kLongestName = 255;
  const std::string tail = ending + path.extension().string();
  std::string stem = path.stem().string();
  std::size_t size = std::min(stem.size(), kLongestName - std::min(kLongestName, tail.size()));
  // Not within a letter of UTF-8.
  while (size > 0 && (stem[size] & 0xC0) == 0x80) --size;
  stem.resize(size);
  return path.parent_path() / (stem + tail);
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
  write_atomically_in_parts(path, [&](const AppendBytes& append) { append(content); });
}

void write_atomically_in_parts(const std::filesystem::path& path,
                               const std::function<void(const AppendBytes&)>& write) {
  std::error_code error;
  // Renaming over a device or a pipe would replace it.
  if (std::filesystem::is_other(path, error)) return write_and_sync(path, path, write, false);
  const auto target = target_to_write(path);
  refuse_if_read_only(target, path);
  const auto partial = temporary_beside(target);
  try {
    write_and_sync(partial, path, write, true);
    if (const auto old = std::filesystem::status(target, error); std::filesystem::is_regular_file(old))
      std::filesystem::permissions(partial, old.permissions(), error);
    std::filesystem::rename(partial, target, error);
    if (error) fail_to_write(path, error.message());
  } catch (...) {
    std::filesystem::remove(partial, error);
    throw;
  }
}

std::filesystem::path write_new(const std::filesystem::path& path, std::string_view content) {
  for (int number = 1;; ++number) {
    auto name = number == 1 ? path : with_stem_ending(path, fmt::format("-{}", number));
    // An exclusive creation claims the name against other processes.
    const int claim = open(name.string().c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (claim < 0 && errno == EEXIST) continue;
    if (claim < 0) fail_to_write(name, std::strerror(errno));
    close(claim);
    try {
      write_atomically(name, content);
    } catch (const InputError&) {
      std::error_code ignored;
      std::filesystem::remove(name, ignored);
      throw;
    }
    return name;
  }
}

std::filesystem::path with_label(const std::filesystem::path& path, std::string_view label) {
  return with_stem_ending(path, fmt::format(".{}", label));
}

void check_extension(const std::filesystem::path& path, std::string_view extension) {
  constexpr std::string_view kFormats[] = {
      ".hltas", ".hltasproj", ".dem", ".bsp",  ".map", ".wad",  ".cfg",  ".sav", ".log", ".toml", ".yaml",
      ".yml",   ".json",      ".xml", ".csv",  ".tsv", ".xls",  ".xlsx", ".ods", ".svg", ".svgz", ".html",
      ".md",    ".png",       ".jpg", ".jpeg", ".gif", ".webp", ".bmp",  ".tga", ".tif", ".tiff", ".pdf",
      ".eps",   ".ps",        ".mp4", ".webm", ".avi", ".mkv",  ".zip",  ".gz",  ".xz",  ".doc",  ".docx"};
  std::string given = lower_case(path.extension().string());
  if (given == ".htm") given = ".html";
  if (given == extension || std::ranges::find(kFormats, given) == std::end(kFormats)) return;
  throw InputError({path.string()},
                   fmt::format("this output is a {} file, and cannot be written as {}", extension, given),
                   "name it " + std::filesystem::path(path).replace_extension(extension).string());
}

void check_writable(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_other(path, ignored)) {
    // To open a pipe would wait for its reader, and to close it would send that away.
    if (access(path.string().c_str(), W_OK) != 0) fail_to_write(path, std::strerror(errno));
    if (std::filesystem::is_socket(path, ignored)) fail_to_write(path, "it is a socket");
    return;
  }
  const auto target = target_to_write(path);
  refuse_if_read_only(target, path);
  if (belongs_to_another(target)) fail_to_write(path, "it belongs to another user");
  const auto partial = temporary_beside(target);
  try {
    // One byte finds a full disk.
    write_and_sync(
        partial, path, [](const AppendBytes& append) { append("\n"); }, false);
  } catch (const InputError&) {
    std::filesystem::remove(partial, ignored);
    throw;
  }
  std::filesystem::remove(partial, ignored);
}

bool same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::error_code error;
  if (std::filesystem::equivalent(a, b, error)) return true;
  const auto first = final_target(a, error);
  return !first.empty() && first == final_target(b, error);
}

bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder) {
  std::error_code error;
  for (auto above = final_target(path, error); above.has_relative_path();) {
    above = above.parent_path();
    if (same_file(above, folder)) return true;
  }
  return false;
}

std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& path) {
  std::error_code error;
  const auto real = [&](const std::filesystem::path& given) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(given.empty() ? "." : given, error),
                                             error);
  };
  // A link to a file keeps its own name.
  const auto relative = (real(path.parent_path()) / path.filename()).lexically_relative(real(folder));
  return (relative.empty() ? path.filename() : relative).generic_string();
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
