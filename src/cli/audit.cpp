#include "engine/stance/audit.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "core/files.hpp"
#include "report/summary.hpp"

namespace strafeopt::cli {
namespace {

double seconds_of(const stance::Observation& seen) { return static_cast<double>(seen.time_us) / 1e6; }

Json state_json(const stance::Observation& seen) {
  return {{"state", stance::name_in(stance::mode_names(), seen.mode)},
          {"stance", seen.stance ? Json(stance::name_in(stance::stance_names(), *seen.stance)) : Json()}};
}

Json snapshot_json(const stance::Flag& flag) {
  Json json{{"time", seconds_of(flag.at)},
            {"position", vector_json(flag.at.position)},
            {"velocity", vector_json(flag.reading.velocity)},
            {"speed", flag.reading.speed},
            {"cap", flag.reading.cap},
            {"slope", flag.reading.slope},
            {"rtt", optional_json(flag.at.rtt_ms)},
            {"transitions", Json::array()},
            {"collisions", flag.at.collided ? Json::array() : Json()}};
  json.update(state_json(flag.at));
  for (const auto& [before, after] : flag.transitions) {
    json["transitions"].push_back(
        {{"time", seconds_of(after)}, {"from", state_json(before)}, {"to", state_json(after)}});
  }
  for (const auto& collision : flag.collisions) {
    json["collisions"].push_back(
        {{"time", seconds_of(collision)}, {"position", vector_json(collision.position)}});
  }
  return json;
}

const char* verdict_of(const stance::Audit& audit) {
  return audit.is_banned() ? "ban" : audit.flags.empty() ? "clean" : "flagged";
}

Json audit_json(const stance::Audit& audit) {
  Json json{{"verdict", verdict_of(audit)},
            {"flags", audit.flags.size()},
            {"flag_limit", audit.flag_limit},
            {"observations", audit.observations},
            {"snapshots", Json::array()}};
  for (const auto& flag : audit.flags) json["snapshots"].push_back(snapshot_json(flag));
  return json;
}

std::string audit_text(const stance::Audit& audit) {
  std::string text;
  for (const auto& flag : audit.flags) {
    text += summary_row("flag",
                        fmt::format("{:.3f} s, {}: {:.2f} m/s against a cap of {:.2f}", seconds_of(flag.at),
                                    stance::name_in(stance::mode_names(), flag.at.mode), flag.reading.speed,
                                    flag.reading.cap));
  }
  text += summary_row("flags", fmt::format("{} in {} observations; {} mean a ban", audit.flags.size(),
                                           audit.observations, audit.flag_limit));
  return text + summary_row("verdict", audit.is_banned() ? "ban: a temporary one; alert a game master"
                                                         : verdict_of(audit));
}

class AuditCommand final : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    scenario_.declare(arguments);
    arguments.positional("INPUTS", inputs_, "A stance script, or a recorded CSV of time, position and state");
    arguments.text("-o,--snapshots", "FILE.json", snapshots_,
                   "Write the verdict and each flag's snapshot as JSON");
  }

  ExitStatus run() override {
    check_outputs({{snapshots_, ".json"}}, {scenario_.path, inputs_});
    const stance::Audit audit = stance::audit_file(scenario_.path, scenario_.overrides, inputs_);
    const std::string json = json_text(audit_json(audit));
    if (!snapshots_.empty()) write_atomically(snapshots_, json);
    print(scenario_.json ? json : audit_text(audit));
    return audit.flags.empty() ? kDone : kNegative;
  }

 private:
  ScenarioArguments scenario_;
  std::string inputs_;
  std::string snapshots_;
};

}  // namespace

std::unique_ptr<Subcommand> audit_command() { return std::make_unique<AuditCommand>(); }

}  // namespace strafeopt::cli
