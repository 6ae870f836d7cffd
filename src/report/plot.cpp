#include "report/plot.hpp"

#include <fmt/core.h>

#include <functional>
#include <map>

#include "report/gap_plot.hpp"
#include "report/jump_list.hpp"
#include "report/plan.hpp"
#include "report/route_gap.hpp"

namespace strafeopt {
namespace {

using svg::Legend;
using svg::Panel;
using svg::Range;

constexpr int kSpeedSteps = 32;
constexpr const char* kStartSymbol = "<circle r='4.5' fill='#fff' stroke='#111' stroke-width='2'/>";
constexpr const char* kRampContactColour = "#aee3ea";

struct MarkLook {
  Mark mark;
  const char* name;
  const char* symbol;
};

// Jumps sit above the line and ducks below it, so that neither hides the other.
constexpr MarkLook kMarkLooks[] = {
    {kJumpMark, "jump", "<path d='M0-10l4 7h-8z' fill='#111' stroke='#fff' stroke-width='.8'/>"},
    {kDuckMark, "duck", "<path d='M0 10l4-7h-8z' fill='#fff' stroke='#111'/>"},
    {kTeleportMark, "teleport", "<path d='M0-6l6 6-6 6-6-6z' fill='#8b5cf6' stroke='#fff'/>"}};

std::string placed(const Vec3& pixel, const char* symbol) {
  return fmt::format("<g transform='translate({:.1f} {:.1f})'>{}</g>\n", pixel.x, pixel.y, symbol);
}

// Keeps symbols apart, so that a long run is not buried under them.
class Spacing {
 public:
  explicit Spacing(double gap) : gap_(gap) {}

  bool admits(const Vec3& pixel) {
    const auto is_near = [&](const Vec3& other) { return length(pixel - other) < gap_; };
    if (std::any_of(taken_.rbegin(), taken_.rend(), is_near)) return false;
    taken_.push_back(pixel);
    return true;
  }

 private:
  double gap_;
  std::vector<Vec3> taken_;
};

// A run's points on one panel's axes.
using Curve = std::vector<Vec3>;
using CurveOf = std::function<Curve(const Run&)>;

Curve plan_curve(const Run& run) {
  Curve curve;
  for (const Sample& sample : run.samples) curve.push_back(horizontal(sample.position));
  return curve;
}

Curve side_curve(const Run& run) {
  Curve curve;
  for (const double distance : distances_along(run))
    curve.push_back({distance, run.samples[curve.size()].position.z, 0});
  return curve;
}

Curve speed_curve(const Run& run) {
  Curve curve;
  for (const Sample& sample : run.samples)
    curve.push_back({run.clock(curve.size()), horizontal_length(sample.velocity), 0});
  return curve;
}

class RunPlotter {
 public:
  explicit RunPlotter(const Picture& picture)
      : picture_(picture), scenery_(picture.scenery), best_(picture.runs[picture.best].run) {
    const auto [slowest, fastest] = coloured_speeds(best_);
    speeds_ = {slowest, fastest};
  }

  std::string plot() const {
    Legend runs(38);
    list_runs(runs);
    const Panel plan = svg::plan_panel(scenery_, plan_area(), runs.bottom() + 8, 520);
    Legend key(plan.top + plan.height + 40);
    list_marks(key);
    std::string body = runs.markup();
    body += plan.draw("x (" + scenery_.unit + ")", "y", svg::plan_scenery(scenery_, plan, key),
                      routes(plan, plan_curve, true) + jump_numbers(plan));
    const double top = key.bottom() + 16;
    if (scenery_.has_height) body += side_view(top);
    body += speed_view(top, scenery_.has_height ? svg::kRight - kChartWidth : svg::kLeft);
    const std::string gaps = gap_plot(picture_, top + kChartHeight + 50, kChartHeight);
    const double bottom = top + kChartHeight + 46 + (gaps.empty() ? 0 : kChartHeight + 50);
    return svg::document(bottom, picture_.title, body + gaps + key.markup());
  }

 private:
  static constexpr double kChartWidth = 364;
  static constexpr double kChartHeight = 190;

  bool by_speed() const { return picture_.runs.size() == 1; }

  Box extent(const CurveOf& curve_of) const {
    const Vec3 first = curve_of(best_).front();
    Box box{first, first};
    for (const ComparedRun& row : picture_.runs) {
      for (const Vec3& point : curve_of(row.run)) box = box.including(point);
    }
    return box;
  }

  // A goal may be a whole half of the world, so only its near side need be in view.
  Box plan_area() const {
    Box area = extent(plan_curve);
    const Vec3 start = best_.samples.front().position;
    for (const Box& box : scenery_.waypoints) area = area.including(box.nearest(start));
    if (scenery_.goal) area = area.including(scenery_.goal->nearest(start));
    const double margin = 0.04 * horizontal_length(area.max - area.min) + 2 * scenery_.goal_radius;
    return area.grown({margin, margin, 0});
  }

