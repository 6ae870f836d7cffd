#pragma once

#include <chrono>
#include <string>
#include <utility>

#include "search/explore/archive.hpp"
#include "search/explore/packing.hpp"
#include "search/explore/windows.hpp"

namespace strafeopt::search {

template <class Move>
struct Exploration {
  // After a miss, the way to the furthest place.
  Itinerary<Move> best;
  std::uint64_t simulated_frames = 0;
  bool stopped_early = false;
  // After a miss: a descriptor in each cell that was reached, the furthest along first.
  std::vector<Descriptor> reached;
  // And the jumps to new ground that had the most work, the furthest along first.
  std::vector<RefutedJump> refuted;
};

// Finds a way to the goal by exploration, then shortens it by ever wider beams. Each costs in proportion to
// the route's length.
template <ExplorableModel M>
class Explorer {
 public:
  using Move = typename M::Move;
  using Listener = std::function<void(const Itinerary<Move>& best)>;

  // `on_best` hears of each better run that finishes.
  Explorer(const M& model, const Options& options, Listener on_best)
      : model_(model),
        caller_(options),
        effort_(kExploreEfforts[static_cast<int>(options.effort)]),
        options_(with_own_progress(options)),
        work_budget_(options_, 1),
        on_best_(std::move(on_best)) {
    const Descriptor start = model.descriptor(model.start());
    if (options.checkpoint != nullptr)
      work_budget_.keep_journal("exploration " + std::to_string(start.cell ^ options.seed));
  }

  // `patience` scales how long it goes on without finding anything new. `known` runs are followed first.
  Exploration<Move> run(double patience = 1, std::span<const std::vector<Move>> known = {}) {
    archive_.emplace(model_, graph_, work_budget_, options_.seed);
    if (!recall()) {
      for (const auto& moves : known) archive_->follow(moves);
    }
    if (archive_) find_a_way(patience);
    archive_.reset();
    if (best_.finished) shorten();
    return {best_, work_budget_.frames(), work_budget_.stopped(), std::move(reached_), std::move(refuted_)};
  }

 private:
  Options with_own_progress(Options options) {
    if (!options.on_progress) return options;
    options.on_progress = [this](double spent, std::optional<double> cost) {
      const double part = std::clamp((spent - phase_.spent) / phase_.work, 0.0, 1.0);
      caller_.on_progress(phase_.first_share + part * (phase_.last_share - phase_.first_share), cost);
    };
    return options;
  }

  void announce(const std::string& phase) const {
    if (caller_.on_phase) caller_.on_phase(phase);
  }

  // `least_gain` is a share of the cost.
  void take_if_better(const Itinerary<Move>& run, double least_gain = 0) {
    if (!run.finished || (best_.finished && run.cost >= best_.cost * (1 - least_gain))) return;
    best_ = run;
    found_.push_back(run);
    work_budget_.note_cost(run.cost / model_.frame_seconds());
    on_best_(run);
  }

  static void pack_run(std::string& bytes, const Itinerary<Move>& run) {
    pack(bytes, std::vector<double>{run.finished ? 1.0 : 0.0, run.cost});
    pack(bytes, run.moves);
  }

  static Itinerary<Move> unpack_run(std::string_view& bytes) {
    const auto figures = unpack<double>(bytes);
    return {unpack<Move>(bytes), figures.at(0) != 0, figures.at(1)};
  }

  int passes() const { return options_.refine ? effort_.passes : 1; }
  // A run that still gains much gets up to as many passes again.
  bool has_passes_left() const {
    const bool still_gains = options_.refine && stage_.last_gain > kTuning.least_gain_for_more;
    return stage_.passes_done < passes() * (still_gains ? 2 : 1);
  }
  bool needs_graph() const { return stage_.is_exploring || (best_.finished && has_passes_left()); }

  // One record, which begins with the best run, where any version will find it.
  void save() {
    if (!work_budget_.keeps_journal()) return;
    const auto start = std::chrono::steady_clock::now();
    std::string bytes;
    // Pages that are never touched cost nothing, while a string that doubles is there twice.
    if (needs_graph())
      bytes.reserve(graph_.bytes_held() + (stage_.is_exploring ? archive_->cell_bytes() / 2 : 0));
    pack_run(bytes, stage_.is_exploring ? archive_->best() : best_);
    stage_.runs_found = found_.size();
    pack(bytes, std::vector{stage_});
    for (const auto& run : found_) pack_run(bytes, run);
    pack(bytes, reached_);
    pack(bytes, refuted_);
    if (needs_graph()) graph_.pack_into(bytes);
    if (stage_.is_exploring) archive_->pack_into(bytes);
    work_budget_.save_state(std::move(bytes));
    const auto end = std::chrono::steady_clock::now();
    next_save_ = end + std::max<std::chrono::nanoseconds>(kLeastSavePause, kPausePerSaveTime * (end - start));
  }

