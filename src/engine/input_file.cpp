#include "engine/input_file.hpp"

#include <fmt/core.h>

#include <map>
#include "core/files.hpp"
#include "core/text.hpp"
#include "formats/demo/read.hpp"
#include "hltas/text/write.hpp"

namespace strafeopt {

namespace {

using goldsrc::Command;
using goldsrc::kDegreesPerStep;
namespace hltas = goldsrc::hltas;

// By the index of the command from which they hold.
using SettingChanges = std::map<std::size_t, std::string>;

std::string demo_trace(std::span<const Command> commands) {
  std::string trace = "msec,pitch,yaw,forwardmove,sidemove,upmove,buttons\n";
  for (const Command& sent : commands) {
    trace += fmt::format("{},{:.4f},{:.4f},{},{},{},{}\n", sent.msec, sent.pitch * kDegreesPerStep,
                         sent.yaw * kDegreesPerStep, sent.forward, sent.side, sent.up, sent.buttons);
  }
  return trace;
}

// A trace has no place for a setting.
std::string demo_script(std::span<const Command> commands, const SettingChanges& changes) {
  hltas::LineWriter writer({}, hltas::LineWriter::kUnknownSpeedLimit);
  for (std::size_t index = 0; index < commands.size(); ++index) {
    // A line's sv_maxspeed acts on its own frame, and its other settings from the next.
    for (const std::size_t from : {index, index + 1}) {
      const auto change = changes.find(from);
      if (change == changes.end()) continue;
      for (const std::string_view command : hltas::split_commands(change->second)) {
        if (command.starts_with("sv_maxspeed") == (from == index) || from == 0) writer.run_once(command);
      }
    }
    writer.add(commands[index]);
  }
  return fmt::format("version 1\nhlstrafe_version {}\nframes\n{}", hltas::kNewestVersion, writer.finish());
}

}  // namespace

std::string InputFile::text() const { return decode_text(saved.text); }

InputFile read_input_file(const std::string& file) {
  using namespace goldsrc;
  if (!is_demo(file)) return {{read_bytes(file), file}};
  std::vector<Command> commands;
  SettingChanges changes;
  Demo demo = read_demo(file, [&](const DemoFrame& frame) {
    if (frame.is_paused) return;
    // Letting go of jump while landing does what autojump did, under any settings.
    if (frame.is_autojump && !commands.empty()) commands.back().buttons &= ~kJump;
    if (!frame.new_settings.empty()) changes[commands.size()] = frame.new_settings;
    commands.push_back(frame.command);
  });
  return {{changes.empty() ? demo_trace(commands) : demo_script(commands, changes), file},
          std::move(demo.warnings)};
}

}  // namespace strafeopt
