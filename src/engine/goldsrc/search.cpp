#include "engine/goldsrc/search.hpp"

namespace strafeopt::goldsrc {

Route search_route(const Scenario& scenario, const search::Options& /*options*/, bool /*robust*/) {
  return greedy_route(scenario);
}

Route improve_route(const Scenario& /*scenario*/, std::span<const Command> known,
                    const search::Options& /*options*/) {
  return {{known.begin(), known.end()}};
}

Route greedy_route(const Scenario& scenario) {
  return {std::vector<Command>(1000, {.msec = static_cast<std::uint8_t>(scenario.frame_ms), .forward = 320})};
}

}  // namespace strafeopt::goldsrc
