#include "formats/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace strafeopt {

CsvReader::CsvReader(std::string_view text, std::string file, const std::vector<std::string>& required)
    : rest_(text), file_(std::move(file)) {
  if (next_row()) {
    header_line_ = line_;
    for (const auto cell : cells_) header_.push_back(lower_case(trim(cell)));
  }
  for (const auto& name : required) column(name);
}

std::optional<std::size_t> CsvReader::find_column(const std::string& name) const {
  const auto found = std::find(header_.begin(), header_.end(), name);
  if (found == header_.end()) return std::nullopt;
  return found - header_.begin();
}

std::size_t CsvReader::column(const std::string& name) const {
  if (const auto found = find_column(name)) return *found;
  throw InputError({file_, header_line_}, fmt::format("the header has no column '{}'", name),
                   "add the column, or check that this is the right file");
}

bool CsvReader::next_row() {
  while (!rest_.empty()) {
    const auto row = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(row.size() + 1, rest_.size()));
    ++line_;
    if (trim(row).empty()) continue;
    cells_ = split(row, ',');
    if (!header_.empty() && cells_.size() != header_.size()) {
      throw InputError(location(),
                       fmt::format("this row has {} cells and the header {}", cells_.size(), header_.size()),
                       "give every row a cell for each column");
    }
    return true;
  }
  return false;
}

std::string_view CsvReader::text(std::size_t column) const { return trim(cells_[column]); }

double CsvReader::number(std::size_t column) const {
  const auto value = parse_number(text(column));
  if (!value || std::abs(*value) > 1e30) bad_cell(column, "a number");
  return *value;
}

int CsvReader::integer(std::size_t column, int low, int high) const {
  const double value = number(column);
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
