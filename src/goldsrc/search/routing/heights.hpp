#pragma once

#include <optional>

#include "goldsrc/search/routing/field.hpp"

namespace strafeopt::goldsrc {

// What height a way needs: the rules of thumb by which the field knows a ledge from a cliff, and a gap from a
// pit. They only ever affect the ranking.
class Heights {
 public:
  Heights(const Scenario& scenario, Optimism optimism);

  // Set a way's `flight`, `landing`, `energy`, `ledge` and `is_sure`: for one that ends here at a height, and
  // for one that leads into `ahead`. False if it cannot be taken from any height within its span.
  bool begin(Way& way, const Span& span, double height) const;
  bool extend(Way& way, const Span& span, const Way& ahead, const Span& ahead_span) const;

  // The height from which a player at the top of a fast jump could take the way.
  float requirement(const Way& way) const {
    const float falling = std::max(0.0F, way.flight * per_run_speed_ - rise_seconds_);
    return std::max(way.landing + gravity_ / 2 * falling * falling, way.energy - run_energy_);
  }
  // The requirement that a longer way from the same span must stay under to be worth keeping, if any is.
  std::optional<float> bar_after(const Way& way, const Span& span) const;

 private:
  bool settle(Way& way, const Span& span) const;
  bool surf(Way& way, const Span& span) const;
  // The highest that the player can get from within a span.
  float reach(const Span& span) const;

  const Scene& scene_;
  Optimism optimism_;
  float gravity_;
  float jump_height_;
  float rise_seconds_;
  float per_run_speed_;
  float run_energy_;
};

}  // namespace strafeopt::goldsrc
