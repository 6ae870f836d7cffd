#pragma once

#include <numeric>

#include "search/explore/trails.hpp"
#include "search/explore/transition_graph.hpp"
#include "search/explore/tuning.hpp"
#include "search/sharing.hpp"

namespace strafeopt::search {

// One move from an archived state, with all that a thread can work out about it without writing to anything
// shared.
template <ExplorableModel M>
struct Arrival {
  typename M::State state;
  typename M::Move move;
  Outcome outcome;
  TransitionGraph::Transition transition;
  // The transition graph's node for it, if it had one.
  int node = TransitionGraph::kNone;
  bool is_news = false;

  const Descriptor& descriptor() const { return transition.end; }
  bool has_finished() const { return outcome.status == Status::finished; }
};

template <ExplorableModel M>
using Trials = std::vector<Trial<typename M::State, typename M::Move>>;

// For each of `count` archived states, `plan(index)` returns its trials, and `digest(index)` is called once
// they have run. A thread takes archived states as it has room for their trials.
template <ExplorableModel M, class Plan, class Digest>
void run_trials(const M& model, std::size_t count, int threads, const Plan& plan, const Digest& digest) {
  WatchedLoop loop(count);
  alignas(64) std::atomic<std::size_t> next = 0;
  in_parts(threads, [&](int /*part*/) {
    std::vector<std::pair<std::size_t, Trials<M>*>> taken;
    model.roll_out_all([&]() -> std::span<typename Trials<M>::value_type> {
      const std::size_t index = next++;
      if (index >= count) return {};
      return *taken.emplace_back(index, &plan(index)).second;
    });
    for (const auto& [index, trials] : taken) {
      if (loop_watcher != nullptr) {
        loop.note_task(std::transform_reduce(trials->begin(), trials->end(), 0.0, std::plus{},
                                             [](const auto& trial) { return trial.outcome.frames; }));
      }
      digest(index);
    }
  });
}

template <ExplorableModel M>
Arrival<M> arrival_of(const M& model, const TransitionGraph& graph, const ArchivedState<M>& from, int node,
                      typename Trials<M>::value_type& trial) {
  Arrival<M> arrival{std::move(trial.state), trial.move, trial.outcome};
  if (arrival.outcome.status == Status::dead) return arrival;
  const auto seconds = static_cast<float>(arrival.outcome.frames * model.frame_seconds());
  arrival.transition = {
      node,    from.descriptor.position, from.descriptor.speed, model.descriptor(arrival.state),
      seconds, model.has_speed_cap()};
  if (arrival.has_finished()) arrival.transition.end.cell = 0;
  arrival.node = arrival.has_finished() ? TransitionGraph::kGoal : graph.find(arrival.descriptor().cell);
  arrival.is_news = node == TransitionGraph::kNone || graph.is_news(arrival.transition, arrival.node);
  return arrival;
}

// An index below `count` that is as likely to be 0 as 1 to 2, as 3 to 6, and so on.
inline int favouring_first(std::size_t count, Random& random) {
  const int doublings = 1 + random.below(static_cast<int>(std::bit_width(count)));
  return random.below(static_cast<int>(std::min(count, (std::size_t{1} << doublings) - 1)));
}

}  // namespace strafeopt::search
