#include "report/svg.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <vector>

#include "core/text.hpp"
#include "report/summary.hpp"

namespace strafeopt::svg {
namespace {

// Round values within the range, about `count` of them.
std::vector<double> ticks_in(Range range, double count) {
  if (range.size() < 0) std::swap(range.low, range.high);
  const double rough = range.size() / std::max(count, 2.0);
  if (!(rough > 0)) return {};
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  const double step = decade * (rough < 1.5 * decade   ? 1
                                : rough < 3.5 * decade ? 2
                                : rough < 7.5 * decade ? 5
                                                       : 10);
  const double first = std::ceil(range.low / step);
  std::vector<double> ticks;
  for (int i = 0; i < 50 && (first + i) * step <= range.high; ++i) ticks.push_back((first + i) * step + 0.0);
  return ticks;
}

}  // namespace

std::string escaped(std::string_view text) {
  // The JSON writer replaces what is not UTF-8.
  const auto valid = Json::parse(json_text(one_line(text))).get<std::string>();
  std::string safe;
  for (std::size_t i = 0; i < valid.size(); ++i) {
    if (valid.compare(i, 3, "\uFFFE") == 0 || valid.compare(i, 3, "\uFFFF") == 0) {
      i += 2;
    } else if (std::string_view("&<>\"'").find(valid[i]) != std::string_view::npos) {
      safe += fmt::format("&#{};", static_cast<int>(valid[i]));
    } else {
      safe += valid[i];
    }
  }
  return safe;
}

std::string document(double height, std::string_view title, const std::string& body) {
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1:.0f}' viewBox='0 0 {0} {1:.0f}' "
      "font-family='Helvetica,Arial,sans-serif' font-size='12' fill='#39424e' stroke-linejoin='round' "
      "stroke-linecap='round'>\n<title>{2}</title>\n<rect width='100%' height='100%' "
      "fill='#fff'/>\n{3}{4}</svg>\n",
      kWidth, height, escaped(title), label(kLeft, 28, title, "font-size='17' font-weight='bold'"), body);
}

std::string label(double x, double y, std::string_view text, std::string_view attributes) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y, attributes, escaped(text));
}

std::string blend(std::span<const int> stops, double share) {
  const double place = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
  const std::size_t first = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  std::string colour = "#";
  for (const int shift : {16, 8, 0}) {
    const double from = stops[first] >> shift & 255;
    const double to = stops[first + 1] >> shift & 255;
    colour += fmt::format("{:02x}", std::lround(from + (to - from) * (place - first)));
  }
  return colour;
}

const char* series_colour(std::size_t index) {
  // Each stands out both on white and on the dark ground of the view in three dimensions.
  constexpr const char* kColours[] = {"#2b8fe8", "#e69f00", "#00a878", "#e0529c",
                                      "#9467f0", "#d55e00", "#17b3c1", "#8a94a1"};
  return kColours[index % std::size(kColours)];
}

Range Range::padded(double least) const {
  const double margin = std::max(size() * 0.06, (least - size()) / 2);
  return {low - margin, high + margin};
}

std::string Panel::draw(std::string_view x_title, std::string_view y_title, const std::string& scenery,
                        const std::string& drawing) const {
  std::string grid;
  std::string scales;
  for (std::size_t i = 0; i < categories.size(); ++i)
    scales += label(pixel(i, 0).x, top + height + 15, categories[i], "text-anchor='middle' font-size='11'");
  for (const double tick : categories.empty() ? ticks_in(x, width / 80) : std::vector<double>()) {
    const double at = pixel(tick, 0).x;
    grid += fmt::format("M{:.1f} {:.1f}v{:.1f}", at, top, height);
    scales +=
        label(at, top + height + 15, fmt::format("{:.8g}", tick), "text-anchor='middle' font-size='11'");
  }
  for (const double tick : ticks_in(y, height / 50)) {
    const double at = pixel(0, tick).y;
    grid += fmt::format("M{:.1f} {:.1f}h{:.1f}", left, at, width);
    scales += label(left - 6, at + 4, fmt::format("{:.8g}", tick), "text-anchor='end' font-size='11'");
  }
  scales += label(left + width / 2, top + height + 32, x_title, "text-anchor='middle'");
  scales += label(-top - height / 2, left - 48, y_title, "text-anchor='middle' transform='rotate(-90)'");
  const auto rectangle =
      fmt::format("x='{:.1f}' y='{:.1f}' width='{:.1f}' height='{:.1f}'", left, top, width, height);
  return fmt::format(
      "<clipPath id='{0}-clip'><rect {1}/></clipPath>\n<g clip-path='url(#{0}-clip)'>\n{2}"
      "<path d='{3}' stroke='#1f2937' stroke-opacity='.1' fill='none'/>\n{4}</g>\n"
      "<rect id='{0}' {1} fill='none' stroke='#8a94a1' data-scale='{5} {6} {7} {8}'/>\n{9}",
      id, rectangle, scenery, grid, drawing, x.low, x.high, y.low, y.high, scales);
}

std::string path_data(std::span<const Vec3> pixels) {
  std::string data;
  Vec3 last;
  for (const Vec3& pixel : pixels) {
    if (!data.empty() && &pixel != &pixels.back() && length(pixel - last) < 0.7) continue;
    data += fmt::format("{}{:.1f},{:.1f}", data.empty() ? "M" : " ", pixel.x, pixel.y);
    last = pixel;
  }
  return data;
}

std::string stroke(std::string_view data, std::string_view colour, double width) {
  return fmt::format("<path d='{}' fill='none' stroke='{}' stroke-width='{}'/>\n", data, colour, width);
}

void Legend::add(const std::string& symbol, std::string_view text, double symbol_width) {
  const double width = symbol_width + 6 + 6.4 * text.size();
  if (x_ > kLeft && x_ + width > kRight) {
    x_ = kLeft;
    y_ += 20;
  }
  markup_ += fmt::format("<g transform='translate({:.1f} {:.1f})'>{}</g>", x_ + 8, y_, symbol);
  markup_ += label(x_ + symbol_width + 6, y_ + 4, text);
  x_ += width + 16;
}

}  // namespace strafeopt::svg
