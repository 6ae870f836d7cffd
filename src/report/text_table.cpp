#include "report/text_table.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace strafeopt {

std::string table_text(const std::vector<TableRow>& table, const std::vector<std::size_t>& left_columns) {
  std::vector<std::size_t> widths(table.front().size());
  for (const TableRow& cells : table) {
    for (std::size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], cells[i].size());
  }
  std::string text;
  for (const TableRow& cells : table) {
    std::string line;
    for (std::size_t i = 0; i < widths.size(); ++i) {
      line += std::ranges::count(left_columns, i) > 0 ? fmt::format("{:<{}}  ", cells[i], widths[i])
                                                      : fmt::format("{:>{}}  ", cells[i], widths[i]);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace strafeopt
