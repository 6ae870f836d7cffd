#include "cli/run_outputs.hpp"

#include "core/error.hpp"
#include "core/escape.hpp"
#include "core/files.hpp"
#include "engine/compare.hpp"
#include "report/jump_list.hpp"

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

void DemoArguments::declare(Arguments& arguments) {
  arguments.flag("--as-recorded", as_recorded,
                 "Follow a demo's own positions, even where its commands do not replay");
}

void PictureOutputs::declare(Arguments& arguments) {
  arguments.text("--plot", "FILE.svg", plot, "Draw the route from above and from the side, and its speed");
  arguments.text("--report", "FILE.html", report, "Write a page that plays the run in 3D");
}

void PictureOutputs::write(const Problem& problem, const std::vector<ComparedRun>& runs,
                           const Comparison& comparison, std::vector<SourceScript> inputs,
                           const view::Findings& findings, const std::vector<PageSection>& sections) const {
  if (plot.empty() && report.empty()) return;
  Picture picture = picture_of(problem, runs);
  picture.runs = named_for(plot, runs);
  if (!plot.empty()) write_atomically(plot, plot_svg(picture));
  if (report.empty()) return;
  inputs.resize(runs.size());
  auto world = problem.view(inputs, std::filesystem::path(report).parent_path());
  if (world) {
    warn(world->warnings);
    world->findings = findings;
  }
  picture.runs = named_for(report, runs);
  Comparison table = comparison;
  table.rows = named_for(report, table.rows);
  write_atomically(report, view_page(picture, table, world, sections));
}

void RunOutputs::declare(Arguments& arguments) {
  arguments.text("--trace", "FILE.csv", trace, "Write every frame's command and state as CSV");
  arguments.text("--jumps", "FILE.csv", jumps,
                 "List every jump, with its distance, prestrafe, strafes and margin");
  arguments.text("--demo", "FILE.dem", demo, "Write a demo to watch in the game, looking along the route");
  arguments.text("--bot", "FILE.nav|FILE.dat", bot,
                 "Write a replay for a server's bot: Kreedz's pubbot, or hlkreedz");
  pictures.declare(arguments);
}

void RunOutputs::check(const Problem& problem) const {
  if (!problem.takes_script_options() && !(jumps + demo + bot).empty())
    throw InputError({"--jumps, --demo, --bot"}, "this scenario's model has none of these", "leave them out");
  if (!(demo + bot).empty() && !problem.keeps_to_one_map()) {
    throw InputError({"--demo, --bot"}, "these keep to one map, and this goal lies beyond another",
                     "make the next map the goal, or watch the whole run with --report");
  }
  if (!bot.empty() && !has_extension(bot, ".nav") && !has_extension(bot, ".dat")) {
    throw InputError({bot}, "this name does not say which bot it is for",
                     "end it in .nav for Counter-Strike's pubbot, or in .dat for Half-Life's hlkreedz");
  }
  const auto is_map = [](const std::filesystem::path& file) { return has_extension(file, ".bsp"); };
  if (!(demo + bot).empty() && std::ranges::none_of(problem.input_files(), is_map))
    warn({"the scenario has no map, so the game has nowhere to show this run"});
}

std::vector<OutputName> RunOutputs::paths() const {
  return {{trace, ".csv"},         {jumps, ".csv"},
          {demo, ".dem"},          {bot, has_extension(bot, ".nav") ? ".nav" : ".dat"},
          {pictures.plot, ".svg"}, {pictures.report, ".html"}};
}

std::vector<std::string> RunOutputs::divert(std::string_view label) {
  std::vector<std::string> names;
  for (std::string* file : {&trace, &jumps, &demo, &bot, &pictures.plot, &pictures.report}) {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(*file, ignored) && !std::filesystem::is_empty(*file, ignored))
      names.push_back(*file = write_new(with_label(*file, label), "").string());
  }
  return names;
}

void RunOutputs::write(const Problem& problem, std::string_view inputs, const std::string& file,
                       const ComparedRun& run, Comparison others, const view::Findings& findings) const {
  const SourceScript script{std::string(inputs), file};
  if (!trace.empty()) write_atomically(trace, problem.trace(inputs, file));
  if (!jumps.empty()) write_atomically(jumps, jumps_csv(run.run));
  if (!demo.empty()) write_atomically(demo, problem.footage(Footage::demo, script));
  if (!bot.empty())
    write_atomically(
        bot, problem.footage(has_extension(bot, ".nav") ? Footage::pubbot : Footage::hlkreedz, script));
  if (!pictures.report.empty()) others.rows.push_back(run);
  pictures.write(problem, {run}, others, {script}, findings);
}

}  // namespace strafeopt::cli
