#pragma once

#include <cstddef>

#include "core/random.hpp"

// The numbers that were found by trial and not derived. Changing any of them moves the search's pinned
// signature. Costs are in units of Pace::cost_unit, holds in units of Pace::hold, and work in those of
// WorkBudget.
namespace strafeopt::search {

// A setting that is drawn anew for each pass, since no one value suits every route.
struct Spread {
  double low = 0;
  double high = 0;

  double draw(Random& random) const { return random.uniform(low, high); }
};

// How the work grows with the problem.
struct BudgetTuning {
  // Longer routes get as much for each hold, so that time grows in proportion to length.
  double usual_holds = 80;
  // Very short routes need less: this share, and all of it from about `short_holds` on.
  double least_share = 0.1;
  double short_holds = 20;
  // More frames to a hold cost more, though less than in proportion: base + hold / frames, up to the most.
  double rate_base = 0.75;
  double rate_frames = 40;
  double most_rate = 3;
};

// One pass of the beam.
struct BeamTuning {
  // A beam that backs up needs somewhere to go, and each snapshot holds a whole layer.
  int layers_per_snapshot = 8;
  std::size_t snapshots = 4;
  // Short of work, a beam narrows to this, or to its width over `most_narrowing`; any less and it dies.
  double narrowest = 24;
  double most_narrowing = 16;
  // The estimate is too hopeful near the end, so work is kept for at least this share of the route.
  double least_share_left = 0.15;
  // A leader that loses so much within two snapshots was doomed, or is stuck, and all near it too.
  double collapse = 100;
  // Each rescue doubles the width, but memory allows only so many doublings.
  int most_doublings = 4;
  // The work for a state changes with the terrain, so its average forgets after so many layers.
  int work_memory = 8;
  // After a stall, so many states of a layer say well enough where the beam has been.
  std::size_t visit_samples = 1000;
  // Above 1, so that lingering costs more than any wait could gain.
  float lingering_cost = 3;
  // The cost of a state is only guessed, so a pass may overrun the work that it was sized for by this factor.
  double overrun = 1.6;
  // Below this there is no choice left to make; above it, no memory.
  Spread width{4, 1e7};
};

// The beams that run from the start, and how the budget is divided among them.
struct MultiStartTuning {
  // Of the first narrow beam, for each frame of the route: a first route within milliseconds.
  double first_work = 5;
  // So many narrow beams keep to the first heuristic variant, which is mostly the best.
  std::size_t first_variant_beams = 4;
  // With so few states, it pays to look further before choosing.
  double narrow_hold = 1.6;
  // The default policy is given up at this multiple of the expected length.
  double policy_patience = 1.5;

  // Shares of the budget. Enough for a probe to tell one heuristic variant from another.
  double probe_share = 0.02;
  // The wide beams choose the route, but most of the gain comes from refining it.
  double wide_share = 0.3;
  double wide_share_unrefined = 0.95;
  // A raw run says little of where it will end, so all get some refinement and the best few some more.
  double starts_share = 0.2;
  double finalists_share = 0.12;
  // One turn of refinement for each wide beam.
  double turn_share = 0.06;
  // Of each finish. It is on top of the budget, for a winner whose refinement has not run dry.
  double finish_share = 0.1;
  // The winner gets this much even if finding it took the whole budget.
  double least_winner_share = 0.125;

  // A control that steers stays good for longer than a raw input.
  Spread steered_hold{0.8, 1.7};
  Spread raw_hold{0.6, 1.3};
  // See Ranking. Open ground wants a dense beam, and a maze a diverse one.
  Spread tolerance{0.1, 1.5};
  Spread diversity{0.7, 1.6};
  // More would spend a start's work on one dead end.
  int rescues = 3;

  // A route this much longer than expected shows that the estimate misleads.
  double misled_ratio = 1.3;
  // While there is no route, each beam trusts the estimate this much less, until it hardly ranks at all.
  double doubt_growth = 8;
  double most_doubt = 4096;
};

// Choosing among the ways to refine: a bandit that favours the greatest recent gain for the work.
struct RefinementTuning {
  // Setting a turn up is work too; counting it means that the budget ends even where nothing can be stepped.
  double turn_work = 1000;
  // A tool that gains nothing still gets turns, fewer the more it has had.
  double prior_gain = 0.05;
  // What pays changes as the run improves, so gain and work both fade.
  double gain_memory = 0.7;
  double work_memory = 0.85;
  // The share of corridors kept for the variant that found the run; the rest draw lots. What leads a beam
  // from the start is often not what improves its run.
  double own_variant_share = 0.3;
  // A run that lacks approval may get this much worse to gain it.
  double approval_slack = 2;
};

// A corridor search around a reference run.
struct CorridorTuning {
  // For each tenth of a tool's hold. A hold that varies moves the frames on which controls may change.
  Spread hold{0.08, 0.14};
  Spread fine_hold{0.04, 0.14};
  // Finer than from the start, since all states are near each other; variations are nearer still.
  double cell_size = 1.0 / 48;
  double variations_cell_size = 1.0 / 128;
  // The gains left are fractions of a frame, and a fine tool's are smaller again by `fine_scale`.
  double tolerance = 0.2;
  double fine_scale = 0.1;
  Spread diversity{0.5, 1.1};
  Spread radius{1, 3.5};
  // A run that gains whole frames needs the later controls sooner; see Pass::head_start.
  double head_start_chance = 0.35;
  // Most corridors cover the whole run, since an early gain is carried all the way.
  double whole_run_chance = 0.9;
  double whole_run_chance_with_head_start = 0.75;
  // The tool's pull is halved fewer than so many times, since the best one varies along a route.
  int pull_halvings = 5;
  // Some corridors go without a bias correction, which can also hide a true gain to one side.
  double correction_chance = 0.7;
  double softness = 0.4;
  int softness_halvings = 3;
};

// Local search on the controls.
struct PolishTuning {
  // Only one trial of a round is taken, so rounds should be many; but the larger one is, the more cores it
  // feeds.
  double rounds = 60;
  int fewest_groups = 3;
  int most_groups = 128;
  // A trial that falls so far behind the run is given up.
  double hopeless = 4;
  // Of drawing a trial, and of copying one of its controls.
  double trial_work = 1;
  double copy_work = 0.002;
  // A second change can make up for what the first one upsets: half the time within `near_holds` of it.
  double second_change_chance = 0.3;
  int near_holds = 4;
  // A change spans up to a tenth of a hold, doubled fewer than so many times: all scales get tried.
  int span_doublings = 6;
  // The kinds of change, as cumulative chances; the rest try another of the model's controls.
  double shift_below = 0.1;
  double vary_below = 0.7;
  double extend_below = 0.8;
  double rotate_below = 0.9;
  // In a race, sooner is more often right than later.
  double sooner_chance = 0.75;
  // Gains that are tried together seldom all still pay beyond this many changes.
  std::size_t most_changes = 32;
};

inline constexpr BudgetTuning kBudgetTuning;
inline constexpr BeamTuning kBeamTuning;
inline constexpr MultiStartTuning kMultiStartTuning;
inline constexpr RefinementTuning kRefinementTuning;
inline constexpr CorridorTuning kCorridorTuning;
inline constexpr PolishTuning kPolishTuning;

}  // namespace strafeopt::search
