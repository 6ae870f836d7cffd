#include "formats/trigger_boxes.hpp"

#include <fmt/core.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "formats/free_position.hpp"
#include "goldsrc/game/world/trace.hpp"
#include "hltas/play/console.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr std::string_view kAddTrigger = "bxt_triggers_add";
constexpr double kDeepestFloor = 8192;

bool has_word(std::string_view text, std::string_view word) {
  return lower_case(text).find(word) != std::string::npos;
}
bool is_table_value(const Value& value) { return value && value.toml().starts_with('{'); }

// The value that holds the commands, or the name of their file.
Value trigger_source(const Value& value) { return is_table_value(value) ? value["trigger"] : value; }

// In a script they follow a frame bulk, and in the console's own log a prompt.
hltas::CustomTriggers triggers_in(std::string_view text) {
  hltas::CustomTriggers triggers;
  for (const std::string_view line : split(text, '\n')) {
    const std::size_t first = lower_case(line).find("bxt_triggers_");
    if (first < line.find("//")) triggers.obey(hltas::read_console(line.substr(first)).triggers);
  }
  return triggers;
}

// Without a number: the only one, or the only one that runs `command`.
Box chosen_trigger(const Value& value, std::string_view command) {
  if (is_table_value(value)) value.allow_keys({"trigger", "number"});
  const Value source = trigger_source(value);
  const auto all = triggers_in(is_trigger_file(value) ? read_text(source.path()) : source.text()).list();
  if (all.empty()) {
    source.fail("there is no trigger here",
                "give bxt_triggers_add and six numbers, as 'bxt_triggers_export cmd' prints them, or a file "
                "of such lines");
  }
  if (is_table_value(value) && value["number"])
    return all[value["number"].integer(1, static_cast<int>(all.size())) - 1].box;
  const auto suits = [&](const auto& trigger) {
    return all.size() == 1 || has_word(trigger.command, command);
  };
  if (std::ranges::count_if(all, suits) != 1) {
    source.fail(fmt::format("there are {} triggers here, and no single one runs {}", all.size(), command),
                "choose one, as in { trigger = \"...\", number = 2 }; 'bxt_triggers_list' has the numbers");
  }
  return std::ranges::find_if(all, suits)->box;
}

}  // namespace

bool names_trigger(const Value& value) {
  return is_table_value(value) ? static_cast<bool>(value["trigger"])
                               : value && has_word(value.toml(), kAddTrigger);
}

bool is_trigger_file(const Value& value) {
  return names_trigger(value) && !has_word(trigger_source(value).text(), kAddTrigger);
}

Box trigger_as_goal(const Value& value) {
  // To be flush with a trigger is not yet to touch it.
  const Box box = chosen_trigger(value, "bxt_timer_stop")
                      .grown(half_size(Hull::ducked) - Vec3{kTraceGap, kTraceGap, kTraceGap});
  return {r(box.min), r(box.max)};
}

Vec3f trigger_as_start(const Value& value, const Scene& scene, Hull hull) {
  const Box box = chosen_trigger(value, "bxt_timer_start");
  Vec3f place = r(with_z(box.centre(), std::max(box.centre().z, box.min.z + half_height(hull) + 1)));
  if (scene.inside_solid(hull, place)) place = nearest_free_position(scene, hull, place).value_or(place);
  // The scenario's reader says what to do about a start in a wall.
  if (scene.inside_solid(hull, place)) return place;
  const Trace down = trace(scene, hull, place, r(place - Vec3{0, 0, kDeepestFloor}));
  if (down.fraction == 1)
    value.fail("there is no floor under the middle of this trigger", "give a position instead");
  // A short trace ends nearer to the floor than a long one's rounding does.
  return trace(scene, hull, down.end, r(down.end - Vec3{0, 0, 1})).end;
}

std::vector<std::filesystem::path> trigger_files(const Value& root) {
  std::vector values{root["start"]["position"], root["goal"]["reach"]};
  for (const char* key : {"waypoints", "keep_out"})
    std::ranges::move(root["goal"][key].items(), std::back_inserter(values));
  std::vector<std::filesystem::path> files;
  for (const Value& value : values) {
    if (is_trigger_file(value)) files.push_back(value["trigger"].path());
  }
  return files;
}

}  // namespace strafeopt::goldsrc
