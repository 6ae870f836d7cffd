#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/box.hpp"

namespace strafeopt::svg {

inline constexpr double kWidth = 900;
inline constexpr double kLeft = 68;
inline constexpr double kRight = kWidth - 24;

// Any bytes as text that is safe in XML and HTML, between tags or in a quoted attribute.
std::string escaped(std::string_view text);

std::string document(double height, std::string_view title, const std::string& body);
// `attributes` is markup, and `text` is not.
std::string label(double x, double y, std::string_view text, std::string_view attributes = "");

// A colour between evenly spaced stops of the form 0xRRGGBB.
std::string blend(std::span<const int> stops, double share);
// Colours that are told apart with any colour vision, as far as they last.
const char* series_colour(std::size_t index);

struct Range {
  double low = 0;
  double high = 0;

  double size() const { return high - low; }
  double share(double value) const { return size() == 0 ? 0.5 : (value - low) / size(); }
  Range including(double value) const { return {std::min(low, value), std::max(high, value)}; }
  // A little wider, and at least `least` across.
  Range padded(double least) const;
};

// A rectangle of the picture with a scale on each side. `y.low` is at the bottom.
struct Panel {
  std::string id;
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;
  Range x;
  Range y;
  // Names for x = 0, 1, 2 and so on, in place of numbers.
  std::vector<std::string> categories;

  Vec3 pixel(double across, double up) const {
    return {left + x.share(across) * width, top + (1 - y.share(up)) * height, 0};
  }
  Box pixels() const { return {{left, top, 0}, {left + width, top + height, 0}}; }
  // The scenery, a grid and the drawing, all clipped to the panel, then its scales and titles.
  std::string draw(std::string_view x_title, std::string_view y_title, const std::string& scenery,
                   const std::string& drawing) const;
};

// Path data through these pixels, without those too close together to be seen.
std::string path_data(std::span<const Vec3> pixels);
std::string stroke(std::string_view data, std::string_view colour, double width);

// Symbols and their meanings, in rows that wrap.
class Legend {
 public:
  explicit Legend(double top) : y_(top + 10) {}

  // `symbol` is markup drawn about the origin.
  void add(const std::string& symbol, std::string_view text, double symbol_width = 16);
  const std::string& markup() const { return markup_; }
  double bottom() const { return y_ + 10; }

 private:
  std::string markup_;
  double x_ = kLeft;
  double y_;
};

}  // namespace strafeopt::svg
