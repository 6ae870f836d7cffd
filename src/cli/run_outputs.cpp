#include "cli/run_outputs.hpp"

#include "core/escape.hpp"
#include "core/files.hpp"
#include "engine/compare.hpp"
#include "report/page.hpp"

namespace strafeopt::cli {
namespace {

// A row that is named by a whole path gets the path from the picture's folder.
std::vector<ComparedRun> named_for(const std::filesystem::path& picture, std::vector<ComparedRun> runs) {
  for (ComparedRun& run : runs) {
    const std::filesystem::path file = unescape_name(run.name);
    if (file.has_root_path()) run.name = escape_name(path_from(picture.parent_path(), file));
  }
  return runs;
}

}  // namespace

void PictureOutputs::declare(Arguments& arguments) {
  arguments.text("--plot", "FILE.svg", plot, "Draw the route from above and from the side, and its speed");
  arguments.text("--report", "FILE.html", report, "Write a page that plays the run in 3D");
}

void PictureOutputs::write(const Problem& problem, const std::vector<ComparedRun>& runs,
                           const Comparison& comparison, std::vector<SourceScript> inputs,
                           const std::vector<Vec3>& explored) const {
  if (plot.empty() && report.empty()) return;
  Picture picture = picture_of(problem, runs);
  picture.runs = named_for(plot, runs);
  if (!plot.empty()) write_atomically(plot, plot_svg(picture));
  if (report.empty()) return;
  inputs.resize(runs.size());
  auto world = problem.view(inputs, std::filesystem::path(report).parent_path());
  if (world) {
    warn(world->warnings);
    world->explored = explored;
  }
  picture.runs = named_for(report, runs);
  Comparison table = comparison;
  table.rows = named_for(report, table.rows);
  write_atomically(report, view_page(picture, table, world));
}

void RunOutputs::declare(Arguments& arguments) {
  arguments.text("--trace", "FILE.csv", trace, "Write every frame's command and state as CSV");
  pictures.declare(arguments);
}

std::vector<std::string> RunOutputs::divert(std::string_view label) {
  std::vector<std::string> names;
  for (std::string* file : {&trace, &pictures.plot, &pictures.report}) {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(*file, ignored) && !std::filesystem::is_empty(*file, ignored))
      names.push_back(*file = write_new(with_label(*file, label), "").string());
  }
  return names;
}

void RunOutputs::write(const Problem& problem, std::string_view inputs, const std::string& file,
                       const ComparedRun& run, Comparison others, const std::vector<Vec3>& explored) const {
  if (!trace.empty()) write_atomically(trace, problem.trace(inputs, file));
  if (!pictures.report.empty()) others.rows.push_back(run);
  pictures.write(problem, {run}, others, {{std::string(inputs), file}}, explored);
}

}  // namespace strafeopt::cli
