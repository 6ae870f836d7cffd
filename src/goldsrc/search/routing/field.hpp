#pragma once

#include <cstdint>
#include <vector>

#include "goldsrc/search/routing/sprint.hpp"
#include "goldsrc/search/routing/terrain.hpp"

namespace strafeopt::goldsrc {

// How fast the player crosses a slow medium, and with what speed it leaves.
inline constexpr float kSwimSpeed = 256;
inline constexpr float kClimbSpeed = 400;
inline constexpr float kLiftSpeed = 700;
inline constexpr float kExitSpeed = 200;

// About how long water takes to forget a velocity.
inline constexpr double kWaterLag = 0.15;

// What a swimmer loses in turning from one direction to another.
inline double swerve_seconds(const Vec3& from, const Vec3& to) {
  const double lengths = std::sqrt(dot(from, from) * dot(to, to));
  return lengths > 0 ? kWaterLag * (1 - dot(from, to) / lengths) : 0;
}

// One way from a span to a box. A span may have several: shorter ones need more height.
struct Way {
  static constexpr std::int32_t kNone = -1;
  static constexpr float kNoHeight = -1e9F;

  Vec3f at;
  // The way whose point this one runs straight to; kNone if that is the box itself.
  std::int32_t anchor = kNone;
  // The distance to the box or, if sooner, to the next place that takes the player's speed away (water, a
  // ladder, a teleport); and the seconds from that place on.
  float run = 0;
  float rest = 0;
  // The distance to the next thing to stand, surf or swim on, and the height needed on getting there.
  float flight = 0;
  float landing = kNoHeight;
  // The least height plus v²/2g that gets up the ramps ahead.
  float energy = kNoHeight;
  // The span's next longer way.
  std::int32_t next = kNone;
  Span::Medium medium = Span::Medium::air;
  // Whether everything ahead can be done from this span's own floor.
  bool is_sure = false;
  // A brink belongs to no span: it is where a swimmer or a climber gets up onto its anchor's landing.
  bool is_brink = false;
  // Over a floor: the distance to where that ends in a drop.
  float ledge = 0;

  bool is_slow() const { return medium >= Span::Medium::lift && medium <= Span::Medium::ladder; }
  // In these, a way runs straight at any slope.
  bool is_sloping() const { return medium == Span::Medium::water || medium == Span::Medium::ladder; }
  // What it costs a swimmer or climber at some height, as distance, to get up onto this way.
  float exit_detour(float height) const { return is_slow() ? 0 : 1.5F * std::max(0.0F, landing - height); }
  float slow_speed() const {
    return medium == Span::Medium::water  ? kSwimSpeed
           : medium == Span::Medium::lift ? kLiftSpeed
                                          : kClimbSpeed;
  }
};

// The ways to one box from all the terrain that matters.
struct Field {
  Box target;
  std::vector<Way> ways;
  // For each span from `first_span` on, its shortest way.
  std::vector<std::int32_t> first_ways;
  std::int32_t first_span = 0;
  // Whether there is any way from where the player comes from.
  bool is_connected = false;

  // The point that a way with this anchor runs straight to.
  Vec3 corner(std::int32_t anchor, const Vec3& from) const {
    return anchor == Way::kNone ? target.nearest(from) : Vec3(ways[anchor].at);
  }

  // What a swimmer who comes along a line loses in rounding a way's point.
  double swerve_at(const Way& way, const Vec3& line) const {
    const bool swims_on = way.medium == Span::Medium::water && !way.is_brink;
    return swims_on ? swerve_seconds(line, corner(way.anchor, way.at) - way.at) : 0;
  }

  std::int32_t first_way(int span) const {
    const auto index = static_cast<std::size_t>(span - first_span);
    return index < first_ways.size() ? first_ways[index] : Way::kNone;
  }
};

// A bold field counts on fast jumps and on climbing ramps; a wary one only on what is easy.
enum class Optimism : std::uint8_t { bold, wary };

// Spreads from the target until it has passed `source` by a margin.
Field build_field(const Scenario& scenario, const Sprint& sprint, Terrain& terrain, const Box& target,
                  const Box& source, Optimism optimism);

}  // namespace strafeopt::goldsrc
