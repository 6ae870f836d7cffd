#include "engine/goldsrc/draft.hpp"

#include "engine/goldsrc/editable.hpp"
#include "engine/goldsrc/inputs.hpp"
#include "engine/goldsrc/smooth_camera.hpp"
#include "formats/hltas/bulk.hpp"
#include "formats/hltas/read.hpp"
#include "goldsrc/autostrafe/angles.hpp"

namespace strafeopt::goldsrc {
namespace {

// An action without a count clears what is left of an earlier one, and `l` does nothing without a strafe.
std::string hand_over(const hltas::Game& game, int msec) {
  using namespace hltas;
  const Pilot& pilot = game.pilot;
  const Steering& steering = pilot.steering;
  std::string text;
  if (steering.camera.overrides_yaw()) text += "target_yaw_override " + decimal(steering.view.yaw) + '\n';
  if (steering.camera.overrides_pitch()) text += "pitch_override " + decimal(steering.view.pitch) + '\n';
  Bulk bulk{.keys = static_cast<std::uint16_t>(game.client.held & kDuckKey), .seconds = seconds_of(msec)};
  Actions& actions = bulk.actions;
  for (std::size_t kind = 0; kind < actions.size(); ++kind) actions[kind].on = pilot.last[kind].times > 0;
  if (actions[kLeaveGround].on || actions[kAutoJump].on || actions[kDucktap].on) {
    actions[kLeaveGround].on = true;
    actions[kAutoJump].on = !actions[kDucktap].on;
  }
  if (text.empty() && actions == Actions{} && !pilot.next_is_zero) return text;
  return "// strafeopt: this frame ends what the lines above left running.\n" + text + format_bulk(bulk);
}

// Plain keys need no console commands, so they stand in wherever they leave the same state.
std::vector<Command> with_plain_keys(const Scenario& scenario, std::vector<Command> commands) {
  const int full = static_cast<int>(std::min<double>(scenario.settings.max_speed, kMaxMove));
  Player player = scenario.start;
  for (Command& command : commands) {
    Command plain = hltas::sendable(command);
    for (std::int16_t* move : {&plain.forward, &plain.side, &plain.up}) {
      *move = static_cast<std::int16_t>(*move > 0 ? full : *move < 0 ? -full : 0);
    }
    Player other = player;
    step(scenario.scene(), scenario.settings, player, command);
    step(scenario.scene(), scenario.settings, other, plain);
    if (other == player) command = plain;
  }
  return commands;
}

}  // namespace

Scenario remainder_of(const Scenario& scenario, const Player& player, const Progress& progress) {
  Scenario rest = scenario;
  rest.start = player;
  Goal& goal = rest.goal;
  goal.waypoints.erase(goal.waypoints.begin(), goal.waypoints.begin() + progress.waypoint);
  goal.max_fall_damage -= progress.fall_damage;
  if (goal.objective) goal.objective->frames -= progress.frame;
  return rest;
}

Resumption resume_after(const Scenario& scenario, std::string text, const std::string& file) {
  if (!text.ends_with('\n')) text += '\n';
  for (;;) {
    const hltas::Script script = hltas::read_script(text, file);
    Referee referee(scenario);
    const hltas::Game game = hltas::play_script(
        scenario, script,
        [&](const Frame& frame, const hltas::Game&, std::size_t) { return referee.see(frame); });
    const std::string more = hand_over(game, scenario.zero_ms ? 0 : scenario.frame_ms);
    if (more.empty() || referee.verdict() != Verdict::running) {
      Scenario rest = remainder_of(scenario, game.player, referee.progress());
      rest.settings = game.settings;
      rest.start_yaw = game.pilot.steering.view.yaw;
      return {std::move(text), game, std::move(rest), referee.verdict()};
    }
    text += more;
  }
}

void Draft::add(std::span<const Command> commands) {
  for (const Command& command : commands) frames.push_back({command});
}

void Draft::write_frame(std::size_t index, hltas::LineWriter& writer) const {
  const DraftFrame& frame = frames[index];
  if (frame.line) {
    writer.add(frame.command, *frame.line);
  } else {
    writer.add(frame.command);
  }
}

Restyling Draft::summary() const {
  Restyling result{.plain_frames = plain_frames};
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const DraftFrame& frame = frames[i];
    const DraftFrame& before = frames[i == 0 ? 0 : i - 1];
    if (i == 0 || frame.line != before.line || (!frame.line && frame.command != before.command))
      ++result.lines;
    const int turn = std::max(std::abs(hltas::steps_between(before.command.yaw, frame.command.yaw)),
                              std::abs(frame.command.pitch - before.command.pitch));
    result.largest_turn = std::max(result.largest_turn, turn * kDegreesPerStep);
  }
  return result;
}

Draft draft_route(const Resumption& from, const Route& route, Style style, const search::Options& options) {
  const std::vector<Command> commands = with_plain_keys(from.rest, route.commands);
  if (style == Style::editable) return editable_lines(from, commands, options);
  if (style == Style::smooth_camera) return smooth_camera(from, commands, options);
  Draft draft;
  draft.add(commands);
  return draft;
}

}  // namespace strafeopt::goldsrc
