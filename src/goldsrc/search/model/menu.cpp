// Which controls are worth trying from a state, and how one may be varied.

#include "goldsrc/search/model/menu.hpp"

#include <bit>

#include "frame/balance.hpp"
#include "goldsrc/game/world/trace.hpp"
#include "goldsrc/lanes/yaw.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr int kQuarterTurn = kAngleSteps / 4;

std::int16_t bite_of(double units) {
  return static_cast<std::int16_t>(std::clamp(units * Control::kBitesPerUnit, -32000.0, 32000.0));
}

std::uint16_t heading_along(const Vec3& direction) {
  return yaw_of(static_cast<float>(direction.x), static_cast<float>(direction.y));
}

// Over the bunnyhop cap, a jump would lose speed.
Control::Legs hop_at(double speed, const Settings& settings) {
  return settings.bhop_cap && speed > settings.rules().cap_ratio * settings.speed_limit()
             ? Control::Legs::ducktap
             : Control::Legs::jump;
}

// The nearest control that the goal's techniques allow.
Control within_rules(Control control, const Scenario& scenario) {
  using Legs = Control::Legs;
  if (!scenario.watches_frames()) return control;
  const Goal& goal = scenario.goal;
  control.watch();
  Legs& legs = control.legs;
  if (legs == Legs::long_jump && goal.forbids(Technique::long_jump)) legs = Legs::jump;
  if (legs == Legs::jumpbug && goal.forbids(Technique::jumpbug)) legs = Legs::duck;
  if (legs == Legs::duck_jump && goal.forbids(Technique::jump)) legs = Legs::duck;
  if (legs == Legs::jump && goal.forbids(Technique::jump)) legs = Legs::ducktap;
  if (legs == Legs::ducktap && goal.forbids(Technique::ducktap)) legs = Legs::stand;
  return control;
}

// The sizes of turns and bites are drawn afresh for each state, from the state itself. A beam thus samples
// them as continuous quantities with only a few children to a parent.
class Menu {
 public:
  using Legs = Control::Legs;
  using Steer = Control::Steer;

  // The way to go comes from the estimator, which is costly and seldom needed, or without one is `aim`.
  Menu(const Transition& transition, const Estimator* estimator, const Vec3& aim, const SearchState& state,
       int frames, std::vector<Control>& out)
      : estimator_(estimator),
        aim_(aim),
        transition_(transition),
        state_(state),
        player_(state.player),
        out_(out),
        random_(std::bit_cast<std::uint32_t>(player_.velocity.x + 0.0F),
                std::bit_cast<std::uint32_t>(player_.position.y + 0.0F)),
        seconds_(frames * transition_.driver.rules().tau),
        speed_(horizontal_length(player_.velocity)),
        course_(yaw_of(player_.velocity.x, player_.velocity.y)) {}

  void fill(bool is_in_the_open) {
    if (player_.water_jump_timer != 0) return add({.heading = course_, .steer = Steer::face});
    const Legs hop = hop_at(speed_, transition_.scenario.settings);
    const bool stays_ducked = must_stay_ducked();
    if (player_.water_level >= 2) {
      add_swimming();
    } else if (player_.on_ground()) {
      add_on_ground();
    } else if (is_in_the_open) {
      add_steering(stays_ducked ? ducked_hop() : hop);
      if (player_.ducked && !stays_ducked) add_strafe(0, ducked_hop());
    } else {
      add_near_something(hop, stays_ducked);
    }
    // A scenario starts with no ground known, though there may be some to jump from.
    if (state_.progress.frame == 0 && !is_in_the_open) add_three_ways(Legs::hold_jump);
    // One child stands up as soon as it can.
    if (stays_ducked && (player_.velocity.z > 0 || random_.chance(0.25))) add_strafe(0, hop);
    if (!transition_.scenario.scene().ladders.empty()) add_climbing();
    if (transition_.scenario.goal.names_techniques() && !player_.on_ground()) add_tricks();
  }

 private:
  Vec3 way_to_go() const { return estimator_ != nullptr ? Vec3(estimator_->cost_to_go(state_).aim) : aim_; }
  void add(const Control& control) {
    const Goal& goal = transition_.scenario.goal;
    const Control allowed = within_rules(control, transition_.scenario);
    if (!goal.names_techniques() || std::find(out_.begin(), out_.end(), allowed) == out_.end())
      out_.push_back(allowed);
  }

