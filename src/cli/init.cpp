#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "core/files.hpp"
#include "formats/demo/read.hpp"
#include "formats/demo/scenario.hpp"
#include "formats/scenario_template.hpp"
#include "report/summary.hpp"

namespace strafeopt::cli {
namespace {

class Init final : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.positional("MAP", map_,
                         "A Half-Life .bsp, or a demo to take the settings, start and goal from");
    arguments.text("--map", "FILE.bsp", demo_map_, "A demo's map, if it is not beside the demo");
    arguments.text("-o,--output", "FILE.toml", output_, "The new scenario; named after the map by default");
    declare_rules(arguments, rules_);
    declare_json(arguments, json_);
  }

  ExitStatus run() override {
    namespace fs = std::filesystem;
    if (output_.empty()) output_ = fs::path(map_).stem().string() + ".toml";
    const std::string text = scenario_text(fs::absolute(output_).parent_path());
    check_outputs({{output_, ".toml"}}, {map_});
    if (fs::is_regular_file(output_)) {
      throw InputError({output_}, "this file exists already", "name a new one with -o");
    }
    write_atomically(output_, text);
    print(json_ ? json_text({{"scenario", output_}})
                : summary_row("wrote", output_) +
                      summary_row(
                          "next",
                          goldsrc::is_demo(map_)
                              ? "give it and the demo to 'strafeopt verify', then to 'strafeopt compare'"
                              : "set its start and goal, then give it to 'strafeopt solve'"));
    return kDone;
  }

 private:
  std::string scenario_text(const std::filesystem::path& folder) const {
    if (goldsrc::is_demo(map_)) {
      if (!rules_.empty()) throw InputError({"--rules"}, "a demo names its own game", "leave this out");
      const auto scenario = goldsrc::demo_scenario(map_, demo_map_, folder);
      warn(scenario.warnings);
      return scenario.text;
    }
    if (!demo_map_.empty()) throw InputError({"--map"}, "this goes only with a demo", "leave it out");
    const std::filesystem::path map = map_;
    return goldsrc::scenario_template(map, map.is_absolute() ? map : std::filesystem::proximate(map, folder),
                                      rules_);
  }

  std::string demo_map_;
  std::string map_;
  std::vector<std::string> rules_;
  std::string output_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> init_command() { return std::make_unique<Init>(); }

}  // namespace strafeopt::cli
