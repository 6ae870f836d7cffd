#include "report/plan.hpp"

#include <fmt/core.h>

#include <array>
#include <optional>

namespace strafeopt::svg {
namespace {

struct PatchLook {
  const char* name;
  // At the lowest and the highest in view.
  std::array<int, 2> colours;
  // Zero for an opaque patch.
  double tint = 0;
};

// In the order of Patch::Kind.
constexpr PatchLook kPatchLooks[] = {{"floor, paler when higher", {0xd3dae3, 0xffffff}},
                                     {"ramp", {0xe3cea3, 0xfbf3df}},
                                     {"wall", {0x98a3b1, 0x98a3b1}},
                                     {"water", {0x3b9ee5, 0x3b9ee5}, 0.28},
                                     {"ladder", {0x92400e, 0x92400e}, 0.5},
                                     {"trigger", {0x8b5cf6, 0x8b5cf6}, 0.06},
                                     {"hazard", {0xdc2626, 0xdc2626}, 0.1},
                                     {"crate", {0xb45309, 0xb45309}, 0.3},
                                     {"within earshot", {0xdc2626, 0xdc2626}, 0.1},
                                     {"mount", {0x8b5cf6, 0x8b5cf6}, 0.06}};
constexpr PatchLook kGoalLook{"goal", {0x16a34a, 0x16a34a}, 0.25};
constexpr PatchLook kWaypointLook{"waypoint", {0x0891b2, 0x0891b2}, 0.18};
constexpr PatchLook kKeepOutLook{"keep out", {0xdc2626, 0xdc2626}, 0.2};

const PatchLook& look_of(Patch::Kind kind) { return kPatchLooks[static_cast<int>(kind)]; }

bool is_underfoot(const Patch& patch) {
  return patch.kind == Patch::Kind::floor || patch.kind == Patch::Kind::ramp;
}

Vec3 middle_of(const std::vector<Vec3>& outline) {
  Box box{outline.front(), outline.front()};
  for (const Vec3& corner : outline) box = box.including(corner);
  return box.centre();
}

// For the page: a floor's height at (x, y) is a x + b y + c.
std::string plane_attribute(const std::vector<Vec3>& outline) {
  Vec3 n;
  for (std::size_t i = 2; i < outline.size(); ++i)
    n = n + cross(outline[i - 1] - outline[0], outline[i] - outline[0]);
  if (n.z == 0) return "";
  return fmt::format(" data-plane='{:.5g} {:.5g} {:.1f}'", 0 - n.x / n.z, 0 - n.y / n.z,
                     dot(n, outline[0]) / n.z);
}

class PlanPainter {
 public:
  PlanPainter(const Panel& panel, Legend& legend) : panel_(panel), legend_(legend) {}

  std::string paint(const Scenery& scenery) {
    if (scenery.enclosed) fill(look_of(Patch::Kind::wall), box_outline(panel_.pixels()));
    std::optional<Range> heights;
    for (const Patch& patch : scenery.patches) {
      const auto pixels = in_view(patch.outline);
      if (!is_underfoot(patch) || pixels.empty()) continue;
      const double z = middle_of(pixels).z;
      heights = heights.value_or(Range{z, z}).including(z);
    }
    if (heights) heights_ = {std::min(heights->low, heights->high - 4 * scenery.goal_radius), heights->high};
    for (const Patch& patch : scenery.patches) {
      const bool has_plane = scenery.has_height && is_underfoot(patch);
      fill(look_of(patch.kind), in_view(patch.outline), has_plane ? plane_attribute(patch.outline) : "");
    }
    for (const Box& box : scenery.keep_out) named_box(kKeepOutLook, box, "");
    int number = 0;
    for (const Box& box : scenery.waypoints) named_box(kWaypointLook, box, std::to_string(++number));
    if (scenery.goal) named_box(kGoalLook, *scenery.goal, "");
    return "<g stroke-width='2'>\n" + markup_ + "</g>\n";
  }

 private:
  // In pixels, each with its height in the world.
  std::vector<Vec3> in_view(std::vector<Vec3> outline) const {
    for (Vec3& corner : outline) corner = with_z(panel_.pixel(corner.x, corner.y), corner.z);
    return outline.size() == 2 ? outline : crop_outline(std::move(outline), panel_.pixels().grown({2, 2, 0}));
  }

  // An opaque patch is stroked in its own colour, which closes the seams between neighbours.
  static std::string paint_of(const PatchLook& look, double height_share) {
    const std::string colour = blend(look.colours, height_share);
    const bool is_wall = &look == &look_of(Patch::Kind::wall);
    if (look.tint == 0)
      return fmt::format("fill='{0}' stroke='{0}'{1}", colour, is_wall ? " stroke-width='1'" : "");
    const bool is_water = &look == &look_of(Patch::Kind::water);
    return fmt::format("fill='{0}' fill-opacity='{1}' stroke='{2}' stroke-width='1'", colour, look.tint,
                       is_water ? "none" : colour);
  }

  void fill(const PatchLook& look, std::vector<Vec3> pixels, const std::string& attributes = "") {
    if (pixels.empty()) return;
    const double share = heights_.share(middle_of(pixels).z);
    for (Vec3& pixel : pixels) pixel.z = 0;
    markup_ += fmt::format("<path d='{}z' {}{}/>\n", path_data(pixels), paint_of(look, share), attributes);
    if (std::find(listed_.begin(), listed_.end(), &look) != listed_.end()) return;
    listed_.push_back(&look);
    legend_.add(fmt::format("<rect x='-7' y='-5' width='14' height='10' {}/>", paint_of(look, 0.3)),
                look.name);
  }

  void named_box(const PatchLook& look, const Box& box, const std::string& name) {
    const auto pixels = in_view(box_outline(box));
    fill(look, pixels);
    if (!pixels.empty() && !name.empty()) markup_ += plan_label(middle_of(pixels) - Vec3{0, 8, 0}, name);
  }

  const Panel& panel_;
  Legend& legend_;
  Range heights_;
  std::vector<const PatchLook*> listed_;
  std::string markup_;
};

}  // namespace

Panel plan_panel(const Scenery& scenery, const Box& area, double top, double tallest) {
  const Vec3 size = area.max - area.min;
  const Vec3 centre = area.centre();
  const double width = kRight - kLeft;
  const double height = std::round(std::clamp(width * size.y / size.x, 200.0, tallest));
  const double half_pixel = std::max(size.x / width, size.y / height) / 2;
  const double half_height = height * half_pixel * (scenery.y_down ? -1 : 1);
  return {"plan",
          kLeft,
          top,
          width,
          height,
          {centre.x - width * half_pixel, centre.x + width * half_pixel},
          {centre.y - half_height, centre.y + half_height}};
}

std::string plan_scenery(const Scenery& scenery, const Panel& panel, Legend& legend) {
  return PlanPainter(panel, legend).paint(scenery);
}

std::string plan_label(const Vec3& pixel, std::string_view text) {
  const std::string style = "text-anchor='middle' font-weight='bold' font-size='11'";
  return label(pixel.x, pixel.y, text, style + " stroke='#fff' stroke-width='3'") +
         label(pixel.x, pixel.y, text, style);
}

}  // namespace strafeopt::svg
