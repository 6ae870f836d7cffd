#include "formats/demo/as_recorded.hpp"

#include <fmt/core.h>

#include "formats/trace_csv.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr std::string_view kRecordedHeader =
    "as_recorded,frame,msec,pitch,yaw,forwardmove,sidemove,upmove,buttons,x,y,z,vx,vy,vz,on_ground,ducked,"
    "water_level\n";
// Beyond a demo's rounding.
constexpr double kRecordedSlack = 1.0 / 16;
// A demo from a server may lack a few commands between two frames, but nobody gets this far in them.
constexpr double kLeastTeleport = 128;
// The slowest rise of a jump: a tired one, a few frames on.
constexpr double kLeastJumpRise = 150;

// The events must tell of what the recording did.
void take_recorded(const Player& before, const TraceState& state, const Ruleset& rules, Frame& frame) {
  Player& player = frame.player;
  player.position = {state[0], state[1], state[2]};
  player.velocity = {state[3], state[4], state[5]};
  player.stuck = false;
  player.ground = state[6] == 0 ? kNoEntity : std::max<std::int16_t>(player.ground, 0);
  if (player.ducked != (state[7] != 0)) player.eye = player.ducked ? rules.standing_eye : 12;
  player.ducked = state[7] != 0;
  player.water_level = static_cast<std::int8_t>(std::clamp(state[8], 0.0F, 3.0F));
  std::uint32_t& flags = frame.events.flags;
  flags &= player.on_ground() ? ~(kTeleported | kJumped | kDucktapped) : ~kTeleported;
  if (length(player.position - before.position) > kLeastTeleport) flags |= kTeleported;
  if (before.on_ground() && !player.on_ground() && !player.climbing && player.velocity.z > kLeastJumpRise)
    flags |= kJumped;
}

}  // namespace

std::string recorded_trace(std::span<const DemoFrame> frames) {
  std::string trace(kRecordedHeader);
  int number = 0;
  for (const DemoFrame& frame : frames) {
    const Command& sent = frame.command;
    const RecordedState& after = frame.after;
    trace += fmt::format("1,{},{},{:.4f},{:.4f},{},{},{},{},{},{},{},{},{},{},{:d},{:d},{}\n", ++number,
                         sent.msec, sent.pitch * kDegreesPerStep, sent.yaw * kDegreesPerStep, sent.forward,
                         sent.side, sent.up, sent.buttons, after.position.x, after.position.y,
                         after.position.z, after.velocity.x, after.velocity.y, after.velocity.z,
                         after.on_ground, after.ducked, after.water_level);
  }
  return trace;
}

bool is_recorded_trace(std::string_view text) { return text.starts_with(kRecordedHeader); }

std::vector<Frame> follow_recorded_trace(const Scenario& scenario, std::string_view text,
                                         const std::string& file) {
  std::vector<Frame> frames;
  SimState now = scenario.start_state();
  for (const auto& [command, state] : parse_trace(text, file)) {
    const Player before = now.player;
    const Events events = step(*scenario.world, scenario.settings, now, command);
    Frame& frame = frames.emplace_back(Frame{command, now.player, events, now.world});
    // Whoever goes on in the recording is alive.
    if (frame.player.health <= 0) frame.player.health = before.health;
    if (frame.player.stuck ||
        length(frame.player.position - Vec3{state[0], state[1], state[2]}) > kRecordedSlack)
      take_recorded(before, state, scenario.settings.rules(), frame);
    now.player = frame.player;
  }
  return frames;
}

}  // namespace strafeopt::goldsrc
