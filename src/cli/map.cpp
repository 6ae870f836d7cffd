#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "engine/goldsrc/scenery.hpp"
#include "formats/map_rules.hpp"
#include "goldsrc/game/campaign/exits.hpp"
#include "goldsrc/game/entities/inspect.hpp"
#include "report/plot.hpp"
#include "report/summary.hpp"

namespace strafeopt::cli {
namespace {

using goldsrc::Trigger;
using goldsrc::World;

const char* kind_name(const Trigger& trigger) {
  constexpr const char* kNames[] = {"push", "push once", "gravity", "friction", "teleport", "hurt"};
  return kNames[static_cast<int>(trigger.kind)];
}

// The name of what a trigger sets; nothing for one that only hurts.
std::string effect_name(const Trigger& trigger) {
  constexpr const char* kNames[] = {"velocity", "velocity", "scale", "scale", "destination", ""};
  return kNames[static_cast<int>(trigger.kind)];
}

// As --rules takes it; nothing if the map's game is in doubt.
std::optional<std::string> rules_name(const goldsrc::GameSigns& signs) {
  if (signs.is_ambiguous()) return std::nullopt;
  return signs.says_half_life() ? "half-life" : "cs";
}

std::string rules_text(const goldsrc::GameSigns& signs) {
  const auto name = rules_name(signs);
  if (!name) return fmt::format("half-life, as {}, or cs, as {}", signs.half_life, signs.counter_strike);
  const std::string sign = signs.half_life + signs.counter_strike;
  return fmt::format("{}, as {}", *name, sign.empty() ? "its timer is Counter-Strike's" : sign);
}

std::string box_text(const Box& box) { return vector_text(box.min) + " to " + vector_text(box.max); }

std::vector<std::string> titles_of(const goldsrc::Level& level, const std::vector<goldsrc::Slot>& slots) {
  std::vector<std::string> titles;
  titles.reserve(slots.size());
  for (const goldsrc::Slot slot : slots) titles.push_back(goldsrc::describe(level, slot).title());
  return titles;
}

Json exits_json(const goldsrc::Level& level) {
  Json json = Json::array();
  for (const goldsrc::Exit& exit : goldsrc::list_exits(level)) {
    const auto entity = goldsrc::describe(level, exit.slot);
    json.push_back({{"map", exit.map},
                    {"landmark", exit.landmark},
                    {"model", entity.model},
                    {"bounds", box_json(entity.box)},
                    {"touched", exit.is_touched},
                    {"fired_by", titles_of(level, exit.firers)},
                    {"set_off_by", titles_of(level, exit.sources)}});
  }
  return json;
}

std::string exits_text(const goldsrc::Level& level) {
  std::string text;
  for (const goldsrc::Exit& exit : goldsrc::list_exits(level)) {
    const auto entity = goldsrc::describe(level, exit.slot);
    std::string row =
        one_line(fmt::format("to {} at the landmark '{}': {}", exit.map, exit.landmark, entity.title()));
    if (exit.is_touched) row += "; touched within " + box_text(entity.box);
    if (!exit.firers.empty())
      row += fmt::format("; fired by {}", fmt::join(titles_of(level, exit.firers), ", "));
    if (!exit.sources.empty())
      row += fmt::format("; set off by {}", fmt::join(titles_of(level, exit.sources), ", "));
    text += summary_row("exit", exit.is_touched || !exit.firers.empty() ? row : row + "; nothing fires it");
  }
  return text;
}

// Counter-Strike's rules leave out much that Half-Life's move, and know weapons and vehicles of their own.
std::shared_ptr<const goldsrc::Level> level_of(const std::string& bytes, const std::string& file) {
  auto level = goldsrc::parse_moving_map(bytes, file, goldsrc::Build::steam_windows, 1).level;
  const auto timer = goldsrc::find_timer(*level);
  const auto signs = goldsrc::game_signs(*level, timer.value_or(goldsrc::TimerLabels{}));
  if (timer ? signs.says_half_life() : signs.counter_strike.empty()) return level;
  return goldsrc::parse_moving_map(bytes, file, goldsrc::Build::counter_strike, 1).level;
}

Json map_json(const World& world, const goldsrc::Level& level) {
  Json json{{"bounds", box_json(*world.bounds)}, {"spawns", Json::array()}, {"triggers", Json::array()}};
  for (const auto& spawn : world.spawns) {
    json["spawns"].push_back(
        {{"class", spawn.classname}, {"position", vector_json(spawn.position)}, {"yaw", spawn.yaw}});
  }
  for (const Trigger& trigger : world.scene.triggers) {
    Json entry{{"kind", kind_name(trigger)}, {"bounds", box_json(trigger.bounds)}};
    if (const auto effect = effect_name(trigger); !effect.empty()) {
      entry[effect] = effect == "scale" ? Json(trigger.scale) : vector_json(trigger.vector);
    }
    json["triggers"].push_back(entry);
  }
  json["entities"] = Json::array();
  for (const auto& entity : goldsrc::list_entities(level)) {
    json["entities"].push_back({{"role", entity.role},
                                {"class", entity.classname},
                                {"name", entity.name},
                                {"model", entity.model},
                                {"bounds", box_json(entity.box)},
                                {"fires", entity.fires}});
  }
  json["exits"] = exits_json(level);
  const auto timer = goldsrc::find_timer(level);
  json["timer"] = timer ? Json{{"start", timer->start}, {"stop", timer->stop}} : Json();
  const auto rules = timer ? rules_name(goldsrc::game_signs(level, *timer)) : std::nullopt;
  json["rules"] = rules ? Json(*rules) : Json();
  json["solids"] = world.scene.solids.size();
  json["volumes"] = world.scene.volumes.size();
  json["ladders"] = world.scene.ladders.size();
  json["conveyors"] = world.scene.conveyors.size();
  json["held_still"] = world.held_still;
  json["left_out"] = world.left_out;
  return json;
}

std::string entities_text(const goldsrc::Level& level) {
  std::string text;
  bool is_all_modelled = true;
  for (const auto& entity : goldsrc::list_entities(level)) {
    const std::string fires =
        entity.fires.empty() ? "" : one_line(fmt::format(", targets '{}'", fmt::join(entity.fires, "', '")));
    text += summary_row(entity.role, fmt::format("{}, {}{}", entity.title(), box_text(entity.box), fires));
    is_all_modelled = is_all_modelled && entity.role != "unmodelled";
  }
  if (const auto timer = goldsrc::find_timer(level)) {
    text += summary_row("timer", fmt::format("from '{}' to '{}'", timer->start, timer->stop));
    text += summary_row("rules", rules_text(goldsrc::game_signs(level, *timer)));
  }
  return is_all_modelled ? text + summary_row("unmodelled", "nothing") : text;
}

std::string map_text(const World& world, const goldsrc::Level& level) {
  const auto& scene = world.scene;
  std::string text = summary_row("bounds", box_text(*world.bounds));
  text += summary_row("entities",
                      fmt::format("solids {}, volumes {}, ladders {}, conveyors {}", scene.solids.size(),
                                  scene.volumes.size(), scene.ladders.size(), scene.conveyors.size()));
  int number = 0;
  for (const auto& spawn : world.spawns) {
    text +=
        summary_row(fmt::format("spawn {}", ++number),
                    fmt::format("{}, yaw {} ({})", vector_text(spawn.position), spawn.yaw, spawn.classname));
  }
  for (const Trigger& trigger : scene.triggers) {
    std::string row = box_text(trigger.bounds);
    if (const auto effect = effect_name(trigger); !effect.empty()) {
      row += fmt::format(", {} {}", effect,
                         effect == "scale" ? fmt::format("{}", trigger.scale) : vector_text(trigger.vector));
    }
    text += summary_row(kind_name(trigger), row);
  }
  return text + exits_text(level) + entities_text(level);
}

std::string map_picture(const World& world, const std::filesystem::path& file) {
  std::vector<Vec3> spawns;
  spawns.reserve(world.spawns.size());
  for (const auto& spawn : world.spawns) spawns.push_back(spawn.position);
  return map_svg(file.stem().string(), goldsrc::map_scenery(world), *world.bounds, spawns);
}

class Map final : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.positional("FILE", file_, "A Half-Life .bsp");
    arguments.text("--plot", "FILE.svg", plot_, "Draw the map from above, under a coordinate grid");
    declare_json(arguments, json_);
  }

  ExitStatus run() override {
    check_outputs({{plot_, ".svg"}}, {file_});
    const std::string bytes = read_bytes(file_);
    const World world = goldsrc::parse_map(bytes, file_, goldsrc::Build::steam_windows);
    const auto level = level_of(bytes, file_);
    if (!plot_.empty()) write_atomically(plot_, map_picture(world, file_));
    print(json_ ? json_text(map_json(world, *level)) : map_text(world, *level));
    return kDone;
  }

 private:
  std::string file_;
  std::string plot_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> map_command() { return std::make_unique<Map>(); }

}  // namespace strafeopt::cli
