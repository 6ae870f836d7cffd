#include "engine/input_file.hpp"

#include <fmt/core.h>

#include <map>

#include "core/files.hpp"
#include "core/text.hpp"
#include "formats/demo/as_recorded.hpp"
#include "formats/tas_project.hpp"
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

Run InputFile::replay(const Problem& problem) const {
  // In units: beyond anything that a demo's rounding grows to without changing the run.
  constexpr double kAstray = 4;
  Run run = problem.replay(text(), saved.file);
  run.warnings.insert(run.warnings.begin(), warnings.begin(), warnings.end());
  for (std::size_t frame = 1; frame < run.samples.size() && frame <= recorded.size(); ++frame) {
    if (length(run.samples[frame].position - recorded[frame - 1]) < kAstray) continue;
    run.warnings.push_back(fmt::format(
        "on frame {} the replay leaves the demo's own path, so the rest is not the run that was recorded; "
        "--as-recorded follows that, and 'verify' looks for the cause",
        frame));
    break;
  }
  return run;
}

InputFile read_input_file(const std::string& file, DemoReading reading) {
  using namespace goldsrc;
  if (!is_demo(file)) {
    std::string bytes = read_bytes(file);
    return {{is_tas_project(bytes) ? script_of_project(file) : std::move(bytes), file}};
  }
  std::vector<DemoFrame> frames;
  Demo demo = read_demo(file, [&](const DemoFrame& frame) {
    if (frame.is_paused) return;
    // Letting go of jump while landing does what autojump did, under any settings.
    if (frame.is_autojump && !frames.empty()) frames.back().command.buttons &= ~kJump;
    frames.push_back(frame);
  });
  InputFile input{{{}, file}, std::move(demo.warnings)};
  std::vector<Command> commands;
  SettingChanges changes;
  for (const DemoFrame& frame : frames) {
    if (!frame.new_settings.empty()) changes[commands.size()] = frame.new_settings;
    commands.push_back(frame.command);
    input.recorded.emplace_back(frame.after.position);
  }
  input.saved.text = reading == DemoReading::as_recorded ? recorded_trace(frames)
                     : changes.empty()                   ? demo_trace(commands)
                                                         : demo_script(commands, changes);
  return input;
}

}  // namespace strafeopt