  void list_runs(Legend& legend) const {
    for (std::size_t i = 0; i < picture_.runs.size(); ++i) {
      const Run& run = picture_.runs[i].run;
      const auto outcome = run.timer   ? fmt::format("{:.3f} s", *run.timer)
                           : run.score ? fmt::format("{:.2f}", *run.score)
                           : run.miss  ? "not reached"
                                       : "no goal";
      if (by_speed()) {
        legend.add("",
                   fmt::format("{}: {}{}, {} frames", picture_.runs[i].name,
                               run.timer   ? "timer "
                               : run.score ? "score "
                                           : "",
                               outcome, run.frames()),
                   -6);
      } else {
        legend.add(svg::stroke("M-7 0h14", svg::series_colour(i), 3), picture_.runs[i].name + ": " + outcome);
      }
    }
    if (!by_speed()) return;
    std::string bar;
    for (int step = 0; step < kSpeedSteps; ++step) {
      bar += fmt::format("<rect x='{}' y='-5' width='3.5' height='10' fill='{}'/>", 3 * step - 8,
                         speed_colour(step));
    }
    legend.add(bar,
               fmt::format("speed {:.4g} to {:.4g} {}/s", r(speeds_.low), r(speeds_.high), scenery_.unit),
               3 * kSpeedSteps);
  }

  void list_marks(Legend& legend) const {
    int seen = 0;
    for (const ComparedRun& row : picture_.runs) {
      for (const Sample& sample : row.run.samples)
        seen |= sample.marks & (&row.run == &best_ ? ~0 : kRampMark);
    }
    legend.add(kStartSymbol, "start");
    for (const MarkLook& look : kMarkLooks) {
      const double shift = look.mark == kJumpMark ? 6 : look.mark == kDuckMark ? -6 : 0;
      if ((seen & look.mark) != 0) legend.add(placed({0, shift, 0}, look.symbol), look.name);
    }
    if ((seen & kRampMark) != 0) legend.add(ramp_contact("M-4 0h8"), "ramp contact");
  }

  static std::string speed_colour(int step) { return svg::blend(kSpeedColours, step / (kSpeedSteps - 1.0)); }

  static std::string ramp_contact(const std::string& data) {
    return svg::stroke(data, kRampContactColour, 9);
  }

  // Path data for the frames of each key, with a gap at teleports and where the key is negative.
  static std::map<int, std::string> stretches(const Run& run, std::span<const Vec3> pixels,
                                              const std::function<int(const Sample&)>& key_of) {
    const auto key_at = [&](std::size_t i) {
      return (run.samples[i].marks & kTeleportMark) != 0 ? -1 : key_of(run.samples[i]);
    };
    std::map<int, std::string> paths;
    for (std::size_t first = 1, end = 1; first < pixels.size(); first = end) {
      const int key = key_at(first);
      // A change of key within a pixel or two would only make the file larger.
      const auto goes_on = [&] {
        return key_at(end) == key ||
               (key >= 0 && key_at(end) >= 0 && length(pixels[end] - pixels[first - 1]) < 2);
      };
      while (end < pixels.size() && goes_on()) ++end;
      if (key >= 0) paths[key] += svg::path_data(pixels.subspan(first - 1, end - first + 1));
    }
    return paths;
  }

  std::string line(std::size_t index, std::span<const Vec3> pixels, double width) const {
    const auto step_of = [&](const Sample& sample) {
      return by_speed()
                 ? static_cast<int>(std::clamp(speeds_.share(horizontal_length(sample.velocity)), 0.0, 1.0) *
                                    (kSpeedSteps - 1))
                 : 0;
    };
    std::string markup;
    for (const auto& [step, data] : stretches(picture_.runs[index].run, pixels, step_of))
      markup += svg::stroke(data, by_speed() ? speed_colour(step) : svg::series_colour(index), width);
    return markup;
  }

  std::string marks(std::span<const Vec3> pixels) const {
    std::string markup;
    for (const MarkLook& look : kMarkLooks) {
      Spacing spacing(14);
      for (std::size_t i = 1; i < pixels.size(); ++i) {
        const bool begins = (best_.samples[i].marks & ~best_.samples[i - 1].marks & look.mark) != 0;
        if (begins && spacing.admits(pixels[i])) markup += placed(pixels[i], look.symbol);
      }
    }
    return markup;
  }

  std::string jump_numbers(const Panel& panel) const {
    std::string markup;
    Spacing spacing(22);
    int number = 0;
    for (const Jump& jump : jumps_of(best_)) {
      const Vec3 pixel = panel.pixel(jump.from.x, jump.from.y);
      ++number;
      if (spacing.admits(pixel)) markup += svg::plan_label(pixel - Vec3{0, 13, 0}, std::to_string(number));
    }
    return "<g class='jump-numbers'>" + markup + "</g>\n";
  }

