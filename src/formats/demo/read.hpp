#pragma once

#include <filesystem>
#include <functional>
#include <istream>
#include <string>
#include <vector>

#include <optional>
#include "formats/recording.hpp"

namespace strafeopt::goldsrc {

inline constexpr int kMaxDemoFrames = 1'000'000;

// A command, and the state after it: the position in 128ths of a unit, and the velocity in eighths.
struct DemoFrame {
  Command command;
  RecordedState after;
  // The game was paused, or its console open: the command was not run.
  bool is_paused = false;
  // A jump from the ground with the key still held from the frame before, which takes autojump.
  bool is_autojump = false;
  // Console commands for the settings that differ from the frame before.
  std::string new_settings;
};

// What a demo says besides its frames.
struct Demo {
  std::string map;
  // As on the first frame. A demo does not hold the build, the cap or the weapon's speed.
  Settings settings;
  // The first frame. If the player is moving then, or strafeopt wrote it, it gives the start and is not
  // played.
  DemoFrame start;
  // On that frame.
  std::optional<int> health;
  // With those that are paused.
  int frames = 0;
  int autojumps = 0;
  std::vector<std::string> warnings;
};

// Whether the file begins as a GoldSrc or a Source demo does.
bool is_demo(const std::filesystem::path& path);

// Streams the frames of a GoldSrc demo to `visit`. One that breaks off is read as far as it goes, with a
// warning. Throws InputError for any other file, and for a demo with no frames or too many.
using DemoVisitor = std::function<void(const DemoFrame&)>;
Demo read_demo(std::istream& stream, const std::string& file, const DemoVisitor& visit);
Demo read_demo(const std::filesystem::path& path, const DemoVisitor& visit);

}  // namespace strafeopt::goldsrc
