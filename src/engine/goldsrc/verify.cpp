#include "engine/goldsrc/verify.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "formats/trace_csv.hpp"

namespace strafeopt::goldsrc {

Verification verify_recording(const Scenario& scenario, const std::filesystem::path& recording,
                              bool each_frame) {
  Verification result;
  Player player = scenario.start;
  for (const auto& [command, recorded] : parse_trace(read_text(recording), recording.string())) {
    step(scenario.scene(), scenario.settings, player, command);
    ++result.frames;
    const TraceState simulated = trace_state(player);
    const std::size_t field =
        std::mismatch(recorded.begin(), recorded.end(), simulated.begin()).first - recorded.begin();
    if (field == recorded.size()) {
      ++result.exact_frames;
    } else if (!result.first_difference) {
      result.first_difference = {result.frames, std::string(kTraceFields[field]), recorded[field],
                                 simulated[field]};
    }
    const Vec3f position{recorded[0], recorded[1], recorded[2]};
    result.max_position_error = std::max(result.max_position_error, length(position - player.position));
    if (each_frame) {
      player.position = position;
      player.velocity = {recorded[3], recorded[4], recorded[5]};
    }
  }
  return result;
}

}  // namespace strafeopt::goldsrc
