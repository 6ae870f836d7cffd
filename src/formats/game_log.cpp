#include "formats/game_log.hpp"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/error.hpp"
#include "core/file_kind.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace strafeopt::goldsrc {
namespace {

// Picks the commands out of the stream of tokens: { "pf": [ { "cbuf", "cf": [ { ..., "prepm", "postpm" } ] }
// ] }.
class LogListener final : public nlohmann::json_sax<nlohmann::json> {
 public:
  explicit LogListener(const std::function<bool(const RecordedFrame&)>& visit) : visit_(visit) {}

  bool null() override { return true; }
  bool boolean(bool value) override { return number(value ? 1 : 0); }
  bool number_integer(number_integer_t value) override { return number(static_cast<double>(value)); }
  bool number_unsigned(number_unsigned_t value) override { return number(static_cast<double>(value)); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return number(value); }
  bool binary(binary_t& /*value*/) override { return true; }

  bool string(string_t& value) override {
    if (depth_ == kPhysicsFrame && keys_[depth_] == "cbuf") frame_.console += value + '\n';
    if (in_command() && parse_number(value)) return refuse("it has a number in quotes");
    return true;
  }

  bool key(string_t& name) override {
    if (depth_ < keys_.size()) keys_[depth_] = name;
    element_ = 0;
    return true;
  }

  bool start_object(std::size_t /*size*/) override {
    ++depth_;
    if (in_command() && depth_ == kState && keys_[kCommand] == "prepm") frame_.before.emplace();
    if (in_command() && depth_ == kState && keys_[kCommand] == "postpm") has_result_ = true;
    return nest(1);
  }

  bool end_object() override {
    const bool ends_command = in_command() && depth_ == kCommand;
    --depth_;
    nest(-1);
    if (!ends_command) return true;
    // The game logs no states for a command that it does not run.
    const bool complete = std::exchange(has_result_, false);
    RecordedFrame frame = std::exchange(frame_, {});
    if (complete) {
      ++frames;
      return visit_(frame);
    }
    frame_.console = std::move(frame.console);
    return true;
  }

  bool start_array(std::size_t /*size*/) override { return nest(1); }
  bool end_array() override { return nest(-1); }

  bool parse_error(std::size_t byte, const std::string& /*token*/,
                   const nlohmann::detail::exception& /*error*/) override {
    broken_at = byte;
    return false;
  }

  int frames = 0;
  std::optional<std::size_t> broken_at;
  // Why this cannot be a log that the game wrote.
  std::string fault;

 private:
  static constexpr int kMaxNesting = 64;
  // Depths, counted in objects.
  static constexpr std::size_t kPhysicsFrame = 2;
  static constexpr std::size_t kCommand = 3;
  static constexpr std::size_t kState = 4;

  bool nest(int levels) {
    nesting_ += levels;
    return nesting_ <= kMaxNesting ||
           refuse(fmt::format("it is nested past the limit of {} levels", kMaxNesting));
  }

  bool refuse(std::string reason) {
    fault = std::move(reason);
    return false;
  }

  bool in_command() const { return depth_ >= kCommand && keys_[1] == "pf" && keys_[kPhysicsFrame] == "cf"; }

  bool number(double wide) {
    const double value = std::clamp(wide, -1e9, 1e9);
    if (in_command() && depth_ == kCommand) set_command_field(keys_[kCommand], value);
    if (in_command() && depth_ == kState) {
      if (keys_[kCommand] == "prepm" && frame_.before) set_state_field(*frame_.before, keys_[kState], value);
      if (keys_[kCommand] == "postpm") set_state_field(frame_.after, keys_[kState], value);
    }
    ++element_;
    return true;
  }

  void set_element(Vec3f& vector, double value) const {
    if (element_ < 3) (element_ == 0 ? vector.x : element_ == 1 ? vector.y : vector.z) = r(value);
  }

