#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace strafeopt {

// A table with a header row, read one row at a time, as a program or a spreadsheet saved it: with commas,
// semicolons or tabs, quotes, decimal commas, titles above the header and units below it. The text must
// outlive the reader.
class CsvReader {
 public:
  // Throws unless the header has every one of `required`, in any order.
  CsvReader(std::string_view text, std::string file, const std::vector<std::string>& required);

  // In small letters.
  const std::vector<std::string>& header() const { return header_; }
  std::optional<std::size_t> find_column(const std::string& name) const;
  std::size_t column(const std::string& name) const;

  // Moves to the next row that is not blank; false at the end.
  bool next_row();
  std::string_view text(std::size_t column) const;
  double number(std::size_t column) const;
  int integer(std::size_t column, int low, int high) const;
  Location location() const { return {file_, line_}; }

  // Whether the row begins with words, as a note or a total does.
  bool is_captioned() const;

 private:
  void find_header(const std::vector<std::string>& required);
  void skip_units();
  std::string_view take_line();
  bool take_filled_row();
  void split_cells(std::string_view row, char separator);
  [[noreturn]] void bad_cell(std::size_t column, const std::string& wanted) const;

  std::string_view rest_;
  std::string file_;
  int line_ = 0;
  int header_line_ = 1;
  int rows_ = 0;
  char separator_ = ',';
  // Set by the first number that has one; the other mark could then only be grouping thousands.
  mutable char decimal_mark_ = 0;
  std::vector<std::string> header_;
  std::vector<std::string_view> cells_;
};

}  // namespace strafeopt
