#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "cli/progress_bar.hpp"
#include "cli/search_arguments.hpp"
#include "cli/stopping.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "report/summary.hpp"

namespace strafeopt::cli {
namespace {

constexpr const char* kMissIsNoProof =
    "a miss is not a proof: the search found no run there, and more effort or another seed may";

// Bisects between a value at which the goal is reached and one at which it is not.
class Threshold final : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    scenario_.declare(arguments, false);
    arguments.text("--key", "KEY", key_, "Any numeric key, as for --set; an item of a list has its number",
                   true);
    arguments.number("--from", from_, -1e6, 1e6, "One end of the values to try");
    arguments.number("--to", to_, -1e6, 1e6, "The other end");
    arguments.number(
        "--step", step_, 1e-6, 1e6,
        "Try only values this far apart; by default the power of ten that gives 100 to 1,000 of them");
    arguments.text("-o,--output", "FILE", output_, "Write the script of the last run that reached the goal");
    search_.declare(arguments);
  }

  ExitStatus run() override {
    if (!from_ || !to_ || *from_ == *to_)
      throw InputError({"threshold"}, "this needs two different ends",
                       "write, for example, --from 200 --to 300");
    start_ = *from_;
    end_ = *to_;
    const auto first = at(start_).load_with_goal();
    load_problem(scenario_.path, at(end_).overrides);
    check_outputs({{output_, first->script_extension()}}, first->input_files());
    stride_ = std::copysign(step_ ? *step_ : default_step(), end_ - start_);
    steps_ = std::max<std::int64_t>(1, std::llround(std::ceil((end_ - start_) / stride_ - 1e-9)));
    bisect();
    if (!output_.empty() && reached_) write_atomically(output_, script_);
    print(scenario_.json ? json_text(json()) : text());
    return reached_ && missed_ ? kDone : kNegative;
  }

 private:
  ScenarioArguments at(double value) const {
    ScenarioArguments changed = scenario_;
    changed.overrides.push_back(fmt::format("{}={}", key_, value));
    return changed;
  }

  double default_step() const {
    const double span = std::abs(end_ - start_);
    double step = 1e-6;
    while (span / step > 1000.5) step *= 10;
    try {
      load_problem(scenario_.path, at(start_ + std::copysign(std::min(step, span), end_ - start_)).overrides);
    } catch (const InputError&) {
      // The key takes only whole numbers.
      return std::max(step, 1.0);
    }
    return step;
  }

  // Rounded, so that the value that is printed is the one that was tried.
  double value_of(std::int64_t index) const {
    const double value = start_ + static_cast<double>(index) * stride_;
    return index == steps_ ? end_ : parse_number(fmt::format("{:.7f}", value)).value_or(value);
  }

  // Nothing if the search was stopped before it could tell.
  std::optional<bool> attempt(std::int64_t index, const search::Options& limits) {
    const double value = value_of(index);
    const auto problem = load_problem(scenario_.path, at(value).overrides);
    SolveOptions options{.search = limits};
    ProgressBar bar;
    options.search.on_progress = [&](double done, std::optional<double> /*cost*/) {
      bar.show(done, fmt::format("{} = {}", one_line(key_), value));
    };
    const Solution solution = problem->solve(options);
    const Run run = problem->replay(solution.script, "the script");
    stopped_early_ = stopped_early_ || solution.stopped_early;
    if (!run.reached && solution.stopped_early) return std::nullopt;
    trials_.push_back({{"value", value}, {"reached", run.reached}, {"score", optional_json(run.score)}});
    (run.reached ? reached_ : missed_) = value;
    if (run.reached) script_ = solution.script;
    return run.reached;
  }

  void bisect() {
    const search::Options limits = search_.options();
    std::int64_t low = 0;
    std::int64_t high = steps_;
    const auto at_low = attempt(low, limits);
    if (stopped_early_ || attempt(high, limits) == at_low) return;
    while (high - low > 1 && !stopped_early_) {
      const std::int64_t middle = (low + high) / 2;
      (attempt(middle, limits) == at_low ? low : high) = middle;
    }
  }

  Json json() const {
    return {{"key", key_},
            {"reached_at", optional_json(reached_)},
            {"missed_at", optional_json(missed_)},
            {"stopped_early", stopped_early_},
            {"note", kMissIsNoProof},
            {"trials", trials_}};
  }

  std::string text() const {
    const auto row = [&](const char* label, std::optional<double> value) {
      return summary_row(label, value            ? fmt::format("at {} = {}", one_line(key_), *value)
                                : stopped_early_ ? "not yet"
                                                 : "at neither end; widen --from and --to");
    };
    return row("reached", reached_) + row("missed", missed_) +
           summary_row("solves",
                       fmt::format("{}{}", trials_.size(), stopped_early_ ? ", then stopped early" : "")) +
           (missed_ ? summary_row("note", kMissIsNoProof) : "");
  }

  ScenarioArguments scenario_;
  SearchArguments search_;
  std::string key_;
  std::string output_;
  std::optional<double> from_;
  std::optional<double> to_;
  std::optional<double> step_;

  double start_ = 0;
  double end_ = 0;
  double stride_ = 0;
  std::int64_t steps_ = 0;
  std::optional<double> reached_;
  std::optional<double> missed_;
  bool stopped_early_ = false;
  std::string script_;
  std::vector<Json> trials_;
};

}  // namespace

std::unique_ptr<Subcommand> threshold_command() { return std::make_unique<Threshold>(); }

}  // namespace strafeopt::cli
