#include "goldsrc/theory/policies/angle.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <numbers>

#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "formats/scenario.hpp"
#include "report/summary.hpp"

namespace strafeopt::cli {
namespace {

using goldsrc::AngleAnswer;
using goldsrc::AngleKind;
using goldsrc::AngleQuestion;

// In the order of AngleKind.
std::vector<std::string> angle_kinds() {
  return {"max-accel", "max-turn", "max-decel", "const-speed", "wallstrafe", "balance"};
}

const char* regime_name(bool whole_push) { return whole_push ? "whole" : "limited"; }

double in_degrees(double radians) { return radians * 180 / std::numbers::pi; }

// What the rounding to a yaw loses, in the quantity that the angle is for.
struct RoundingCost {
  double amount = 0;
  const char* of = "";
};

RoundingCost rounding_cost(AngleKind kind, const AngleAnswer& answer) {
  const auto& [ideal, yaw, sent, roots] = answer;
  if (kind == AngleKind::max_turn) return {std::abs(ideal.turn - sent.turn), "turn"};
  if (kind == AngleKind::balance)
    return {std::abs(ideal.sideways_push - sent.sideways_push), "sideways push"};
  return {std::abs(ideal.next_speed - sent.next_speed), "speed"};
}

Json answer_json(AngleKind kind, const AngleAnswer& answer) {
  const RoundingCost cost = rounding_cost(kind, answer);
  Json json{{"theta", answer.ideal.theta},
            {"next_speed", answer.ideal.next_speed},
            {"turn", answer.ideal.turn},
            {"regime", regime_name(answer.ideal.whole_push)},
            {"best_yaw",
             {{"yaw", answer.yaw * goldsrc::kDegreesPerStep},
              {"steps", answer.yaw},
              {"theta", answer.sent.theta},
              {"next_speed", answer.sent.next_speed},
              {"cost", cost.amount},
              {"cost_in", cost.of}}}};
  for (const frame::BalanceRoot& root : answer.roots) {
    json["roots"].push_back({{"theta", in_degrees(root.theta)},
                             {"next_speed", root.next_speed},
                             {"regime", regime_name(root.whole_push)}});
  }
  return json;
}

std::string answer_text(AngleKind kind, const AngleAnswer& answer) {
  const auto& [ideal, yaw, sent, roots] = answer;
  std::string text = summary_row("theta", fmt::format("{:.4f} degrees from the velocity ({} push)",
                                                      ideal.theta, regime_name(ideal.whole_push)));
  text += summary_row("next speed", fmt::format("{:.4f}", ideal.next_speed));
  if (kind < AngleKind::wallstrafe) text += summary_row("turn", fmt::format("{:.4f} degrees", ideal.turn));
  for (const frame::BalanceRoot& root : roots) {
    text +=
        summary_row("root", fmt::format("{:.4f} degrees ({} push), next speed {:.4f}", in_degrees(root.theta),
                                        regime_name(root.whole_push), root.next_speed));
  }
  text += summary_row("best yaw", fmt::format("{:.4f} degrees (step {}), next speed {:.4f}",
                                              yaw * goldsrc::kDegreesPerStep, yaw, sent.next_speed));
  const RoundingCost cost = rounding_cost(kind, answer);
  return text + summary_row("rounding", fmt::format("costs {:.6f} of {}", cost.amount, cost.of));
}

std::string remedies_text(const goldsrc::RampRemedies& remedies) {
  std::string text;
  const auto add = [&](const char* what, std::optional<double> value, bool least) {
    if (!value) return;
    // Rounded to the side that holds.
    const double shown = (least ? std::ceil(*value * 100) : std::floor(*value * 100)) / 100;
    text += summary_row(text.empty() ? "it needs" : "or",
                        fmt::format("{} {:.2f} or {}", what, shown, least ? "more" : "less"));
  };
  add("--slope", remedies.least_slope, true);
  add("sv_airaccelerate", remedies.least_air_accelerate, true);
  add("--speed", remedies.least_speed, true);
  add("sv_gravity", remedies.most_gravity, false);
  return text.empty() ? summary_row("it needs", "sv_gravity 0 or more") : text;
}

class Angle final : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    constexpr double kLargest = Value::kLargest;
    arguments.choice("KIND", kind_, angle_kinds(), "What the angle is for");
    arguments.number("--speed", speed_, 0, kLargest, "The horizontal speed before the frame; required");
    arguments.flag("--ground", ground_, "On the ground, with friction, and not in the air");
    arguments.number("--slope", slope_, 0, 89, "For balance: the ramp normal's degrees above the horizontal");
    arguments.choice("--method", method_, {"brent", "companion"}, "For balance: how to find the roots");
    arguments.number("--heading", heading_, -360, 360,
                     "The yaw of the velocity, for the best yaw; 0 by default");
    arguments.number("--wish-speed", wish_speed_, 0, kLargest, "The size of the input, if below sv_maxspeed");
    arguments.repeated("--set", "KEY=VALUE", overrides_, "Change a setting, as in game.sv_airaccelerate=100");
    declare_json(arguments, json_);
  }

