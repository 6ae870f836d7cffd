#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/run_outputs.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "engine/compare.hpp"
#include "engine/goldsrc/problem.hpp"
#include "engine/input_file.hpp"
#include "formats/scenario_template.hpp"
#include "report/page.hpp"

namespace strafeopt::cli {
namespace {

std::unique_ptr<Problem> load_map_or_scenario(const ScenarioArguments& arguments, bool has_runs) {
  if (!has_extension(arguments.path, ".bsp")) return arguments.load();
  auto problem = goldsrc::make_problem(
      goldsrc::map_scenario_to_view(arguments.path, arguments.overrides, has_runs), arguments.path);
  if (has_runs) warn(problem->warnings());
  return problem;
}

class View final : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    scenario_.declare(arguments);
    arguments.positionals("INPUTS", inputs_, "Runs to watch and race: whatever 'replay' takes", false);
    arguments.text("-o,--output", "FILE.html", output_, "Where to write the page", true);
    demo_.declare(arguments);
  }

  ExitStatus run() override {
    const auto problem = load_map_or_scenario(scenario_, !inputs_.empty());
    if (output_.empty()) throw InputError({"-o"}, "the page has no name", "write, for example, -o view.html");
    auto protected_files = problem->input_files();
    protected_files.insert(protected_files.end(), inputs_.begin(), inputs_.end());
    check_outputs({{output_, ".html"}}, protected_files);

    std::vector<SourceScript> scripts;
    Comparison comparison{.higher_is_better = problem->higher_is_better()};
    for (const std::string& file : inputs_) {
      const InputFile input = read_input_file(file, demo_.reading());
      scripts.push_back({input.text(), file});
      comparison.rows.push_back({name_of_run(file), input.replay(*problem)});
      warn(comparison.rows.back().run.warnings);
    }
    write_atomically(output_, page(*problem, scripts, comparison));
    print(scenario_.json ? json_text({{"page", output_}}) : summary_row("wrote", one_line(output_)));
    return kDone;
  }

 private:
  // The file's own name, unless another input shares it.
  std::string name_of_run(const std::string& file) const {
    const auto name = std::filesystem::path(file).filename();
    const auto shares_it = [&](const std::string& other) {
      return std::filesystem::path(other).filename() == name;
    };
    return std::count_if(inputs_.begin(), inputs_.end(), shares_it) == 1
               ? name.string()
               : path_from(std::filesystem::path(output_).parent_path(), file);
  }

  std::string page(const Problem& problem, const std::vector<SourceScript>& scripts,
                   const Comparison& comparison) const {
    const auto world = problem.view(scripts, std::filesystem::path(output_).parent_path());
    if (world) warn(world->warnings);
    if (!scripts.empty()) return view_page(picture_of(problem, comparison.rows), comparison, world);
    if (!world) {
      throw InputError({scenario_.path}, "this scenario's model is drawn only around a run",
                       "name a script after the scenario");
    }
    return view_page({std::filesystem::path(scenario_.path).stem().string()}, {}, world);
  }

  ScenarioArguments scenario_;
  DemoArguments demo_;
  std::vector<std::string> inputs_;
  std::string output_;
};

}  // namespace

std::unique_ptr<Subcommand> view_command() { return std::make_unique<View>(); }

}  // namespace strafeopt::cli