  std::string routes(const Panel& panel, const CurveOf& curve_of, bool marked) const {
    const auto pixels_of = [&](const Run& run) {
      Curve curve = curve_of(run);
      for (Vec3& point : curve) point = panel.pixel(point.x, point.y);
      return curve;
    };
    const Curve best = pixels_of(best_);
    std::string markup;
    const auto on_ramp = [](const Sample& sample) { return (sample.marks & kRampMark) != 0 ? 0 : -1; };
    for (const ComparedRun& row : picture_.runs) {
      if (panel.id != "speed") markup += ramp_contact(stretches(row.run, pixels_of(row.run), on_ramp)[0]);
    }
    for (std::size_t i = 0; i < picture_.runs.size(); ++i) {
      if (i != picture_.best) markup += line(i, pixels_of(picture_.runs[i].run), 2);
    }
    markup += line(picture_.best, best, marked ? 3 : 2);
    return marked ? markup + marks(best) + placed(best.front(), kStartSymbol) : markup;
  }

  std::string ground(const Panel& panel) const {
    const Curve curve = side_curve(best_);
    const double bottom = panel.top + panel.height + 2;
    Curve outline{{panel.pixel(curve.front().x, 0).x, bottom, 0}};
    for (std::size_t i = 0; i < std::min(curve.size(), scenery_.ground.size()); ++i) {
      const Vec3 pixel = panel.pixel(curve[i].x, scenery_.ground[i].value_or(panel.y.low - panel.y.size()));
      outline.push_back({pixel.x, std::min(pixel.y, bottom), 0});
    }
    outline.push_back({outline.back().x, bottom, 0});
    return fmt::format("<path d='{}z' fill='#d3dae3' stroke='#98a3b1'/>\n", svg::path_data(outline));
  }

  std::string side_view(double top) const {
    const Box box = extent(side_curve);
    Range heights{box.min.y, box.max.y};
    const double deepest = heights.low - 0.25 * heights.size() - 2 * scenery_.goal_radius;
    for (const auto& height : scenery_.ground) {
      if (height && *height > deepest) heights = heights.including(*height);
    }
    const Panel panel{"side",
                      svg::kLeft,
                      top,
                      kChartWidth,
                      kChartHeight,
                      {box.min.x, std::max(box.max.x, scenery_.goal_radius)},
                      heights.padded(2 * scenery_.goal_radius)};
    const auto whose = by_speed() ? "" : "; ground under the best";
    return panel.draw(fmt::format("distance along the route{}", whose), "height", ground(panel),
                      routes(panel, side_curve, false));
  }

  std::string speed_view(double top, double left) const {
    const Box box = extent(speed_curve);
    const Panel panel{"speed",
                      left,
                      top,
                      svg::kRight - left,
                      kChartHeight,
                      {box.min.x, std::max(box.max.x, 0.01)},
                      Range{box.min.y, box.max.y}.padded(scenery_.goal_radius / 8)};
    return panel.draw(best_.timer_start ? "time on the timer (s)" : "time (s)",
                      "speed (" + scenery_.unit + "/s)", "", routes(panel, speed_curve, false));
  }

  const Picture& picture_;
  const Scenery& scenery_;
  const Run& best_;
  Range speeds_;
};

}  // namespace

std::array<double, 2> coloured_speeds(const Run& run) {
  std::vector<double> speeds;
  for (std::size_t index = 0; index < run.samples.size(); ++index) {
    if (run.clock(index) >= 0) speeds.push_back(horizontal_length(run.samples[index].velocity));
  }
  std::ranges::sort(speeds);
  const std::size_t tail = speeds.size() / 20;
  return {speeds[tail], speeds[speeds.size() - 1 - tail]};
}

std::string plot_svg(const Picture& picture) { return RunPlotter(picture).plot(); }

std::string map_svg(const std::string& title, const Scenery& scenery, const Box& bounds,
                    const std::vector<Vec3>& spawns) {
  const double margin = 0.01 * horizontal_length(bounds.max - bounds.min) + 1;
  const Panel plan = svg::plan_panel(scenery, bounds.grown({margin, margin, 0}), 44, 808);
  Legend key(plan.top + plan.height + 40);
  if (!spawns.empty()) key.add(kStartSymbol, "spawn");
  std::string dots;
  std::string numbers;
  Spacing spacing(28);
  for (std::size_t i = 0; i < spawns.size(); ++i) {
    const Vec3 pixel = plan.pixel(spawns[i].x, spawns[i].y);
    if (!spacing.admits(pixel)) continue;
    dots += placed(pixel, kStartSymbol);
    numbers += svg::plan_label(pixel - Vec3{0, 9, 0}, std::to_string(i + 1));
  }
  const auto body =
      plan.draw("x (" + scenery.unit + ")", "y", svg::plan_scenery(scenery, plan, key), dots + numbers);
  return svg::document(key.bottom() + 12, title, body + key.markup());
}

}  // namespace strafeopt
