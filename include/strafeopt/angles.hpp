#pragma once

// One frame's best angle, as `strafeopt angle` gives it.

#include "goldsrc/theory/policies/angle.hpp"

namespace strafeopt {

using goldsrc::AngleAnswer;
using goldsrc::AngleKind;
using goldsrc::AngleQuestion;
using goldsrc::answer_angle;

}  // namespace strafeopt
