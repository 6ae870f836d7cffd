#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace strafeopt::search {

// The shares of the memory limit. The rest is for a checkpoint's two copies of the first.
struct ExploreMemory {
  // The archive with the transition graph, and later the transition graph alone.
  double graph_share = 0.5;
  double beam_share = 0.25;
  // One round can add about a quarter of this.
  double least_graph_bytes = 4 << 20;
  // Of the graph's share: thinning begins above the first, and ends below the second.
  double full = 0.85;
  double thinned = 0.65;
  // Of the same: the most promising cells keep all their states, up to this.
  double whole_cells = 0.2;
  // Of the same: the most that is left to the frontier's jumps.
  double jumps = 0.1;

  double graph_bytes(std::size_t limit) const {
    return std::max(least_graph_bytes, graph_share * static_cast<double>(limit));
  }
};

inline constexpr ExploreMemory kExploreMemory{};

struct ArchiveTuning {
  // States kept in a cell. One has to be fast in the right direction, and one rested.
  std::size_t states_per_cell = 12;
  // A round expands so many cells side by side. More feed more threads, but react later to what is found. So
  // a round is small just after a new surface is reached, and grows while none is.
  std::array<std::size_t, 2> cells_per_round{16, 96};
  // It has a session of practice for each so many cells, and grows by as many.
  std::size_t cells_per_session = 8;
  int moves_per_cell = 10;
  // Until a way is found: the share of a round that goes to the surfaces nearest the goal, and the share of
  // the rest that goes to those reached last.
  double nearest_share = 0.2;
  double recent_share = 0.5;
  // In seconds: how much further from the goal a surface seems after each such visit.
  float doubt = 0.1F;
  // What a visit adds to a cell's count, when it has footing in reach that nobody has stood on and otherwise.
  float frontier_visit = 1;
  float inland_visit = 4;
  // A speed this many times a cell's best counts as new: some gaps need speed that was built up elsewhere.
  float new_speed = 1.02F;
  // The visits that such a cell then counts, which puts it behind those that have had none.
  float renewed_visits = 0.5F;
  // Once a stage is passed, only its cells this near to where that happened are still explored.
  double run_up = 320;
};

struct FrontierTuning {
  // The attempts in one session on a jump.
  int tries = 24;
  // The work of a frame outside the vector lanes.
  double scalar_work = 2;
  // The cells remembered from which a jump was sighted.
  std::size_t take_offs = 12;
  // The shares of attempts that start afresh, and of the rest that draw the last move anew.
  double fresh_share = 0.25;
  double redraw_share = 0.2;
  // A jump's claim to work falls with the number sighted since, plus this.
  float newest = 6;
  // In units: the miss that is charged as one session, and what counts as coming nearer.
  float near_miss = 20;
  float least_gain = 0.5F;
  // A line that comes no nearer in so many sessions is begun again.
  int patience = 6;
  std::size_t refuted_kept = 32;
  // In seconds: refuted jumps within about this are named by their attempts.
  float equally_far = 6;
};

// Costs are in seconds, and spans of time in the beam's slices.
struct MoveBeamTuning {
  // Tried from each state, from one that follows the reference, and from the reference's own. More states do
  // better than more moves.
  int moves = 12;
  int follower_moves = 16;
  int reference_moves = 24;
  // What a state pays for each better one that is its twin, that is in its cell, and by the root of their
  // number in its district.
  float twin_cost = 0.03F;
  float cell_cost = 0.004F;
  float district_cost = 0.01F;
  // By Guide, the share of those that is paid.
  std::array<float, 2> crowding{1, 0.5F};
  // How long after the first visit to a cell another is free.
  float free_lingering = 0.3F;
  // A move that loses more than this is dropped at once.
  float greatest_loss = 1.2F;
  // The shares of moves that vary the reference's, and of the rest that follow an edge of the transition
  // graph.
  double reference_share = 0.25;
  double edge_share = 0.5;
  // The first of those, for a follower.
  double follower_share = 0.6;
  // From a state that the line chose, the share of new moves that aim along it.
  double line_aim_share = 0.3;
  // How far on the line gives a state its course, and how far on a state is looked for.
  float line_horizon = 0.4F;
  float line_window = 3;
  // Of the run-up: its rounds, the states of each kind kept in one, and the share of their moves that are
  // variations.
  int run_up_rounds = 6;
  std::size_t run_up_width = 8;
  double run_up_share = 0.7;
  // A state may try the reference's move within the first `mismatch`, follow it within the second, and has
  // joined it within the third.
  float like_distance = 100;
  float follower_distance = 40;
  float anchor_distance = 10;
  // In seconds: a shortcut that gains less is rounding.
  float least_gain = 0.002F;
  // In seconds: how long past its end a window's states may take to join the reference.
  float closing = 2;
  // A beam that makes no progress for this long gives up its lead.
  int patience = 100;
};