  // What is worth trying only because the goal requires it, or forbids the usual way.
  void add_tricks() {
    const Goal& goal = transition_.scenario.goal;
    if (player_.velocity.z > 0) return;
    if (goal.forbids(Technique::bunnyhop)) add_three_ways(Legs::stand);
    if (goal.demands(Technique::jumpbug)) add_three_ways(Legs::jumpbug);
    if (!wants_edgebug(goal)) return;
    // Ducking shifts the hit within its frame.
    for (const Legs legs : {Legs::stand, Legs::duck}) {
      add({.heading = course_, .steer = Steer::edgebug, .legs = legs});
      add({.heading = heading_along(way_to_go()), .steer = Steer::edgebug, .legs = legs});
    }
  }

  void add_strafe(int turn, Legs legs, double bite = 0) {
    add({.heading = static_cast<std::uint16_t>(course_ + turn), .bite = bite_of(bite), .legs = legs});
  }

  int up_to(int most) { return random_.below(2 * most + 1) - most; }

  // A turn that is over before the hold is.
  int gentle_turn() {
    const double widest = std::min(1.0, transition_.sprint.turn_rate * seconds_ / std::max(speed_, 1.0));
    return static_cast<int>(random_.uniform(0.15, 0.7) * widest * kYawStepsPerRadian);
  }

  bool is_over_cap() const { return hop_at(speed_, transition_.scenario.settings) != Legs::jump; }

  Legs ducked_hop() const { return is_over_cap() ? Legs::duck : Legs::duck_jump; }

  void add_three_ways(Legs legs) {
    add_strafe(0, legs);
    add_strafe(random_.chance(0.5) ? kQuarterTurn : gentle_turn(), legs);
    add_strafe(random_.chance(0.5) ? -kQuarterTurn : -gentle_turn(), legs);
  }

  void add_steering(Legs legs) {
    add_strafe(0, legs);
    add_strafe(kQuarterTurn, legs);
    add_strafe(-kQuarterTurn, legs);
    add_strafe(gentle_turn(), legs);
    add_strafe(-gentle_turn(), legs);
    // Harder turns: mostly by a little, sometimes up to a full stop.
    const double harshness = random_.uniform();
    const double bite = -(speed_ + transition_.driver.best_along(player_.on_ground(), player_.ducked)) *
                        harshness * harshness * harshness;
    add_strafe(random_.chance(0.5) ? kQuarterTurn : -kQuarterTurn, legs, bite);
    if (speed_ < transition_.scenario.settings.speed_limit()) add_aims(legs);
  }

  // At low speed the present course means little.
  void add_aims(Legs legs) {
    const int aim = heading_along(way_to_go()) - course_;
    add_strafe(aim, legs);
    add_strafe(aim + up_to(kQuarterTurn / 2), legs);
    add_strafe(up_to(2 * kQuarterTurn), legs);
    for (int quarter = 1; quarter < 4 && speed_ < 30; ++quarter)
      add_strafe(aim + quarter * kQuarterTurn, legs);
    if (const Goal& goal = transition_.scenario.goal;
        goal.objective || goal.arrival.max_speed != kUnlimited) {
      add({.heading = course_, .steer = Steer::coast, .legs = legs});
    }
  }

  void add_take_offs(Legs skipped) {
    if (skipped != Legs::jump) add_three_ways(Legs::jump);
    if (skipped != Legs::ducktap) add_three_ways(Legs::ducktap);
    if (transition_.scenario.settings.long_jump) {
      add_three_ways(Legs::long_jump);
      add({.heading = heading_along(way_to_go()), .legs = Legs::long_jump});
    }
  }

  void add_on_ground() {
    add_steering(Legs::stand);
    // Half way through a ducktap, the player takes off whatever the legs do, unless they stay down.
    if (!player_.ducking) add_take_offs(Legs::stand);
    if (player_.ducked) {
      add_three_ways(Legs::duck);
      add_three_ways(Legs::duck_jump);
    } else if (state_.contact_ms > 0 || (player_.ducking && player_.duck_timer < 1000)) {
      add_strafe(0, Legs::duck);
    }
    if (state_.contact_ms > 0) add_along_surface(state_.contact_normal(), Legs::stand);
  }