  bool recall() {
    const auto record = work_budget_.keeps_journal() ? work_budget_.recall_state() : std::nullopt;
    if (!record) return false;
    std::string_view bytes = *record;
    Itinerary<Move> last = unpack_run(bytes);
    stage_ = unpack<Stage>(bytes).at(0);
    // The caller may prefer an earlier run to the last.
    while (found_.size() < stage_.runs_found) take_if_better(unpack_run(bytes));
    reached_ = unpack<Descriptor>(bytes);
    refuted_ = unpack<RefutedJump>(bytes);
    if (needs_graph()) graph_ = TransitionGraph::unpack_from(bytes);
    if (stage_.is_exploring) {
      archive_->unpack_from(bytes, std::move(last));
    } else {
      best_ = std::move(last);
      archive_.reset();
    }
    return true;
  }

  // A round is never cut short, so all that a stopped exploration did can be kept.
  void expand_round() {
    if (work_budget_.keeps_journal() && std::chrono::steady_clock::now() >= next_save_) save();
    archive_->expand_round();
  }

  void explore_until_a_way(double patience) {
    const double allowance = patience * effort_.patience / model_.frame_seconds() * options_.effort_scale;
    const double least_cells = std::clamp<double>(model_.footing_cells(), kTuning.least_patient_cells[0],
                                                  kTuning.least_patient_cells[1]);
    const auto has_patience = [&] {
      return work_budget_.spent() - stage_.gained_at <
             allowance * std::clamp<double>(archive_->cells_found(), least_cells, kTuning.most_patient_cells);
    };
    while (!archive_->best().finished && !work_budget_.stopped() && has_patience()) {
      expand_round();
      if (archive_->cells_found() < stage_.cells_then * kTuning.growth) continue;
      stage_.cells_then = archive_->cells_found();
      stage_.gained_at = work_budget_.spent();
      const std::size_t reached = archive_->places_reached();
      const std::size_t all = std::max({reached, model_.footing_cells(), std::size_t{1}});
      announce("exploring, " + std::to_string(100 * reached / all) + "% of the map");
    }
  }

  // False if it was stopped, which leaves the graph in a state not to be saved.
  bool shorten_early() {
    if (stage_.has_shortened_early || !options_.refine || !work_budget_.uses(Heuristic::early_passes))
      return true;
    take_if_better(archive_->best());
    save();
    announce("shortening the first way");
    Random random(options_.seed, 2);
    for (int count = 0; count < kTuning.early_passes && !work_budget_.stopped(); ++count) {
      graph_.update_costs_to_go(work_budget_.threads());
      const MovePass pass{kTuning.early_width, line_share(count), 1, random.bits()};
      take_if_better(race_beams<M>(model_, graph_, work_budget_, pass, false, best_));
    }
    archive_->follow(best_.moves);
    stage_.has_shortened_early = true;
    return !work_budget_.stopped();
  }

  double line_share(int pass) const {
    return work_budget_.uses(Heuristic::reference_line) ? kTuning.line_shares[pass == 0 ? 0 : 1] : 0;
  }

  // The first way found is seldom the only one.
  void look_for_other_ways() {
    if (stage_.survey_work == 0) {
      graph_.update_costs_to_go(work_budget_.threads());
      stage_.survey_start = work_budget_.spent();
      stage_.survey_work = effort_.survey_seconds / model_.frame_seconds() * options_.effort_scale *
                           std::max<double>(archive_->to_go(), kTuning.short_route);
      take_if_better(archive_->best());
    }
    phase_ = {stage_.survey_start, stage_.survey_work, 0, kTuning.survey_share};
    announce("looking for other ways");
    while (work_budget_.spent() < phase_.spent + phase_.work && !work_budget_.stopped() &&
           work_budget_.uses(Heuristic::other_ways)) {
      expand_round();
      take_if_better(archive_->best(), kTuning.least_gain_told);
    }
  }

  void find_a_way(double patience) {
    explore_until_a_way(patience);
    if (archive_->best().finished && !shorten_early()) return;
    if (archive_->best().finished) look_for_other_ways();
    if (work_budget_.stopped()) save();
    take_if_better(archive_->best());
    if (!best_.finished) {
      const auto furthest = archive_->furthest_first();
      best_.moves = furthest[0]->trail.moves();
      refuted_ = archive_->refuted_jumps();
      reached_.reserve(furthest.size());
      for (const ArchivedState<M>* state : furthest) reached_.push_back(state->descriptor);
    }
    stage_.is_exploring = false;
    if (!work_budget_.stopped()) save();
  }

