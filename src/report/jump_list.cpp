#include "report/jump_list.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

namespace strafeopt {
namespace {

double in_thousandths(double value) { return std::round(value * 1000) / 1000 + 0.0; }
Json figure_json(std::optional<double> value) { return value ? Json(in_thousandths(*value)) : Json(); }
Json place_json(const Vec3& p) { return {in_thousandths(p.x), in_thousandths(p.y), in_thousandths(p.z)}; }

Json row_json(const Jump& jump, std::size_t number, double time, double air_time) {
  return {{"number", number},
          {"kind", jump.kind},
          {"frame", jump.frame},
          {"landing_frame", jump.landing_frame},
          {"time", in_thousandths(time)},
          {"air_time", in_thousandths(air_time)},
          {"from", place_json(jump.from)},
          {"to", place_json(jump.to)},
          {"ends_in", jump.ends_in},
          {"distance", in_thousandths(jump.distance)},
          {"rise", in_thousandths(jump.to.z - jump.from.z)},
          {"prestrafe", in_thousandths(jump.prestrafe)},
          {"max_speed", in_thousandths(jump.max_speed)},
          {"strafes", jump.strafes},
          {"sync", in_thousandths(jump.sync)},
          {"gap", figure_json(jump.gap)},
          {"edge", figure_json(jump.edge)},
          {"margin", figure_json(jump.margin)},
          {"difficulty", figure_json(jump.difficulty)}};
}

// The JSON's keys or values, with three columns for a place. No cell needs quotes.
std::string csv_line(const Json& row, bool is_header) {
  std::vector<std::string> cells;
  for (const auto& [key, value] : row.items()) {
    if (!value.is_array()) {
      cells.push_back(is_header           ? key
                      : value.is_string() ? value.get<std::string>()
                      : value.is_null()   ? ""
                                          : value.dump());
      continue;
    }
    for (int axis = 0; axis < 3; ++axis)
      cells.push_back(is_header ? key + '_' + "xyz"[axis] : value[axis].dump());
  }
  return fmt::format("{}\n", fmt::join(cells, ","));
}

}  // namespace

const std::vector<Jump>& jumps_of(const Run& run) {
  static const std::vector<Jump> kNone;
  return run.jumps ? *run.jumps : kNone;
}

Json jump_json(const Run& run, std::size_t index) {
  const Jump& jump = jumps_of(run)[index];
  const double time = run.clock(jump.frame - 1);
  return row_json(jump, index + 1, time, run.clock(jump.landing_frame) - time);
}

Json jumps_json(const Run& run) {
  Json rows = Json::array();
  for (std::size_t index = 0; index < jumps_of(run).size(); ++index) rows.push_back(jump_json(run, index));
  return rows;
}

std::string jumps_csv(const Run& run) {
  std::string csv = csv_line(row_json({}, 0, 0, 0), true);
  for (const Json& row : jumps_json(run)) csv += csv_line(row, false);
  return csv;
}

std::string jumps_text(const Run& run) {
  std::map<std::string, int> counts;
  for (const Jump& jump : jumps_of(run)) ++counts[jump.kind];
  if (counts.empty()) return {};
  std::vector<std::pair<std::string, int>> kinds(counts.begin(), counts.end());
  std::ranges::stable_sort(kinds, {}, [](const auto& kind) { return -kind.second; });
  std::string text;
  for (const auto& [kind, count] : kinds)
    text += fmt::format("{}{} {}{}", text.empty() ? "" : ", ", count, kind, count == 1 ? "" : "s");
  return summary_row("jumps", text);
}

std::string figure_text(std::optional<double> value) {
  return value ? fmt::format("{:.1f}", std::abs(*value) < 0.05 ? 0 : *value) : "-";
}

}  // namespace strafeopt