  void set_command_field(std::string_view name, double value) {
    Command& command = frame_.command;
    const auto steps = [&] {
      return static_cast<std::int32_t>(std::lround(std::fmod(value, 360) / kDegreesPerStep));
    };
    if (name == "ms") command.msec = static_cast<std::uint8_t>(std::clamp(value, 0.0, 255.0));
    if (name == "btns") command.buttons = static_cast<std::uint16_t>(static_cast<int>(value));
    if (name == "view" && element_ == 0) command.yaw = static_cast<std::uint16_t>(steps());
    if (name == "view" && element_ == 1) command.pitch = steps();
    if (name == "pview") set_element(frame_.punch, value);
    if (name == "hp") frame_.health = r(value);
    if (name == "efric") frame_.friction_scale = r(value);
    if (name == "egrav" && value != 0) frame_.gravity_scale = r(value);
    if (name == "fsu" && element_ < 3) {
      (element_ == 0   ? command.forward
       : element_ == 1 ? command.side
                       : command.up) =
          static_cast<std::int16_t>(std::clamp<double>(value, -kMaxMove, kMaxMove));
    }
  }

  void set_state_field(RecordedState& state, std::string_view name, double value) const {
    if (name == "pos") set_element(state.position, value);
    if (name == "vel") set_element(state.velocity, value);
    if (name == "bvel") set_element(state.base_velocity, value);
    if (name == "og") state.on_ground = value != 0;
    if (name == "wlvl") state.water_level = static_cast<int>(std::clamp(value, 0.0, 3.0));
    if (name == "dst") {
      state.ducking = value == 1;
      state.ducked = value == 2;
    }
  }

  const std::function<bool(const RecordedFrame&)>& visit_;
  RecordedFrame frame_;
  bool has_result_ = false;
  std::size_t depth_ = 0;
  int nesting_ = 0;
  std::array<std::string, kState + 1> keys_;
  std::size_t element_ = 0;
};

// The game copies console text into the log in whatever encoding it has, which a JSON parser would refuse.
class AsciiBuffer final : public std::streambuf {
 public:
  explicit AsciiBuffer(std::istream& source) : source_(source) {}

  // The first block, as it is in the file.
  const std::string& head() const { return head_; }

 protected:
  int_type underflow() override {
    block_.resize(1U << 16U);
    source_.read(block_.data(), std::ssize(block_));
    block_.resize(source_.gcount());
    if (head_.empty()) head_ = block_;
    if (const Encoding encoding = encoding_of(head_); encoding != Encoding::bytes)
      block_ = utf16_to_utf8(block_, encoding);
    std::replace_if(
        block_.begin(), block_.end(), [](unsigned char byte) { return byte >= 0x80; }, ' ');
    setg(block_.data(), block_.data(), block_.data() + block_.size());
    return block_.empty() ? traits_type::eof() : traits_type::to_int_type(block_[0]);
  }

 private:
  std::istream& source_;
  std::string block_;
  std::string head_;
};

}  // namespace

bool is_game_log(const std::filesystem::path& path) {
  // A pipe can be read only once.
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return has_extension(path, ".log");
  std::string head(4096, ' ');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  if (const FileKind kind = kind_of(head); kind != FileKind::unknown) return kind == FileKind::log;
  return has_extension(path, ".log") || trim(decode_text(head)).starts_with('{');
}

std::optional<std::string> read_game_log(const std::filesystem::path& path,
                                         const std::function<bool(const RecordedFrame&)>& visit) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError({path.string()}, "cannot open this log", "check its name");
  AsciiBuffer buffer(file);
  std::istream stream(&buffer);
  LogListener listener(visit);
  nlohmann::json::sax_parse(stream, &listener);
  if (!listener.fault.empty()) {
    throw InputError({path.string()}, "this log cannot be read: " + listener.fault,
                     "give it as the game wrote it");
  }
  if (listener.frames == 0) {
    expect_kind(buffer.head(), path.string(), FileKind::log);
    if (listener.broken_at && kind_of(buffer.head()) == FileKind::log) {
      throw InputError(
          {path.string()},
          fmt::format("the log breaks off at byte {}, before its first command ends", *listener.broken_at),
          "mend it there, or record it again");
    }
    throw InputError({path.string()}, "this is not a taslogger.log, or it holds no commands",
                     "record one with 'bxt_taslog 1', and end it with 'bxt_taslog 0'");
  }
  if (!listener.broken_at) return std::nullopt;
  return fmt::format("{}: the log breaks off at byte {}; the {} frames before that are used", path.string(),
                     *listener.broken_at, listener.frames);
}

}  // namespace strafeopt::goldsrc
