// The learning environment in C++, as bench/environments.py needs it to set Python beside: the lanes alone,
// and whole steps.

#include "goldsrc/training/environments.hpp"

#include <ctime>

#include "formats/scenario.hpp"
#include "support.hpp"

namespace strafeopt::bench {
namespace {

constexpr std::size_t kGames = 1024;
constexpr int kHold = 10;
constexpr int kSteps = 300;

// Each game hops, and strafes to alternate sides at an angle of its own.
std::vector<goldsrc::Action> zigzag(int step) {
  std::vector<goldsrc::Action> actions(kGames);
  for (std::size_t i = 0; i < kGames; ++i) {
    const double turn = 0.47 + 0.04 * static_cast<double>(i) / kGames;
    actions[i] = {.turn = static_cast<float>(step % 2 == 0 ? turn : -turn), .jump = 1};
  }
  return actions;
}

void measure_environments(benchmark::State& state, const std::string& file) {
  goldsrc::Environments games(goldsrc::load_scenario(project_file(file)), {.count = kGames, .hold = kHold});
  std::vector<float> observations(kGames * games.observation_size());
  std::vector<double> rewards(kGames);
  std::vector<double> scores(kGames);
  std::array<bool, kGames> terminated{};
  std::array<bool, kGames> truncated{};
  const std::array actions{zigzag(0), zigzag(1)};
  const auto rate = [&](const auto& take_step) {
    games.reset(0, observations.data());
    const std::uint64_t before = games.simulated_frames();
    const std::clock_t start = std::clock();
    for (int step = 0; step < kSteps; ++step) take_step(actions[step % 2]);
    return static_cast<double>(games.simulated_frames() - before) * CLOCKS_PER_SEC /
           static_cast<double>(std::clock() - start);
  };
  const double whole = rate([&](const auto& chosen) {
    games.step(chosen,
               {observations.data(), rewards.data(), terminated.data(), truncated.data(), scores.data()});
  });
  const double lanes = rate([&](const auto& chosen) { games.advance(chosen); });
  state.counters = {{"lanes_frames_per_s", lanes}, {"step_x", whole / lanes}};
}

}  // namespace

void register_environments() {
  for (const std::string name : {"free-air", "surf-ramp", "routes/bend", "courses/hops"}) {
    register_once("environments/" + name, [=](benchmark::State& state) {
      measure_environments(state, "scenarios/" + name + ".toml");
    });
  }
}

}  // namespace strafeopt::bench
