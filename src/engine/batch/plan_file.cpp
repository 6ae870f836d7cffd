#include "engine/batch/plan_file.hpp"

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/escape.hpp"
#include "core/files.hpp"

namespace strafeopt::batch {
namespace {

// Release 0.1 wrote no number, and escaped no names.
constexpr int kPlanFormat = 2;

// JSON holds only UTF-8, and a name or a value may be any bytes.
Json with_each_string(Json json, std::string (*change)(std::string_view)) {
  if (json.is_string()) return change(json.get<std::string>());
  if (!json.is_structured()) return json;
  for (Json& item : json) item = with_each_string(std::move(item), change);
  return json;
}

Json shared_options_json(const Plan& plan) {
  Json json{{"effort", plan.effort},
            {"refine", plan.refine},
            {"time_limit", optional_json(plan.time_limit)},
            {"memory_bytes", plan.memory_bytes}};
  // Left out by default, so that the records of batches without them stay current.
  if (plan.style != Plan{}.style) json["style"] = plan.style;
  if (plan.camera != Plan{}.camera) json["camera"] = plan.camera;
  return json;
}

Json placeless_json(const SavedPlan& saved) {
  const Plan& plan = saved.plan;
  Json json{{"format", kPlanFormat}, {"version", saved.version}, {"scenarios", Json::array()},
            {"set", plan.overrides}, {"sweeps", Json::array()},  {"solvers", plan.solvers},
            {"seeds", plan.seeds}};
  for (std::size_t i = 0; i < plan.scenarios.size(); ++i)
    json["scenarios"].push_back({{"name", plan.scenarios[i].name}, {"sha256", saved.hashes[i]}});
  for (const Sweep& sweep : plan.sweeps) {
    json["sweeps"].push_back({{"key", sweep.key}, {"values", sweep.values}});
    if (sweep.follows) json["sweeps"].back()["follows"] = true;
  }
  json.update(shared_options_json(plan));
  return json;
}

std::filesystem::path whole_path(const std::filesystem::path& folder) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(folder));
}

// Earlier releases kept the whole path too. Of the two, the one that is unchanged, else the one that exists.
std::filesystem::path find_scenario(const Json& entry, const std::filesystem::path& folder,
                                    const HashOf& hash_of) {
  std::filesystem::path old = entry.value("path", "");
  if (!entry.contains("relative")) return old;
  auto moved = (whole_path(folder) / entry.at("relative").get<std::string>()).lexically_normal();
  if (old.empty()) return moved;
  const std::string hash = hash_of(moved);
  if (!hash.empty() && (entry.at("sha256") == hash || hash_of(old).empty())) return moved;
  return old;
}

SavedPlan plan_from(const Json& json, const std::filesystem::path& folder, const HashOf& hash_of) {
  SavedPlan saved{{.overrides = json.at("set"),
                   .solvers = json.at("solvers"),
                   .seeds = json.at("seeds"),
                   .effort = json.at("effort"),
                   .refine = json.at("refine"),
                   .memory_bytes = json.at("memory_bytes")},
                  json.value("version", "0.1.0")};
  for (const Json& entry : json.at("scenarios")) {
    saved.plan.scenarios.push_back({entry.at("name"), find_scenario(entry, folder, hash_of)});
    saved.hashes.push_back(entry.value("sha256", ""));
  }
  for (const Json& sweep : json.at("sweeps"))
    saved.plan.sweeps.push_back({sweep.at("key"), sweep.at("values"), sweep.value("follows", false)});
  saved.plan.style = json.value("style", saved.plan.style);
  saved.plan.camera = json.value("camera", saved.plan.camera);
  if (!json.at("time_limit").is_null()) saved.plan.time_limit = json.at("time_limit").get<double>();
  return saved;
}

}  // namespace

std::string format_plan(const SavedPlan& saved, const std::filesystem::path& folder) {
  Json json = placeless_json(saved);
  for (std::size_t i = 0; i < saved.plan.scenarios.size(); ++i) {
    const auto& path = saved.plan.scenarios[i].path;
    json["scenarios"][i]["relative"] = path_from(folder, path);
  }
  return json_text(with_each_string(std::move(json), escape_name));
}

std::optional<SavedPlan> parse_plan(const std::string& text, const std::filesystem::path& folder,
                                    const HashOf& hash_of) {
  try {
    // A plan is four levels deep; anything much deeper would only exhaust the stack.
    const Json json = Json::parse(text, [](int depth, auto /*event*/, Json& /*value*/) { return depth < 8; });
    const int format = json.value("format", 1);
    if (format > kPlanFormat) {
      throw InputError({folder.string()}, "a later version of strafeopt wrote this folder",
                       "upgrade strafeopt, or give another --out");
    }
    return plan_from(format == 1 ? json : with_each_string(json, unescape_name), folder, hash_of);
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

bool is_same_plan(const SavedPlan& a, const SavedPlan& b) { return placeless_json(a) == placeless_json(b); }

Json job_options_json(const Plan& plan, const Job& job) {
  Json options{{"set", job.overrides}, {"solver", job.solver}, {"seed", job.seed}};
  options.update(shared_options_json(plan));
  return with_each_string(std::move(options), escape_name);
}

}  // namespace strafeopt::batch
