#include "cli/common.hpp"

#include <cstdio>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

#include "core/error.hpp"
#include "core/escape.hpp"
#include "core/files.hpp"

namespace strafeopt::cli {

void ScenarioArguments::declare(Arguments& arguments, bool names_maps) {
  arguments.positional("SCENARIO", path,
                       "A .toml file with the world, the start and the goal, or a .bsp map");
  arguments.repeated("--set", "KEY=VALUE", overrides,
                     "Override a scenario key, as in game.sv_airaccelerate=100");
  declare_rules(arguments, overrides);
  if (names_maps) declare_campaign(arguments, overrides);
  declare_json(arguments, json);
}

std::unique_ptr<Problem> ScenarioArguments::load() const {
  auto problem = load_problem(path, overrides);
  warn(problem->warnings());
  return problem;
}

std::unique_ptr<Problem> ScenarioArguments::load_with_goal() const {
  auto problem = load();
  if (!problem->has_goal()) {
    throw InputError({path}, "the scenario has no goal",
                     "add a [goal] table with 'reach', 'maximize', 'press', 'touch', 'timer' or 'level'");
  }
  return problem;
}

void declare_rules(Arguments& arguments, std::vector<std::string>& overrides) {
  arguments.override_choice("--rules", "game.rules", {"half-life", "cs"}, overrides,
                            "The game whose movement to use; short for --set game.rules=...");
  arguments.override_flag("--human", "player.human", overrides,
                          "Keep to what a person can do; short for --set player.human=true");
}

void declare_campaign(Arguments& arguments, std::vector<std::string>& overrides) {
  arguments.override_text("--from", "MAP", "start.from", false, overrides,
                          "Half-Life: start where a player who came from this map would be");
  arguments.override_text("--to", "MAP", "goal.level", false, overrides,
                          "Half-Life: the goal is that this map begins");
  arguments.override_text("--via", "MAP,...", "goal.via", true, overrides,
                          "Maps to go through on the way to --to");
  arguments.override_text("--items", "ITEM,...", "start.items", true, overrides,
                          "What the player starts with: suit, crowbar, gauss");
  arguments.override_seconds("--assume-cues", "world.assume_cues", overrides,
                             "Let every monster's sequence without a cue end after this long");
}

void declare_json(Arguments& arguments, bool& json) {
  arguments.flag("--json", json, "Print one JSON object, and nothing else, on standard output");
}

void print(const std::string& given) {
  const std::string text = printable(given);
#ifdef _WIN32
  // The same bytes as on Linux.
  _setmode(_fileno(stdout), _O_BINARY);
#endif
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw InputError({"standard output"}, "cannot write the result", "send it somewhere that has room");
  }
}

void warn(const std::vector<std::string>& warnings) {
  for (const auto& warning : warnings) complain("warning: " + printable_line(warning) + '\n');
}

void complain(const std::string& text) { std::fputs(printable(text).c_str(), stderr); }

void check_outputs(const std::vector<OutputName>& outputs, std::vector<std::filesystem::path> inputs) {
  for (const auto& [output, extension] : outputs) {
    if (output.empty()) continue;
    for (const auto& taken : inputs) {
      if (!same_file(output, taken)) continue;
      throw InputError({output}, "this output would overwrite an input or another output",
                       "give it another name");
    }
    std::error_code ignored;
    if (std::filesystem::is_directory(output, ignored))
      throw InputError({output}, "this is a folder", "name a file");
    if (!std::filesystem::is_directory(std::filesystem::absolute(output, ignored).parent_path(), ignored)) {
      throw InputError({output}, "the folder for this output does not exist", "create it first");
    }
    check_extension(output, extension);
    check_writable(output);
    inputs.emplace_back(output);
  }
}

}  // namespace strafeopt::cli
