#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "search/explore/cell_ranking.hpp"
#include "search/explore/packing.hpp"
#include "search/explore/practice.hpp"
#include "search/work_budget.hpp"

namespace strafeopt::search {

// A jump that seemed possible, and was practised in vain.
struct RefutedJump {
  Vec3f from;
  Vec3f to;
  int attempts = 0;
  // See Approach::miss.
  float least_miss = 0;
};

// The jumps that seem possible from a surface that was reached to one that was not. They share the work by
// how near they have come, and by how lately they came into sight: a course's next step is mostly among the
// last.
template <ExplorableModel M>
class Frontier {
 public:
  // The aim seemed to be in reach from this descriptor, which is on `surface`.
  void sight(const Descriptor& from, std::uint64_t surface, const Aim& aim, Random& random) {
    if (is_reached(aim.surface)) return;
    const auto [entry, is_new] =
        numbers_.try_emplace({aim.surface, surface}, jumps_.empty() ? 0 : jumps_.rbegin()->first + 1);
    if (is_new) jumps_[entry->second] = {.to = aim.surface, .from = surface, .stage = from.stage};
    Jump& jump = jumps_[entry->second];
    const TakeOff take_off{from.cell, aim.point, static_cast<float>(length(aim.point - from.position))};
    if (jump.take_off_count < std::ssize(jump.take_offs)) {
      jump.take_offs[jump.take_off_count++] = take_off;
      return;
    }
    TakeOff& rival = jump.take_offs[random.below(jump.take_off_count)];
    if (take_off.distance < rival.distance || random.chance(0.1)) rival = take_off;
  }

  void reach(std::uint64_t surface) {
    reached_.insert(surface);
    for (auto entry = numbers_.lower_bound({surface, 0});
         entry != numbers_.end() && entry->first.first == surface; entry = numbers_.erase(entry))
      jumps_.erase(entry->second);
  }

  bool is_reached(std::uint64_t surface) const { return reached_.contains(surface); }

  // Gives `count` sessions to jumps of at least this stage. Returns the attempts that ended in a new cell.
  std::vector<Landing<M>> practise(const M& model, const CellFinder<M>& cells, int stage, std::size_t count,
                                   WorkBudget& work_budget, Random& random) {
    const std::vector<std::pair<Jump*, int>> turns = choose(stage, count, random);
    std::vector<Practice<M>> sessions;
    sessions.reserve(turns.size());
    for (const auto& [jump, line] : turns)
      sessions.emplace_back(model, cells, jump->to, std::span(jump->take_offs).first(jump->take_off_count),
                            jump->lines[line].best, line + 1, random.bits());
    share_in_order(sessions.size(), work_budget.threads(), [&](std::size_t index) { sessions[index].run(); });
    std::vector<Landing<M>> landings;
    std::vector<std::uint64_t> passed;
    for (std::size_t index = 0; index < sessions.size(); ++index) {
      const auto& session = sessions[index];
      work_budget.spend(kTuning.scalar_work * static_cast<double>(session.frames() + kTuning.tries),
                        session.frames());
      if (session.landing()) landings.push_back(*session.landing());
      if (session.has_passed()) passed.push_back(turns[index].first->to);
      learn(*turns[index].first, turns[index].second, session.best());
    }
    for (const std::uint64_t surface : passed) reach(surface);
    return landings;
  }

  // The most practised of at least this stage, the furthest along first. Each is from the take-off nearest to
  // its aim.
  std::vector<RefutedJump> refuted(const M& model, const CellFinder<M>& cells, int stage) const {
    std::vector<std::pair<int, RefutedJump>> found;
    for (const auto& [number, jump] : jumps_) {
      const auto take_offs = std::span(jump.take_offs).first(jump.take_off_count);
      const TakeOff& nearest = *std::ranges::min_element(take_offs, {}, &TakeOff::distance);
      const ArchiveCell<M>* cell = cells.find(nearest.cell);
      if (cell == nullptr || jump.stage < stage || jump.sessions < kTuning.patience) continue;
      const ArchivedState<M>& from = cell->states[0];
      found.emplace_back(remoteness(model, cells.graph, from) / kTuning.equally_far,
                         RefutedJump{from.descriptor.position, nearest.point, jump.sessions * kTuning.tries,
                                     jump.least_miss});
    }
    std::ranges::stable_sort(found, std::greater{}, [](const auto& entry) { return entry.second.attempts; });
    found.resize(std::min(found.size(), kTuning.refuted_kept));
    std::ranges::stable_sort(found, {}, [](const auto& entry) { return entry.first; });
    std::vector<RefutedJump> jumps;
    jumps.reserve(found.size());
    for (const auto& entry : found) jumps.push_back(entry.second);
    return jumps;
  }

