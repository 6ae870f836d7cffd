#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace strafeopt {

// A table with a header row, read one row at a time. The text must outlive the reader.
class CsvReader {
 public:
  // Throws unless the header has every one of `required`, in any order.
  CsvReader(std::string_view text, std::string file, const std::vector<std::string>& required);

  std::optional<std::size_t> find_column(const std::string& name) const;
  std::size_t column(const std::string& name) const;

  // Moves to the next row that is not blank; false at the end.
  bool next_row();
  std::string_view text(std::size_t column) const;
  double number(std::size_t column) const;
  int integer(std::size_t column, int low, int high) const;
  Location location() const { return {file_, line_}; }

 private:
  [[noreturn]] void bad_cell(std::size_t column, const std::string& wanted) const;

  std::string_view rest_;
  std::string file_;
  int line_ = 0;
  int header_line_ = 1;
  std::vector<std::string> header_;
  std::vector<std::string_view> cells_;
};

}  // namespace strafeopt