inline constexpr MoveBeamTuning kMoveBeamTuning{};

struct WindowTuning {
  // In seconds: a window's usual length, and how much of the run there is for each.
  double length = 3.5;
  double spacing = 10;
  // Over the width of the pass before.
  double widening = 1.5;
  // The claim of a stretch that loses nothing, where one that makes no progress has 1.
  double least_claim = 0.01;
};

inline constexpr WindowTuning kWindowTuning{};

// Lengths are those of `mismatch`.
struct TrackerTuning {
  struct Effort {
    std::size_t states = 0;
    // Tried from each state, and the share of them that are drawn anew.
    int moves = 0;
    double new_share = 0;
    std::size_t moves_back = 0;
  };
  // The first is the usual one. Each of the others follows when the one before has failed.
  std::array<Effort, 4> efforts{{{3, 10, 0, 0}, {5, 16, 0.25, 2}, {10, 24, 0.25, 4}, {20, 32, 0.25, 8}}};
  // Below the first, a move is simply repeated; below the second, two states are as one; above the third, a
  // state has left the plan.
  float exact = 0.2F;
  float twins = 1;
  float lost = 60;
  // The length that a second is worth.
  float speed = 300;
};

inline constexpr TrackerTuning kTrackerTuning{};

struct ExploreEffort {
  // Exploration gives up when the transition graph has not grown in so many seconds of play for each of its
  // cells.
  double patience;
  // Once a way is found, it plays so many seconds more for each second of the way.
  double survey_seconds;
  int passes;
  // The first pass's width, and the ratio of each to the one before.
  double first_width;
  double growth;
};

// By Effort.
inline constexpr std::array<ExploreEffort, 3> kExploreEfforts{
    {{60, 600, 6, 5, 1.05}, {240, 2000, 12, 8, 1.1}, {960, 8000, 22, 14, 1.1}}};

struct ExploreTuning {
  // The ratio of cells that counts as growth. Patience follows their number, but a large map's first room
  // gets that of its footing, within these limits.
  double growth = 1.02;
  std::array<double, 2> least_patient_cells{1000, 4000};
  double most_patient_cells = 8000;

  // While it looks for other ways, the caller hears only of gains of this share: each costs some replays.
  double least_gain_told = 0.05;
  // So many passes of this width come straight after the first way, and before the search for others: a fast
  // run comes early, and that search has fast states to start from.
  int early_passes = 2;
  double early_width = 3;
  // The share of a beam that the reference's line picks: in the first pass after each search, and later.
  std::array<double, 2> line_shares{0.3, 0.7};
  // The passes take turns with these: no one value of speed suits every part of a route.
  std::array<float, 4> speed_horizons{1, 2, 0.7F, 1.5F};
  // The share of its cost that a run must still gain in a pass to get another.
  double least_gain_for_more = 0.007;
  // Windows follow each pass after this share of them, for at most so many rounds.
  double race_share = 0.3;
  int most_window_rounds = 3;
  // In seconds. A shorter route gets about the work of one this long, in beams up to so many times as wide.
  double short_route = 20;
  double most_widening = 6;
  // For the progress: the part that exploration is given, and the seconds that a beam plays for each state of
  // its width and each second of the route.
  double survey_share = 0.25;
  double seconds_per_width = 65;
};

inline constexpr ExploreTuning kExploreTuning{};

}  // namespace strafeopt::search
