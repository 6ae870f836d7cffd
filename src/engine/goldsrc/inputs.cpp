#include "engine/goldsrc/inputs.hpp"

#include "core/text.hpp"
#include "formats/demo/as_recorded.hpp"
#include "formats/game_start.hpp"
#include "formats/trace_csv.hpp"
#include "hltas/play/caveats.hpp"
#include "hltas/play/game.hpp"
#include "hltas/text/read.hpp"
#include "hltas/text/write.hpp"

namespace strafeopt::goldsrc {
namespace {

// The content decides; the name only says whose errors to give for a file that is neither.
bool is_trace(std::string_view text, const std::string& file) {
  const std::string_view first_line = text.substr(0, text.find('\n'));
  if (first_line.starts_with("version")) return false;
  return first_line.find("msec") != std::string_view::npos || lower_case(file).ends_with(".csv");
}

}  // namespace

Playback play_inputs(const Scenario& scenario, std::string_view saved, const std::string& file) {
  // A script that was written back keeps its author's encoding and line ends.
  const std::string text = decode_text(std::string(saved));
  if (is_recorded_trace(text)) return {follow_recorded_trace(scenario, text, file), {}};
  if (is_trace(text, file)) {
    return {simulate(*scenario.world, scenario.settings, scenario.start_state(),
                     parse_trace_commands(text, file)),
            {}};
  }
  const hltas::Script script = hltas::read_script(text, file);
  Playback playback{{}, hltas::script_caveats(script, scenario)};
  playback.frames.reserve(script.frames);
  hltas::play_script(scenario, script, [&](const Frame& frame, const hltas::Game&, std::size_t) {
    playback.frames.push_back(frame);
    return true;
  });
  return playback;
}

Standing standing_of(const Scenario& scenario, std::string_view saved, const std::string& file) {
  const std::string text = decode_text(std::string(saved));
  if (is_trace(text, file)) return standing_of(scenario, parse_trace_commands(text, file));
  Referee referee(scenario);
  hltas::play_script(scenario, hltas::read_script(text, file),
                     [&](const Frame& frame, const hltas::Game&, std::size_t) { return referee.see(frame); });
  return referee.standing();
}

Standing standing_of(const Scenario& scenario, std::span<const Command> commands) {
  return standing_of(scenario, commands, Hurt::is_ignored);
}

Standing standing_of(const Scenario& scenario, std::span<const Command> commands, Hurt hurt) {
  Referee referee(scenario, hurt);
  SimState state = scenario.start_state();
  for (const Command& command : commands) {
    const Events events = step(*scenario.world, scenario.settings, state, command);
    if (!referee.see({command, state.player, events})) break;
  }
  return referee.standing();
}

Scenario scenario_for(const Value& root, const Scenario& scenario, std::string_view saved,
                      const std::string& file) {
  const std::string text = decode_text(std::string(saved));
  const bool has_own_header = !scenario.opening.text.empty() && text.starts_with(scenario.opening.text) &&
                              scenario.opening.first_commands.empty();
  if (scenario.map.empty() || has_own_header || is_trace(text, file)) return scenario;
  return as_loaded_by(root, scenario, hltas::read_script(text, file));
}

std::string as_script(const Scenario& scenario, std::string_view saved, const std::string& file) {
  const std::string text = decode_text(std::string(saved));
  return is_trace(text, file) ? hltas::write_script(scenario, parse_trace_commands(text, file)) : text;
}

Referee::Referee(const Scenario& scenario, Hurt hurt)
    : goal_(scenario.goal), settings_(scenario.settings), position_(scenario.start.position) {
  if (hurt == Hurt::is_ignored) goal_.avoid_hurt = goal_.avoid_burns = false;
}

bool Referee::see(const Frame& frame) {
  if (verdict_ != Verdict::running) return false;
  verdict_ = judge(goal_, progress_, frame.player, frame.events);
  if (verdict_ == Verdict::reached) score_ = score_of(goal_, settings_, progress_, position_, frame.player);
  position_ = frame.player.position;
  return verdict_ == Verdict::running;
}

}  // namespace strafeopt::goldsrc
