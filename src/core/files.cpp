#include "core/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "core/error.hpp"
#include "core/text.hpp"

namespace strafeopt {
namespace {

bool write_and_sync(const std::filesystem::path& path, std::string_view content, bool sync) {
  std::FILE* file = std::fopen(path.string().c_str(), "wb");
  if (file == nullptr) return false;
  const bool written = std::fwrite(content.data(), 1, content.size(), file) == content.size() &&
                       std::fflush(file) == 0 && (!sync || fsync(fileno(file)) == 0);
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
  if (const auto size = std::filesystem::file_size(path, error); !error) check_size(size);
  std::string bytes;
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

}  // namespace strafeopt
