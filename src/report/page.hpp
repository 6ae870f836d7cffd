#pragma once

#include "core/world_view.hpp"
#include "report/plot.hpp"

namespace strafeopt {

// A table under a heading and a sentence. Its first row is the headings.
struct PageSection {
  // Where a click on a row goes.
  struct Link {
    std::size_t run = 0;
    int frame = 0;
  };

  std::string heading;
  std::string text;
  std::vector<TableRow> table;
  // None, or one for each row after the first.
  std::vector<Link> links;
};

// Self-contained HTML: a view of the world in three dimensions, if there is one, the plots, a slider through
// the frames, and the table. With a world, the picture needs no runs. A comparison without rows gives no
// table.
std::string view_page(const Picture& picture, const Comparison& comparison,
                      const std::optional<view::World>& world, const std::vector<PageSection>& sections = {});

// The same for a batch: its charts, which are SVG, and a sortable table whose first row is the headings.
std::string batch_page(const std::string& title, const std::string& summary, const std::string& charts,
                       const std::vector<TableRow>& table);

}  // namespace strafeopt
