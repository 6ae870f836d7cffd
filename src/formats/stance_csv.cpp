#include <fmt/core.h>

#include "core/text.hpp"
#include "formats/csv.hpp"
#include "formats/stance.hpp"

namespace strafeopt::stance {
namespace {

constexpr const char* kInputHeader = "frame,heading,move,posture,action";

template <class Enum>
Enum read_word(const CsvReader& csv, const std::string& column, std::span<const std::string> names) {
  std::string word = lower_case(csv.text(csv.column(column)));
  if (word.empty() && names[0] == "none") return {};
  if (word == "run" && std::is_same_v<Enum, Stance>) word = "sprint";
  const auto found = std::find(names.begin(), names.end(), word);
  if (found == names.end()) {
    throw InputError(csv.location(), fmt::format("unknown {} \"{}\"", column, one_line(word.substr(0, 40))),
                     suggest(word, names));
  }
  return static_cast<Enum>(found - names.begin());
}

std::string input_row(std::size_t frame, const Input& input) {
  return fmt::format("\n{},{},{},{},{}", frame, input.heading, name_in(move_names(), input.move),
                     name_in(stance_names(), input.stance), name_in(action_names(), input.action));
}

}  // namespace

std::vector<Input> parse_script(std::string_view text, const std::string& file) {
  CsvReader csv(text, file, {"heading", "move", "posture"});
  const auto postures = std::span(stance_names()).first(static_cast<std::size_t>(Stance::stride));
  std::vector<Input> script;
  while (csv.next_row()) {
    script.push_back(
        {static_cast<std::int16_t>(csv.integer(csv.column("heading"), -360, 360)),
         read_word<Move>(csv, "move", move_names()), read_word<Stance>(csv, "posture", postures),
         csv.find_column("action") ? read_word<Action>(csv, "action", action_names()) : Action::none});
  }
  return script;
}

std::string format_script(std::span<const Input> script) {
  std::string text = kInputHeader;
  for (std::size_t i = 0; i < script.size(); ++i) text += input_row(i + 1, script[i]);
  return text + '\n';
}

std::string format_trace(std::span<const Input> script, std::span<const Player> states) {
  std::string text = kInputHeader;
  text += ",time,x,y,z,vx,vy,vz,facing,state,stance,stamina,noise,heard,collision,attacks";
  for (std::size_t frame = 1; frame < states.size(); ++frame) {
    const Player& p = states[frame];
    text += input_row(frame, script[frame - 1]);
    text += fmt::format(",{},{},{},{},{},{},{},{},{},{},{},{},{:d},{:d},{}", p.time_ms / 1000.0, p.position.x,
                        p.position.y, p.position.z, p.velocity.x, p.velocity.y, p.velocity.z, p.facing,
                        name_in(mode_names(), p.mode()), name_in(stance_names(), p.stance), p.stamina,
                        p.noise, p.heard, p.collided, p.attacks);
  }
  return text + '\n';
}

bool is_recording(std::string_view text, const std::string& file) {
  const CsvReader csv(text, file, {});
  return csv.find_column("x") || csv.find_column("state");
}

std::vector<Observation> parse_recording(std::string_view text, const std::string& file) {
  CsvReader csv(text, file, {"time", "x", "y", "z", "state"});
  const auto number = [&](const char* name) { return csv.number(csv.column(name)); };
  const auto has = [&](const char* name) {
    return csv.find_column(name) && !csv.text(csv.column(name)).empty();
  };
  std::vector<Observation> recording;
  while (csv.next_row()) {
    Observation seen{std::llround(std::clamp(number("time"), -1e12, 1e12) * 1e6),
                     {number("x"), number("y"), number("z")},
                     read_word<Mode>(csv, "state", mode_names())};
    if (!recording.empty() && seen.time_us <= recording.back().time_us) {
      throw InputError(csv.location(), "this row is no later than the one before",
                       "give rising times, in seconds");
    }
    if (has("stance")) seen.stance = read_word<Stance>(csv, "stance", stance_names());
    if (has("rtt")) seen.rtt_ms = number("rtt");
    if (has("collision")) seen.collided = csv.integer(csv.column("collision"), 0, 1) == 1;
    recording.push_back(seen);
  }
  if (recording.empty()) {
    throw InputError(csv.location(), "the recording has no rows", "add a row for each observation");
  }
  return recording;
}

}  // namespace strafeopt::stance
