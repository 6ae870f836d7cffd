#include "formats/trace_csv.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "formats/csv.hpp"
#include "goldsrc/game/entities/inspect.hpp"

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

std::vector<WorldColumn> world_columns(const Level& level, const std::set<int>& slots) {
  std::vector<WorldColumn> columns{
      {"health", 0, 0}, {"time", 0, 1}, {"view_pitch", 0, 2}, {"view_yaw", 0, 3}};
  for (const int slot : slots) {
    int part = 0;
    for (const char* name : {"x", "y", "z", "pitch", "yaw", "roll", "solid"})
      columns.push_back({fmt::format("m{}_{}", level.blueprints[slot].model, name), slot, part++});
  }
  return columns;
}

// Entities may share a model, and a column can stand for only one: the first.
std::set<int> first_of_each_model(const Level& level, const std::set<int>* among) {
  std::set<int> models;
  std::set<int> slots;
  for (int slot = 1; slot < std::ssize(level.blueprints); ++slot) {
    const int model = level.blueprints[slot].model;
    if (model >= 0 && models.insert(model).second && (among == nullptr || among->contains(slot)))
      slots.insert(slot);
  }
  return slots;
}

std::string trace_text(std::span<const Frame> frames, const Level* level,
                       std::span<const WorldColumn> columns) {
  std::string text = "frame,msec,pitch,yaw,forwardmove,sidemove,upmove,buttons";
  for (const auto field : kTraceFields) text += fmt::format(",{}", field);
  for (const WorldColumn& column : columns) text += "," + column.name;
  text += '\n';
  int number = 0;
  for (const Frame& frame : frames) {
    const Command& command = frame.command;
    text += fmt::format("{},{},{:.9g},{:.9g},{},{},{},{}", ++number, command.msec,
                        command.pitch * kDegreesPerStep, command.yaw * kDegreesPerStep, command.forward,
                        command.side, command.up, command.buttons);
    for (const float value : trace_state(frame.player)) text += fmt::format(",{:.9g}", value);
    for (const WorldColumn& column : columns) text += fmt::format(",{:.9g}", column.value(*level, frame));
    text += '\n';
  }
  return text;
}

}  // namespace

double WorldColumn::value(const Level& level, const Frame& frame) const {
  if (slot == 0)
    return std::array<double, 4>{frame.player.health, frame.world.clock, frame.events.view_pitch,
                                 frame.events.view_yaw}[part];
  const BrushPose pose = pose_of(level, frame.world, slot);
  return part < 3 ? Vec3(pose.origin)[part] : part < 6 ? Vec3(pose.angles)[part - 3] : pose.is_solid ? 1 : 0;
}

bool WorldColumn::agrees(double recorded, double simulated) const {
  return name == "time" ? std::abs(recorded - simulated) <= 1e-5 : r(recorded) == r(simulated);
}

WorldTrace parse_world_trace(const Level& level, std::string_view text, const std::string& file) {
  CsvReader csv(text, file, CommandColumns::names());
  WorldTrace trace{world_columns(level, first_of_each_model(level, nullptr))};
  std::erase_if(trace.columns, [&](const WorldColumn& column) { return !csv.find_column(column.name); });
  std::vector<std::size_t> places;
  places.reserve(trace.columns.size());
  for (const WorldColumn& column : trace.columns) places.push_back(csv.column(column.name));
  while (csv.next_row()) {
    auto& row = trace.rows.emplace_back();
    for (const std::size_t place : places) row.push_back(csv.number(place));
  }
  return trace;
}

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

std::string format_trace(std::span<const Frame> frames) { return trace_text(frames, nullptr, {}); }

std::string format_trace(const World& world, std::span<const Frame> frames) {
  if (!world.level) return format_trace(frames);
  const Level& level = *world.level;
  std::set<int> moved;
  for (const Frame& frame : frames) {
    for (const BrushPose& pose : changed_poses(level, frame.world)) {
      if (level.entities[pose.slot].is_pusher() && !level.is_bystander[pose.slot]) moved.insert(pose.slot);
    }
  }
  return trace_text(frames, &level, world_columns(level, first_of_each_model(level, &moved)));
}

}  // namespace strafeopt::goldsrc
