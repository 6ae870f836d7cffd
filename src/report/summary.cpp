#include "report/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include <nlohmann/json.hpp>

#include "report/jump_list.hpp"

namespace strafeopt {
namespace {

// By Miss::Measure.
constexpr const char* kMeasureNames[] = {"straight", "by the way", "through a wall"};
constexpr const char* kMeasureTexts[] = {"", " along the way",
                                         " through a wall, with no open way round found"};

}  // namespace

Json vector_json(const Vec3& v) { return {v.x, v.y, v.z}; }

Json box_json(const Box& box) { return {{"min", vector_json(box.min)}, {"max", vector_json(box.max)}}; }

Json optional_json(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json run_json(const Run& run) {
  const Sample& last = run.samples.back();
  Json json{{"reached", run.reached},
            {"frames", run.frames()},
            {"time", last.time},
            {"score", optional_json(run.score)},
            {"final",
             {{"position", vector_json(last.position)},
              {"velocity", vector_json(last.velocity)},
              {"speed", horizontal_length(last.velocity)}}},
            {"techniques", run.techniques},
            {"closest", nullptr}};
  if (run.timer) json["timer"] = *run.timer;
  if (!run.assumed_cues.empty()) json["assumed_cues"] = run.assumed_cues;
  for (const Split& split : run.splits) {
    json["splits"].push_back(
        {{"label", split.label}, {"time", split.time}, {"position", vector_json(split.position)}});
    if (!split.map.empty()) json["splits"].back()["map"] = split.map;
  }
  if (run.miss) {
    json["closest"] = {{"distance", run.miss->distance},
                       {"frame", run.miss->frame},
                       {"position", vector_json(run.miss->position)},
                       {"reason", run.miss->reason},
                       {"measure", kMeasureNames[static_cast<int>(run.miss->measure)]}};
  }
  if (run.jumps) json["jumps"] = jumps_json(run);
  return json;
}

std::string vector_text(const Vec3& v) { return fmt::format("[{:.2f}, {:.2f}, {:.2f}]", v.x, v.y, v.z); }

std::string summary_row(std::string_view label, std::string_view text) {
  return fmt::format("{:<11} {}\n", label, text);
}

std::string run_text(const Run& run) {
  const Sample& last = run.samples.back();
  std::string text;
  if (run.miss) text += summary_row("goal", "not reached: " + run.miss->reason);
  if (run.miss && run.miss->distance > 0) {
    text += summary_row("closest", fmt::format("{:.2f} away{}, on frame {} at {}", run.miss->distance,
                                               kMeasureTexts[static_cast<int>(run.miss->measure)],
                                               run.miss->frame, vector_text(run.miss->position)));
  }
  if (run.reached) text += summary_row("goal", "reached");
  if (run.timer) text += summary_row("timer", fmt::format("{:.3f} s", *run.timer));
  if (run.score) text += summary_row("score", fmt::format("{:.2f}", *run.score));
  text += summary_row("frames", fmt::format("{} ({:.3f} s)", run.frames(), last.time));
  text += summary_row(
      "end", fmt::format("{}, speed {:.2f}", vector_text(last.position), horizontal_length(last.velocity)));
  for (const Split& split : run.splits) {
    text +=
        summary_row(&split == run.splits.data() ? "splits" : "",
                    fmt::format("{:7.3f} s  {} at {}", split.time, split.label, vector_text(split.position)));
  }
  for (const std::string& cue : run.assumed_cues)
    text += summary_row(&cue == run.assumed_cues.data() ? "assumes" : "", cue);
  if (!run.techniques.empty())
    text += summary_row("techniques", fmt::format("{}", fmt::join(run.techniques, ", ")));
  return text + jumps_text(run);
}

Json standing_json(const Standing& standing) {
  return {
      {"reached", standing.reached}, {"frames", standing.frames}, {"score", optional_json(standing.score)}};
}

void add_other_builds(Json& json, const std::vector<Standing>& builds) {
  for (const Standing& build : builds) json["other_builds"][build.name] = standing_json(build);
}

std::string other_builds_text(const std::vector<Standing>& builds) {
  std::string text;
  for (const Standing& build : builds) {
    text += text.empty() ? "" : "; ";
    text += build.score ? fmt::format("{} arrives ({:.2f})", build.name, *build.score)
                        : build.name + " does not arrive";
  }
  return text.empty() ? text : summary_row("builds", text);
}

std::vector<std::string> reasons_for_miss(const Run& run, std::string_view solver, bool was_stopped,
                                          std::vector<std::string> notes) {
  if (run.reached) return {};
  if (was_stopped) {
    notes.insert(notes.begin(),
                 "the search was stopped, by the time limit or a signal, before it had found a way");
  } else if (solver == "beam") {
    notes.insert(notes.begin(), "the search gave up without finding a way");
  }
  return notes;
}

Json margins_json(const Margins& margins) {
  return {{"passed", margins.passed},
          {"failed", margins.failed},
          {"cost", margins.cost},
          {"fastest", margins.fastest ? standing_json(*margins.fastest) : Json()}};
}

std::string margins_text(const Margins& margins) {
  if (margins.passed.empty() && margins.failed.empty()) return {};
  const bool has_clock =
      std::ranges::any_of(margins.passed, [](const std::string& name) { return name.starts_with("clock"); });
  std::string text =
      margins.failed.empty()
          ? fmt::format("arrives with {}the start 1/32 unit off",
                        has_clock ? "the clock up to 6 frames or " : "")
          : fmt::format(
                "does not arrive with {} ({} of {} checks; the clock in frames, the start by 1/32 unit)",
                fmt::join(margins.failed, ", "), margins.failed.size(),
                margins.failed.size() + margins.passed.size());
  if (margins.fastest && margins.fastest->score) {
    text +=
        fmt::format("; costs {:.3g} (a run that fails scores {:.2f})", margins.cost, *margins.fastest->score);
  }
  return summary_row("margins", text);
}

}  // namespace strafeopt
