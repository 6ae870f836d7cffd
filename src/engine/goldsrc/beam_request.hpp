#pragma once

#include "engine/goldsrc/incumbent.hpp"
#include "goldsrc/search/steering/control.hpp"
#include "search/beam/optimise.hpp"

namespace strafeopt::goldsrc {

// Has a beam search offer each better run to the incumbent, and heed the checks that it requires.
template <class GameModel>
search::Request<Control> request_for(const GameModel& model, Incumbent& best) {
  search::Request<Control> request;
  request.on_best = [&model, &best](const auto& controls) { best.offer(model.commands(controls)); };
  if (best.requires_checks())
    request.approves = [&model, &best](const auto& controls) {
      return best.passes(model.commands(controls));
    };
  return request;
}

}  // namespace strafeopt::goldsrc