  // Ducked under something, or over it: standing up has to wait.
  bool must_stay_ducked() const {
    return player_.ducked && !player_.on_ground() &&
           transition_.stepper.surroundings(player_.position)
               .scene.inside_solid(Hull::standing, player_.position);
  }

  void add_near_something(Legs hop, bool stays_ducked) {
    const Scene& near = transition_.stepper.surroundings(player_.position).scene;
    const Goal& goal = transition_.scenario.goal;
    const double drop = transition_.scenario.settings.gravity * seconds_ * seconds_ / 2 + 2;
    const Vec3f end = r(player_.position + player_.velocity * seconds_ - Vec3{0, 0, drop});
    const Trace ahead = trace(near, player_.hull(), player_.position, end);
    const bool lands = ahead.normal.z >= kFloorNormal;
    const bool collides = ahead.fraction < 1 && !lands;

    add_steering(stays_ducked ? ducked_hop() : hop);
    if (lands && !stays_ducked) add_take_offs(hop);
    const bool may_slow_down = is_over_cap() && !stays_ducked;
    if (lands &&
        (speed_ < transition_.sprint.take_off_speed * 1.1 || may_slow_down || goal.arrival.on_ground)) {
      add_three_ways(Legs::stand);
    }
    // A slow player who rises past a ledge is put on it with no warning, and should then run, not hop.
    const bool may_be_caught = player_.ducked || (collides && player_.velocity.z > 0);
    if (!lands && may_be_caught && speed_ < transition_.sprint.take_off_speed * 0.8)
      add_strafe(0, player_.ducked ? Legs::duck : Legs::stand);
    // Ducking in the air is instant, so it need not be tried before something is in the way.
    const bool surfs = state_.contact_ms > 0 && state_.contact[2] > 1;
    if (!stays_ducked && (player_.ducked || (ahead.fraction < 1 && (!surfs || random_.chance(0.25))))) {
      add_three_ways(ducked_hop());
    }
    const Settings& settings = transition_.scenario.settings;
    const double landing_speed = settings.gravity * player_.gravity_scale * seconds_ - player_.velocity.z;
    const bool fall_matters =
        goal.max_fall_damage != kUnlimited || settings.rules().fall_damage(landing_speed) >= player_.health;
    if (player_.velocity.z < -500 && fall_matters && (lands || player_.ducked)) {
      add_three_ways(Legs::jumpbug);
    }
    if (collides || state_.contact_ms > 0) {
      add_along_surface(collides ? Vec3(ahead.normal) : state_.contact_normal(),
                        stays_ducked ? ducked_hop() : hop);
    }
    if (player_.water_level > 0) add_three_ways(Legs::hold_jump);
  }

  // Pushes into a wall or a ramp: the wallstrafe, the push that holds the height, and others between.
  void add_along_surface(const Vec3& normal, Legs legs) {
    if (horizontal_length(normal) < 0.1 || normal.z < -0.1) return;
    const bool walks = player_.on_ground();
    const frame::Push push = key_push(transition_.scenario, walks, player_.ducked);
    const int into = cross(player_.velocity, normal).z > 0 ? -kQuarterTurn : kQuarterTurn;
    const auto add_along = [&](double along) {
      add_strafe(into, legs, along - transition_.driver.best_along(walks, player_.ducked));
    };
    add_along(speed_ * frame::wallstrafe_cosine(push, speed_));
    add_along(random_.uniform(0, push.limit));
    if (normal.z < 0.01) return;
    const double hold = transition_.scenario.settings.gravity * transition_.driver.rules().tau *
                        horizontal_length(normal) / normal.z;
    if (const auto cosine = frame::balance_cosine(push, speed_, hold)) add_along(speed_ * *cosine);
    add_along(random_.uniform(-std::min(push.size, 60.0), push.limit / 2));
  }

