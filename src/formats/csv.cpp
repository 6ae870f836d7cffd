#include "formats/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/file_kind.hpp"
#include "core/text.hpp"

namespace strafeopt {
namespace {

constexpr int kMaxTitleLines = 100;
constexpr int kMaxRows = 4'000'000;
constexpr std::size_t kMaxColumns = 20'000;

std::string_view unquoted(std::string_view cell) {
  cell = trim(cell);
  const bool quoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
  return quoted ? trim(cell.substr(1, cell.size() - 2)) : cell;
}

std::string column_name(std::string_view heading) {
  std::string name = lower_case(heading);
  std::replace(name.begin(), name.end(), ' ', '_');
  return name;
}

bool could_name_a_column(const std::string& cell) {
  return !cell.empty() && cell.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string::npos;
}

bool has_digit(std::string_view cell) { return cell.find_first_of("0123456789") != std::string_view::npos; }

bool looks_like_a_number(std::string_view cell) {
  return has_digit(cell) && cell.find_first_not_of("0123456789.,+-eE\xE2\x88\x92") == std::string_view::npos;
}

}  // namespace

CsvReader::CsvReader(std::string_view text, std::string file, const std::vector<std::string>& required)
    : rest_(text), file_(std::move(file)) {
  expect_kind(text, file_, FileKind::trace);
  if (trim(text).empty()) throw InputError({file_}, "the file is empty", "check that this is the right file");
  find_header(required);
  for (const auto& name : required) column(name);
  skip_units();
}

// The header is the first line that, split at some separator, has the most of the required names or,
// if none is required, the most words.
void CsvReader::find_header(const std::vector<std::string>& required) {
  std::string_view body = rest_;
  std::ptrdiff_t most = -1;
  while (!rest_.empty() && line_ < kMaxTitleLines && (required.empty() || most < std::ssize(required))) {
    const auto row = take_line();
    if (trim(row).empty()) continue;
    for (const char separator : {',', ';', '\t', '|'}) {
      split_cells(row, separator);
      std::vector<std::string> names(cells_.size());
      std::transform(cells_.begin(), cells_.end(), names.begin(), column_name);
      auto found = std::count_if(required.begin(), required.end(), [&](const std::string& name) {
        return std::find(names.begin(), names.end(), name) != names.end();
      });
      if (required.empty()) found = std::count_if(names.begin(), names.end(), could_name_a_column);
      if (found <= most) continue;
      most = found;
      header_ = std::move(names);
      header_line_ = line_;
      separator_ = separator;
      body = rest_;
    }
  }
  while (!header_.empty() && header_.back().empty()) header_.pop_back();
  rest_ = body;
  line_ = header_line_;
}

// A row of units has no number, and has words only above numbers. A dash stands for no unit.
void CsvReader::skip_units() {
  CsvReader ahead = *this;
  if (!ahead.take_filled_row()) return;
  const CsvReader units = ahead;
  if (!ahead.take_filled_row() || units.cells_.size() > ahead.cells_.size()) return;
  bool names_a_unit = false;
  for (std::size_t column = 0; column < units.cells_.size(); ++column) {
    const auto cell = units.text(column);
    const bool is_above_a_number = looks_like_a_number(ahead.text(column));
    if (cell.empty() || (cell == "-" && !is_above_a_number)) continue;
    if (looks_like_a_number(cell) || !is_above_a_number) return;
    names_a_unit = true;
  }
  if (names_a_unit) *this = units;
}

std::string_view CsvReader::take_line() {
  const auto row = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(std::min(row.size() + 1, rest_.size()));
  ++line_;
  return row;
}

void CsvReader::split_cells(std::string_view row, char separator) {
  cells_.clear();
  bool in_quotes = false;
  std::size_t first = 0;
  for (std::size_t at = 0; at <= row.size(); ++at) {
    if (at < row.size() && row[at] == '"') in_quotes = !in_quotes;
    if (at < row.size() && (in_quotes || row[at] != separator)) continue;
    if (cells_.size() == kMaxColumns) {
      throw InputError(location(), fmt::format("this row has more than {} cells", kMaxColumns),
                       "check that this is the right file");
    }
    cells_.push_back(unquoted(row.substr(first, at - first)));
    first = at + 1;
  }
}

std::optional<std::size_t> CsvReader::find_column(const std::string& name) const {
  const auto found = std::find(header_.begin(), header_.end(), name);
  if (found == header_.end()) return std::nullopt;
  if (std::find(found + 1, header_.end(), name) != header_.end()) {
    throw InputError({file_, header_line_}, fmt::format("the header has the column '{}' twice", name),
                     "remove or rename one of them");
  }
  return found - header_.begin();
}

std::size_t CsvReader::column(const std::string& name) const {
  if (const auto found = find_column(name)) return *found;
  throw InputError({file_, header_line_}, fmt::format("the header has no column '{}'", name),
                   "add the column, or check that this is the right file");
}

bool CsvReader::take_filled_row() {
  while (!rest_.empty()) {
    split_cells(take_line(), separator_);
    if (std::any_of(cells_.begin(), cells_.end(), [](auto cell) { return !cell.empty(); })) return true;
  }
  return false;
}

bool CsvReader::next_row() {
  if (!take_filled_row()) return false;
  while (cells_.size() > header_.size() && cells_.back().empty()) cells_.pop_back();
  if (cells_.size() != header_.size()) {
    throw InputError(location(),
                     fmt::format("this row has {} cells and the header {}", cells_.size(), header_.size()),
                     separator_ == ',' && cells_.size() > header_.size()
                         ? "if it has decimal commas, save it with semicolons between the cells"
                         : "give every row a cell for each column, or remove the row");
  }
  if (++rows_ > kMaxRows) {
    throw InputError(location(), fmt::format("the table runs past the limit of {} rows", kMaxRows),
                     "cut it down to the part that matters");
  }
  return true;
}

bool CsvReader::is_captioned() const {
  const auto first = std::find_if(cells_.begin(), cells_.end(), [](auto cell) { return !cell.empty(); });
  return first != cells_.end() && !looks_like_a_number(*first);
}

std::string_view CsvReader::text(std::size_t column) const { return cells_[column]; }

double CsvReader::number(std::size_t column) const {
  std::string digits(text(column));
  if (const auto mark = digits.find_first_of(".,"); mark != std::string::npos) {
    if (decimal_mark_ == 0) decimal_mark_ = digits[mark];
    if (digits[mark] != decimal_mark_ || mark != digits.find_last_of(".,")) {
      bad_cell(column, fmt::format("a number without thousands separators, and with the decimal mark '{}' "
                                   "that came first in this file",
                                   decimal_mark_));
    }
    digits[mark] = '.';
  }
  constexpr std::string_view kMinusSign = "\xE2\x88\x92";
  if (digits.starts_with(kMinusSign)) digits.replace(0, kMinusSign.size(), "-");
  const auto value = parse_number(digits);
  if (!value || std::abs(*value) > 1e30) bad_cell(column, "a number");
  return *value;
}

int CsvReader::integer(std::size_t column, int low, int high) const {
  const double value = number(column);
  const auto cell = text(column);
  const bool from_program = separator_ == ',' && decimal_mark_ == '.';
  if (!from_program && value != 0 && std::abs(value) * 1000 <= high && cell.size() > 4 &&
      cell[cell.size() - 4] == decimal_mark_) {
    bad_cell(column, "plain digits, since this mark could be a decimal mark or a thousands separator");
  }
  if (value != std::floor(value) || value < low || value > high) {
    bad_cell(column, fmt::format("a whole number from {} to {}", low, high));
  }
  return static_cast<int>(value);
}

void CsvReader::bad_cell(std::size_t column, const std::string& wanted) const {
  throw InputError(location(),
                   fmt::format("'{}' is \"{}\"", header_[column], one_line(text(column).substr(0, 40))),
                   "make it " + wanted);
}

}  // namespace strafeopt
