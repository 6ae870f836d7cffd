#include "engine/goldsrc/splice/stretches.hpp"

#include <utility>

#include "engine/goldsrc/inputs.hpp"
#include "goldsrc/game/entities/inspect.hpp"
#include "hltas/play/game.hpp"

namespace strafeopt::goldsrc::hltas {
namespace {

// A search can gain nothing in fewer frames, and still rejoin.
constexpr int kShortestStretch = 10;

struct FrameRole {
  bool begins_stretch = false;
  bool is_kept = false;
};

bool is_idle(const Bulk& bulk) {
  return !bulk.strafe && bulk.actions == Actions{} && (bulk.keys & ~kDuckKey) == 0;
}

// Gives each frame its role, as the script plays.
class RoleFinder {
 public:
  RoleFinder(const Scenario& scenario, const Script& script, bool is_authored)
      : scenario_(scenario), script_(script), is_authored_(is_authored), referee_(scenario) {
    for (std::size_t index = 0; index < script.lines.size(); ++index) {
      const Bulk* bulk = script.lines[index].bulk();
      if (bulk != nullptr && !is_idle(*bulk)) last_active_line_ = index;
    }
  }

  void see(const Frame& frame, const Game& game, std::size_t line) {
    roles.push_back({std::exchange(has_teleported_, teleport_goal(scenario_, frame.events).has_value())});
    if (line >= next_line_) begin_line(line);
    referee_.see(frame);
    // The search presses only a goal's own last button.
    const bool uses = (frame.command.buttons & kUse) != 0 && referee_.verdict() != Verdict::reached;
    roles.back().is_kept = keeps_line_ || uses || game.last_intervention == game.frames;
    timer_start = referee_.progress().timer_start;

    const Bulk& bulk = *script_.lines[line].bulk();
    stands_still_ = stands_still_ && horizontal_length(frame.player.velocity) == 0;
    const bool ends_line = roles.size() - line_start_ == bulk.count;
    if (is_authored_ && ends_line && stands_still_ && is_idle(bulk) && bulk.count > 1 &&
        line < last_active_line_) {
      for (std::size_t index = line_start_; index < roles.size(); ++index) roles[index].is_kept = true;
    }
  }

  std::vector<FrameRole> roles;
  int timer_start = 0;

 private:
  void begin_line(std::size_t line) {
    const Line& written = script_.lines[line];
    const Bulk& bulk = *written.bulk();
    bool begins = false;
    for (; next_line_ <= line; ++next_line_) {
      const Line& passed = script_.lines[next_line_];
      if (next_line_ == script_.run_start && next_line_ > 0) is_loading_ = false;
      if (std::holds_alternative<Reload>(passed.content) || read_console(passed.commands).loads)
        begins = is_loading_ = true;
    }
    const Effects effects = read_console(written.commands);
    is_loading_ = is_loading_ && (is_idle(bulk) || effects.loads);
    const auto says = [&](std::string_view word) { return written.commands.find(word) != std::string::npos; };
    // A line's commands run on each of its frames, so a reset lasts as long as its line.
    keeps_line_ = is_loading_ || effects.angles || effects.teleport_switches != Effects{}.teleport_switches ||
                  says("bxt_timer_reset");
    const bool changes_rate =
        is_authored_ && msec_of(bulk.seconds) > 0 && std::exchange(seconds_, bulk.seconds) != bulk.seconds;
    roles.back().begins_stretch = roles.back().begins_stretch || begins || changes_rate || says("bxt_timer_");
    line_start_ = roles.size() - 1;
    stands_still_ = true;
  }

  const Scenario& scenario_;
  const Script& script_;
  bool is_authored_;
  Referee referee_;
  std::size_t last_active_line_ = 0;
  std::size_t next_line_ = 0;
  std::size_t line_start_ = 0;
  float seconds_ = 0;
  bool is_loading_ = false;
  bool keeps_line_ = false;
  bool stands_still_ = false;
  bool has_teleported_ = false;
};

}  // namespace

Stretches stretches_of(const Scenario& scenario, const Script& script, FrameRange range, bool is_authored) {
  RoleFinder finder(scenario, script, is_authored);
  play_script(scenario, script, [&](const Frame& frame, const Game& game, std::size_t line) {
    finder.see(frame, game, line);
    return game.frames < range.last;
  });
  Stretches result;
  // What comes before a timer starts does not count.
  for (int frame = std::max(range.first, finder.timer_start); frame <= range.last; ++frame) {
    const FrameRole role = finder.roles[frame - 1];
    auto& list = role.is_kept ? result.kept : result.free;
    if (list.empty() || list.back().last != frame - 1 || (role.begins_stretch && !role.is_kept))
      list.push_back({frame, frame});
    list.back().last = frame;
  }
  std::erase_if(result.free, [&](const FrameRange& stretch) {
    return stretch.last < range.last && stretch.last - stretch.first + 1 < kShortestStretch;
  });
  return result;
}

std::optional<EntityGoal> teleport_goal(const Scenario& scenario, const Events& events) {
  const Level* level = scenario.world->level.get();
  if (!events.has(kTeleported) || level == nullptr) return std::nullopt;
  for (const std::int16_t slot : events.touched()) {
    if (!level->owns(slot)) continue;
    const EntityInfo entity = describe(*level, slot);
    if (entity.classname == "trigger_teleport")
      return EntityGoal{EntityGoal::Kind::touch, {{slot}, entity.box}};
  }
  return std::nullopt;
}

}  // namespace strafeopt::goldsrc::hltas
