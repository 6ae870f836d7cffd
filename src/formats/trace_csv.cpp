#include "formats/trace_csv.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "core/text.hpp"
#include "formats/csv.hpp"
#include "goldsrc/game/campaign/tour.hpp"
#include "goldsrc/game/entities/changes.hpp"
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
        buttons_(csv.column("buttons")),
        draws_(csv.find_column("draws")) {}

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
            static_cast<std::uint16_t>(csv_.integer(buttons_, 0, 65535)),
            static_cast<Tool>(draws_ ? csv_.integer(*draws_, 0, kToolNames.size() - 1) : 0)};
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
  std::optional<std::size_t> draws_;
};

constexpr std::array<const char*, 5> kPlayerColumns{"health", "time", "view_pitch", "view_yaw", "armor"};
constexpr std::array<const char*, 7> kPoseColumns{"x", "y", "z", "pitch", "yaw", "roll", "solid"};

// Entities may share a model, and a column can stand for only one: the first.
int slot_of_model(const Level& level, int model) {
  const auto found = std::find_if(level.blueprints.begin(), level.blueprints.end(),
                                  [&](const Blueprint& keys) { return keys.model == model; });
  return found == level.blueprints.end() ? kNobody : static_cast<int>(found - level.blueprints.begin());
}

// For a name such as "m4_x" or "west_m4_x".
std::optional<WorldColumn> pose_column(const std::string& name) {
  const std::size_t end = name.rfind('_');
  if (end == std::string::npos || end == 0) return std::nullopt;
  const std::size_t start = name.rfind('_', end - 1) + 1;
  const auto* part = std::find(kPoseColumns.begin(), kPoseColumns.end(), name.substr(end + 1));
  const double model =
      name[start] == 'm' ? parse_number(name.substr(start + 1, end - start - 1)).value_or(0) : 0;
  if (part == kPoseColumns.end() || model < 1 || model > INT16_MAX) return std::nullopt;
  return WorldColumn{name, static_cast<int>(model), static_cast<int>(part - kPoseColumns.begin()),
                     name.substr(0, std::max<std::size_t>(start, 1) - 1)};
}

std::vector<WorldColumn> columns_for(const World& first, std::span<const Frame> frames) {
  std::set<std::tuple<std::string, int, int>> moved;
  bool has_armor = false;
  for (const Frame& frame : frames) {
    has_armor = has_armor || frame.player.gear.armor != 0;
    const Level& level = *world_in(first, frame.world).level;
    for (const BrushPose& pose : changed_poses(level, frame.world)) {
      const EntityState& entity = level.entities[pose.slot];
      if ((entity.is_pusher() || entity.kind == EntityKind::crate) && !level.is_bystander[pose.slot])
        moved.emplace(frame.world.tour ? map_in_trace(level) : "", pose.slot, pose.model);
    }
  }
  std::vector<WorldColumn> columns;
  columns.reserve(std::size(kPlayerColumns) + moved.size() * std::size(kPoseColumns));
  for (int part = 0; part < (has_armor ? 5 : 4); ++part) columns.push_back({kPlayerColumns[part], 0, part});
  std::set<std::pair<std::string, int>> listed;
  for (const auto& [map, slot, model] : moved) {
    if (!listed.emplace(map, model).second) continue;
    for (int part = 0; part < std::ssize(kPoseColumns); ++part)
      columns.push_back({fmt::format("{}{}m{}_{}", map, map.empty() ? "" : "_", model, kPoseColumns[part]),
                         model, part, map});
  }
  return columns;
}

