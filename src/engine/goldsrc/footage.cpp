#include "engine/goldsrc/footage.hpp"

#include "core/files.hpp"
#include "engine/goldsrc/inputs.hpp"
#include "engine/goldsrc/run_details.hpp"
#include "formats/demo/film.hpp"
#include "formats/view/map_parts.hpp"

namespace strafeopt::goldsrc {
namespace {

Film film_of(const Scenario& scenario, std::span<const Frame> frames) {
  view::RunDetails details = run_details(scenario, frames);
  Film film{.map = scenario.map.stem().string(),
            .settings = scenario.settings,
            .motions = std::move(details.motions)};
  const auto start_yaw = static_cast<std::uint16_t>(std::llround(scenario.start_yaw / kDegreesPerStep));
  const Frame start{{.yaw = start_yaw}, scenario.start};
  Referee referee(scenario);
  std::int64_t msec = 0;
  for (std::size_t index = 0; index < details.readings.size(); ++index) {
    const Frame& frame = index == 0 ? start : frames[index - 1];
    if (index > 0) referee.see(frame);
    msec += frame.command.msec;
    film.shots.push_back({msec, frame.command, frame.player, frame.events.has(kTeleported),
                          details.readings[index].gaze_pitch, details.readings[index].gaze_yaw});
  }
  film.timer_start = referee.progress().timer_start;
  return film;
}

void add_scenery(const Scenario& scenario, Film& film) {
  view::World world = map_view(read_bytes(scenario.map), scenario.map.string());
  pose_at_start(scenario, world.parts);
  film.sky = world.sky;
  std::erase_if(world.parts, [](const view::Part& part) { return part.model < 1 || part.opacity == 0; });
  film.brushes = std::move(world.parts);
}

}  // namespace

std::string footage_of(const Scenario& scenario, Footage format, const SourceScript& inputs) {
  const std::vector<Frame> frames = play_inputs(scenario, inputs.text, inputs.file).frames;
  // The frame of a change already has the next map's positions.
  const auto change =
      std::ranges::find_if(frames, [](const Frame& frame) { return frame.events.has(kArrived); });
  if (change != frames.end() && *change->events.next_map != scenario.goal.level) {
    throw InputError({inputs.file}, "--demo and --bot keep to one map, and this run goes on in another",
                     "make that map the goal, or watch the whole run with --report");
  }
  Film film = film_of(scenario, {frames.begin(), change});
  if (format == Footage::pubbot) return pubbot_file(film);
  if (format == Footage::hlkreedz) return hlkreedz_file(film);
  if (!scenario.map.empty()) add_scenery(scenario, film);
  return demo_file(film);
}

}  // namespace strafeopt::goldsrc
