#include "hill_climb.hpp"

#include "goldsrc/lanes/yaw.hpp"
#include "goldsrc/search/model/half_life.hpp"
#include "search/beam/beam.hpp"
#include "support.hpp"

namespace strafeopt::bench {
namespace {

using goldsrc::Control;

// An auto-strafe line: toward a yaw, with or without jumps or ducktaps.
struct ScriptLine {
  Control control;
  int frames = 0;
};

class Climber {
 public:
  Climber(const goldsrc::Scenario& scenario, std::uint64_t seed)
      : scenario_(scenario), driver_(scenario), random_(seed) {}

  // Lines of a quarter of a second, each toward where the route goes next, hopping once that is faster.
  std::vector<ScriptLine> plain_script() const {
    const goldsrc::Sprint sprint(scenario_);
    const goldsrc::Heuristic heuristic(scenario_, sprint, goldsrc::Optimism::bold);
    std::vector<ScriptLine> lines;
    goldsrc::Player player = scenario_.start;
    for (int count = 0; count < 200 && !score(lines, 0); ++count) {
      const Vec3f aim = heuristic.bearing(player, 0, 0).aim;
      const auto hop = scenario_.settings.bhop_cap ? Control::Legs::ducktap : Control::Legs::jump;
      const Control control{.heading = goldsrc::yaw_of(aim.x, aim.y),
                            .legs = horizontal_length(player.velocity) > 400 ? hop : Control::Legs::stand};
      lines.push_back({control, 250 / scenario_.frame_ms});
      for (int frame = 0; frame < lines.back().frames; ++frame) step(player, control);
    }
    return lines;
  }

  // For a route that takes more than strafing along the field, such as timed jumps.
  std::vector<ScriptLine> searched_script() const {
    const goldsrc::HalfLife model(scenario_);
    const search::Options options{.threads = 1};
    search::WorkBudget work_budget(options, search::kNoCost);
    search::Attempt<Control> run;
    for (std::size_t width = 4; width <= 1024 && !run.finished; width *= 2)
      run = search::beam_search(model, {.width = width, .hold = 250 / scenario_.frame_ms}, work_budget);
    std::vector<ScriptLine> lines;
    for (const Control& control : run.controls) {
      if (lines.empty() || lines.back().control != control) lines.push_back({control});
      ++lines.back().frames;
    }
    return lines;
  }

  // The last line runs on for `spare` more frames.
  std::optional<double> score(const std::vector<ScriptLine>& lines, int spare, double bar = 1e9) const {
    goldsrc::Player player = scenario_.start;
    goldsrc::Progress progress;
    for (const ScriptLine& line : lines) {
      for (int frame = &line == &lines.back() ? -spare : 0; frame < line.frames && progress.frame < bar;
           ++frame) {
        const Vec3 before = player.position;
        const auto verdict = judge(scenario_.goal, progress, player, step(player, line.control));
        if (verdict == goldsrc::Verdict::reached)
          return score_of(scenario_.goal, scenario_.settings, progress, before, player);
        if (verdict != goldsrc::Verdict::running) return std::nullopt;
      }
    }
    return std::nullopt;
  }

  void change(std::vector<ScriptLine>& lines) {
    ScriptLine& line = lines[random_.below(static_cast<int>(lines.size()))];
    const double kind = random_.uniform();
    const double size = random_.uniform(-1, 1);
    if (kind < 0.5) {
      line.control.heading += static_cast<int>(size * 8192 / (1 << random_.below(6)));
    } else if (kind < 0.85) {
      const int moved = std::max(static_cast<int>(size * 10), 1 - line.frames);
      line.frames += moved;
      if (&line != &lines.back() && random_.chance(0.5))
        (&line + 1)->frames = std::max(1, (&line + 1)->frames - moved);
    } else {
      line.control.legs = static_cast<Control::Legs>(random_.below(3));
    }
  }

  bool chance(double probability) { return random_.chance(probability); }

 private:
  goldsrc::Events step(goldsrc::Player& player, const Control& control) const {
    return goldsrc::step(scenario_.scene(), scenario_.settings, player,
                         driver_.command(scenario_.scene(), player, control));
  }

  const goldsrc::Scenario& scenario_;
  goldsrc::Driver driver_;
  Random random_;
};

}  // namespace

std::optional<Climb> hill_climb(const goldsrc::Scenario& scenario, double target, double seconds,
                                std::uint64_t seed) {
  Climber climber(scenario, seed);
  std::vector<ScriptLine> best = climber.plain_script();
  if (!climber.score(best, 0)) best = climber.searched_script();
  const auto first_score = climber.score(best, 0);
  if (!first_score) return std::nullopt;
  Climb climb{*first_score, *first_score};
  const Stopwatch watch;
  while (climb.score > target && watch.seconds() < seconds) {
    auto lines = best;
    do {
      climber.change(lines);
    } while (climber.chance(0.5));
    if (const auto score = climber.score(lines, 100, climb.score); score && *score <= climb.score) {
      best = std::move(lines);
      climb.score = *score;
    }
  }
  climb.met_target = climb.score <= target;
  climb.seconds = watch.seconds();
  return climb;
}

}  // namespace strafeopt::bench
