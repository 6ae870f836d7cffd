#pragma once

#include "goldsrc/theory/policies/policy.hpp"

// Policies that each fly one technique, whatever the goal; the goal only scores the run and ends it.
namespace strafeopt::goldsrc {

// No keys at all.
Policy coast_policy(const Scenario& scenario);

// These three throw InputError when the scenario starts with no such surface within reach.

// Holds the height at which it first meets a ramp. Also throws if that ramp cannot be held.
Policy balance_policy(const Scenario& scenario);
// Strafes into a wall for the most speed along it.
Policy wallstrafe_policy(const Scenario& scenario);
// No keys, but for a touch on a frame that would otherwise stop dead on the ramp.
Policy slide_policy(const Scenario& scenario);

}  // namespace strafeopt::goldsrc
