#include "frame/angles.hpp"

namespace strafeopt::frame {

double speed_after_friction(double speed, double stop_speed, double loss) {
  return speed < 0.1 ? speed : std::max(0.0, speed - std::max(speed, stop_speed) * loss);
}

double turn_after(Push push, double speed, double cosine) {
  if (speed <= 0) return 0;
  const double length = push_length(push, speed, cosine);
  return std::atan2(std::abs(length) * sine_of(cosine), speed + length * cosine);
}

double speed_along_wall(Push push, double speed, double cosine) {
  return std::abs(speed + push_length(push, speed, cosine) * cosine);
}

double max_decel_cosine(Push push, double speed) {
  if (speed <= 0 || push.size == 0) return 1;
  // Straight back, unless that overshoots by more than the least push would add.
  const double rival = push.size > 0 ? -1 : cosine_for(just_below_limit(push), speed);
  return speed_after(push, speed, rival) <= speed_after(push, speed, 1) ? rival : 1;
}

std::optional<double> const_speed_cosine(Push push, double speed, double target) {
  const double gain = target * target - speed * speed;
  const double whole = push.size == 0 ? speed : (gain - push.size * push.size) / (2 * push.size);
  const double limited = std::sqrt(std::max(0.0, push.limit * push.limit - gain));
  std::optional<double> widest;
  for (const double along : {whole, -limited, limited, speed}) {
    const double cosine = cosine_for(along, speed);
    if (std::abs(speed_after(push, speed, cosine) - target) > 1e-9 * (1 + target)) continue;
    if (!widest || cosine < *widest) widest = cosine;
  }
  return push.size == 0 && widest ? 1 : widest;
}

}  // namespace strafeopt::frame
