#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "report/summary.hpp"

namespace strafeopt::cli {
namespace {

Json verification_json(const Verification& result) {
  Json json{{"frames", result.frames},
            {"exact_frames", result.exact_frames},
            {"first_difference", nullptr},
            {"max_position_error", result.max_position_error}};
  if (const auto& first = result.first_difference) {
    json["first_difference"] = {{"frame", first->frame},
                                {"field", first->field},
                                {"recorded", first->recorded},
                                {"simulated", first->simulated}};
  }
  return json;
}

std::string verification_text(const Verification& result) {
  std::string text = summary_row("exact", fmt::format("{} of {} frames", result.exact_frames, result.frames));
  if (const auto& first = result.first_difference) {
    text +=
        summary_row("differs", fmt::format("first on frame {}, {}: recorded {:.9g}, simulated {:.9g}",
                                           first->frame, first->field, first->recorded, first->simulated));
  }
  return text + summary_row("position", fmt::format("off by {:.6g} at most", result.max_position_error));
}

class Verify final : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    scenario_.declare(arguments);
    arguments.positional("RECORDING", recording_, "A trace .csv");
    arguments.flag("--each-frame", each_frame_, "Start every frame from the recorded state");
  }

  ExitStatus run() override {
    const Verification result = scenario_.load()->verify(recording_, each_frame_);
    print(scenario_.json ? json_text(verification_json(result)) : verification_text(result));
    return result.first_difference ? kNegative : kDone;
  }

 private:
  ScenarioArguments scenario_;
  std::string recording_;
  bool each_frame_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> verify_command() { return std::make_unique<Verify>(); }

}  // namespace strafeopt::cli
