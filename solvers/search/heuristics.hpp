#pragma once

#include <cstdint>

namespace strafeopt::search {

// The rules of thumb that can be left out one at a time, to measure what each is worth. docs/search.md and
// docs/courses.md say what they do.
enum class Heuristic : std::uint8_t {
  none,
  // Refinement's tools, in the Toolkit's order.
  polish,
  wide_corridor,
  narrow_corridor,
  fine_corridor,
  variations_corridor,
  // The rest of the beam's.
  visit_counts,
  pessimistic_estimate,
  last_polish,
  // Exploration's.

  new_footing,
  recent_surfaces,
  nearest_surfaces,
  near_misses,
  other_ways,

  cost_offset,
  crowding,
  lingering,
  graph_edges,
  reference_moves,
  followers,
  reference_line,
  early_passes,
  splices,
  windows,
};

}  // namespace strafeopt::search