  // With their entries in the trees.
  std::size_t bytes_held() const { return jumps_.size() * (sizeof(Jump) + 128) + reached_.size() * 48; }

  // Keeps the jumps that were sighted last.
  void thin(double bytes) {
    while (static_cast<double>(bytes_held()) > bytes && !jumps_.empty()) {
      numbers_.erase({jumps_.begin()->second.to, jumps_.begin()->second.from});
      jumps_.erase(jumps_.begin());
    }
  }

  void pack_into(std::string& bytes) const {
    pack(bytes, jumps_);
    pack(bytes, std::vector(reached_.begin(), reached_.end()));
  }

  void unpack_from(std::string_view& bytes) {
    unpack_into(bytes, jumps_);
    const auto reached = unpack<std::uint64_t>(bytes);
    reached_ = {reached.begin(), reached.end()};
    numbers_.clear();
    for (const auto& [number, jump] : jumps_) numbers_[{jump.to, jump.from}] = number;
  }

 private:
  static constexpr FrontierTuning kTuning{};

  // The best attempt of one length. Short ones improve sooner, and would crowd out those that carry speed.
  struct Line {
    JumpAttempt<typename M::Move> best;
    int idle_sessions = 0;
  };

  struct Jump {
    std::uint64_t to = 0;
    std::uint64_t from = 0;
    int stage = 0;
    int take_off_count = 0;
    std::array<TakeOff, kTuning.take_offs> take_offs{};
    std::array<Line, kMostMovesInAttempt> lines{};
    float least_miss = INFINITY;
    // The work that it has had, weighed by how hopeless that was.
    float charge = 0;
    int sessions = 0;

    float session_charge() const {
      const float share = least_miss / kTuning.near_miss;
      return std::clamp(share * share, 1 + static_cast<float>(std::min(sessions, 600)) / 40, 32.0F);
    }
  };

  // Each with the line to work on.
  std::vector<std::pair<Jump*, int>> choose(int stage, std::size_t count, Random& random) {
    struct Claim {
      Jump* jump;
      float charge;
      float age;
    };
    std::vector<Claim> claims;
    for (auto entry = jumps_.rbegin(); entry != jumps_.rend(); ++entry) {
      Jump& jump = entry->second;
      if (jump.stage >= stage)
        claims.push_back({&jump, jump.charge, static_cast<float>(claims.size()) + kTuning.newest});
    }
    std::vector<std::pair<Jump*, int>> turns;
    while (turns.size() < count && !claims.empty()) {
      Claim& first = *std::ranges::min_element(
          claims, {}, [](const Claim& claim) { return (claim.charge + 1) * claim.age; });
      first.charge += first.jump->session_charge();
      turns.emplace_back(first.jump, first.jump->sessions++ < 2 ? 0 : random.below(kMostMovesInAttempt));
    }
    return turns;
  }

  static void learn(Jump& jump, int index, const JumpAttempt<typename M::Move>& best) {
    Line& line = jump.lines[index];
    line.idle_sessions = best.miss < line.best.miss - kTuning.least_gain ? 0 : line.idle_sessions + 1;
    line.best = best;
    if (line.idle_sessions >= kTuning.patience) line = {};
    if (best.miss < jump.least_miss - kTuning.least_gain) jump.charge *= 0.75F;
    jump.least_miss = std::min(jump.least_miss, best.miss);
    jump.charge += jump.session_charge();
  }

  // Numbered in the order in which they were sighted.
  std::map<std::size_t, Jump> jumps_;

  // By the surface aimed at, and then the one that it is tried from.
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::size_t> numbers_;
  std::set<std::uint64_t> reached_;
};

}  // namespace strafeopt::search
