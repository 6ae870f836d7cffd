#include "engine/goldsrc/restyle/span_trial.hpp"

#include "engine/goldsrc/restyle/piece_line.hpp"
#include "goldsrc/game/movement/wish.hpp"
#include "hltas/play/angles.hpp"

namespace strafeopt::goldsrc::hltas {
namespace {

// How long the last piece may go on past its plan.
constexpr int kOvertimeMsec = 300;
// A span may end this far from where the route ends it: to the side, and above or below.
constexpr double kReach = 56;
constexpr double kRise = 24;
// A waypoint that the route passes this late in a span may be left to the next.
constexpr int kWaypointSlackMsec = 30;
// A press is tried on this many frames.
constexpr int kPressWindowMsec = 200;

class SpanPlayer {
 public:
  SpanPlayer(const Scenario& scenario, const KnownRoute& route, const Span& span, const LinePlan& plan,
             LineRun& run, std::vector<Bulk>* lines)
      : scenario_(scenario),
        route_(route),
        span_(span),
        plan_(plan),
        run_(run),
        lines_(lines),
        planned_(plan.frames()),
        press_(span.press) {}

  SpanOutcome play() {
    for (const Piece& piece : plan_.pieces) {
      if (piece.move == Piece::Move::brake) brakes_left_ += piece.frames;
    }
    for (const Piece& piece : plan_.pieces) {
      const int overtime = &piece == &plan_.pieces.back() ? most_overtime() : 0;
      if (!play_piece(piece, piece.frames + overtime)) break;
    }
    return outcome_;
  }

 private:
  int most_overtime() const {
    const auto& objective = scenario_.goal.objective;
    return objective && span_.end == Span::End::goal ? objective->frames : route_.frames_in(kOvertimeMsec);
  }

  // Returns whether the span goes on.
  bool play_piece(const Piece& piece, int frames) {
    Bulk line = line_for(scenario_, route_, span_, piece, run_.game, run_.line);
    const bool brakes = piece.move == Piece::Move::brake;
    const bool accelerates = piece.move == Piece::Move::accelerate;
    for (int frame = 0; frame < frames; ++frame) {
      // In the air, to coast keeps the speed.
      if ((brakes && frame == piece.frames) || (accelerates && is_fast_enough())) line.strafe.reset();
      const bool was_on_ground = run_.game.player.on_ground();
      const Events events = play_frame(line);
      if (!goes_on(events, was_on_ground)) return false;
    }
    if (brakes) brakes_left_ -= piece.frames;
    return true;
  }

  // Whether a strafe would take the speed past what the plan can shed. The air wish speed bounds its push.
  bool is_fast_enough() const {
    const Player& player = run_.game.player;
    if (plan_.final_speed == kUnlimited || player.on_ground()) return false;
    const double limit = plan_.final_speed + brakes_left_ * brake_per_frame(scenario_);
    const double room = std::max(0.0, kAirWishSpeed - brake_per_frame(scenario_));
    return float_dot(player.velocity, player.velocity) + kAirWishSpeed * kAirWishSpeed - room * room >
           limit * limit;
  }

  Events advance(LineRun& run, const Bulk& line) const {
    const Vec3 before = run.game.player.position;
    const Frame frame = run.game.play(line, true);
    if (run.lines == 0 || line != run.line) ++run.lines;
    run.line = line;
    run.msec += frame.command.msec;
    run.verdict = judge(scenario_.goal, run.progress, frame.player, frame.events);
    if (run.verdict == Verdict::reached)
      run.score = score_of(scenario_.goal, scenario_.settings, run.progress, before, frame.player);
    return frame.events;
  }

  bool has_pressed(const LineRun& run, const Events& events) const {
    // A blow of the knife tells only later, by the way that it opens.
    if (press_->button == kNoEntity) return true;
    return events.pressed == press_->button &&
           (!press_->starts_timer || run.progress.timer_start == run.progress.frame);
  }

  std::optional<Events> try_press(const Bulk& line) {
    const int late = elapsed_ - plan_.press_delay;
    if (press_ == nullptr || press_->key == 0 || late < 0 || late > route_.frames_in(kPressWindowMsec))
      return std::nullopt;
    LineRun pressed = run_;
    const Events events = advance(pressed, pressing_line(*press_, line, run_.game.player));
    if (!has_pressed(pressed, events)) return std::nullopt;
    run_ = std::move(pressed);
    press_ = nullptr;
    return events;
  }

  Events play_frame(const Bulk& line) {
    std::optional<Events> events = try_press(line);
    if (!events) events = advance(run_, line);
    if (press_ != nullptr && press_->key == 0 && has_pressed(run_, *events)) press_ = nullptr;
    if (lines_ != nullptr) lines_->push_back(run_.line);
    ++elapsed_;
    return *events;
  }

  bool is_at_end(const Events& events, bool was_on_ground) const {
    switch (span_.end) {
      case Span::End::landing:
        return run_.game.player.on_ground() && 2 * elapsed_ >= span_.frames() &&
               (!was_on_ground || elapsed_ >= planned_);
      case Span::End::teleport:
        return events.has(kTeleported);
      case Span::End::time:
        return elapsed_ >= planned_;
      case Span::End::goal:
        break;
    }
    return false;
  }

  bool has_done_errands() const {
    const int due = span_.last - route_.frames_in(kWaypointSlackMsec);
    return press_ == nullptr && run_.progress.waypoint >= route_.waypoints_at(due);
  }

  bool goes_on(const Events& events, bool was_on_ground) {
    const Player& player = run_.game.player;
    const Vec3 offset = player.position - route_.at(span_.last).player.position;
    const bool is_near = horizontal_length(offset) < kReach && std::abs(offset.z) < kRise;
    // A race may be won a span sooner, but a value that is taken sooner is not the route's.
    const bool may_finish = !scenario_.goal.objective || span_.end == Span::End::goal;
    outcome_.arrives = run_.verdict == Verdict::running
                           ? is_near && has_done_errands() && is_at_end(events, was_on_ground)
                           : run_.verdict == Verdict::reached && may_finish;
    const Vec3 end = route_.place_ahead(span_.first, span_.frames());
    outcome_.closest = std::min(outcome_.closest, length(player.position - end));
    if (outcome_.arrives || run_.verdict != Verdict::running || events.has(kTeleported)) return false;
    const Vec3 astray = player.position - route_.place_ahead(span_.first, std::min(elapsed_, span_.frames()));
    return scenario_.goal.objective || length(astray) < 2 * kReach + 0.1 * horizontal_length(player.velocity);
  }

  const Scenario& scenario_;
  const KnownRoute& route_;
  const Span& span_;
  const LinePlan& plan_;
  LineRun& run_;
  std::vector<Bulk>* lines_;
  int planned_;
  // Null once it is made.
  const KnownRoute::Press* press_;
  int elapsed_ = 0;
  int brakes_left_ = 0;
  SpanOutcome outcome_;
};

}  // namespace

SpanOutcome play_span(const Scenario& scenario, const KnownRoute& route, const Span& span,
                      const LinePlan& plan, LineRun& run, std::vector<Bulk>* lines) {
  if (run.verdict == Verdict::reached) return {true, 0};
  return SpanPlayer(scenario, route, span, plan, run, lines).play();
}

}  // namespace strafeopt::goldsrc::hltas
