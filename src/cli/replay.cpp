#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/run_outputs.hpp"
#include "core/escape.hpp"
#include "core/files.hpp"
#include "engine/compare.hpp"
#include "engine/input_file.hpp"
#include "report/summary.hpp"

namespace strafeopt::cli {
namespace {

class Replay final : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    scenario_.declare(arguments);
    arguments.positional("INPUTS", inputs_,
                         "A script, a bxt-rs project, a demo, or a trace whose input columns are played");
    demo_.declare(arguments);
    outputs_.declare(arguments);
  }

  ExitStatus run() override {
    const auto problem = scenario_.load();
    auto protected_files = problem->input_files();
    protected_files.emplace_back(inputs_);
    outputs_.check(*problem);
    check_outputs(outputs_.paths(), protected_files);

    const InputFile input = read_input_file(inputs_, demo_.reading());
    const std::string text = input.text();
    const Run run = input.replay(*problem);
    warn(run.warnings);
    const Comparison others = outputs_.pictures.report.empty() ? Comparison{} : baselines(*problem, {});
    outputs_.write(*problem, text, inputs_,
                   {.name = escape_name(std::filesystem::path(inputs_).filename().string()),
                    .run = run,
                    .is_bounded = !others.bound || is_bounded(*problem, text, inputs_, run)},
                   others);
    const auto builds = demo_.as_recorded ? std::vector<Standing>() : problem->other_builds(text, inputs_);
    Json json = run_json(run);
    add_other_builds(json, builds);
    print(scenario_.json ? json_text(json) : run_text(run) + other_builds_text(builds));
    return run.miss ? kNegative : kDone;
  }

 private:
  ScenarioArguments scenario_;
  DemoArguments demo_;
  RunOutputs outputs_;
  std::string inputs_;
};

}  // namespace

std::unique_ptr<Subcommand> replay_command() { return std::make_unique<Replay>(); }

}  // namespace strafeopt::cli