std::string trace_text(std::span<const Frame> frames, const World* first,
                       std::span<const WorldColumn> columns) {
  const bool has_maps = first != nullptr && !frames.empty() && frames[0].world.tour;
  const bool has_draws = std::any_of(frames.begin(), frames.end(),
                                     [](const Frame& frame) { return frame.command.draws != Tool::none; });
  std::string text = "frame,msec,pitch,yaw,forwardmove,sidemove,upmove,buttons";
  for (const auto field : kTraceFields) text += fmt::format(",{}", field);
  for (const WorldColumn& column : columns) text += "," + column.name;
  text += fmt::format("{}{}\n", has_maps ? ",map" : "", has_draws ? ",draws" : "");
  int number = 0;
  for (const Frame& frame : frames) {
    const Command& command = frame.command;
    text += fmt::format("{},{},{:.9g},{:.9g},{},{},{},{}", ++number, command.msec,
                        command.pitch * kDegreesPerStep, command.yaw * kDegreesPerStep, command.forward,
                        command.side, command.up, command.buttons);
    for (const float value : trace_state(frame.player)) text += fmt::format(",{:.9g}", value);
    for (const WorldColumn& column : columns) {
      const double value = column.value(*first, frame);
      text += std::isnan(value) ? "," : fmt::format(",{:.9g}", value);
    }
    if (has_maps) text += "," + map_in_trace(*world_in(*first, frame.world).level);
    if (has_draws) text += fmt::format(",{}", static_cast<int>(command.draws));
    text += '\n';
  }
  return text;
}

}  // namespace

std::string map_in_trace(const Level& level) {
  std::string name = level.source->name;
  for (char& letter : name) {
    const bool is_plain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
    if (!is_plain && (&letter == name.data() || (letter != '-' && letter != '.'))) letter = '_';
  }
  return name;
}

double WorldColumn::value(const World& first, const Frame& frame) const {
  if (model == 0)
    return std::array<double, 5>{frame.player.health, frame.world.clock, frame.events.view_pitch,
                                 frame.events.view_yaw, frame.player.gear.armor}[part];
  const Level& level = *world_in(first, frame.world).level;
  const int slot = map.empty() || map == map_in_trace(level) ? slot_of_model(level, model) : kNobody;
  if (slot == kNobody) return NAN;
  const BrushPose pose = pose_of(level, frame.world, slot);
  return part < 3 ? Vec3(pose.origin)[part] : part < 6 ? Vec3(pose.angles)[part - 3] : pose.is_solid ? 1 : 0;
}

bool WorldColumn::agrees(double recorded, const World& first, const Frame& frame) const {
  const double simulated = value(first, frame);
  if (!std::isnan(recorded))
    return name == "time" ? std::abs(recorded - simulated) <= 1e-5 : r(recorded) == r(simulated);
  if (std::isnan(simulated)) return true;
  // A brush that has been freed may have empty cells too.
  const Level& level = *world_in(first, frame.world).level;
  const EntityState& brush = entity_in(level, frame.world, slot_of_model(level, model));
  return brush.solidity == Solidity::absent || brush.slot != brush.blueprint;
}

WorldTrace parse_world_trace(const Level& level, std::string_view text, const std::string& file) {
  CsvReader csv(text, file, CommandColumns::names());
  WorldTrace trace;
  for (int part = 0; part < std::ssize(kPlayerColumns); ++part) {
    if (csv.find_column(kPlayerColumns[part])) trace.columns.push_back({kPlayerColumns[part], 0, part});
  }
  for (const std::string& name : csv.header()) {
    const auto column = pose_column(name);
    if (column && (!column->map.empty() || slot_of_model(level, column->model) != kNobody))
      trace.columns.push_back(*column);
  }
  std::vector<std::size_t> places;
  places.reserve(trace.columns.size());
  for (const WorldColumn& column : trace.columns) places.push_back(csv.column(column.name));
  const auto map = csv.find_column("map");
  while (csv.next_row()) {
    WorldRow& row = trace.rows.emplace_back();
    for (std::size_t index = 0; index < places.size(); ++index) {
      const bool is_empty = trace.columns[index].model != 0 && csv.text(places[index]).empty();
      row.cells.push_back(is_empty ? NAN : csv.number(places[index]));
    }
    if (map) row.map = lower_case(csv.text(*map));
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
  return trace_text(frames, &world, columns_for(world, frames));
}

}  // namespace strafeopt::goldsrc
