#include "engine/goldsrc/restyle/line_search.hpp"

#include <fmt/core.h>

#include <deque>

#include "engine/goldsrc/inputs.hpp"
#include "engine/goldsrc/restyle/plan_pool.hpp"
#include "engine/goldsrc/restyle/span_price.hpp"
#include "goldsrc/game/entities/level.hpp"
#include "search/sharing.hpp"

namespace strafeopt::goldsrc::hltas {
namespace {

struct SpanPass {
  int generations = 0;
  // How many spans back a change may be made, and the chance of each step back.
  int reach = 0;
  double reach_chance = 0;
  // The span is done if it has cost at most this much more than the route's own time for it.
  double regret_msec = 0;
};

// Tried in turn on each span.
constexpr SpanPass kSpanPasses[] = {
    {16, 1, 0.2, 20}, {24, 2, 0.5, 60}, {60, 3, 0.5, kUnlimited}, {120, 5, 0.5, kUnlimited}};
// The first generations of a pass, which make new plans and change none.
constexpr int kSketchGenerations = 3;
// Of the other trials, the shares that give a plan another start, and that sketch it anew.
constexpr double kRestartShare = 0.1;
constexpr double kSketchShare = 0.05;
// The share that works on plans that do not arrive, once the first pass has not been enough.
constexpr double kMendingShare = 0.2;
// How many spans the search goes back to follow the route more closely.
constexpr int kRunUpSpans = 4;
// Lines that lose the route end this many spans before, which leaves room for another way.
constexpr int kSpareSpans = 2;

std::size_t trials_per_generation(search::Effort effort) {
  return effort == search::Effort::quick ? 32 : effort == search::Effort::normal ? 64 : 256;
}

// New nodes up to the latest span, in order. None if one before the last does not arrive.
struct PlanTrial {
  const PlanNode* root = nullptr;
  std::vector<PlanNode> chain;
  int simulated_frames = 0;
};

class LineSearch {
 public:
  LineSearch(const Scenario& scenario, std::span<const Command> route, const search::Options& options)
      : scenario_(scenario),
        route_(scenario, route),
        spans_(find_spans(route_, standing_of(scenario, route).reached)),
        options_(options),
        threads_(search::threads_for(options.threads)) {}

  FoundLines run(const Game& game) {
    PlanNode& start = nodes_.emplace_back(PlanNode{.run = {game}});
    start.run.game.world_state = without_bystanders(*scenario_.world, game.world_state);
    pools_.emplace_back().add(start);
    while (span() < std::ssize(spans_)) {
      if (options_.on_phase)
        options_.on_phase(fmt::format("fitting editable lines, span {} of {}", span() + 1, spans_.size()));
      if (!search_span()) return {{}, false, true, simulated_};
      if (!arrivals_.empty()) {
        if (span() >= trouble_) fidelity_ = Fidelity::loose;
        pools_.push_back(arrivals_);
      } else if (!go_back()) {
        return lines_to(pools_[std::max(0, span() - kSpareSpans)].best());
      }
    }
    return lines_to(pools_.back().best());
  }

 private:
  // The one that is being searched.
  int span() const { return static_cast<int>(pools_.size()) - 1; }

  // Returns false if it was stopped.
  bool search_span() {
    arrivals_ = misses_ = {};
    const double par = pools_.back().best().price + spans_[span()].frames() * scenario_.frame_ms;
    for (const SpanPass& pass : kSpanPasses) {
      for (int generation = 0; generation < pass.generations; ++generation) {
        if (options_.should_stop && options_.should_stop()) return false;
        evolve(pass, generation);
      }
      if (!arrivals_.empty() && arrivals_.best().price - par <= pass.regret_msec) break;
    }
    return true;
  }

  // Returns false once this place has been tried at every fidelity. Each new place lies further on, so the
  // search ends.
  bool go_back() {
    if (fidelity_ == Fidelity::punctual) return false;
    fidelity_ = fidelity_ == Fidelity::loose ? Fidelity::close : Fidelity::punctual;
    trouble_ = std::max(trouble_, span());
    pools_.resize(1 + std::max(0, span() - kRunUpSpans * static_cast<int>(fidelity_)));
    return true;
  }

