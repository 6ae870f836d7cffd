#include "engine/goldsrc/splice/handed_back.hpp"

#include <set>

#include "core/file_kind.hpp"
#include "engine/goldsrc/inputs.hpp"
#include "engine/goldsrc/solvers.hpp"
#include "hltas/play/game.hpp"
#include "hltas/splice/bytes.hpp"
#include "hltas/text/read.hpp"

namespace strafeopt::goldsrc {

Solution handed_back(const Scenario& scenario, const SourceScript& source, Solution solution) {
  Scenario played = scenario;
  std::set<int> frame_times;
  bool cheats = false;
  Referee referee(scenario);
  hltas::play_script(scenario, hltas::read_script(solution.script, source.file),
                     [&](const Frame& frame, const hltas::Game& game, std::size_t) {
                       if (frame.command.msec > 0) frame_times.insert(frame.command.msec);
                       played.zero_ms = played.zero_ms || frame.command.msec == 0;
                       played.settings = game.settings;
                       cheats = cheats || game.last_intervention > 0 || game.teleports_keep_momentum();
                       return referee.see(frame);
                     });
  // A bound is proved for one frame time and one set of settings, from the scenario's start.
  solution.has_own_bound = true;
  if (!cheats && frame_times.size() == 1) {
    played.frame_ms = *frame_times.begin();
    solution.bound = score_bound(played);
  }
  if (kind_of(source.text) == FileKind::script)
    solution.script = hltas::with_saved_bytes(solution.script, source.text);
  return solution;
}

}  // namespace strafeopt::goldsrc