  void add_swimming() {
    const Vec3 aim = way_to_go();
    const std::uint16_t heading = heading_along(aim);
    const int climb =
        static_cast<std::int16_t>(heading_along({horizontal_length(aim), aim.z, 0})) * 360 / kAngleSteps;
    const auto add_stroke = [&](int turn, int pitch, Legs legs) {
      add({static_cast<std::uint16_t>(heading + turn), 0,
           static_cast<std::int8_t>(std::clamp(pitch, -89, 89)), Steer::face, legs});
    };
    for (const Legs legs : {Legs::stand, Legs::hold_jump}) {
      add_stroke(0, legs == Legs::stand ? -climb : 0, legs);
      const int turn = up_to(kQuarterTurn / 2);
      add_stroke(turn, up_to(30) - climb, legs);
      add_stroke(course_ - heading, up_to(89), legs);
    }
    add_stroke(0, up_to(45) - climb, Legs::stand);
    const int any_turn = up_to(2 * kQuarterTurn);
    add_stroke(any_turn, up_to(89), Legs::stand);
    add_stroke(0, -climb, Legs::duck);
  }

  void add_climbing() {
    const Scene& scene = transition_.scenario.scene();
    for (const Ladder& ladder : scene.ladders) {
      if (ladder.bounds.distance(player_.position) > 40 + speed_ * seconds_) continue;
      const Vec3f normal = trace(scene, ladder.body, Hull::point, player_.position, ladder.centre).normal;
      const std::uint16_t into =
          heading_along(horizontal_length(normal) > 0 ? -normal : ladder.centre - player_.position);
      const auto askew = [&] { return static_cast<std::uint16_t>(into + up_to(kQuarterTurn / 2)); };
      add({into, 0, -89, Steer::climb});
      add({into, 0, 89, Steer::climb});
      if (player_.position.z + kClimbSpeed * seconds_ > ladder.bounds.max.z + 18) {
        for (const int side : {-1, 1})
          add({into, 0, static_cast<std::int8_t>(side * (85 - random_.below(35))), Steer::mantle});
      }
      add({askew(), 0, static_cast<std::int8_t>(-1 - random_.below(89)), Steer::climb});
      add({askew(), 0, 0, Steer::face});
      add({.heading = into, .steer = Steer::face, .legs = Legs::hold_jump});
      return;
    }
  }

  const Estimator* estimator_;
  Vec3 aim_;
  const Transition& transition_;
  const SearchState& state_;
  const Player& player_;
  std::vector<Control>& out_;
  Random random_;
  double seconds_;
  double speed_;
  std::uint16_t course_;
};

}  // namespace

void list_controls(const Transition& transition, const Estimator& estimator, const SearchState& state,
                   int frames, bool is_in_the_open, std::vector<Control>& out) {
  Menu(transition, &estimator, {}, state, frames, out).fill(is_in_the_open);
}

void list_controls(const Transition& transition, const Vec3& aim, const SearchState& state, int frames,
                   std::vector<Control>& out) {
  Menu(transition, nullptr, aim, state, frames, out).fill(false);
}

Control default_control(const Transition& transition, const Estimator& estimator, const SearchState& state) {
  const double speed = horizontal_length(state.player.velocity);
  const Control::Legs legs = speed < transition.sprint.take_off_speed
                                 ? Control::Legs::stand
                                 : hop_at(speed, transition.scenario.settings);
  return within_rules({.heading = heading_along(estimator.cost_to_go(state).aim), .legs = legs},
                      transition.scenario);
}

Control vary_control(Control control, Random random) {
  if (control.steer == Control::Steer::scripted) return control;
  // Sizes are spread evenly over several orders of magnitude.
  const auto amount = [&] {
    const double size = random.uniform(-1, 1);
    return size / (1 << random.below(7));
  };
  const double kind = random.uniform();
  if (kind < 0.7) control.heading += static_cast<int>(amount() * kAngleSteps / 12);
  if (kind > 0.97) {
    control.bite /= 2;
  } else if (kind > 0.25 && control.steer == Control::Steer::strafe) {
    control.bite = bite_of(control.bite / Control::kBitesPerUnit + amount() * 64);
  } else if (kind > 0.4) {
    control.pitch =
        static_cast<std::int8_t>(std::clamp(control.pitch + static_cast<int>(amount() * 60), -89, 89));
  }
  return control;
}

}  // namespace strafeopt::goldsrc
