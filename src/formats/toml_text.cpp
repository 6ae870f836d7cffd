#include "formats/toml_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "core/error.hpp"
#include "core/text.hpp"

namespace strafeopt {
namespace {

constexpr int kMaxKeyParts = 16;

// Where the string that opens at `at` closes, or its line ends.
std::size_t end_of_string(std::string_view text, std::size_t at) {
  const char quote = text[at];
  for (++at; at < text.size() && text[at] != quote && text[at] != '\n'; ++at) {
    if (quote == '"' && text[at] == '\\' && at + 1 < text.size()) ++at;
  }
  return at;
}

bool is_real_escape(std::string_view text) {
  const bool is_unicode = text.starts_with("\\u") && text.size() >= 6 &&
                          text.substr(2, 4).find_first_not_of("0123456789abcdefABCDEF") == text.npos;
  return is_unicode || text.starts_with("\\\"");
}

void turn_backslashes(std::span<char> letters) {
  const std::string path = lower_case({letters.data(), letters.size()});
  if (!path.ends_with(".bsp") && !path.ends_with(".log")) return;
  for (std::size_t at = 0; at < letters.size(); ++at) {
    if (letters[at] != '\\' || is_real_escape({&letters[at], letters.size() - at})) continue;
    letters[at] = '/';
    if (letters[at + 1] == '\\') letters[++at] = '/';
  }
}

}  // namespace

std::string toml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char letter : text) {
    const bool plain = letter >= ' ' && letter != 0x7F && letter != '"' && letter != '\\';
    quoted += plain ? std::string(1, static_cast<char>(letter)) : fmt::format("\\u{:04x}", letter);
  }
  return quoted + '"';
}

std::string toml_point(const Vec3f& p) { return fmt::format("[{}, {}, {}]", p.x, p.y, p.z); }

std::string toml_path(const std::filesystem::path& path) {
  const std::string name = path.generic_string();
  if (!is_utf8(name) || name.find('\\') != std::string::npos) {
    throw InputError({name}, "a scenario cannot name a file whose path has a backslash or is not UTF-8",
                     "rename it, or give the map itself to 'strafeopt solve' or 'strafeopt view'");
  }
  return toml_string(name);
}

std::string prepare_toml(std::string_view text, const std::string& file) {
  std::string result(text);
  int parts = 1;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"' || letter == '\'') {
      const std::size_t first = at + 1;
      at = end_of_string(text, at);
      if (letter == '"') turn_backslashes({result.data() + first, at - first});
    } else if (letter == '#') {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else if (letter == ',' || letter == '=' || letter == '\n') {
      parts = 1;
    } else if (letter == '.' && ++parts > kMaxKeyParts) {
      throw InputError({file, 1 + static_cast<int>(std::count(text.begin(), text.begin() + at, '\n'))},
                       fmt::format("this key is nested past the limit of {} parts", kMaxKeyParts),
                       "check that this is the right file");
    }
  }
  return result;
}

}  // namespace strafeopt
