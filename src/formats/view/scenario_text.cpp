#include "formats/view/scenario_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/files.hpp"
#include "core/text.hpp"
#include "formats/toml_text.hpp"
#include "formats/trigger_boxes.hpp"

namespace strafeopt::goldsrc {
namespace {

using KeyNames = std::vector<std::string_view>;

bool is_among(const KeyNames& names, const std::string& key) {
  return std::find(names.begin(), names.end(), key) != names.end();
}

// A page is made to be shared, so it names files as they are reached from its own folder.
std::string key_line(const Value& table, const std::string& key, const std::filesystem::path& folder) {
  const Value value = table[key];
  if (key == "position" && is_trigger_file(value)) {
    return fmt::format("position = {{ trigger = {}{} }}\n",
                       toml_string(decode_text(path_from(folder, value["trigger"].path()))),
                       value["number"] ? ", number = " + value["number"].toml() : "");
  }
  const bool is_path = key == "map" || key == "log";
  return fmt::format("{} = {}\n", key,
                     is_path ? toml_string(decode_text(path_from(folder, value.path()))) : value.toml());
}

std::string lines_of(const Value& table, const KeyNames& names, const std::filesystem::path& folder = {}) {
  std::string text;
  for (const std::string& key : table.keys())
    text += is_among(names, key) ? key_line(table, key, folder) : "";
  return text;
}

std::string lines_except(const Value& table, const KeyNames& names,
                         const std::filesystem::path& folder = {}) {
  std::string text;
  for (const std::string& key : table.keys())
    text += is_among(names, key) ? "" : key_line(table, key, folder);
  return text;
}

std::string world_key_lines(const Value& world, const std::filesystem::path& folder) {
  const KeyNames forms{"plane", "box", "hull"};
  std::vector<std::pair<int, std::string>> shapes;
  for (const std::string_view form : forms) {
    for (const Value& item : world[std::string(form)].items())
      shapes.emplace_back(item.location().line,
                          fmt::format("\n[[world.{}]]\n{}", form, lines_except(item, {})));
  }
  // Their order decides ties.
  std::stable_sort(shapes.begin(), shapes.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  std::string text = lines_except(world, forms, folder);
  for (const auto& shape : shapes) text += shape.second;
  return text;
}

}  // namespace

view::ScenarioText scenario_text(const Value& root, const std::filesystem::path& folder) {
  // The page's clicks replace these groups of keys. It keeps every other as it is.
  const KeyNames place{"position", "spawn", "from", "log", "frame", "velocity", "yaw", "ducked", "settle"};
  const KeyNames aim{"maximize", "minimize", "frames", "seconds", "jump", "direction",
                     "press",    "touch",    "timer",  "level",   "via"};
  KeyNames built = aim;
  built.insert(built.end(), {"reach", "waypoints", "keep_out"});
  return {.rules = root["game"]["rules"] ? lower_case(trim(root["game"]["rules"].text())) : "",
          .game = lines_except(root["game"], {"rules"}),
          .world = world_key_lines(root["world"], folder),
          .place = lines_of(root["start"], place, folder),
          .rest_of_start = lines_except(root["start"], place),
          .aim = lines_of(root["goal"], aim),
          .rest_of_goal = lines_except(root["goal"], built)};
}

}  // namespace strafeopt::goldsrc