  void update_graph() {
    graph_.update_costs_to_go(work_budget_.threads());
    const double budget = kExploreMemory.graph_bytes(options_.memory_bytes);
    const auto held = static_cast<double>(graph_.bytes_held());
    if (held < kExploreMemory.full * budget) return;
    const int start = graph_.find(model_.descriptor(model_.start()).cell);
    graph_.update_depths(start);
    graph_.thin(start, graph_.nodes_by_detour(), kExploreMemory.thinned * budget / held);
    graph_.update_costs_to_go(work_budget_.threads());
  }

  // Runs a pass, and returns the seconds that it gained for each unit of work.
  double gain_rate_of(const MovePass& pass, bool in_windows) {
    const double cost = best_.cost;
    const double spent = work_budget_.spent();
    if (!in_windows) update_graph();
    take_if_better(race_beams(model_, graph_, work_budget_, pass, in_windows, best_));
    return (cost - best_.cost) / (work_budget_.spent() - spent + 1);
  }

  // Windows pay on a climb and seldom on a run of hops. So they go on while they beat the pass before them,
  // and sit out the next pass if they gain nothing.
  void refine_windows(MovePass pass, double rate_to_beat) {
    if (std::exchange(stage_.windows_sit_out, false) || !work_budget_.uses(Heuristic::windows)) return;
    for (int round = 0; round < kTuning.most_window_rounds && !work_budget_.stopped(); ++round) {
      pass.seed = scramble(pass.seed);
      const double rate = gain_rate_of(pass, true);
      stage_.windows_sit_out = round == 0 && rate == 0;
      if (rate <= rate_to_beat) break;
    }
  }

  void shorten() {
    const int passes = this->passes();
    double width = effort_.first_width * options_.effort_scale;
    double all_widths = 0;
    for (int pass = 0; pass < passes; ++pass) all_widths = all_widths * effort_.growth + width;
    phase_.last_share = kTuning.survey_share;
    Random random(options_.seed, 1);
    for (int count = 0; has_passes_left() && !work_budget_.stopped(); ++count) {
      // A short route can afford more.
      const double wide = width * std::clamp(kTuning.short_route / best_.cost, 1.0, kTuning.most_widening);
      const MovePass pass{std::clamp(wide, 2.0, widest()), line_share(count),
                          kTuning.speed_horizons[count % kTuning.speed_horizons.size()], random.bits()};
      phase_ = {work_budget_.spent(), wide * best_.cost * kTuning.seconds_per_width / model_.frame_seconds(),
                phase_.last_share,
                phase_.last_share + (count < passes ? (1 - kTuning.survey_share) * width / all_widths : 0)};
      if (count + 1 < passes) width *= effort_.growth;
      if (count < stage_.passes_done) continue;
      announce("shortening, pass " + std::to_string(count + 1) + " of " +
               std::to_string(std::max(passes, count + 1)));
      const double cost = best_.cost;
      const double rate = gain_rate_of(pass, false);
      if (count >= kTuning.race_share * passes) refine_windows(pass, rate);
      stage_.passes_done = count + 1;
      stage_.last_gain = (stage_.last_gain + (1 - best_.cost / cost)) / 2;
      if (!work_budget_.stopped()) save();
    }
  }

  double widest() const {
    return std::max(
        2.0, kExploreMemory.beam_share * static_cast<double>(options_.memory_bytes) / kBytesPerWidth<M>);
  }

  static constexpr const ExploreTuning& kTuning = kExploreTuning;

  // Saves are so far apart, and further if they would take more than a twentieth of the time.
  static constexpr std::chrono::milliseconds kLeastSavePause{500};
  static constexpr int kPausePerSaveTime = 20;

  // How far the search has come.
  struct Stage {
    bool is_exploring = true;
    bool has_shortened_early = false;
    // The work at which the archive last grew, and its cells then.
    double gained_at = 0;
    int cells_then = 0;
    // Of the search for other ways, once that has begun.
    double survey_start = 0;
    double survey_work = 0;
    int passes_done = 0;
    // As a share of the cost: of the last pass, and half as much of each before.
    double last_gain = 0;
    bool windows_sit_out = false;
    // For a checkpoint.
    std::size_t runs_found = 0;
  };

  // The work that the step in hand began at and is expected to take, and the part of the progress that it
  // spans.
  struct Phase {
    double spent = 0;
    double work = 1;
    double first_share = 0;
    double last_share = 0;
  };

  const M& model_;
  const Options& caller_;
  const ExploreEffort& effort_;
  Options options_;
  WorkBudget work_budget_;
  Listener on_best_;
  Phase phase_;
  TransitionGraph graph_;
  // While exploring.
  std::optional<Archive<M>> archive_;
  Stage stage_;
  std::chrono::steady_clock::time_point next_save_ = std::chrono::steady_clock::now() + kLeastSavePause;
  Itinerary<Move> best_;
  // All that `on_best_` has heard of.
  std::vector<Itinerary<Move>> found_;
  std::vector<Descriptor> reached_;
  std::vector<RefutedJump> refuted_;
};

}  // namespace strafeopt::search
