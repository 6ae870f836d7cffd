#include "formats/demo/read.hpp"

#include <fmt/core.h>

#include <fstream>
#include <utility>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/demo/layout.hpp"
#include "hltas/text/bulk.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr std::string_view kDemoMagic{"HLDEMO\0", 7};
constexpr std::string_view kSourceDemoMagic = "HL2DEMO";
constexpr std::size_t kRecordHeadBytes = 9;
// No message of the game's is nearly this long.
constexpr std::int32_t kLongestMessage = 1 << 20;

// The part of each kind's body that has a fixed length.
constexpr std::array<std::size_t, 10> kBodyBytes{kFrameBytes, kFrameBytes, 0, 64, 32, 0, 84, 8, 8, 4};

// A block of the file, whose fields are named by their offsets.
class DemoBlock {
 public:
  bool read(std::istream& stream, std::size_t size) {
    return !stream.read(bytes_.data(), static_cast<std::streamsize>(size)).fail();
  }

  template <class T>
  T at(std::size_t offset) const {
    return value_at<T>({bytes_.data(), bytes_.size()}, offset);
  }

  Vec3f vector(std::size_t offset) const {
    return {at<float>(offset), at<float>(offset + 4), at<float>(offset + 8)};
  }

  bool starts_with(std::string_view text) const {
    return std::string_view(bytes_.data(), text.size()) == text;
  }

  std::string name(std::size_t offset) const {
    const std::string_view field(&bytes_[offset], 260);
    return one_line(decode_text(std::string(field.substr(0, field.find('\0')))));
  }

  bool has_plain_numbers(std::size_t offset, std::size_t count) const {
    for (std::size_t i = 0; i < count; ++i) {
      if (!(std::abs(at<float>(offset + 4 * i)) < 1e6F)) return false;
    }
    return true;
  }

 private:
  std::array<char, kDemoHeaderBytes> bytes_{};
};

DemoFrame demo_frame_of(const DemoBlock& body) {
  const auto steps = [&](std::size_t offset) {
    return static_cast<std::int32_t>(std::fmod(body.at<float>(offset), 360.0) / kDegreesPerStep);
  };
  const auto move = [&](std::size_t offset) {
    return static_cast<std::int16_t>(std::clamp<float>(body.at<float>(offset), -kMaxMove, kMaxMove));
  };
  return {{body.at<std::uint8_t>(238), steps(240), static_cast<std::uint16_t>(steps(244)), move(252),
           move(256), move(260), body.at<std::uint16_t>(266)},
          {.position = body.vector(104),
           .velocity = body.vector(92),
           .on_ground = body.at<std::int32_t>(84) != 0,
           .ducked = body.vector(116).z == 12,
           .water_level = std::clamp(body.at<std::int32_t>(88), 0, 3)},
          body.at<std::int32_t>(76) != 0};
}

void take_exact_aim(const DemoBlock& body, Command& command) {
  const auto aim = body.at<ExactAim>(kExactMarkOffset + sizeof kExactMark);
  command.pitch = aim.pitch % kAngleSteps;
  command.yaw = aim.yaw;
  command.forward = std::clamp<std::int16_t>(aim.forward, -kMaxMove, kMaxMove);
  command.side = std::clamp<std::int16_t>(aim.side, -kMaxMove, kMaxMove);
}

bool takes_autojump(const DemoFrame& before, const DemoFrame& frame) {
  // From a tired jump in Counter-Strike to a long jump.
  constexpr double kSlowestJump = 180;
  constexpr double kFastestJump = 300;
  const double rise = frame.after.velocity.z;
  return (before.command.buttons & frame.command.buttons & kJump) != 0 && before.after.on_ground &&
         before.after.water_level < 2 && !frame.after.on_ground && rise > kSlowestJump && rise < kFastestJump;
}

void take_demo_settings(const DemoBlock& body, Settings& settings) {
  constexpr std::pair<double Settings::*, std::size_t> kOffsets[] = {
      {&Settings::gravity, 288},       {&Settings::stop_speed, 292},     {&Settings::max_speed, 296},
      {&Settings::accelerate, 304},    {&Settings::air_accelerate, 308}, {&Settings::friction, 316},
      {&Settings::edge_friction, 320}, {&Settings::bounce, 332},         {&Settings::step_size, 336},
      {&Settings::max_velocity, 340}};
  for (const auto& [member, offset] : kOffsets) settings.*member = body.at<float>(offset);
  if (body.at<float>(388) != 0) settings.roll_angle = body.at<float>(388);
}

class DemoReader {
 public:
  DemoReader(std::istream& stream, const std::string& file, const DemoVisitor& visit)
      : stream_(stream), file_(file), visit_(visit) {}

  Demo read() {
    read_header();
    // The directory is written last, so the records are read in turn: a crashed game leaves them whole.
    const char* flaw = nullptr;
    while (flaw == nullptr && place_ != directory_) flaw = read_record();
    if (demo_.frames == 0) {
      throw InputError({file_},
                       flaw != nullptr ? fmt::format("the demo {} before its first frame", flaw)
                                       : "the demo has no frames of a player",
                       "record it again; a demo of HLTV holds no commands");
    }
    if (!has_run_)
      throw InputError({file_}, "the game is paused on every frame of the demo", "record it again");
    if (flaw != nullptr) {
      demo_.warnings.push_back(fmt::format("{}: the demo {} at byte {}; the {} frames before that are read",
                                           file_, flaw, place_, demo_.frames));
    }
    return demo_;
  }

