#include "goldsrc/game/entities/bystanders.hpp"
#include "goldsrc/game/entities/level.hpp"

namespace strafeopt::goldsrc {
namespace {

// By slot: the entities that it may fire.
std::vector<std::vector<Slot>> list_firings(const Level& level) {
  std::vector<std::vector<Slot>> fired(level.blueprints.size());
  const auto fires = [&](std::size_t slot, Name name) {
    const EntityKind kind = level.blueprints[slot].kind;
    if (kind != EntityKind::inert && kind != EntityKind::train && kind != EntityKind::teleport &&
        kind != EntityKind::change_target)
      fired[slot].insert(fired[slot].end(), level.named[name].begin(), level.named[name].end());
  };
  for (std::size_t slot = 0; slot < fired.size(); ++slot) {
    const Blueprint& keys = level.blueprints[slot];
    fires(slot, keys.target);
    for (const Blueprint::Cue& cue : keys.plan) fires(slot, cue.name);
    if (keys.kind != EntityKind::change_target) continue;
    for (const Slot changed : level.named[keys.target]) fires(changed, keys.other_name);
  }
  return fired;
}

}  // namespace

// Of all that the buttons set off, what remains once every entity that nothing fires is peeled away.
std::vector<Slot> stopwatch_of(const Level& level, std::span<const Slot> start_buttons) {
  const auto fired = list_firings(level);
  const auto is_start = [&](Slot slot) {
    return std::find(start_buttons.begin(), start_buttons.end(), slot) != start_buttons.end();
  };
  std::vector<int> firers(fired.size());
  for (std::vector open(start_buttons.begin(), start_buttons.end()); !open.empty();) {
    const Slot from = open.back();
    open.pop_back();
    for (const Slot slot : fired[from]) {
      if (!is_start(slot) && firers[slot]++ == 0) open.push_back(slot);
    }
  }
  for (std::vector open(start_buttons.begin(), start_buttons.end()); !open.empty();) {
    const Slot from = open.back();
    open.pop_back();
    for (const Slot slot : fired[from]) {
      if (!is_start(slot) && --firers[slot] == 0) open.push_back(slot);
    }
  }
  std::vector<Slot> parts;
  for (Slot slot = 1; slot < static_cast<Slot>(fired.size()); ++slot) {
    if (firers[slot] > 0) parts.push_back(slot);
  }
  return parts;
}

}  // namespace strafeopt::goldsrc
