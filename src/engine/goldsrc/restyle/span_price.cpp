#include "engine/goldsrc/restyle/span_price.hpp"

#include "hltas/play/angles.hpp"

namespace strafeopt::goldsrc::hltas {
namespace {

// In milliseconds, for one of each unit.
struct SpanPrices {
  double line = 2;
  // Of the route's speed. A surplus is worth less, since the way ahead may have no use for it.
  double share_slower = 1000;
  double share_faster = 300;
  // Of the time that the route takes over the distance. A jump lasts as long from further back, and falls
  // short.
  double msec_behind = 1.5;
  double msec_ahead = 0.7;
  double msec_aside = 0.3;
  double squared_msec_apart = 0.0075;
  double squared_radian_askew = 100;
  double other_stance = 10;
  double msec_of_stamina = 0.1;
  // In the air.
  double unit_below = 4;
  double unit_above = 1;
  double vertical_speed = 0.3;
  // At the higher fidelities.
  double unit_apart = 5;
  double velocity_apart = 2;
  double msec_early = 3;
};
constexpr SpanPrices kPrices;

// The route is taken to be at least this fast, so that a unit near a standstill has a bounded price.
constexpr double kLeastPricedSpeed = 150;
constexpr int kLongestTakeoffMsec = 60;

// A faster landing may meet the bunnyhop cap. So where the route soon takes off again, the speeds are
// compared after its commands for that.
double speed_price(const Scenario& scenario, const KnownRoute& route, int frame, const Game& game) {
  const int latest = std::min(route.frames(), frame + 1 + route.frames_in(kLongestTakeoffMsec));
  int takeoff = frame;
  while (takeoff < latest && route.at(takeoff).player.on_ground()) ++takeoff;
  if (route.at(takeoff).player.on_ground()) takeoff = frame;
  SimState state{game.player, game.world_state};
  const double turn = heading_of(game.player.velocity) - heading_of(route.at(frame).player.velocity);
  for (int next = frame + 1; next <= takeoff; ++next) {
    Command command = route.at(next).command;
    command.yaw += whole_steps(turn * kStepsPerRadian);
    step(*scenario.world, scenario.settings, state, command);
  }
  // A ramp trades one direction of the velocity for another.
  const auto speed_of = route.at(frame).events.has(kHitRamp) ? length : horizontal_length;
  const double known = speed_of(route.at(takeoff).player.velocity);
  const double slower = (known - speed_of(state.player.velocity)) / std::max(known, kLeastPricedSpeed);
  return slower * (slower > 0 ? kPrices.share_slower : kPrices.share_faster);
}

double place_price(const Player& player, const Player& known) {
  const double speed = std::max(horizontal_length(known.velocity), kLeastPricedSpeed);
  const Vec3 ahead = horizontal(known.velocity) * (1 / speed);
  const Vec3 offset_msec = horizontal(player.position - known.position) * (1000 / speed);
  const double lead = dot(offset_msec, ahead);
  return kPrices.msec_aside * length(offset_msec - ahead * lead) -
         (lead > 0 ? kPrices.msec_ahead : kPrices.msec_behind) * lead +
         kPrices.squared_msec_apart * dot(offset_msec, offset_msec);
}

// A turn takes longer at speed. The chord stands for the angle, so that no price hangs on an arctangent.
double heading_price(const Player& player, const Player& known) {
  const Vec3 chord = unit(horizontal(player.velocity)) - unit(horizontal(known.velocity));
  return kPrices.squared_radian_askew * dot(chord, chord) *
         std::min(horizontal_length(known.velocity) / 300, 4.0);
}

// All that decides how high the player will be.
double height_price(const Player& player, const Player& known) {
  const bool same_stance = player.ducked == known.ducked && player.ducking == known.ducking;
  const double posture =
      (same_stance ? 0 : kPrices.other_stance) + kPrices.msec_of_stamina * (player.stamina - known.stamina);
  if (player.on_ground() && known.on_ground()) return posture;
  const double below = known.position.z - player.position.z;
  return posture + (below > 0 ? kPrices.unit_below : -kPrices.unit_above) * below +
         kPrices.vertical_speed * std::abs(player.velocity.z - known.velocity.z);
}

}  // namespace

double span_price(const Scenario& scenario, const KnownRoute& route, const Span& span, const LineRun& run,
                  Fidelity fidelity) {
  const Goal& goal = scenario.goal;
  double price = kPrices.line * run.lines;
  if (run.verdict == Verdict::reached)
    return price + scenario.frame_ms * (goal.objective ? goal.objective->cost(run.score) : run.score);
  const Player& player = run.game.player;
  const Player& known = route.at(span.last).player;
  price += (goal.is_timed() ? run.progress.timer_ms : run.msec) +
           speed_price(scenario, route, span.last, run.game) + place_price(player, known) +
           heading_price(player, known) + height_price(player, known);
  if (fidelity >= Fidelity::close) {
    price += kPrices.unit_apart * length(player.position - known.position) +
             kPrices.velocity_apart * length(player.velocity - known.velocity);
  }
  if (fidelity == Fidelity::punctual)
    price += kPrices.msec_early * std::max(0, span.last - run.progress.frame) * scenario.frame_ms;
  return price;
}

}  // namespace strafeopt::goldsrc::hltas
