#pragma once

#include "engine/goldsrc/restyle/span_trial.hpp"

namespace strafeopt::goldsrc::hltas {

// How much a run is asked to be like the route. A lift or a train may ask that it is not even ahead of it.
enum class Fidelity : std::uint8_t { loose, close, punctual };

// In milliseconds: the time that a run has taken to the end of a span, a charge for its lines, and what its
// differences from the route are likely to cost.
double span_price(const Scenario& scenario, const KnownRoute& route, const Span& span, const LineRun& run,
                  Fidelity fidelity);

}  // namespace strafeopt::goldsrc::hltas
