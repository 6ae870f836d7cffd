#include <fmt/core.h>

#include <utility>

#include "core/text.hpp"
#include "engine/goldsrc/restyle/draft.hpp"
#include "engine/goldsrc/restyle/editable.hpp"
#include "engine/goldsrc/restyle/smooth_camera.hpp"
#include "goldsrc/game/entities/inspect.hpp"

namespace strafeopt::goldsrc {
namespace {

// Plain keys need no console commands, so they stand in wherever they leave the same state.
std::vector<Command> with_plain_keys(const Scenario& scenario, std::vector<Command> commands) {
  SimState state = scenario.start_state();
  for (Command& command : commands) {
    const int full =
        static_cast<int>(std::min<double>(scenario.settings.speed_limit(state.player.gear), kMaxMove));
    Command plain = hltas::sendable(command);
    for (std::int16_t* move : {&plain.forward, &plain.side, &plain.up}) {
      *move = static_cast<std::int16_t>(*move > 0 ? full : *move < 0 ? -full : 0);
    }
    if (plain == command) {
      step(*scenario.world, scenario.settings, state, command);
      continue;
    }
    SimState other = state;
    step(*scenario.world, scenario.settings, state, command);
    step(*scenario.world, scenario.settings, other, plain);
    if (other == state) command = plain;
  }
  return commands;
}

// A comment before each press of a button, and after each teleport.
Draft with_landmarks(const Scenario& scenario, Draft draft) {
  const auto remark = [&](std::size_t index, const std::string& text) {
    if (index >= draft.frames.size()) return;
    std::string& heading = draft.frames[index].heading;
    heading += (heading.empty() ? "// " : "\n// ") + one_line(text);
  };
  SimState state = scenario.start_state();
  int stage = 1;
  int pressed = kNoEntity;
  for (std::size_t index = 0; index < draft.frames.size(); ++index) {
    const Events events = step(*scenario.world, scenario.settings, state, draft.frames[index].command);
    if (std::exchange(pressed, events.pressed) != events.pressed && events.pressed != kNoEntity)
      remark(index, "Press " + describe(*scenario.world->level, events.pressed).title());
    if (!events.has(kTeleported)) continue;
    const Vec3f& place = state.player.position;
    remark(index + 1,
           fmt::format("Stage {}: teleported to {:.0f} {:.0f} {:.0f}", ++stage, place.x, place.y, place.z));
  }
  return draft;
}

Draft with_speed_limits(const Scenario& scenario, Draft draft) {
  if (!scenario.settings.rules().has_weapon_speed) return draft;
  SimState state = scenario.start_state();
  for (DraftFrame& frame : draft.frames) {
    frame.speed_limit = scenario.settings.speed_limit(state.player.gear);
    step(*scenario.world, scenario.settings, state, frame.command);
  }
  return draft;
}

// A comment where each map begins, and the frames that the client loses there.
Draft with_level_changes(const Scenario& scenario, Draft draft) {
  SimState state = scenario.start_state();
  for (std::size_t index = 0; state.world.tour && index + 1 < draft.frames.size(); ++index) {
    const Events events = step(*scenario.world, scenario.settings, state, draft.frames[index].command);
    if (!events.has(kArrived)) continue;
    std::string& heading = draft.frames[index + 1].heading;
    heading = "// " + one_line(*events.next_map) +
              " begins. The client may lose any of these 0 ms frames but the last two.";
    if (const int lost = scenario.settings.lost_frames; lost > 0)
      (heading += '\n') += trim(hltas::lost_frames_text(lost, state.player));
  }
  return draft;
}

Draft styled_route(const Resumption& from, const Route& route, Style style, const search::Options& options) {
  const std::vector<Command> commands = with_plain_keys(from.rest, route.commands);
  if (style == Style::editable || style == Style::editable_smooth) {
    return with_landmarks(from.rest,
                          editable_lines(from, commands, options, style == Style::editable_smooth));
  }
  if (style == Style::smooth_camera) return smooth_camera(from, commands, options);
  Draft draft;
  draft.add(commands);
  return draft;
}

}  // namespace

Draft draft_route(const Resumption& from, const Route& route, Style style, const search::Options& options) {
  return with_level_changes(from.rest,
                            with_speed_limits(from.rest, styled_route(from, route, style, options)));
}

}  // namespace strafeopt::goldsrc
