#include "report/gap_plot.hpp"

#include "report/route_gap.hpp"
#include "report/svg.hpp"

namespace strafeopt {

std::string gap_plot(const Picture& picture, double top, double height) {
  // Of the runs that arrive, and of the others, which may stand still for any time.
  std::optional<svg::Range> ranges[2];
  for (std::size_t i = 0; i < picture.gaps.size(); ++i) {
    auto& range = ranges[picture.runs[i].run.reached ? 0 : 1];
    if (i == picture.best) continue;
    for (const double gap : picture.gaps[i]) range = range.value_or(svg::Range{}).including(gap);
  }
  const auto seconds = ranges[0] ? ranges[0] : ranges[1];
  if (!seconds) return {};
  const Run& best = picture.runs[picture.best].run;
  const std::vector<double> distances = distances_along(best);
  const svg::Panel panel{"gap",
                         svg::kLeft,
                         top,
                         svg::kRight - svg::kLeft,
                         height,
                         {0, std::max(distances.back(), picture.scenery.goal_radius)},
                         seconds->padded(0.1)};
  std::string curves;
  for (std::size_t i = 0; i < picture.gaps.size(); ++i) {
    const Run& run = picture.runs[i].run;
    std::vector<Vec3> pixels;
    for (std::size_t sample = 0; sample < picture.gaps[i].size(); ++sample) {
      const double gap = picture.gaps[i][sample];
      if (run.clock(sample) >= 0)
        pixels.push_back(panel.pixel(distances[sample_at_clock(best, run.clock(sample) - gap)], gap));
    }
    curves += svg::stroke(svg::path_data(pixels), svg::series_colour(i), 2);
  }
  return panel.draw("distance along the route of " + picture.runs[picture.best].name +
                        "; a curve rises where its run loses time",
                    "seconds behind", "", curves);
}

}  // namespace strafeopt
