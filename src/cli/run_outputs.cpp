#include "cli/run_outputs.hpp"

#include "core/files.hpp"
#include "engine/compare.hpp"
#include "report/page.hpp"

namespace strafeopt::cli {

void PictureOutputs::declare(Arguments& arguments) {
  arguments.text("--plot", "FILE.svg", plot, "Draw the route from above and from the side, and its speed");
  arguments.text("--report", "FILE.html", report, "Write a page that steps through the frames");
}

void PictureOutputs::write(const Problem& problem, const std::vector<ComparedRun>& runs,
                           const Comparison& comparison) const {
  if (plot.empty() && report.empty()) return;
  const Picture picture = picture_of(problem, runs);
  if (!plot.empty()) write_atomically(plot, plot_svg(picture));
  if (!report.empty()) write_atomically(report, run_page(picture, comparison));
}

void RunOutputs::declare(Arguments& arguments) {
  arguments.text("--trace", "FILE", trace, "Write every frame's command and state as CSV");
  pictures.declare(arguments);
}

void RunOutputs::write(const Problem& problem, std::string_view inputs, const std::string& file,
                       const ComparedRun& run) const {
  if (!trace.empty()) write_atomically(trace, problem.trace(inputs, file));
  pictures.write(problem, {run},
                 pictures.report.empty() ? Comparison{} : compare_with_baselines(problem, run));
}

}  // namespace strafeopt::cli
