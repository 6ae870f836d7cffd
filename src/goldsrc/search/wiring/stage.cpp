#include "goldsrc/search/wiring/stage.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr std::size_t kNodesInCell = 4;
// In seconds: for each visit to a cell and to its district, and what counts as getting anywhere.
constexpr float kCellVisitCost = 0.12F;
constexpr float kDistrictVisitCost = 0.04F;
constexpr float kLeastProgress = 0.05F;

}  // namespace

float Stage::priority_of(const Cell& cell, bool is_novel) const {
  const float crowd = district_visits_[cell.district];
  return is_novel ? -crowd - cell.visits / 4
                  : -cell.cost - kCellVisitCost * cell.visits - kDistrictVisitCost * crowd;
}

bool Stage::keep(SearchNode node, std::uint64_t cell_key, std::uint64_t district) {
  const float cost = node.bearing.cost;
  if (cost < best_.bearing.cost - kLeastProgress) {
    idle = 0;
    best_ = node;
    best_cell_ = cell_key;
  }
  const auto [entry, is_first] = cell_index_.try_emplace(cell_key, static_cast<int>(cells_.size()));
  if (is_first) {
    const int number =
        district_index_.try_emplace(district, static_cast<int>(district_index_.size())).first->second;
    district_visits_.resize(district_index_.size());
    cells_.push_back({.cost = 1e9F, .district = number});
  }
  Cell& cell = cells_[entry->second];
  if (cost < cell.cost - 4 * kLeastProgress) {
    cell.cost = cost;
    cell.visits /= 2;
    cheapest_.emplace(priority_of(cell, false), entry->second);
    if (is_first) least_visited_.emplace(priority_of(cell, true), entry->second);
  }
  auto& kept = cell.nodes;
  auto rival = std::find_if(kept.begin(), kept.end(),
                            [&](const SearchNode& other) { return other.state_class == node.state_class; });
  if (rival == kept.end() && kept.size() < kNodesInCell) {
    kept.push_back(std::move(node));
    ++size_;
    return is_first;
  }
  const auto hash = scramble(node.state_class + node.state.elapsed_ms);
  const bool is_twin = rival != kept.end();
  if (!is_twin) rival = kept.begin() + static_cast<std::ptrdiff_t>(hash % kept.size());
  const float gain = rival->bearing.cost - cost;
  const bool is_sooner = node.state.elapsed_ms < rival->state.elapsed_ms;
  // A later state may find a door open, or a lift come.
  if (gain > 4 * kLeastProgress ||
      (gain > -4 * kLeastProgress && (is_twin ? is_sooner || hash >> 60U == 0 : hash >> 63U == 0)))
    *rival = std::move(node);
  return false;
}

const SearchNode& Stage::draw(bool is_novel, Random& random) {
  Queue& queue = is_novel ? least_visited_ : cheapest_;
  // Priorities only fall, so each is brought up to date when it comes to the top.
  for (;;) {
    const auto [priority, index] = queue.top();
    queue.pop();
    Cell& cell = cells_[index];
    if (const float present = priority_of(cell, is_novel); present < priority) {
      queue.emplace(present, index);
      continue;
    }
    ++cell.visits;
    ++district_visits_[cell.district];
    ++idle;
    queue.emplace(priority_of(cell, is_novel), index);
    const SearchNode& one = cell.nodes[random.below(static_cast<int>(cell.nodes.size()))];
    const SearchNode& other = cell.nodes[random.below(static_cast<int>(cell.nodes.size()))];
    return other.bearing.cost < one.bearing.cost - 4 * kLeastProgress ? other : one;
  }
}

void Stage::forget() {
  Stage fresh(std::move(plan), std::move(guide), status, parent);
  fresh.keep(std::move(best_), best_cell_, 0);
  fresh.idle = idle;
  fresh.waits = waits;
  fresh.stalls = stalls;
  *this = std::move(fresh);
}

}  // namespace strafeopt::goldsrc
