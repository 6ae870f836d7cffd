#include "engine/goldsrc/verify.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "engine/goldsrc/diagnosis.hpp"
#include "formats/game_log.hpp"
#include "formats/trace_csv.hpp"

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

  void see(const RecordedFrame& frame) {
    ++result_.frames;
    shadow_.prepare(frame);
    const Shadow before = shadow_;
    const Player simulated = shadow_.advance(frame);
    auto difference = first_differing_field(frame.after, simulated);
    if (!difference) {
      ++result_.exact_frames;
    } else if (!result_.first_difference) {
      difference->frame = result_.frames;
      difference->cause = likely_cause(*scenario_.world, before, frame);
      result_.first_difference = difference;
    }
    result_.max_position_error =
        std::max(result_.max_position_error, length(frame.after.position - simulated.position));
    for (std::size_t i = 0; i < rivals_.size(); ++i) {
      rivals_[i].prepare(frame);
      if (!first_differing_field(frame.after, rivals_[i].advance(frame))) ++result_.builds[i].exact_frames;
    }
  }

  Verification finish(const std::optional<std::string>& warning) {
    if (warning) result_.warnings.push_back(*warning);
    std::stable_sort(result_.builds.begin(), result_.builds.end(),
                     [](const BuildFit& a, const BuildFit& b) { return a.exact_frames > b.exact_frames; });
    return result_;
  }

 private:
  const Scenario& scenario_;
  Shadow shadow_;
  std::vector<Shadow> rivals_;
  Verification result_;
};

}  // namespace

Verification verify_recording(std::span<const Scenario> builds, const std::filesystem::path& recording,
                              bool each_frame) {
  Verifier verifier(builds, each_frame);
  if (is_game_log(recording)) {
    return verifier.finish(read_game_log(recording, [&](const RecordedFrame& frame) {
      verifier.see(frame);
      return true;
    }));
  }
  for (const auto& [command, s] : parse_trace(read_text(recording), recording.string())) {
    verifier.see({command,
                  {.position = {s[0], s[1], s[2]},
                   .velocity = {s[3], s[4], s[5]},
                   .on_ground = s[6] != 0,
                   .ducked = s[7] != 0,
                   .water_level = static_cast<int>(std::clamp(s[8], -1.0F, 4.0F))}});
  }
  return verifier.finish(std::nullopt);
}

}  // namespace strafeopt::goldsrc
