#include "engine/goldsrc/splice/range.hpp"

#include <fmt/core.h>

#include <charconv>

#include "core/error.hpp"
#include "core/file_kind.hpp"
#include "core/text.hpp"
#include "hltas/text/read.hpp"

namespace strafeopt::goldsrc::hltas {
namespace {

// Indices of the first line, and of the one after the last.
using LineSpan = std::pair<std::size_t, std::size_t>;

std::optional<std::size_t> line_number(std::string_view text, std::size_t if_empty) {
  if (text.starts_with('L')) text.remove_prefix(1);
  std::size_t number = if_empty;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (text.empty() || (error == std::errc() && end == text.data() + text.size() && number > 0)) return number;
  return std::nullopt;
}

std::optional<LineSpan> numbered_lines(std::string_view name, const Script& script) {
  if (!name.starts_with('L') && !name.starts_with(":L")) return std::nullopt;
  const std::size_t mark = name.find_first_of(":-");
  const auto first = line_number(name.substr(0, mark), 1);
  const auto last = mark == name.npos ? first : line_number(name.substr(mark + 1), script.lines.size());
  if (!first || !last) return std::nullopt;
  return LineSpan{*first - 1, *last};
}

bool is_comment_line(const Line& line) { return trim(line.text).starts_with("//"); }

LineSpan commented_lines(std::string_view words, const Script& script, const Location& option) {
  const std::string wanted = lower_case(trim(words));
  std::vector<std::size_t> partly;
  std::vector<std::size_t> wholly;
  for (std::size_t index = 0; index < script.lines.size(); ++index) {
    if (!is_comment_line(script.lines[index])) continue;
    const std::string comment = lower_case(trim(trim(script.lines[index].text).substr(2)));
    if (comment.find(wanted) != std::string::npos) partly.push_back(index);
    if (comment == wanted) wholly.push_back(index);
  }
  const auto& found = wholly.empty() ? partly : wholly;
  if (found.empty()) {
    throw InputError(option, fmt::format("no comment of {} has the text '{}'", script.file, words),
                     "give a comment's words, frames as in 200:450, or lines as in L12:L40");
  }
  if (found.size() > 1) {
    throw InputError(
        option,
        fmt::format("the comments on lines {} and {} both have this text", found[0] + 1, found[1] + 1),
        "give more of the comment, or lines as in L12:L40");
  }
  std::size_t end = found[0];
  while (end < script.lines.size() && script.lines[end].bulk() == nullptr) ++end;
  while (end < script.lines.size() && !is_comment_line(script.lines[end])) ++end;
  return {found[0], end};
}

}  // namespace

FrameRange range_named(std::string_view name, const SourceScript& source) {
  const Location option{fmt::format("--range {}", name)};
  const std::string text = decode_text(source.text);
  if (kind_of(text) == FileKind::trace)
    throw InputError(option, "only a script has lines and comments", "give frames, as in 200:450");
  const Script script = read_script(text, source.file);
  auto lines = numbered_lines(name, script);
  if (!lines) {
    const std::size_t dots = name.find("..");
    const bool names_two = dots != name.npos && dots > 0 && name.find_first_not_of('.', dots) == dots + 2;
    lines = commented_lines(names_two ? name.substr(0, dots) : name, script, option);
    if (names_two) lines->second = commented_lines(name.substr(dots + 2), script, option).second;
  }
  FrameRange range{1, 0};
  for (std::size_t index = script.run_start; index < std::min(lines->second, script.lines.size()); ++index) {
    const Bulk* bulk = script.lines[index].bulk();
    if (bulk != nullptr) range.last += static_cast<int>(bulk->count);
    if (index < lines->first) range.first = range.last + 1;
  }
  if (range.first > range.last) {
    throw InputError(option, "these lines of " + source.file + " have no frames of the run",
                     "name the earlier one first, with a frame line between the two");
  }
  return range;
}

}  // namespace strafeopt::goldsrc::hltas
