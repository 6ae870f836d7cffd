#include "goldsrc/search/wiring/stage_book.hpp"

#include "goldsrc/game/entities/inspect.hpp"

namespace strafeopt::goldsrc {
namespace {

// A crate that has been pushed so far needs a new guide.
constexpr double kHaulStride = 128;

}  // namespace

std::uint64_t StageBook::status_in(const Plan& plan, const SearchState& state) const {
  const Gear& gear = state.player.gear;
  std::uint64_t key = (gear.carries(Tool::crowbar) ? 1 : 0) + (gear.has_long_jump ? 2 : 0);
  for (const Slot slot : plan.watched)
    key = scramble(key + slot +
                   (status_of(planner_.props(), state.world, entity_in(level_, state.world, slot)) << 16U));
  if (plan.haul) {
    const Vec3 place = box_of_crate(level_, state.world, plan.haul->crate).centre() * (1 / kHaulStride);
    for (const double step : {place.x, place.y, place.z}) key = scramble(key + std::llround(step));
    key += entity_in(level_, state.world, plan.haul->crate).kind != EntityKind::crate ? 2
           : plan.haul->seconds_left(level_, state.world) == 0                        ? 1
                                                                                      : 0;
  }
  for (const EntityHandle& entity : awake_in(state.world)) {
    if (entity->slot != entity->blueprint && entity->is_pending() &&
        std::binary_search(plan.watched.begin(), plan.watched.end(), entity->blueprint))
      key += scramble(entity->blueprint);
  }
  return key;
}

int StageBook::stage_for(const SearchState& state, int parent, std::uint64_t edition) {
  std::uint64_t key = 0;
  Guide guide;
  const auto is_known = [&](const Plan& plan) {
    key = status_in(plan, state);
    for (const Slot step : plan.steps) key = scramble(key + step);
    const auto is_doubted = [&](int link) { return planner_.is_doubted(planner_.graph().links()[link].to); };
    if (edition != 0 && std::none_of(plan.way.begin(), plan.way.end(), is_doubted)) key += scramble(edition);
    return stage_index_.contains(key);
  };
  Plan plan = planner_.plan({state.player, state.world}, 1, &guide, is_known);
  const auto [entry, is_new] = stage_index_.try_emplace(key, static_cast<int>(stages.size()));
  if (!is_new) return entry->second;
  if (options_.on_phase && !plan.steps.empty())
    options_.on_phase("heading for " + describe(level_, plan.steps[0]).title());
  const std::uint64_t status = status_in(plan, state);
  stages.emplace_back(std::move(plan), std::move(guide), status, parent);
  return entry->second;
}

int StageBook::stage_after(int index, const SearchState& state) {
  const std::uint64_t status = status_in(stages[index].plan, state);
  if (status == stages[index].status) return index;
  const auto [entry, is_new] = successors_.try_emplace({index, status});
  if (is_new) entry->second = stage_for(state, index, 0);
  return entry->second;
}

}  // namespace strafeopt::goldsrc
