#pragma once

#include <cstring>
#include <string>

#include "goldsrc/game/simulator.hpp"

namespace strafeopt::test {

// A demo of these frames on a map named flat, with their states rounded as the game rounds them.
inline std::string demo_bytes(const std::vector<goldsrc::Frame>& frames) {
  std::string bytes(544, '\0');
  bytes.replace(0, 6, "HLDEMO").replace(16, 4, "flat").replace(276, 5, "valve");
  const auto put = [&](std::size_t at, auto value) { std::memcpy(&bytes[at], &value, sizeof value); };
  const auto put_floats = [&](std::size_t at, std::initializer_list<double> values, double steps = 1 << 20) {
    for (const double value : values) {
      put(at, static_cast<float>(std::trunc(value * steps) / steps));
      at += 4;
    }
  };
  put(8, 5);
  for (const goldsrc::Frame& frame : frames) {
    const std::size_t body = bytes.size() + 9;
    bytes.resize(body + 468);
    bytes[body - 9] = 1;
    const goldsrc::Player& player = frame.player;
    const goldsrc::Command& command = frame.command;
    put_floats(body + 92, {player.velocity.x, player.velocity.y, player.velocity.z}, 8);
    put_floats(body + 104, {player.position.x, player.position.y, player.position.z, 0, 0, player.eye}, 128);
    put(body + 84, player.on_ground() ? 1 : 0);
    put(body + 238, command.msec);
    put_floats(body + 244, {(command.yaw + 0.5) * goldsrc::kDegreesPerStep, 0, 1.0 * command.forward,
                            1.0 * command.side});
    put(body + 266, command.buttons);
    put_floats(body + 288, {800, 100, 320, 500, 10, 10, 10, 4, 2, 1, 1, 1, 18, 2000});
  }
  put(540, static_cast<std::int32_t>(bytes.size()));
  return bytes + std::string(4, '\0');
}

}  // namespace strafeopt::test
