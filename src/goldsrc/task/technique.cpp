#include "goldsrc/task/technique.hpp"

#include <cmath>

#include "goldsrc/game/rules/ruleset.hpp"
#include "goldsrc/game/world/trace.hpp"

namespace strafeopt::goldsrc {
namespace {

enum Remembered : std::uint8_t {
  kHasTakenOff = 1,
  kHasSurfaced = 2,
  kWasWalking = 4,
  kWasOnWall = 8,
  kWasOnRamp = 16,
  kWasFallingDry = 32,
};

}  // namespace

std::vector<std::string> technique_names() {
  return {"jump",          "bunnyhop",    "capped jump", "long jump", "ducktap", "jumpbug",  "edgebug",
          "ground strafe", "air strafe",  "wallstrafe",  "surf",      "swim",    "sharking", "water jump",
          "ladder",        "fast ladder", "push",        "conveyor",  "teleport"};
}

bool is_edgebug(const Player& player, const Events& events) {
  // Above this the game finds no ground anyway, as when a fast player glances off a slope.
  constexpr double kFastestLanding = 170;
  return events.contact.z >= kFloorNormal && !player.on_ground() && player.fall_speed > 0 &&
         player.velocity.z < kFastestLanding &&
         !events.has(kWalked | kJumped | kSwam | kClimbed | kTeleported);
}

void TechniqueLog::see(const Player& player, const Events& events, double speed_limit) {
  using enum Technique;
  const auto note = [&](bool seen, Technique technique) { used = used | (seen ? bit_of(technique) : 0); };
  const auto remembers = [&](Remembered what) { return (memory & what) != 0; };
  const auto now = static_cast<float>(horizontal_length(player.velocity));
  const bool gained = speed >= 0 && now > speed;
  const bool jumped = events.has(kJumped) && !events.has(kLongJumped);
  const bool surfaced = remembers(kHasSurfaced) || (events.has(kSwamUp) && player.water_level < 2);

  note(jumped, jump);
  note(jumped && remembers(kHasTakenOff) && !remembers(kWasWalking), bunnyhop);
  note(events.has(kCapped), capped_jump);
  note(events.has(kLongJumped), long_jump);
  note(events.has(kDucktapped), ducktap);
  note(events.has(kJumpbugged), jumpbug);
  note(is_edgebug(player, events), edgebug);
  note(gained && events.has(kWalked) && now > speed_limit + 1, ground_strafe);
  note(gained && !events.has(kWalked | kSwam | kClimbed | kJumped | kHitWall | kHitRamp | kPushed),
       air_strafe);
  note(gained && events.has(kHitWall) && remembers(kWasOnWall), wallstrafe);
  note(events.has(kHitRamp) && remembers(kWasOnRamp), surf);
  note(events.has(kSwam), swim);
  note(surfaced && events.has(kSwamUp) && remembers(kWasFallingDry), sharking);
  note(events.has(kWaterJumped), water_jump);
  note(events.has(kClimbed), ladder);
  note(events.has(kClimbed) && std::abs(player.velocity.z) > 285, fast_ladder);
  note(events.has(kPushed), push);
  note(events.has(kConveyed), conveyor);
  note(events.has(kTeleported), teleport);

  const auto bit = [](bool is_so, Remembered what) { return is_so ? unsigned{what} : 0U; };
  memory = bit(remembers(kHasTakenOff) || events.has(kJumped | kDucktapped), kHasTakenOff) |
           bit(surfaced, kHasSurfaced) | bit(events.has(kWalked), kWasWalking) |
           bit(events.has(kHitWall), kWasOnWall) | bit(events.has(kHitRamp), kWasOnRamp) |
           bit(!events.has(kSwam) && player.velocity.z < 0, kWasFallingDry);
  speed = now;
}

}  // namespace strafeopt::goldsrc
