#include "engine/goldsrc/diagnosis.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/trace_csv.hpp"

namespace strafeopt::goldsrc {
namespace {

// An error this small is rounding, not another force.
constexpr double kRoundingError = 2e-3;

class Diagnosis {
 public:
  Diagnosis(const Shadow& shadow, const RecordedFrame& frame) : shadow_(shadow), frame_(frame) {}

  std::vector<std::string> exact_builds() const {
    std::vector<std::string> names;
    Settings settings = shadow_.settings;
    if (settings.build == Build::counter_strike) return names;
    for (const Build build : kBuilds) {
      settings.build = build;
      if (!first_differing_field(frame_.after, shadow_.attempt(frame_, settings)))
        names.emplace_back(name_of(build));
    }
    return names;
  }

  bool fits(const Settings& settings) const {
    const Player player = shadow_.attempt(frame_, settings);
    const RecordedState& after = frame_.after;
    return player.on_ground() == after.on_ground && player.ducked == after.ducked &&
           player.water_level == after.water_level &&
           length(player.velocity - after.velocity) + length(player.position - after.position) <
               kRoundingError;
  }

  std::vector<std::string> fitting_settings() const {
    std::vector<std::string> found;
    for (const auto& [name, member] : kConsoleVariables) {
      if (const auto value = fitting_value(member)) found.push_back(fmt::format("{} = {:g}", name, *value));
    }
    for (const auto& [name, member] : {std::pair{"bhop_cap", &Settings::bhop_cap},
                                       {"long_jump", &Settings::long_jump},
                                       {"autojump", &Settings::autojump},
                                       {"stamina", &Settings::stamina}}) {
      Settings settings = shadow_.settings;
      settings.*member = !(settings.*member);
      if (fits(settings)) found.push_back(fmt::format("{} = {}", name, settings.*member));
    }
    return found;
  }

 private:
  Settings with(double Settings::*member, double value) const {
    Settings settings = shadow_.settings;
    settings.*member = r(value);
    return settings;
  }

  // Usual values first. Then one read off the slope, since most settings act in proportion.
  std::optional<double> fitting_value(double Settings::*member) const {
    const double own = shadow_.settings.*member;
    std::vector<double> values{Settings::defaults_for(shadow_.settings.build).*member, own * 10, 0};
    // A push is capped, so the slope may show only well below the value in use.
    for (const auto& [base, probe] :
         {std::pair{own, own * 0.5}, {own, own * 1.5 + 1}, {own * 0.1, own * 0.2}}) {
      const Vec3 velocity = shadow_.attempt(frame_, with(member, base)).velocity;
      const Vec3 change = shadow_.attempt(frame_, with(member, probe)).velocity - velocity;
      if (length(change) == 0) continue;
      const double value =
          base + (probe - base) * dot(frame_.after.velocity - velocity, change) / dot(change, change);
      if (value > 0 && value < 1e6)
        values.insert(values.end(), {std::round(value), std::round(value * 100) / 100});
    }
    for (const double value : values) {
      if (fits(with(member, value))) return value;
    }
    return std::nullopt;
  }

  const Shadow& shadow_;
  const RecordedFrame& frame_;
};

std::string entity_hint(const World& world) {
  if (!world.from_map) return "a map that the scenario lacks, or an entity that moves";
  std::vector<std::string> classes;
  for (const auto* group : {&world.held_still, &world.left_out}) {
    for (const auto& entry : *group) classes.push_back(entry.first);
  }
  if (classes.empty()) return "an entity that moves, such as a monster, or another version of the map";
  return fmt::format("an entity that moves (this map has {})", fmt::join(classes, ", "));
}

std::optional<std::string> outside_influence(const Player& player, const RecordedFrame& frame) {
  if (!frame.before) return std::nullopt;
  if (length(frame.before->position - player.position) > kRoundingError) return "moved the player";
  if (frame.before->base_velocity != player.base_velocity && player.base_velocity == Vec3f{}) {
    return "gave the player a base velocity";
  }
  if (player.base_velocity == Vec3f{} && length(frame.before->velocity - player.velocity) > kRoundingError) {
    return "changed the player's velocity";
  }
  if (frame.gravity_scale != player.gravity_scale || frame.friction_scale != player.friction_scale) {
    return "changed the player's gravity or friction";
  }
  return std::nullopt;
}

}  // namespace

std::optional<Difference> first_differing_field(const RecordedState& recorded, const Player& simulated) {
  Player as_recorded{recorded.position, recorded.velocity};
  as_recorded.ground = recorded.on_ground ? 0 : kNoEntity;
  as_recorded.ducked = recorded.ducked;
  as_recorded.water_level = static_cast<std::int8_t>(recorded.water_level);
  const TraceState wanted = trace_state(as_recorded);
  const TraceState got = trace_state(simulated);
  const std::size_t field = std::mismatch(wanted.begin(), wanted.end(), got.begin()).first - wanted.begin();
  if (field == wanted.size()) return std::nullopt;
  return Difference{0, std::string(kTraceFields[field]), wanted[field], got[field]};
}

std::string likely_cause(const World& world, const Shadow& shadow, const RecordedFrame& frame) {
  const Diagnosis diagnosis(shadow, frame);
  if (const auto builds = diagnosis.exact_builds(); !builds.empty()) {
    return fmt::format("another build: this frame is exact with game.build = {}", fmt::join(builds, " or "));
  }
  if (const auto influence = outside_influence(shadow.player, frame)) {
    return fmt::format("something {} between frames: damage, a trigger, {}", *influence, entity_hint(world));
  }
  if (frame.punch.x != 0 || (frame.before && frame.punch.y != shadow.player.punch_pitch)) {
    return "a weapon or damage kicked the view, which turns the push";
  }
  if (diagnosis.fits(shadow.settings))
    return "rounding: a build other than the three known, a mod, or a trace that strafeopt 0.2 or earlier "
           "wrote";
  if (const auto settings = diagnosis.fitting_settings(); !settings.empty()) {
    return fmt::format("a setting: this frame fits with {}", fmt::join(settings, ", or "));
  }
  const Player simulated = shadow.attempt(frame, shadow.settings);
  if (simulated.stuck) return "the player is inside one of the scenario's solids: " + entity_hint(world);
  if (simulated.water_level != frame.after.water_level) return "the water differs: " + entity_hint(world);
  return "the player meets a surface in the game or here alone: " + entity_hint(world);
}

}  // namespace strafeopt::goldsrc
