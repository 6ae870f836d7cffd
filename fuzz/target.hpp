#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "core/error.hpp"
#include "goldsrc/game/simulator.hpp"
#include "goldsrc/game/world/shapes.hpp"
#include "goldsrc/task/scenario.hpp"

namespace strafeopt::goldsrc {

// Each target defines this. It may refuse its input with an InputError; anything else is a finding.
void fuzz_one(const std::string& bytes);

// What a reader accepts must also be safe to move in.
inline void walk_a_little(const Scene& scene, const Settings& settings, Player player) {
  for (int frame = 0; frame < 4; ++frame) {
    step(scene, settings, player,
         {.msec = 100, .yaw = 5000, .forward = 400, .buttons = static_cast<std::uint16_t>(2 * frame)});
  }
}

inline Scenario on_a_floor() {
  World world;
  add_shape(world, plane_shape({0, 0, 1}, {0, 0, -36.5}), {}, {});
  return {.world = std::make_shared<World>(world)};
}

}  // namespace strafeopt::goldsrc

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    strafeopt::goldsrc::fuzz_one({data, data + size});
  } catch (const strafeopt::InputError&) {
    // A refusal is a right answer.
  }
  return 0;
}
