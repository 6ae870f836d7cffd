#include "goldsrc/analysis/breaches.hpp"

#include <fmt/core.h>

namespace strafeopt::goldsrc {

std::optional<std::string> first_breach(const Scenario& scenario, std::span<const Frame> frames) {
  if (!scenario.player_limits) return std::nullopt;
  const PlayerLimits& limits = *scenario.player_limits;
  const int key_move = static_cast<int>(std::min<double>(scenario.settings.speed_limit(), kMaxMove));
  Hands hands = Hands::looking_at(scenario.start_yaw);
  const Player* before = &scenario.start;
  for (const Frame& frame : frames) {
    const int own_move = static_cast<int>(scenario.settings.speed_limit(before->gear));
    const char* breach = breach_by_hands(limits, hands, frame.command, std::min(key_move, own_move));
    if (breach == nullptr)
      breach = breach_by_feet(limits, *scenario.world, frame.world, *before, frame.player, frame.events);
    if (breach != nullptr)
      return fmt::format("frame {} is beyond a person's limits: {}", &frame - frames.data() + 1, breach);
    hands.follow(frame.command, frame.events);
    before = &frame.player;
  }
  return std::nullopt;
}

}  // namespace strafeopt::goldsrc
