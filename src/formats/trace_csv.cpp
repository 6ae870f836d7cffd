#include "formats/trace_csv.hpp"

#include <fmt/core.h>

#include <cmath>

#include "formats/csv.hpp"

namespace strafeopt::goldsrc {
namespace {

class CommandColumns {
 public:
  explicit CommandColumns(const CsvReader& csv)
      : csv_(csv),
        msec_(csv.column("msec")),
        pitch_(csv.column("pitch")),
        yaw_(csv.column("yaw")),
        forward_(csv.column("forwardmove")),
        side_(csv.column("sidemove")),
        up_(csv.column("upmove")),
        buttons_(csv.column("buttons")) {}

  static std::vector<std::string> names() {
    return {"msec", "pitch", "yaw", "forwardmove", "sidemove", "upmove", "buttons"};
  }

  Command read() const {
    return {static_cast<std::uint8_t>(csv_.integer(msec_, 0, 255)),
            steps(pitch_),
            static_cast<std::uint16_t>(steps(yaw_)),
            move(forward_),
            move(side_),
            move(up_),
            static_cast<std::uint16_t>(csv_.integer(buttons_, 0, 65535))};
  }

 private:
  // The nearest step, since printed angles are rounded.
  std::int32_t steps(std::size_t column) const {
    return static_cast<std::int32_t>(std::lround(std::fmod(csv_.number(column), 360) / kDegreesPerStep));
  }

  std::int16_t move(std::size_t column) const {
    return static_cast<std::int16_t>(csv_.integer(column, -kMaxMove, kMaxMove));
  }

  const CsvReader& csv_;
  std::size_t msec_, pitch_, yaw_, forward_, side_, up_, buttons_;
};

}  // namespace

TraceState trace_state(const Player& player) {
  const Vec3f& o = player.position;
  const Vec3f& v = player.velocity;
  return {o.x,
          o.y,
          o.z,
          v.x,
          v.y,
          v.z,
          player.on_ground() ? 1.0F : 0.0F,
          player.ducked ? 1.0F : 0.0F,
          static_cast<float>(player.water_level)};
}

std::vector<Command> parse_trace_commands(std::string_view text, const std::string& file) {
  CsvReader csv(text, file, CommandColumns::names());
  const CommandColumns columns(csv);
  std::vector<Command> commands;
  while (csv.next_row()) commands.push_back(columns.read());
  return commands;
}

std::vector<TraceRow> parse_trace(std::string_view text, const std::string& file) {
  CsvReader csv(text, file, CommandColumns::names());
  const CommandColumns columns(csv);
  std::array<std::size_t, kTraceFields.size()> fields{};
  for (std::size_t i = 0; i < fields.size(); ++i) fields[i] = csv.column(std::string(kTraceFields[i]));
  std::vector<TraceRow> rows;
  while (csv.next_row()) {
    rows.push_back({columns.read()});
    for (std::size_t i = 0; i < fields.size(); ++i)
      rows.back().state[i] = static_cast<float>(csv.number(fields[i]));
  }
  if (rows.empty()) throw InputError(csv.location(), "the trace has no frames", "add a row for each frame");
  return rows;
}

std::string format_trace(std::span<const Frame> frames) {
  std::string text = "frame,msec,pitch,yaw,forwardmove,sidemove,upmove,buttons";
  for (const auto field : kTraceFields) text += fmt::format(",{}", field);
  text += '\n';
  int number = 0;
  for (const Frame& frame : frames) {
    const Command& command = frame.command;
    text += fmt::format("{},{},{:.9g},{:.9g},{},{},{},{}", ++number, command.msec,
                        command.pitch * kDegreesPerStep, command.yaw * kDegreesPerStep, command.forward,
                        command.side, command.up, command.buttons);
    for (const float value : trace_state(frame.player)) text += fmt::format(",{:.9g}", value);
    text += '\n';
  }
  return text;
}

}  // namespace strafeopt::goldsrc
