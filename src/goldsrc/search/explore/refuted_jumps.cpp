#include "goldsrc/search/explore/refuted_jumps.hpp"

#include <fmt/core.h>

#include "core/point_text.hpp"
#include "goldsrc/search/explore/floor_profile.hpp"
#include "goldsrc/search/routing/sprint.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr std::size_t kJumpsNamed = 2;
constexpr double kJumpsApart = 256;
// Ducking in the air lifts the feet by 18, and the ground takes them from 2 above it.
constexpr double kLandingLift = 20;

// The most that the player's centre covers by a jump at the cap's speed, strafing all the way.
std::optional<double> capped_reach(const Scenario& scenario, double rise) {
  const Settings& settings = scenario.settings;
  const Sprint sprint(scenario);
  const double up = settings.long_jump ? settings.rules().long_jump_speed() : settings.rules().jump_speed();
  const double square = up * up + 2 * settings.gravity * (kLandingLift - rise);
  if (!settings.bhop_cap || settings.gravity <= 0 || square < 0) return std::nullopt;
  const double seconds = (up + std::sqrt(square)) / settings.gravity;
  const double first = std::max(settings.cap_speed(), settings.long_jump ? 560.0 : 0.0);
  const double last = std::sqrt(first * first + sprint.air_gain * seconds);
  return 2 * (last * last * last - first * first * first) / (3 * sprint.air_gain);
}

std::string text_of(const Scenario& scenario, const FloorBreak& found, int attempts) {
  const Vec3 way = found.to - found.from;

  const bool is_gap = found.kind == FloorBreak::Kind::gap;
  std::string text =
      fmt::format("{} attempts failed at the jump from {} to {}: {}a rise of {}", attempts,
                  point_text(found.from), point_text(found.to),
                  is_gap ? fmt::format("a gap of {:.0f} units and ", found.gap()) : "", std::llround(way.z));
  if (const auto reach = capped_reach(scenario, way.z); is_gap && reach && *reach < horizontal_length(way)) {
    text += fmt::format(
        "; under the bunnyhop cap no jump crosses more than {:.0f}, so the map may be made for --set "
        "game.preset=no-cap",
        *reach + kPlayerWidth);
  }
  return text;
}

}  // namespace

std::vector<std::string> describe_refuted_jumps(const Scenario& scenario,
                                                std::span<const search::RefutedJump> jumps) {
  std::vector<std::string> notes;
  std::vector<Vec3> named;
  for (const search::RefutedJump& jump : jumps) {
    const auto is_near = [&](const Vec3& other) { return length(other - jump.to) < kJumpsApart; };
    if (notes.size() == kJumpsNamed || std::ranges::any_of(named, is_near)) continue;
    const auto found = first_break_in_floor(scenario, jump.from, jump.to);
    if (!found || found->kind == FloorBreak::Kind::drop) continue;
    notes.push_back(text_of(scenario, *found, jump.attempts));
    named.emplace_back(jump.to);
  }
  return notes;
}

}  // namespace strafeopt::goldsrc
