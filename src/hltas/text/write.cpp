#include "hltas/text/write.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/text.hpp"
#include "goldsrc/game/simulator.hpp"
#include "hltas/play/angles.hpp"
#include "hltas/text/bulk.hpp"

namespace strafeopt::goldsrc::hltas {
namespace {

void join_command(std::string& commands, std::string_view command) {
  if (!commands.empty() && !command.empty()) commands += ';';
  commands += command;
}

}  // namespace

Command sendable(Command command) {
  command.buttons = buttons_of(keys_for(command.buttons));
  if (command.forward != 0 && (command.buttons & (kForward | kBack)) == 0) {
    command.buttons |= command.forward > 0 ? kForward : kBack;
  }
  const int sides = command.buttons & (kMoveLeft | kMoveRight);
  if (command.side != 0 && sides != kMoveLeft && sides != kMoveRight) {
    command.buttons = (command.buttons & ~sides) | (command.side > 0 ? kMoveRight : kMoveLeft);
  }
  return command;
}

void LineWriter::add(const Command& command) {
  Bulk bulk{.keys = keys_for(sendable(command).buttons),
            .seconds = seconds_of(command.msec),
            .yaw = middle_of_step(command.yaw),
            .pitch = command.pitch == 0 ? 0 : middle_of_step(command.pitch)};
  if (command.up != 0) bulk.keys |= command.up > 0 ? kUpKey : kDownKey;
  if (*bulk.pitch > client_.pitch_down || *bulk.pitch < -client_.pitch_up) {
    run_once("cl_pitchup 360;cl_pitchdown 360");
    client_.pitch_up = client_.pitch_down = 360;
  }

  if (command.draws != Tool::none) run_once(fmt::format("weapon_{}", name_of(command.draws)));
  std::string speeds;
  const auto set_speed = [&](Key key, KeySpeed speed, int size) {
    if ((bulk.keys & key) == 0) return;
    // A quarter more survives the rounding of a division by 0.75.
    const double share = client_.share(key);
    const double padded = share == 0.75 && size != 0 ? size + std::copysign(0.25, size) : size;
    join_command(speeds, fmt::format("{} {}", kKeySpeedNames[speed], decimal(r(padded / share))));
  };
  const int full = static_cast<int>(std::min<double>(max_speed_, kMaxMove));
  const auto plain = [&](Key key) { return (bulk.keys & key) != 0 ? full : 0; };
  if (command.forward != plain(kForwardKey) - plain(kBackKey)) {
    set_speed(kForwardKey, kForwardSpeed, command.forward);
    set_speed(kBackKey, kBackSpeed, (bulk.keys & kForwardKey) != 0 ? 0 : -command.forward);
  }
  if ((bulk.keys & kLeftKey) != 0 && (bulk.keys & kRightKey) != 0) {
    set_speed(kRightKey, kSideSpeed, 0);
  } else if (command.side != plain(kRightKey) - plain(kLeftKey)) {
    set_speed(kRightKey, kSideSpeed, command.side);
    set_speed(kLeftKey, kSideSpeed, -command.side);
  }
  if (std::abs(command.up) != full)
    set_speed(command.up > 0 ? kUpKey : kDownKey, kUpSpeed, std::abs(command.up));
  append(bulk, speeds);
  client_.held = bulk.keys;
  client_.first_frame = false;
}

void LineWriter::add(const Command& command, const Bulk& bulk) {
  if (command.draws != Tool::none) run_once(fmt::format("weapon_{}", name_of(command.draws)));
  append(bulk, {});
  client_.held = keys_for(command.buttons) | (bulk.keys & (kUpKey | kDownKey));
  client_.first_frame = false;
}

void LineWriter::append(const Bulk& bulk, const std::string& commands) {
  if (open_ && once_.empty() && commands == open_commands_) {
    Bulk longer = bulk;
    longer.count = open_->count;
    if (longer == *open_) {
      open_->count += bulk.count;
      return;
    }
  }
  flush();
  open_ = bulk;
  open_commands_ = commands;
  if (once_.empty()) return;
  join_command(open_commands_, std::exchange(once_, {}));
  flush();
}

void LineWriter::flush() {
  if (open_) text_ += format_bulk(*open_, open_commands_);
  open_.reset();
}

void LineWriter::add_text(std::string_view line) {
  flush();
  (text_ += line) += '\n';
}

void LineWriter::run_once(std::string_view commands) { join_command(once_, commands); }

std::string LineWriter::finish() {
  flush();
  return std::move(text_);
}

std::string lost_frames_text(int count, const Player& player) {
  return format_bulk({.keys = static_cast<std::uint16_t>(player.ducked ? kDuckKey : 0),
                      .seconds = seconds_of(0),
                      .count = static_cast<std::uint32_t>(count)});
}

std::string write_script(const Scenario& scenario, std::span<const Command> commands) {
  const Opening opening = open_script(scenario, false);
  LineWriter writer({}, scenario.settings.speed_limit());
  writer.run_once(opening.first_commands);
  SimState state = scenario.start_state();
  for (const Command& command : commands) {
    writer.set_speed_limit(scenario.settings.speed_limit(state.player.gear));
    writer.add(command);
    if (!scenario.settings.rules().has_weapon_speed && !state.world.tour) continue;
    if (step(*scenario.world, scenario.settings, state, sendable(command)).has(kArrived) &&
        scenario.settings.lost_frames > 0)
      writer.add_text(trim(lost_frames_text(scenario.settings.lost_frames, state.player)));
  }
  return opening.text + writer.finish();
}

}  // namespace strafeopt::goldsrc::hltas
