#include "goldsrc/analysis/visits.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "goldsrc/game/campaign/tour.hpp"
#include "goldsrc/game/entities/changes.hpp"
#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/game/world/trace.hpp"

namespace strafeopt::goldsrc {
namespace {

// How far off something that shoots is taken to matter, and how often the run is looked at for it.
constexpr double kThreatRange = 768;
constexpr int kThreatPauseMs = 100;

bool may_attack(const Blueprint& keys) {
  constexpr std::array kPeaceful{"monster_scientist", "monster_sitting_scientist", "monster_barney",
                                 "monster_gman",      "monster_generic",           "monster_cockroach",
                                 "monster_rat",       "monster_furniture",         "monster_flyer_flock",
                                 "func_tankcontrols"};
  const std::string& name = keys.classname;
  const bool is_armed = name.starts_with("monster_") || name.starts_with("func_tank") || name == "xen_tree";
  return is_armed && keys.kind != EntityKind::inert &&
         std::find(kPeaceful.begin(), kPeaceful.end(), name) == kPeaceful.end();
}

std::optional<std::string> threats_in(const Visit& visit) {
  const Level& level = *visit.scenario.world->level;
  std::map<std::string, int> counts;
  for (int slot = 1; slot < std::ssize(level.blueprints); ++slot) {
    if (!may_attack(level.blueprints[slot])) continue;
    const Vec3 eyes = describe(level, slot).box.centre() + Vec3{0, 0, 8};
    int msec = 0;
    const auto is_exposed = [&](const Frame& frame) {
      if ((msec -= frame.command.msec) > 0 || length(frame.player.position - eyes) > kThreatRange)
        return false;
      msec = kThreatPauseMs;
      const Trace sight = trace(visit.scenario.scene(), Hull::point, frame.player.position, r(eyes));
      return sight.fraction == 1 || sight.entity == slot;
    };
    if (std::any_of(visit.frames.begin(), visit.frames.end(), is_exposed))
      ++counts[level.blueprints[slot].classname];
  }
  if (counts.empty()) return std::nullopt;
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [name, count] : counts) parts.push_back(fmt::format("{} {}", count, one_line(name)));
  return fmt::format("the run passes in sight of what may harm or block it in the game: {}",
                     fmt::join(parts, ", "));
}

bool has_own_cue(const Level& level, Name name) {
  return std::any_of(level.cues.begin(), level.cues.end(),
                     [&](const Level::Cue& cue) { return cue.name == name; });
}

// Those with a target that were used, and have no cue of their own.
std::vector<int> scripts_without_cues(const Visit& visit) {
  const Level& level = *visit.scenario.world->level;
  std::vector<int> slots;
  for (int slot = 1; slot < std::ssize(level.blueprints) && !visit.frames.empty(); ++slot) {
    const Blueprint& keys = level.blueprints[slot];
    if (keys.kind != EntityKind::script || keys.target == 0 || has_own_cue(level, keys.name)) continue;
    const EntityState& last = entity_in(level, visit.frames.back().world, slot);
    if (last.has_acted || last.kind != EntityKind::script) slots.push_back(slot);
  }
  return slots;
}

void warn_of_frames(const Visit& visit, std::vector<std::string>& warnings) {
  const auto warn = [&](auto holds, const std::string& text) {
    const auto first = std::find_if(visit.frames.begin(), visit.frames.end(), holds);
    if (first != visit.frames.end())
      warnings.push_back(
          fmt::format("on frame {} {}", visit.first + 1 + (first - visit.frames.begin()), text));
  };
  warn([](const Frame& frame) { return frame.events.has(kBurnt); },
       "a beam burns the player; in the game it may miss, or do three times the harm");
  warn(
      [](const Frame& frame) {
        const Tool tool = frame.player.gear.tool;
        return tool > Tool::crowbar &&
               (frame.command.buttons & (tool == Tool::gauss ? +kAttack : kAttack | kAttack2)) != 0;
      },
      "the player attacks with a weapon that is not modelled");
  warn([](const Frame& frame) { return frame.events.has(kRecoiled); },
       "the gauss fires; its recoil is modelled, and what the shot hits is not");
}

}  // namespace

std::vector<Visit> visits_of(const Scenario& scenario, std::span<const Frame> frames) {
  std::vector<Visit> visits{{scenario, frames}};
  for (std::size_t index = 0; index < frames.size(); ++index) {
    if (!frames[index].events.has(kArrived)) continue;
    visits.back().frames = visits.back().frames.first(index - visits.back().first);
    if (index + 1 == frames.size()) break;
    Visit next{scenario, frames.subspan(index + 1), static_cast<int>(index + 1)};
    next.scenario.start = frames[index].player;
    next.scenario.start_world = frames[index].world;
    next.scenario.world = begin_here(scenario.world, next.scenario.start_world);
    next.scenario.map = next.scenario.world->level->source->file;
    visits.push_back(std::move(next));
  }
  return visits;
}

std::string cue_to_fill_in(std::string_view name, std::string_view fire) {
  const auto quoted = [](std::string_view word) {
    std::string text = "\"";
    for (const char letter : one_line(std::string(word))) text += std::string(letter == '\\' ? 2 : 1, letter);
    return text + '"';
  };
  return fmt::format("[[world.cue]] name = {}, after = SECONDS{}", quoted(name),
                     fire.empty() ? "" : ", fire = " + quoted(fire));
}

std::vector<std::string> campaign_warnings(const Visit& visit) {
  std::vector<std::string> warnings;
  const Level* level = visit.scenario.world->level.get();
  if (level == nullptr || ruleset_of(level->build).has_cs_entities || visit.frames.empty()) return warnings;
  if (const auto threats = threats_in(visit)) warnings.push_back(*threats);
  warn_of_frames(visit, warnings);
  std::vector<std::string> idle;
  for (const int slot :
       level->source->hosting.cast.assumed_cue ? std::vector<int>{} : scripts_without_cues(visit))
    idle.push_back(describe(*level, slot).title());
  if (!idle.empty())
    warnings.push_back(fmt::format("the run sets off {}; without a [[world.cue]], none fires its target",
                                   fmt::join(idle, ", ")));
  for (const Slot slot : level->brushes) {
    const EntityState& entity = entity_in(*level, visit.frames.back().world, slot);
    if (entity.is_asleep && entity.has_acted)
      warnings.push_back(
          fmt::format("the run fires {}, which is still in another map; what that does is not known",
                      describe(*level, slot).title()));
  }
  return warnings;
}

std::vector<std::string> assumed_cues(const Visit& visit) {
  std::vector<std::string> cues;
  const Level* level = visit.scenario.world->level.get();
  if (level == nullptr || !level->source->hosting.cast.assumed_cue) return cues;
  for (const int slot : scripts_without_cues(visit)) {
    cues.push_back(fmt::format("{} of {} fires {:g} s after it is used", describe(*level, slot).title(),
                               one_line(level->source->name), *level->source->hosting.cast.assumed_cue));
  }
  return cues;
}

}  // namespace strafeopt::goldsrc