 private:
  static constexpr const char* kCutOff = "breaks off";
  static constexpr const char* kDamaged = "is damaged";
  static constexpr const char* kLoadsAgain = "loads another map or a save";

  void read_header() {
    const bool is_whole = block_.read(stream_, kDemoHeaderBytes);
    if (block_.starts_with(kSourceDemoMagic)) {
      throw InputError({file_}, "this is a Source demo, and that engine moves differently",
                       "give a demo of Half-Life or Counter-Strike 1.6");
    }
    if (!block_.starts_with(kDemoMagic))
      throw InputError({file_}, "this is not a Half-Life demo", "give a .dem that the game's 'record' wrote");
    if (!is_whole)
      throw InputError({file_}, "this is a Half-Life demo that breaks off in its header", "record it again");
    if (const auto protocol = block_.at<std::int32_t>(8); protocol != kDemoProtocol) {
      throw InputError({file_}, fmt::format("the demo has protocol {}, not {}", protocol, kDemoProtocol),
                       "record it again in a Steam build of the game");
    }
    demo_.map = block_.name(16);
    const std::string game = lower_case(block_.name(276));
    if (game.starts_with("cstrike") || game.starts_with("czero"))
      demo_.settings = Settings::defaults_for(Build::counter_strike);
    directory_ = block_.at<std::int32_t>(540);
  }

  // Returns what is wrong with it, if anything.
  const char* read_record() {
    if (!block_.read(stream_, kRecordHeadBytes)) return kCutOff;
    const auto kind = block_.at<std::uint8_t>(0);
    if (kind >= kBodyBytes.size()) return kDamaged;
    if (!block_.read(stream_, kBodyBytes[kind])) return kCutOff;
    const std::int32_t length = kind <= kRunFrame     ? block_.at<std::int32_t>(464)
                                : kind == kSound      ? block_.at<std::int32_t>(4)
                                : kind == kClientData ? block_.at<std::int32_t>(0)
                                                      : 0;
    if (length < 0 || length > kLongestMessage) return kDamaged;
    if (kind == kLoadingFrame && has_run_) return kLoadsAgain;
    if (kind == kRunFrame && !take_frame()) return kDamaged;
    const std::int64_t rest = length + (kind == kSound ? 16 : 0);
    if (rest > 0 && stream_.ignore(rest).gcount() != rest) return kCutOff;
    place_ += static_cast<std::int64_t>(kRecordHeadBytes + kBodyBytes[kind]) + rest;
    return nullptr;
  }

  bool take_frame() {
    if (!block_.has_plain_numbers(92, 9) || !block_.has_plain_numbers(240, 6) ||
        !block_.has_plain_numbers(288, 14) || !block_.has_plain_numbers(388, 1)) {
      return false;
    }
    DemoFrame frame = demo_frame_of(block_);
    const bool is_own = block_.at<std::uint32_t>(kExactMarkOffset) == kExactMark;
    if (is_own) take_exact_aim(block_, frame.command);
    if (!frame.is_paused) {
      frame.is_autojump = takes_autojump(std::exchange(last_run_, frame), frame);
      demo_.autojumps += frame.is_autojump ? 1 : 0;
    }
    if (!std::exchange(has_start_, true)) {
      demo_.start = frame;
      if (const auto health = block_.at<std::int32_t>(144); health > 0 && health < 1'000'000)
        demo_.health = health;
      take_demo_settings(block_, demo_.settings);
      settings_ = demo_.settings;
      if (block_.at<std::int32_t>(176) > 1) {
        demo_.warnings.push_back(
            file_ +
            ": recorded on a server, where a demo may lack commands and seldom replays; 'verify' tells");
      }
      if (is_own || frame.after.velocity != Vec3f{}) return true;
    }
    if (++demo_.frames > kMaxDemoFrames) {
      throw InputError({file_}, fmt::format("the demo is past the limit of {} frames", kMaxDemoFrames),
                       "record the run alone");
    }
    has_run_ = has_run_ || !frame.is_paused;
    if (!frame.is_paused) frame.new_settings = new_settings();
    visit_(frame);
    return true;
  }

  std::string new_settings() {
    const Settings before = settings_;
    take_demo_settings(block_, settings_);
    std::string commands;
    for (const auto& [name, member] : kConsoleVariables) {
      if (settings_.*member != before.*member)
        commands +=
            fmt::format("{}{} {}", commands.empty() ? "" : ";", name, hltas::decimal(r(settings_.*member)));
    }
    return commands;
  }

  std::istream& stream_;
  const std::string& file_;
  const DemoVisitor& visit_;
  DemoBlock block_;
  Demo demo_;
  DemoFrame last_run_;
  bool has_start_ = false;
  bool has_run_ = false;
  Settings settings_;
  std::int64_t place_ = kDemoHeaderBytes;
  std::int64_t directory_ = 0;
};

}  // namespace

bool is_demo(const std::filesystem::path& path) {
  // A look into a pipe would use up its first bytes.
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return false;
  std::ifstream stream(path, std::ios::binary);
  DemoBlock block;
  return block.read(stream, kDemoMagic.size()) &&
         (block.starts_with(kDemoMagic) || block.starts_with(kSourceDemoMagic));
}

Demo read_demo(std::istream& stream, const std::string& file, const DemoVisitor& visit) {
  return DemoReader(stream, file, visit).read();
}

Demo read_demo(const std::filesystem::path& path, const DemoVisitor& visit) {
  std::ifstream stream(path, std::ios::binary);
  return read_demo(stream, path.string(), visit);
}

}  // namespace strafeopt::goldsrc
