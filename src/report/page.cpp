#include "report/page.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "report/jump_list.hpp"
#include "report/svg.hpp"
#include "report/view_data.hpp"

namespace strafeopt {
namespace {

constexpr const char* kPageStyle =
#include "page/style.css.inc"
    ;
constexpr const char* kCommonScript =
#include "page/common.js.inc"
    ;
constexpr const char* kRunPageScript =
#include "page/run.js.inc"
// After the script that chooses a run.
#include "page/playback.js.inc"
// After that, which it pauses.
#include "page/jumps.js.inc"
    ;
constexpr const char* kThreeScript =
    "/* three.js, copyright its authors, under the MIT licence: https://threejs.org/license */\n"
#include "page/three.js.inc"
    ;
constexpr const char* kViewScript =
#include "page/view_builder.js.inc"
#include "page/view_camera.js.inc"
#include "page/view_labels.js.inc"
#include "page/view_miss.js.inc"
#include "page/view_panel.js.inc"
#include "page/view_runs.js.inc"
#include "page/view_world.js.inc"
// Last, since it starts the others.
#include "page/view.js.inc"
    ;
constexpr const char* kBatchPageScript =
#include "page/batch.js.inc"
    ;

constexpr const char* kRunControls =
#include "page/controls.html.inc"
    ;
constexpr const char* kJumpList =
#include "page/jumps.html.inc"
    ;
constexpr const char* kViewWindow =
#include "page/view.html.inc"
    ;
constexpr const char* kBuilderControls =
#include "page/builder.html.inc"
    ;
constexpr const char* kGoalLine =
    "<div class='row'><input id='goal' readonly aria-label='goal' placeholder='Click the plan for a line to "
    "paste under [goal]'></div>\n";

std::string script_element(const char* script) { return fmt::format("<script>{}</script>\n", script); }

std::string whole_page(const std::string& title, const std::string& body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang='en'><head><meta charset='utf-8'><meta name='viewport' content='width=device-width'>
<meta http-equiv='Content-Security-Policy' content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{}</title>
<style>{}</style></head>
<body>
{}</body></html>
)",
                     svg::escaped(title), kPageStyle, body);
}

std::string html_table(const std::vector<TableRow>& table, bool sortable,
                       std::span<const PageSection::Link> links = {}) {
  std::string html = "<table><thead><tr>";
  for (const std::string& heading : table.front()) {
    html += sortable ? "<th><button>" + svg::escaped(heading) + "</button></th>"
                     : "<th>" + svg::escaped(heading) + "</th>";
  }
  html += "</tr></thead><tbody>\n";
  for (const TableRow& row : std::span(table).subspan(1)) {
    const std::size_t index = &row - &table[1];
    html += links.empty()
                ? "<tr>"
                : fmt::format("<tr data-run='{}' data-frame='{}'>", links[index].run, links[index].frame);
    for (const std::string& cell : row) html += "<td>" + svg::escaped(cell) + "</td>";
    html += "</tr>\n";
  }
  return html + "</tbody></table>\n";
}

Json frames_json(const Run& run) {
  Json frames = Json::array();
  for (const Sample& sample : run.samples) {
    const Vec3& p = sample.position;
    frames.push_back({to_thousandths(sample.time), to_thousandths(p.x), to_thousandths(p.y),
                      to_thousandths(p.z), to_thousandths(horizontal_length(sample.velocity)),
                      to_thousandths(sample.yaw), sample.keys, sample.state,
                      (sample.marks & kTeleportMark) != 0 ? 1 : 0});
  }
  return frames;
}

Json shown_run_json(const Picture& picture, std::size_t index) {
  const Run& run = picture.runs[index].run;
  std::vector<double> gaps = index < picture.gaps.size() ? picture.gaps[index] : std::vector<double>();
  std::ranges::transform(gaps, gaps.begin(), to_thousandths);
  return {{"name", picture.runs[index].name},
          {"colour", svg::series_colour(index)},
          {"timer_start", to_thousandths(run.timer_start.value_or(0))},
          {"speeds", coloured_speeds(run)},
          {"gaps", gaps},
          {"jumps", jumps_json(run)},
          {"frames", frames_json(run)}};
}

Json runs_json(const Picture& picture) {
  Json data{{"best", picture.best},
            {"has_height", picture.scenery.has_height},
            {"y_down", picture.scenery.y_down},
            {"goal_radius", picture.scenery.goal_radius},
            {"speed_colours", kSpeedColours},
            {"runs", Json::array()}};
  for (std::size_t index = 0; index < picture.runs.size(); ++index)
    data["runs"].push_back(shown_run_json(picture, index));
  return data;
}

std::string data_element(const char* id, const Json& data) {
  std::string html = fmt::format("<script id='{}' type='application/json'>", id);
  // Without a '<', no name can end the script.
  for (const char letter : data.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    html += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
  }
  return html + "</script>\n";
}

std::string comparison_section(const Comparison& comparison) {
  if (comparison.rows.empty()) return "";
  return fmt::format(
      "<h2>Comparison: {} scores are better</h2>\n<div id='comparison' class='scrolls'>{}</div>\n",
      comparison.higher_is_better ? "higher" : "lower", html_table(comparison_table(comparison), false));
}

std::string section_html(const PageSection& section) {
  std::string paragraphs;
  for (const std::string_view line : split(section.text, '\n'))
    paragraphs += "<p>" + svg::escaped(line) + "</p>\n";
  return fmt::format("<h2>{}</h2>\n{}<div class='scrolls'>{}</div>\n", svg::escaped(section.heading),
                     paragraphs,
                     section.table.size() > 1 ? html_table(section.table, false, section.links) : "");
}

}  // namespace

std::string view_page(const Picture& picture, const Comparison& comparison,
                      const std::optional<view::World>& world, const std::vector<PageSection>& sections) {
  const bool has_runs = !picture.runs.empty();
  std::string body;
  if (world) body += kViewWindow;
  if (has_runs) body += kRunControls;
  for (const PageSection& section : sections) body += section_html(section);
  if (has_runs) body += kJumpList;
  if (world) body += kBuilderControls;
  if (has_runs) body += kGoalLine + plot_svg(picture);
  if (world && !has_runs) body += map_svg(picture.title, world->plan, world->bounds, world->spawns);
  body += comparison_section(comparison) + data_element("data", runs_json(picture)) +
          script_element(kCommonScript);
  if (has_runs) body += script_element(kRunPageScript);
  if (world) {
    body += data_element("world", view_json(*world, picture)) + script_element(kThreeScript) +
            script_element(kViewScript);
  }
  return whole_page(picture.title, body);
}

std::string batch_page(const std::string& title, const std::string& summary, const std::string& charts,
                       const std::vector<TableRow>& table) {
  return whole_page(title, fmt::format("<h1>{}</h1>\n<p>{}</p>\n{}<h2>Jobs</h2>\n{}", svg::escaped(title),
                                       svg::escaped(summary), charts, html_table(table, true)) +
                               script_element(kBatchPageScript));
}

}  // namespace strafeopt
