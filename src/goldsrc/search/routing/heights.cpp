#include "goldsrc/search/routing/heights.hpp"

#include "goldsrc/game/movement/duck.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr float kWaterJumpHeight = 64;
constexpr float kShortestDrop = 32;
// The energy that strafing adds, as height per unit travelled.
constexpr float kStrafeClimb = 0.04F;

}  // namespace

Heights::Heights(const Scenario& scenario, Optimism optimism)
    : scene_(scenario.scene()),
      optimism_(optimism),
      gravity_(static_cast<float>(std::max(scenario.settings.gravity, 1.0))) {
  const Ruleset& rules = scenario.settings.rules();
  const auto launch =
      static_cast<float>(scenario.settings.long_jump ? rules.long_jump_speed() : rules.jump_speed());
  jump_height_ = launch * launch / (2 * gravity_) + float{kDuckLift};
  rise_seconds_ = launch / gravity_;
  const bool is_capped = scenario.settings.bhop_cap && !scenario.settings.long_jump;
  const double run_speed = std::max(optimism == Optimism::wary ? 450.0
                                    : is_capped                ? 600.0
                                                               : 750.0,
                                    horizontal_length(scenario.start.velocity));
  per_run_speed_ = static_cast<float>(1 / run_speed);
  run_energy_ = optimism == Optimism::wary ? 0 : static_cast<float>(run_speed * run_speed / (2 * gravity_));
}

bool Heights::begin(Way& way, const Span& span, double height) const {
  way.landing = std::max(span.low, static_cast<float>(height));
  return settle(way, span);
}

bool Heights::extend(Way& way, const Span& span, const Way& ahead, const Span& ahead_span) const {
  if (span.medium == Span::Medium::portal) return begin(way, span, span.low);
  const auto step = static_cast<float>(horizontal_length(ahead.at - way.at));
  way.flight = ahead.flight + step * 0.95F;
  way.landing = ahead.landing;
  way.energy = ahead.energy - (optimism_ == Optimism::wary ? 0 : kStrafeClimb * step);
  if (span.footing == Span::Footing::floor) {
    const bool goes_on = ahead.ledge > 0 && ahead_span.low > span.low - kShortestDrop;
    way.ledge = goes_on ? ahead.ledge + step * 0.97F : step / 2;
  }
  // Something to pass over may be harder than what lies behind it.
  if (ahead_span.low > requirement(way)) {
    way.flight = step;
    way.landing = ahead_span.low;
  }
  return settle(way, span);
}

// Coarse steps keep the ways few. But over a deep pit they let a long jump hide a short one to the same
// height, which a wary field must not.
std::optional<float> Heights::bar_after(const Way& way, const Span& span) const {
  const float needed = requirement(way);
  if (way.is_sure || needed <= span.low) return std::nullopt;
  const float base = optimism_ == Optimism::wary ? std::max(span.low, way.landing) : span.low;
  return needed - std::max(24.0F, (needed - base) / 4);
}

float Heights::reach(const Span& span) const {
  const float jump = span.footing == Span::Footing::floor ? span.low + jump_height_ : Way::kNoHeight;
  const auto thrown = [&](float speed) {
    return std::max(jump, span.high + speed * std::abs(speed) / (2 * gravity_));
  };
  switch (span.medium) {
    case Span::Medium::air:
      return jump;
    case Span::Medium::water:
      return std::max(jump, span.high + kWaterJumpHeight);
    case Span::Medium::ladder:
      return std::max(jump, span.high + float{kDuckLift});
    case Span::Medium::portal:
      return -Way::kNoHeight;
    case Span::Medium::push: {
      const Trigger& push = scene_.triggers[span.trigger];
      return push.kind == Trigger::Kind::push_once && push.vector.z > 0 ? thrown(push.vector.z) : jump;
    }
    case Span::Medium::lift: {
      const Trigger& lift = scene_.triggers[span.trigger];
      const auto height = static_cast<float>(span.high - lift.bounds.min.z + jump_height_);
      return thrown(std::min(2000.0F, std::sqrt(2 * std::max(0.0F, (lift.vector.z - gravity_) * height))));
    }
  }
  return jump;
}

// The way leaves the ramp on the cheapest throw that reaches the landing.
bool Heights::surf(Way& way, const Span& span) const {
  const float rise = way.landing - span.low;
  if (way.landing > span.high + jump_height_) return false;
  way.energy = std::max(way.energy, span.low + (rise + std::sqrt(rise * rise + way.flight * way.flight)) / 2);
  way.flight = 0;
  way.landing = span.low;
  return true;
}

bool Heights::settle(Way& way, const Span& span) const {
  // A swimmer or a climber leaves too slowly to cross much.
  const float needed = requirement(way) + (way.is_slow() ? way.flight / 2 : 0);
  way.is_sure = needed <= reach(span);
  if (way.is_sure) {
    way.flight = 0;
    way.landing = span.low;
    way.energy = Way::kNoHeight;
    return true;
  }
  if (span.footing == Span::Footing::ramp && span.medium == Span::Medium::air) return surf(way, span);
  return !way.is_slow() && way.landing <= span.high + jump_height_;
}

}  // namespace strafeopt::goldsrc
