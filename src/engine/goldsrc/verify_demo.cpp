#include "engine/goldsrc/verify_demo.hpp"

#include <fmt/core.h>

#include "formats/demo/read.hpp"
#include "hltas/play/console.hpp"

namespace strafeopt::goldsrc {
namespace {

// Four steps of the recorded position and two of the velocity, since the start is rounded too.
constexpr double kDemoPositionSlack = 1.0 / 32;
constexpr double kDemoVelocitySlack = 1.0 / 4;

std::optional<Difference> beyond_rounding(const RecordedState& recorded, const Player& simulated) {
  const Difference fields[] = {{0, "x", recorded.position.x, simulated.position.x},
                               {0, "y", recorded.position.y, simulated.position.y},
                               {0, "z", recorded.position.z, simulated.position.z},
                               {0, "vx", recorded.velocity.x, simulated.velocity.x},
                               {0, "vy", recorded.velocity.y, simulated.velocity.y},
                               {0, "vz", recorded.velocity.z, simulated.velocity.z}};
  for (const Difference& field : fields) {
    const double slack = field.field.starts_with('v') ? kDemoVelocitySlack : kDemoPositionSlack;
    if (std::abs(field.recorded - field.simulated) > slack) return field;
  }
  return std::nullopt;
}

std::string demo_cause(const Scenario& scenario, const Demo& demo, int frame) {
  if (frame == 1) return "the scenario starts elsewhere; 'strafeopt init DEMO' writes one that fits";
  for (const auto& [name, member] : kConsoleVariables) {
    if (demo.settings.*member != scenario.settings.*member)
      return fmt::format("the demo has {} {:g}", name, demo.settings.*member);
  }
  if (demo.settings.roll_angle.value_or(0) != scenario.settings.roll_angle.value_or(0))
    return fmt::format("the demo has sv_rollangle {:g}", demo.settings.roll_angle.value_or(0));
  if (demo.settings.build == Build::counter_strike && scenario.settings.build != Build::counter_strike)
    return "the demo is of Counter-Strike; add --rules cs";
  return "the settings agree; check the map, and what a demo does not hold: bhop_cap, weapon_speed, "
         "start.time";
}

}  // namespace

Verification verify_demo(const Scenario& scenario, const std::filesystem::path& demo, bool each_frame) {
  Verification result;
  SimState state = scenario.start_state();
  Player& player = state.player;
  Settings settings = scenario.settings;
  RecordedState last;
  const Demo found = read_demo(demo, [&](const DemoFrame& frame) {
    ++result.frames;
    hltas::read_console(frame.new_settings).apply_to(settings);
    if (!frame.is_paused) step(*scenario.world, settings, state, frame.command);
    result.max_position_error =
        std::max(result.max_position_error, length(frame.after.position - player.position));
    // Once the player stops, a demo repeats the last velocity.
    RecordedState recorded = frame.after;
    if (recorded.position == last.position && recorded.velocity == last.velocity &&
        player.velocity == Vec3f{})
      recorded.velocity = {};
    last = frame.after;
    auto difference = beyond_rounding(recorded, player);
    if (!difference) {
      ++result.exact_frames;
      return;
    }
    difference->frame = result.frames;
    if (frame.is_autojump && player.on_ground())
      difference->cause =
          "the player jumps again with the key held, which takes autojump; set game.autojump = true";
    if (!result.first_difference) result.first_difference = difference;
    // A state that agrees is left alone: it is finer than the recorded one.
    if (!each_frame) return;
    player.position = frame.after.position;
    player.velocity = recorded.velocity;
  });
  if (auto& first = result.first_difference; first && first->cause.empty())
    first->cause = demo_cause(scenario, found, first->frame);
  result.warnings = found.warnings;
  result.warnings.emplace_back(
      "a demo's states are rounded, so 'exact' means within 1/32 unit and 1/4 unit a second");
  return result;
}

}  // namespace strafeopt::goldsrc
