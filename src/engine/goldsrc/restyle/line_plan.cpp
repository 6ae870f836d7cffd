#include "engine/goldsrc/restyle/line_plan.hpp"

#include <utility>

namespace strafeopt::goldsrc::hltas {
namespace {

// Makes one change to a plan.
class PlanEditor {
 public:
  PlanEditor(const KnownRoute& route, const Span& span, LinePlan& plan, Random& random)
      : route_(route), span_(span), plan_(plan), pieces_(plan.pieces), random_(random) {}

  void edit() {
    using Edit = void (PlanEditor::*)();
    constexpr std::pair<Edit, int> kEdits[] = {{&PlanEditor::swerve, 20},  {&PlanEditor::swerve_all, 6},
                                               {&PlanEditor::stretch, 14}, {&PlanEditor::shift_end, 14},
                                               {&PlanEditor::remove, 8},   {&PlanEditor::split, 10},
                                               {&PlanEditor::restyle, 12}, {&PlanEditor::pace, 6},
                                               {&PlanEditor::brake, 6},    {&PlanEditor::linger, 4}};
    index_ = random_.below(static_cast<int>(pieces_.size()));
    if (span_.press != nullptr && random_.chance(0.15)) {
      plan_.press_delay += some_frames();
      return;
    }
    int draw = random_.below(100);
    for (const auto& [change, percent] : kEdits) {
      if (draw -= percent; draw < 0) return (this->*change)();
    }
  }

 private:
  Piece& piece() { return pieces_[index_]; }

  // Of either sign, and as likely to be in any octave from `least` up.
  double some(double least, int octaves) {
    const double size = least * (1U << static_cast<unsigned>(random_.below(octaves)));
    const double sign = random_.chance(0.5) ? 1 : -1;
    return sign * size * random_.uniform(1, 2);
  }

  int some_frames() {
    const int sign = random_.chance(0.5) ? 1 : -1;
    return sign * (random_.chance(0.5) ? 1 : 1 + random_.below(route_.frames_in(100)));
  }

  void swerve() {
    const bool tilts = piece().move >= Piece::Move::walk && random_.chance(0.4);
    (tilts ? piece().tilt : piece().swerve) += some(0.25, 7);
  }

  void swerve_all() {
    const double degrees = some(0.25, 5);
    for (Piece& each : pieces_) each.swerve += degrees;
  }

  void stretch() { piece().frames += some_frames(); }

  void shift_end() {
    const int frames = some_frames();
    piece().frames += frames;
    if (index_ + 1 < std::ssize(pieces_)) pieces_[index_ + 1].frames -= frames;
  }

  // A neighbour takes its time.
  void remove() {
    const int heir = index_ + (random_.chance(0.5) ? 1 : -1);
    if (heir >= 0 && heir < std::ssize(pieces_)) pieces_[heir].frames += std::exchange(piece().frames, 0);
  }

  void split() {
    Piece head = piece();
    head.frames = 1 + random_.below(head.frames);
    piece().frames -= head.frames;
    pieces_.insert(pieces_.begin() + index_, head);
    index_ += random_.below(2);
    if (random_.chance(0.5)) return restyle();
    piece().swerve += some(2, 5);
  }

  void restyle() {
    Piece& changed = piece();
    const int what = random_.below(10);
    if (what < 3) {
      changed.move = static_cast<Piece::Move>(random_.below(Piece::kMoves));
    } else if (what < 5) {
      changed.aim = static_cast<Piece::Aim>(random_.below(Piece::kAims));
      changed.swerve = 0;
    } else if (what < 6) {
      changed.aim_frame = std::max(span_.first + 1, changed.aim_frame + 3 * some_frames());
    } else if (what < 8) {
      changed.gait.ducks = !changed.gait.ducks;
    } else {
      changed.gait.takeoff = static_cast<Piece::Takeoff>(random_.below(Piece::kTakeoffs));
    }
  }

  void pace() {
    if (plan_.final_speed == kUnlimited) {
      plan_.final_speed = horizontal_length(route_.at(span_.last).player.velocity);
    } else {
      plan_.final_speed = random_.chance(0.25) ? kUnlimited : plan_.final_speed + some(0.5, 6);
    }
  }

  // One frame more of braking at the end, or one less.
  void brake() {
    if (pieces_.back().move != Piece::Move::brake || pieces_.size() == 1) {
      pieces_.push_back({0, Piece::Move::brake, pieces_.back().gait, Piece::Aim::place, span_.last});
    }
    const int frames = pieces_.back().frames == 0 || random_.chance(0.5) ? 1 : -1;
    pieces_.back().frames += frames;
    pieces_[pieces_.size() - 2].frames -= frames;
  }

  // Some frames on the ground before the takeoff.
  void linger() {
    Piece wait = pieces_.front();
    wait.frames = std::abs(some_frames());
    wait.gait.takeoff = Piece::Takeoff::none;
    pieces_.insert(pieces_.begin(), wait);
  }

  const KnownRoute& route_;
  const Span& span_;
  LinePlan& plan_;
  std::vector<Piece>& pieces_;
  Random& random_;
  int index_ = 0;
};

}  // namespace

int LinePlan::frames() const {
  int sum = 0;
  for (const Piece& piece : pieces) sum += piece.frames;
  return sum;
}

double brake_per_frame(const Scenario& scenario) {
  return scenario.settings.air_accelerate * scenario.settings.speed_limit() * scenario.frame_ms / 1000;
}

LinePlan vary_plan(const KnownRoute& route, const Span& span, LinePlan plan, Random& random) {
  do {
    LinePlan edited = plan;
    PlanEditor(route, span, edited, random).edit();
    std::erase_if(edited.pieces, [](const Piece& piece) { return piece.frames <= 0; });
    if (!edited.pieces.empty()) plan = std::move(edited);
  } while (random.chance(0.4));
  return plan;
}

}  // namespace strafeopt::goldsrc::hltas
