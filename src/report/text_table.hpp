#pragma once

#include <string>
#include <vector>

namespace strafeopt {

using TableRow = std::vector<std::string>;

// Columns two spaces apart, of which those listed are set to the left. Every row has as many cells.
std::string table_text(const std::vector<TableRow>& table,
                       const std::vector<std::size_t>& left_columns = {0});

}  // namespace strafeopt
