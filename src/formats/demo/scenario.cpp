#include "formats/demo/scenario.hpp"

#include <fmt/core.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "formats/demo/read.hpp"
#include "formats/free_position.hpp"
#include "formats/scenario_template.hpp"
#include "formats/toml_text.hpp"
#include "goldsrc/game/entities/inspect.hpp"

namespace strafeopt::goldsrc {
namespace {

namespace fs = std::filesystem;

// People run kz maps on servers that heal them, which a demo does not show.
constexpr int kCourseHealth = 10000;

// The game keeps demos in its own folder, and maps in one below that.
fs::path map_beside(const fs::path& demo, const std::string& name) {
  const fs::path file = fs::path(name + ".bsp").filename();
  for (const fs::path& folder : {demo.parent_path(), demo.parent_path() / "maps"}) {
    fs::path map = in_any_case(folder / file);
    if (std::error_code ignored; fs::is_regular_file(map, ignored)) return map;
  }
  return {};
}

std::string demo_game_table(const Demo& demo, int frame_ms) {
  const Settings& settings = demo.settings;
  std::string text = "[game]\n";
  text += settings.build == Build::counter_strike
              ? "rules = \"cs\"\n# A demo does not hold these two.\n# weapon_speed = 250\n"
              : "# A demo does not hold these two.\n# build = \"steam-windows\"\n";
  text += fmt::format("# bhop_cap = true\nframe_ms = {}\n", frame_ms);
  for (const auto& [name, member] : kConsoleVariables)
    text += fmt::format("{} = {}\n", name, r(settings.*member));
  if (demo.autojumps > 0) text += "autojump = true\n";
  if (settings.roll_angle) text += fmt::format("sv_rollangle = {}\n", r(*settings.roll_angle));
  return text;
}

// What a scenario needs to know of all the frames.
struct DemoCourse {
  std::array<int, 256> frames_of_msec{};
  bool uses = false;
  Vec3f end;

  void see(const DemoFrame& frame) {
    if (frame.is_paused) return;
    ++frames_of_msec[frame.command.msec];
    uses = uses || (frame.command.buttons & kUse) != 0;
    end = frame.after.position;
  }

  int frame_ms() const {
    return static_cast<int>(std::max_element(frames_of_msec.begin() + 1, frames_of_msec.end()) -
                            frames_of_msec.begin());
  }
};

}  // namespace

DemoScenario demo_scenario(const fs::path& demo, fs::path map, const fs::path& folder) {
  DemoCourse course;
  const Demo found = read_demo(demo, [&](const DemoFrame& frame) { course.see(frame); });
  DemoScenario result{{}, found.warnings};
  if (map.empty()) map = map_beside(demo, found.map);
  const RecordedState& start = found.start.after;
  const Hull hull = start.ducked ? Hull::ducked : Hull::standing;
  Vec3f position = start.position;
  const Vec3 half{16, 16, 36};
  std::string goal = fmt::format("# Where the demo ends.\nreach = {{ min = {}, max = {} }}",
                                 toml_point(r(course.end - half)), toml_point(r(course.end + half)));
  std::string world = fmt::format("[[world.plane]]\nnormal = [0, 0, 1]\npoint = [0, 0, {}]",
                                  r(position.z - half_height(hull) - 0.03125));
  std::string health = found.health ? fmt::format("health = {}\n", *found.health) : "";
  if (map.empty()) {
    result.warnings.push_back(fmt::format(
        "{}.bsp is not beside the demo, so a level floor stands in for it; name it with --map", found.map));
  } else {
    const World level = parse_moving_map(read_bytes(map), map.string(), found.settings.build, 1);
    // The recorded position is rounded, perhaps into a wall.
    if (level.scene.inside_solid(hull, position))
      position = nearest_free_position(level.scene, hull, position).value_or(position);
    if (lower_case(map.stem().string()) != lower_case(found.map))
      result.warnings.push_back(fmt::format("the demo was recorded on {}.bsp", found.map));
    world = "[world]\nmap = " + toml_path(map.is_absolute() ? map : fs::proximate(map, folder));
    if (const auto timer = find_timer(*level.level); timer && course.uses) {
      goal = fmt::format("timer = {{ start = {}, stop = {} }}", toml_string(timer->start),
                         toml_string(timer->stop));
      health = fmt::format("health = {}  # kz maps and servers usually heal the player\n", kCourseHealth);
    }
  }
  result.text = fmt::format(
      "# A scenario for strafeopt, from a demo.\nformat = 1\n\n{}\n{}\n\n[start]\nposition = {}\nvelocity = "
      "{}\n"
      "yaw = {}\nducked = {}\n{}\n[goal]\n{}\n",
      demo_game_table(found, course.frame_ms()), world, toml_point(position), toml_point(start.velocity),
      r(found.start.command.yaw * kDegreesPerStep), start.ducked, health, goal);
  return result;
}

}  // namespace strafeopt::goldsrc
