#include "cli/script_arguments.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/common.hpp"
#include "core/error.hpp"
#include "engine/goldsrc/splice/range.hpp"
#include "engine/input_file.hpp"
#include "engine/style.hpp"

namespace strafeopt::cli {
namespace {

FrameRange parse_range(std::string_view text) {
  FrameRange range;
  const auto read = [](std::string_view digits, int& value) {
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return digits.empty() || (error == std::errc() && end == digits.data() + digits.size());
  };
  const std::size_t mark = text.find_first_of(":-");
  if (mark == std::string_view::npos || !read(text.substr(0, mark), range.first) ||
      !read(text.substr(mark + 1), range.last) || range.first < 1 || range.last < range.first) {
    throw InputError({fmt::format("--range {}", text)}, "this is not a range of frames",
                     "write FIRST:LAST, counting from 1, as in 200:450; either may be left out");
  }
  return range;
}

SourceScript read_source(const std::string& file) {
  InputFile input = read_input_file(file);
  warn(input.warnings);
  return std::move(input.saved);
}

void refuse_if(bool clash, const std::string& option, const std::string& problem, const std::string& remedy) {
  if (clash) throw InputError({option}, problem, remedy);
}

std::string improvement_text(const Improvement& result) {
  const Standing& original = result.original;
  const std::string before = original.score ? fmt::format("the original scores {:.2f}", *original.score)
                                            : "the original does not reach the goal";
  const std::string range = fmt::format("frames {} to {}", result.range.first, result.range.last);
  std::string text = summary_row(
      "saved", result.changed
                   ? fmt::format("{} frames, by replacing {}; {}", result.frames_saved, range, before)
                   : fmt::format("0 frames: nothing better found for {}, so the script is unchanged", range));
  if (!result.rest_arrives) return text;
  return text + summary_row("rest", *result.rest_arrives
                                        ? "the lines after the range still arrive"
                                        : "the lines after the range do not arrive, nor did they before");
}

// On a timed course, only the timer's frames count.
int frames_cost(const Restyling& result, const Run& run) {
  if (run.timer && result.plain.score) return static_cast<int>(std::lround(*run.score - *result.plain.score));
  return run.frames() - result.plain.frames;
}

std::string restyling_text(const Restyling& result, const Run& run, Style style) {
  const bool editable = style != Style::smooth_camera;
  std::string text = editable ? fmt::format("{} lines", result.lines)
                              : fmt::format("turns {:.2f} degrees in a frame at most", result.largest_turn);
  if (result.plain.score && run.score) {
    const int cost = frames_cost(result, run);
    text += fmt::format("; {} {} frames (score {:.2f} without it)", cost < 0 ? "saves" : "costs",
                        std::abs(cost), *result.plain.score);
  }
  if (result.plain_frames > 0) {
    text += fmt::format("; {} frames {}", result.plain_frames,
                        editable ? "had to stay explicit" : "need the route's own view");
  }
  return summary_row(editable ? "editable" : "camera", text);
}

}  // namespace

void ScriptArguments::declare(Arguments& arguments) {
  arguments.flag("--standalone", standalone, "Make the script load the map and set the start, by cheats");
  arguments.flag(
      "--robust", robust,
      "Require a script that arrives under every build, and with the clock or the start a little off");
  arguments.text("--after", "SCRIPT", after, "Play this script, search on from its end, and write both");
  arguments.text("--improve", "SCRIPT", improve, "Follow this script's route, and write it back faster");
  arguments.text(
      "--range,--frames", "FIRST:LAST", range,
      "The frames that --improve may replace, lines as in L12:L40, or a comment's text; all by default");
  arguments.choice("--style", style, {"explicit", "editable"},
                   "Exact frames, or a few auto-strafe lines for the in-game editor");
  arguments.choice("--camera", camera, {"free", "smooth"}, "smooth turns the view gently along the path");
}

void ScriptArguments::fill(const Problem& problem, SolveOptions& options) const {
  const bool editable = style == "editable";
  const bool smooth = camera == "smooth";
  const bool has_source = !after.empty() || !improve.empty();
  refuse_if((standalone || robust || has_source || editable || smooth) && !problem.takes_script_options(),
            "--standalone, --robust, --after, --improve, --style, --camera",
            "this scenario's model takes none of these", "leave them out");
  refuse_if(!after.empty() && !improve.empty(), "--after", "this cannot go with --improve",
            "run one, then the other");
  refuse_if(standalone && has_source, "--standalone", "a script that is handed in keeps its own start",
            "leave this out");
  refuse_if(!range.empty() && improve.empty(), "--range", "this needs a script", "add --improve SCRIPT");
  refuse_if(!improve.empty() && options.solver != "beam", "--solver", "--improve always uses the beam search",
            "leave this out");
  refuse_if(!improve.empty() && !options.search.refine, "--no-refine", "--improve is a refinement",
            "leave this out");
  options.standalone = standalone;
  options.robust = robust;
  options.style = style_named(style, camera);
  if (!after.empty()) options.after = read_source(after);
  if (!improve.empty()) options.improve = read_source(improve);
  if (range.empty()) return;
  const bool is_frames = range.find_first_not_of("0123456789:-") == std::string::npos;
  options.range = is_frames ? parse_range(range) : goldsrc::hltas::range_named(range, *options.improve);
}

void add_script_results(Json& json, const Solution& solution, const Run& run) {
  if (const auto& result = solution.improvement) {
    json["frames_saved"] = result->frames_saved;
    json["improve"] = {{"original", standing_json(result->original)},
                       {"range", {result->range.first, result->range.last}},
                       {"changed", result->changed},
                       {"rest_arrives", result->rest_arrives ? Json(*result->rest_arrives) : Json()}};
  }
  if (const auto& result = solution.restyling) {
    json["style"] = {{"plain", standing_json(result->plain)},
                     {"frames_cost", frames_cost(*result, run)},
                     {"lines", result->lines},
                     {"plain_frames", result->plain_frames},
                     {"largest_turn", result->largest_turn}};
  }
}

std::string script_results_text(const Solution& solution, const Run& run, Style style) {
  return (solution.improvement ? improvement_text(*solution.improvement) : "") +
         (solution.restyling ? restyling_text(*solution.restyling, run, style) : "");
}

}  // namespace strafeopt::cli
