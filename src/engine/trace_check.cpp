#include "engine/trace_check.hpp"

#include <algorithm>
#include <cmath>

#include "formats/csv.hpp"

namespace strafeopt {

Verification compare_traces(std::string_view recorded, const std::string& file, std::string_view simulated,
                            const std::vector<TracedVector>& vectors) {
  std::vector<std::string> columns;
  for (const TracedVector& vector : vectors) {
    columns.insert(columns.end(), vector.columns.begin(), vector.columns.end());
  }
  CsvReader theirs(recorded, file, columns);
  CsvReader ours(simulated, "the simulation", columns);
  Verification result;
  while (theirs.next_row() && ours.next_row()) {
    ++result.frames;
    bool agrees = true;
    for (const TracedVector& vector : vectors) {
      double squares = 0;
      Difference widest{.frame = result.frames};
      for (const std::string& name : vector.columns) {
        const double there = theirs.number(theirs.column(name));
        const double here = ours.number(ours.column(name));
        squares += (there - here) * (there - here);
        if (std::abs(there - here) > std::abs(widest.recorded - widest.simulated)) {
          widest = {result.frames, name, there, here};
        }
      }
      const double error = std::sqrt(squares);
      if (vector.is_position) result.max_position_error = std::max(result.max_position_error, error);
      if (error <= vector.tolerance) continue;
      agrees = false;
      if (!result.first_difference) result.first_difference = widest;
    }
    if (agrees) ++result.exact_frames;
  }
  if (result.frames == 0)
    throw InputError({file}, "the trace has no frames", "give one with a row for each frame");
  return result;
}

}  // namespace strafeopt