  void evolve(const SpanPass& pass, int generation) {
    std::vector<PlanTrial> trials(trials_per_generation(options_.effort));
    search::share_as_needed(trials.size(), threads_, [&](std::size_t i) {
      Random random(options_.seed, trials_made_ + i);
      trials[i] = generation < kSketchGenerations ? try_sketch(random) : try_change(pass, random);
    });
    trials_made_ += trials.size();
    for (PlanTrial& trial : trials) keep(trial);
  }

  PlanTrial try_sketch(Random& random) const {
    const PlanNode& root = pools_.back().draw(random);
    return play(root, {sketch_plan(scenario_, route_, spans_[span()], random)});
  }

  // Changes one plan of a chain, and plays the later ones again.
  PlanTrial try_change(const SpanPass& pass, Random& random) const {
    const bool mends =
        arrivals_.empty() || (pass.reach > 1 && !misses_.empty() && random.chance(kMendingShare));
    const PlanNode* node = &(mends ? misses_ : arrivals_).draw(random);
    std::vector<LinePlan> plans{node->plan};
    int first = span();
    for (; first > std::max(0, span() - pass.reach) && random.chance(pass.reach_chance); --first) {
      node = node->parent;
      plans.insert(plans.begin(), node->plan);
    }
    const double draw = random.uniform();
    if (draw < kRestartShare) return play(pools_[first].draw(random), std::move(plans));
    plans[0] = draw < kRestartShare + kSketchShare ? sketch_plan(scenario_, route_, spans_[first], random)
                                                   : vary_plan(route_, spans_[first], plans[0], random);
    return play(*node->parent, std::move(plans));
  }

  // The last of the plans is the latest span's.
  PlanTrial play(const PlanNode& root, std::vector<LinePlan> plans) const {
    PlanTrial trial{&root};
    LineRun run = root.run;
    const Span* each = &spans_[span() + 1 - plans.size()];
    for (LinePlan& plan : plans) {
      if (!trial.chain.empty() && !trial.chain.back().arrives) return {&root, {}, trial.simulated_frames};
      const SpanOutcome outcome = play_span(scenario_, route_, *each++, plan, run);
      trial.simulated_frames = run.progress.frame - root.run.progress.frame;
      trial.chain.push_back({nullptr, std::move(plan), run, outcome.arrives, outcome.closest});
    }
    if (trial.chain.back().arrives)
      trial.chain.back().price = span_price(scenario_, route_, spans_[span()], run, fidelity_);
    return trial;
  }

  void keep(PlanTrial& trial) {
    simulated_ += trial.simulated_frames;
    if (trial.chain.empty()) return;
    PlanPool& pool = trial.chain.back().arrives ? arrivals_ : misses_;
    if (!pool.admits(trial.chain.back())) return;
    const PlanNode* parent = trial.root;
    for (PlanNode& node : trial.chain) {
      node.parent = parent;
      parent = &nodes_.emplace_back(std::move(node));
    }
    pool.add(*parent);
  }

  FoundLines lines_to(const PlanNode& last) const {
    std::vector<const LinePlan*> plans;
    for (const PlanNode* node = &last; node->parent != nullptr; node = node->parent)
      plans.push_back(&node->plan);
    std::reverse(plans.begin(), plans.end());
    FoundLines found{{}, last.run.verdict == Verdict::reached, false, simulated_};
    LineRun run = nodes_.front().run;
    for (std::size_t i = 0; i < plans.size(); ++i)
      play_span(scenario_, route_, spans_[i], *plans[i], run, &found.lines);
    return found;
  }

  const Scenario& scenario_;
  KnownRoute route_;
  std::vector<Span> spans_;
  const search::Options& options_;
  int threads_;
  std::deque<PlanNode> nodes_;
  // The starts of each span so far.
  std::vector<PlanPool> pools_;
  PlanPool arrivals_;
  PlanPool misses_;
  // The furthest span that no plan got through, and what is asked until one does.
  int trouble_ = 0;
  Fidelity fidelity_ = Fidelity::loose;
  std::uint64_t trials_made_ = 0;
  std::uint64_t simulated_ = 0;
};

}  // namespace

FoundLines find_lines(const Scenario& scenario, const Game& game, std::span<const Command> route,
                      const search::Options& options) {
  return LineSearch(scenario, route, options).run(game);
}

}  // namespace strafeopt::goldsrc::hltas
