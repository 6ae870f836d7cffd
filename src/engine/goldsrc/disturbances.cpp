#include "engine/goldsrc/disturbances.hpp"

#include <fmt/core.h>

#include "engine/goldsrc/inputs.hpp"
#include "goldsrc/game/entities/level.hpp"
#include "goldsrc/game/simulator.hpp"
#include "goldsrc/task/arrival.hpp"
#include "search/sharing.hpp"

namespace strafeopt::goldsrc {
namespace {

// The gap that a trace leaves, and some eighty times the drift seen between Valve's two servers.
constexpr double kStartOffset = 1.0 / 32;
constexpr double kLeadInFrameSeconds = kLeadInFrameMs * 0.001;

void add_moved_starts(const Scenario& scenario, std::vector<Disturbed>& all) {
  const std::pair<const char*, Vec3> ways[] = {{"+x", {1, 0, 0}},  {"-x", {-1, 0, 0}}, {"+y", {0, 1, 0}},
                                               {"-y", {0, -1, 0}}, {"+z", {0, 0, 1}},  {"-z", {0, 0, -1}}};
  const bool stands = categorised(scenario.scene(), scenario.start).on_ground();
  for (const auto& [name, way] : ways) {
    Scenario moved = scenario;
    moved.start.position = r(scenario.start.position + way * kStartOffset);
    // The floor decides a standing player's height.
    if ((stands && way.z != 0) || scenario.scene().inside_solid(moved.start.hull(), moved.start.position))
      continue;
    all.push_back({fmt::format("start {}", name), std::move(moved)});
  }
}

void add_shifted_clocks(const Scenario& scenario, std::vector<Disturbed>& all) {
  const Level* level = scenario.world->level.get();
  // The clock stands still during a level change.
  if (level == nullptr || !scenario.world->from_map || level->was_entered) return;
  const auto add_from = [&](Scenario shifted, int first, int last) {
    for (int frames = first; frames <= last; ++frames) {
      if (frames != 0) all.push_back({fmt::format("clock {:+}", frames), shifted});
      pass_time(*shifted.world, shifted.start_world, kLeadInFrameMs);
    }
  };
  // The clock reads 1 when the map has loaded, and no run begins before that.
  const double clock = scenario.start_world.clock;
  const int sooner = std::min(kMostClockFrames, static_cast<int>((clock - 1) / kLeadInFrameSeconds + 1e-6));
  if (sooner > 0) {
    auto source = std::make_shared<LevelSource>(*level->source);
    source->start_time = std::round((clock - sooner * kLeadInFrameSeconds) * 1e6) / 1e6;
    auto world = std::make_shared<World>(*scenario.world);
    load_level(*world, std::move(source), level->build);
    Scenario early = scenario;
    early.start_world = world->level->start;
    early.start_world.tour = scenario.start_world.tour;
    early.world = std::move(world);
    add_from(std::move(early), -sooner, -1);
  }
  add_from(scenario, 0, kMostClockFrames);
}

}  // namespace

std::vector<Disturbed> disturbances_of(const Scenario& scenario) {
  std::vector<Disturbed> all;
  add_moved_starts(scenario, all);
  add_shifted_clocks(scenario, all);
  if (scenario.goal.itinerary.size() > 1) {
    for (const int frames : {1, kPaddingFrames - 2}) {
      all.push_back({fmt::format("lost frames {:+}", frames), scenario});
      all.back().scenario.settings.lost_frames += frames;
    }
  }
  return all;
}

Margins margins_of(std::span<const Disturbed> disturbances, std::string_view script, const std::string& file,
                   int threads) {
  std::vector<Standing> standings(disturbances.size());
  search::share_in_order(standings.size(), search::threads_for(threads), [&](std::size_t index) {
    standings[index] = standing_of(disturbances[index].scenario, script, file);
  });
  Margins margins;
  for (std::size_t index = 0; index < standings.size(); ++index)
    (standings[index].reached ? margins.passed : margins.failed).push_back(disturbances[index].name);
  return margins;
}

}  // namespace strafeopt::goldsrc
