#pragma once

#include "report/page.hpp"

namespace strafeopt {

// What a mapper is told of a course.
struct MapReview {
  struct Attempt {
    ComparedRun row;
    view::Findings findings;
  };

  Attempt tools;
  Attempt human;
  // A run of the way that is meant: the mapper's own, or the easiest found. Nothing if there is neither.
  std::optional<ComparedRun> route;

  // The two attempts, and then any route.
  std::vector<ComparedRun> runs() const;
};

std::string review_text(const MapReview& review);
Json review_json(const MapReview& review);
// For a page of the review's `runs`.
std::vector<PageSection> review_sections(const MapReview& review);

}  // namespace strafeopt
