#include "engine/goldsrc/verify.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "engine/goldsrc/diagnosis.hpp"
#include "engine/goldsrc/verify_demo.hpp"
#include "formats/demo/read.hpp"
#include "formats/game_log.hpp"
#include "formats/trace_csv.hpp"
#include "goldsrc/game/campaign/tour.hpp"

namespace strafeopt::goldsrc {
namespace {

class Verifier {
 public:
  Verifier(std::span<const Scenario> builds, bool each_frame)
      : scenario_(builds[0]), shadow_(builds[0], each_frame) {
    for (const Scenario& build : builds) {
      rivals_.emplace_back(build, true);
      result_.builds.push_back({std::string(name_of(build.settings.build))});
    }
  }

  // `world_row` has a value for each of `columns`.
  void see(const RecordedFrame& frame, std::span<const WorldColumn> columns = {},
           const WorldRow& world_row = {}) {
    ++result_.frames;
    shadow_.prepare(frame);
    const Shadow before = shadow_;
    const Player simulated = shadow_.advance(frame);
    // The game throws a corpse at random.
    const bool dies = simulated.health <= 0 && !columns.empty();
    auto difference = dies ? std::nullopt : first_differing_field(frame.after, simulated);
    if (!difference) difference = first_differing_column(frame, dies ? columns.first(1) : columns, world_row);
    if (!difference && before.player.health <= 0)
      difference = Difference{0, "health", 1, before.player.health};
    if (!difference) {
      ++result_.exact_frames;
    } else if (!result_.first_difference) {
      difference->frame = result_.frames;
      if (before.player.health <= 0)
        difference->cause =
            "the player has died here; for a recording in which nothing harms, set world.moving = false";
      if (difference->cause.empty())
        difference->cause = likely_cause(world_in(*scenario_.world, before.world), before, frame);
      result_.first_difference = difference;
    }
    if (!dies)
      result_.max_position_error =
          std::max(result_.max_position_error, length(frame.after.position - simulated.position));
    for (std::size_t i = 0; i < rivals_.size(); ++i) {
      rivals_[i].prepare(frame);
      if (!first_differing_field(frame.after, rivals_[i].advance(frame)) || dies)
        ++result_.builds[i].exact_frames;
    }
  }

  Verification finish(const std::optional<std::string>& warning) {
    if (warning) result_.warnings.push_back(*warning);
    std::stable_sort(result_.builds.begin(), result_.builds.end(),
                     [](const BuildFit& a, const BuildFit& b) { return a.exact_frames > b.exact_frames; });
    return result_;
  }

 private:
  std::optional<Difference> first_differing_column(const RecordedFrame& frame,
                                                   std::span<const WorldColumn> columns,
                                                   const WorldRow& row) const {
    const World& first = *scenario_.world;
    const Frame simulated{frame.command, shadow_.player, shadow_.events, shadow_.world};
    if (!row.map.empty() && row.map != map_in_trace(*world_in(first, shadow_.world).level))
      return Difference{0, "map", 1, 0,
                        "the trace is in another map here: check world.follow and the maps' versions"};
    for (std::size_t index = 0; index < columns.size(); ++index) {
      if (!columns[index].agrees(row.cells[index], first, simulated))
        return Difference{0, columns[index].name, row.cells[index], columns[index].value(first, simulated),
                          "the world differs: check start.time, start.health and the map's version"};
    }
    return std::nullopt;
  }

  const Scenario& scenario_;
  Shadow shadow_;
  std::vector<Shadow> rivals_;
  Verification result_;
};

}  // namespace

Verification verify_recording(std::span<const Scenario> builds, const std::filesystem::path& recording,
                              bool each_frame) {
  if (is_demo(recording)) return verify_demo(builds[0], recording, each_frame);
  Verifier verifier(builds, each_frame);
  if (is_game_log(recording)) {
    return verifier.finish(read_game_log(recording, [&](const RecordedFrame& frame) {
      verifier.see(frame);
      return true;
    }));
  }
  const std::string text = read_text(recording);
  const auto rows = parse_trace(text, recording.string());
  const Level* level = builds[0].world->level.get();
  WorldTrace more = level != nullptr ? parse_world_trace(*level, text, recording.string()) : WorldTrace{};
  more.rows.resize(rows.size());
  auto world_row = more.rows.begin();
  for (const auto& [command, s] : rows) {
    verifier.see({command,
                  {.position = {s[0], s[1], s[2]},
                   .velocity = {s[3], s[4], s[5]},
                   .on_ground = s[6] != 0,
                   .ducked = s[7] != 0,
                   .water_level = static_cast<int>(std::clamp(s[8], -1.0F, 4.0F))}},
                 more.columns, *world_row++);
  }
  return verifier.finish(std::nullopt);
}

}  // namespace strafeopt::goldsrc
