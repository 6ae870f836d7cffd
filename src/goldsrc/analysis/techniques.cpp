#include "goldsrc/analysis/techniques.hpp"

#include <algorithm>
#include <bit>

#include "goldsrc/game/world/trace.hpp"

namespace strafeopt::goldsrc {
namespace {

// Whether walking on from here would have met edge friction within a tenth of a second.
bool edge_ahead(const Scenario& scenario, Player player) {
  player.velocity.z = 0;
  player.ducking = false;
  const Command coast{.msec = 10};
  for (int frame = 0; frame < 10; ++frame) {
    if (step(scenario.scene(), scenario.settings, player, coast).has(kEdgeFriction)) return true;
  }
  return false;
}

// Whether a standing player would have run into something on the way that this ducked one took.
bool duck_clears(const Scenario& scenario, const Player& before, const Player& after) {
  if (!after.ducked || before.on_ground()) return false;
  const Vec3f normal = trace(scenario.scene(), Hull::standing, before.position, after.position).normal;
  return normal != Vec3f{} && normal.z < 0.01;
}

// Those that a goal can name are told by the log that judges it. The others only describe a run.
class Spotter {
 public:
  explicit Spotter(const Scenario& scenario) : scenario_(scenario), before_{{}, scenario.start, {}} {}

  void see(const Frame& frame) {
    const Events& events = frame.events;
    const TechniqueSet known = log_.used;
    log_.see(frame.player, events, scenario_.goal.speed_limit);
    for (TechniqueSet fresh = log_.used & ~known; fresh != 0; fresh &= fresh - 1)
      found.push_back(technique_names()[std::countr_zero(fresh)]);

    note(events.has(kDucktapped) && (frame.command.msec == 0 || before_.command.msec == 0), "0 ms ducktap");
    note(events.has(kJumped | kDucktapped) && walked_ms_ >= 50 && !rubbed_edge_ &&
             edge_ahead(scenario_, before_.player),
         "edge friction avoided");
    note(!events.has(kWalked | kSwam | kClimbed | kJumped) &&
             duck_clears(scenario_, before_.player, frame.player),
         "duck to clear");
    note(events.has(kBoosted), "object boost");
    note(events.has(kRecoiled), "gauss boost");
    note(events.broken != kNoEntity && frame.player.gear.tool == Tool::crowbar, "crowbar");
    rubbed_edge_ = events.has(kWalked) && (rubbed_edge_ || events.has(kEdgeFriction));
    walked_ms_ = events.has(kWalked) ? walked_ms_ + frame.command.msec : 0;
    before_ = frame;
  }

  std::vector<std::string> found;

 private:
  void note(bool seen, const char* name) {
    if (seen && std::find(found.begin(), found.end(), name) == found.end()) found.emplace_back(name);
  }

  const Scenario& scenario_;
  TechniqueLog log_;
  Frame before_;
  int walked_ms_ = 0;
  bool rubbed_edge_ = false;
};

}  // namespace

std::vector<std::string> techniques_in(const Scenario& scenario, std::span<const Frame> frames) {
  Spotter spotter(scenario);
  for (const Frame& frame : frames) spotter.see(frame);
  return std::move(spotter.found);
}

}  // namespace strafeopt::goldsrc
