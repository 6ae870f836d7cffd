#include "engine/batch/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/sha256.hpp"
#include "core/text.hpp"

namespace strafeopt::batch {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostJobs = 1'000'000;

std::string file_name_part(std::string_view text, std::size_t longest) {
  std::string part(text.substr(0, longest));
  for (char& letter : part) {
    const char lower = static_cast<char>(letter | 0x20);
    const bool inner = &letter != part.data() && (letter == '.' || letter == '-');
    if (!inner && !(lower >= 'a' && lower <= 'z') && !(letter >= '0' && letter <= '9')) letter = '_';
  }
  return part;
}

std::vector<fs::path> expand_pattern(const std::string& pattern) {
  std::error_code ignored;
  if (fs::exists(pattern, ignored)) return {pattern};
  std::vector<fs::path> paths = matching_paths(pattern);
  // A missing file is a job that fails, and the others go on.
  if (paths.empty() && pattern.find_first_of("*?[") == std::string::npos) return {pattern};
  if (paths.empty()) throw InputError({pattern}, "nothing matches this pattern", "check the path");
  return paths;
}

void add_scenarios_at(const fs::path& given, std::set<fs::path>& files) {
  const fs::path path = fs::absolute(given).lexically_normal();
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) {
    files.insert(path);
    return;
  }
  std::vector<fs::path> scenarios;
  std::vector<fs::path> maps;
  for (fs::recursive_directory_iterator entry(path, fs::directory_options::skip_permission_denied), end;
       entry != end; ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory(ignored)) {
      if (has_extension(entry->path(), ".toml")) scenarios.push_back(entry->path());
      if (has_extension(entry->path(), ".bsp")) maps.push_back(entry->path());
    }
  }
  // Maps that lie beside scenarios are there for those to name.
  const auto& found = scenarios.empty() ? maps : scenarios;
  if (found.empty())
    throw InputError({given.string()}, "this folder holds no scenario and no map",
                     "name one with .toml or .bsp files");
  files.insert(found.begin(), found.end());
}

// The last `count` parts of the path.
std::string path_ending(fs::path path, std::ptrdiff_t count) {
  if (has_extension(path, ".toml")) path.replace_extension();
  fs::path ending;
  const auto skipped = std::max<std::ptrdiff_t>(0, std::distance(path.begin(), path.end()) - count);
  for (auto part = std::next(path.begin(), skipped); part != path.end(); ++part) ending /= *part;
  return ending.generic_string();
}

// The start of a file's name, and the swept keys and values for its hash.
std::pair<std::string, std::string> name_parts(const Job& job, const std::vector<Sweep>& sweeps) {
  std::map<std::string, std::string> by_key;
  for (std::size_t i = 0; i < sweeps.size(); ++i) by_key[sweeps[i].key] = job.values[i];
  std::string readable = file_name_part(job.scenario.name, 48);
  std::string swept;
  for (const auto& [key, value] : by_key) {
    swept += fmt::format("{0}{1}{0}{2}", '\0', key, value);
    if (readable.size() < 100) readable += "-" + file_name_part(value, 24);
  }
  return {readable, swept};
}

}  // namespace

std::size_t Plan::size() const {
  double count = static_cast<double>(scenarios.size()) * solvers.size() * seeds.size();
  for (const Sweep& sweep : sweeps) count *= sweep.follows ? 1 : sweep.values.size();
  if (count > kMostJobs) {
    throw InputError({"batch"},
                     fmt::format("this comes to {:.0f} jobs, and the limit is {}", count, kMostJobs),
                     "sweep fewer values, or make several batches");
  }
  return static_cast<std::size_t>(count);
}

Job Plan::job(std::size_t index) const {
  const auto take = [&index](const auto& choices) {
    const std::size_t choice = index % choices.size();
    index /= choices.size();
    return choices[choice];
  };
  Job job{.values = std::vector<std::string>(sweeps.size()), .overrides = overrides};
  job.seed = take(seeds);
  job.solver = take(solvers);
  for (std::size_t i = sweeps.size(); i-- > 0;) {
    const auto& values = sweeps[i].values;
    job.values[i] = sweeps[i].follows ? values[index % values.size()] : take(values);
  }
  job.scenario = take(scenarios);

  for (std::size_t i = 0; i < sweeps.size(); ++i)
    job.overrides.push_back(sweeps[i].key + "=" + job.values[i]);
  const auto [readable, swept] = name_parts(job, sweeps);
  job.name = fmt::format("{}-{}-s{}-{}", readable, file_name_part(job.solver, 24), job.seed,
                         sha256(job.scenario.name + '\0' + job.solver + swept).substr(0, 12));
  return job;
}

std::string Plan::problem_name(const Job& job) const {
  const auto [readable, swept] = name_parts(job, sweeps);
  return readable + "-" + sha256(job.scenario.name + swept).substr(0, 12);
}

std::vector<ScenarioFile> find_scenarios(const std::vector<std::string>& paths) {
  std::set<fs::path> files;
  for (const std::string& pattern : paths) {
    for (const fs::path& path : expand_pattern(pattern)) add_scenarios_at(path, files);
  }
  std::vector<ScenarioFile> scenarios;
  for (std::ptrdiff_t depth = 1; !files.empty(); ++depth) {
    std::map<std::string, std::vector<fs::path>> by_name;
    for (const fs::path& file : files)
      by_name[depth > 64 ? file.string() : path_ending(file, depth)].push_back(file);
    for (const auto& [name, namesakes] : by_name) {
      if (namesakes.size() > 1) continue;
      scenarios.push_back({name, namesakes.front()});
      files.erase(namesakes.front());
    }
  }
  std::sort(scenarios.begin(), scenarios.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
  return scenarios;
}

std::vector<std::uint64_t> parse_seeds(const std::string& text) {
  const std::string option = "--seeds " + text;
  std::set<std::uint64_t> seeds;
  for (const std::string& item : parse_list(option, text)) {
    const auto ends = split(item, '-');
    const double first = parse_number(ends.front()).value_or(-1);
    const double last = parse_number(ends.back()).value_or(-1);
    if (ends.size() > 2 || first < 0 || last < first || last > 1e15 || first != std::floor(first) ||
        last != std::floor(last) || last - first + seeds.size() > kMostJobs) {
      throw InputError({option}, "this is not a list of up to a million seeds",
                       "write whole numbers and ranges, as in 0,5,10-19");
    }
    for (auto seed = static_cast<std::uint64_t>(first); seed <= static_cast<std::uint64_t>(last); ++seed)
      seeds.insert(seed);
  }
  return {seeds.begin(), seeds.end()};
}

}  // namespace strafeopt::batch