  ExitStatus run() override {
    const AngleQuestion question = read_question();
    warn_of_limits(question);
    if (const auto answer = goldsrc::answer_angle(question)) {
      print(json_ ? json_text(answer_json(question.kind, *answer)) : answer_text(question.kind, *answer));
      return kDone;
    }
    question.kind == AngleKind::balance ? explain_lost_ramp(question) : explain_lost_speed(question);
    return kNegative;
  }

 private:
  AngleQuestion read_question() const {
    const auto kinds = angle_kinds();
    const auto kind = static_cast<AngleKind>(std::find(kinds.begin(), kinds.end(), kind_) - kinds.begin());
    if (!speed_) throw InputError({"angle"}, "the speed is missing", "add, for example, --speed 500");
    if (kind == AngleKind::balance && !slope_)
      throw InputError({"angle balance"}, "the slope is missing", "add, for example, --slope 30");
    if (kind != AngleKind::balance && slope_)
      throw InputError({"--slope"}, "only balance has a slope", "leave it out");
    if (kind == AngleKind::balance && ground_)
      throw InputError({"--ground"}, "a surfer is in the air", "leave it out");

    Value::parse_scenario("", "angle", overrides_).allow_keys({"game"});
    const goldsrc::Scenario scenario =
        goldsrc::read_scenario(Value::parse_scenario("start.position = [0, 0, 0]", "angle", overrides_));
    const double max_speed = scenario.settings.speed_limit();
    return {
        kind,    scenario.settings,    scenario.frame_ms,
        *speed_, heading_.value_or(0), std::min(wish_speed_.value_or(max_speed), max_speed),
        ground_, slope_.value_or(0),   method_ == "brent" ? frame::Method::brent : frame::Method::companion};
  }

  static void warn_of_limits(const AngleQuestion& question) {
    if (question.frame_ms > goldsrc::kLongestCommandMs)
      warn({"the game splits a frame of over 50 ms; this is the answer for its first part"});
    if (question.speed > question.settings.max_velocity)
      warn({"the limit of sv_maxvelocity is left out of this answer"});
    if (std::sin(question.slope / in_degrees(1)) >= goldsrc::kFloorNormal) {
      warn({"the game treats a slope this gentle as ground, which needs no balancing"});
    }
  }

  void explain_lost_ramp(const AngleQuestion& question) const {
    const goldsrc::RampRemedies remedies = goldsrc::ramp_remedies(question);
    const Json json{{"theta", nullptr},
                    {"next_speed", nullptr},
                    {"roots", Json::array()},
                    {"would_hold",
                     {{"least_slope", optional_json(remedies.least_slope)},
                      {"least_sv_airaccelerate", optional_json(remedies.least_air_accelerate)},
                      {"least_speed", optional_json(remedies.least_speed)},
                      {"most_sv_gravity", optional_json(remedies.most_gravity)}}}};
    print(json_ ? json_text(json)
                : summary_row("theta", "none: this ramp cannot be held") + remedies_text(remedies));
  }

  void explain_lost_speed(AngleQuestion question) const {
    const auto next_speed = [&](AngleKind kind) {
      question.kind = kind;
      return goldsrc::answer_angle(question).value_or(AngleAnswer{}).ideal.next_speed;
    };
    const double least = next_speed(AngleKind::max_decel);
    const double most = next_speed(AngleKind::max_accel);
    const Json json{
        {"theta", nullptr}, {"next_speed", nullptr}, {"least_next_speed", least}, {"most_next_speed", most}};
    print(json_ ? json_text(json)
                : summary_row("theta", "none: no angle keeps this speed") +
                      summary_row("next speed",
                                  fmt::format("{:.4f} at least and {:.4f} at most", least, most)));
  }

  std::string kind_;
  std::string method_ = "brent";
  std::optional<double> speed_;
  std::optional<double> slope_;
  std::optional<double> heading_;
  std::optional<double> wish_speed_;
  std::vector<std::string> overrides_;
  bool ground_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> angle_command() { return std::make_unique<Angle>(); }

}  // namespace strafeopt::cli
