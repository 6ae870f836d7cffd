#pragma once

#include "engine/goldsrc/incumbent.hpp"
#include "goldsrc/steering/control.hpp"
#include "search/beam/optimise.hpp"

namespace strafeopt::goldsrc {

// Has a beam search offer each better run to the incumbent, and heed the checks that it requires.
template <class GameModel>
search::Brief<Control> brief_for(const GameModel& model, Incumbent& best) {
  search::Brief<Control> brief;
  brief.on_best = [&model, &best](const auto& controls) { best.offer(model.commands(controls)); };
  if (best.requires_checks())
    brief.approves = [&model, &best](const auto& controls) { return best.passes(model.commands(controls)); };
  return brief;
}

}  // namespace strafeopt::goldsrc
