#include "goldsrc/search/wiring/run_up.hpp"

#include <numeric>
#include <unordered_set>
#include <utility>

#include "goldsrc/lanes/yaw.hpp"
#include "search/explore/expansion.hpp"

namespace strafeopt::goldsrc {
namespace {

// By Effort: the seconds of play that a pass may simulate.
constexpr std::array<double, 3> kRunUpSeconds{10'000, 40'000, 160'000};
constexpr int kLatePasses = 2;
constexpr int kShortestPassMs = 2500;
constexpr int kLayerMs = 30;
constexpr int kMovesOfRunner = 6;
// Of those: the share that are short turns.
constexpr double kTurnShare = 0.8;
// Runners that share a cell and a sector of the compass are alike.
constexpr double kRunnerCell = 32;
constexpr int kRunnerSectors = 16;
// Laps at a speed that the room cannot hold all end in a wall, so slower bands are kept too. Each has this
// share of the places that the faster ones left.
constexpr float kSpeedBand = 40;
constexpr double kBandShare = 0.3;
// The guide's speed, and how far a runner is taken to go on after a step that is not the last.
constexpr float kGuideSpeed = 400;
constexpr float kWayAfterStep = 600;

struct Runner {
  SearchNode node;
  int stage = 0;
  float speed = 0;
  // In seconds: when it would finish, were nothing shut.
  float finish = 0;
  search::Trials<CourseModel> trials;
};

class RunUp {
 public:
  RunUp(const Scenario& scenario, const CourseModel& model, StageBook& book, const Pilot& pilot,
        const search::Options& options, search::WorkBudget& budget, std::int64_t known_ms)
      : scenario_(scenario),
        model_(model),
        book_(book),
        pilot_(pilot),
        budget_(budget),
        sprint_(scenario),
        random_(options.seed, 5),
        best_ms_(known_ms),
        pass_frames_(kRunUpSeconds[static_cast<int>(options.effort)] * options.effort_scale /
                     model.frame_seconds()) {}

  // A gate that is just opening takes a wider beam than a whole run can have, so the end of the best is run
  // again.
  std::vector<Maneuver> run() {
    pass({model_.start()}, 0);
    for (int count = 0; count < kLatePasses && !best_.empty(); ++count) {
      SearchNode node{model_.start()};
      int stage = 0;
      for (auto move = best_.begin(); move + 1 != best_.end() && 4 * node.state.elapsed_ms < 3 * best_ms_;
           ++move) {
        model_.roll_out(node.state, *move);
        node.trail = {node.trail, *move};
        stage = book_.stage_after(stage, node.state);
      }
      pass(std::move(node), stage);
    }
    return std::move(best_);
  }

 private:
  void pass(SearchNode start, int stage) {
    const double layer_frames =
        pass_frames_ * kLayerMs /
        static_cast<double>(std::max<std::int64_t>(best_ms_ - start.state.elapsed_ms, kShortestPassMs));
    layers_.clear();
    present_ = -1;
    add(std::move(start), stage);
    while (!layers_.empty() && layers_.begin()->first * kLayerMs < best_ms_ && !budget_.stopped()) {
      present_ = layers_.begin()->first;
      std::vector<Runner> layer = std::move(layers_.extract(layers_.begin()).mapped());
      select(layer, std::max<std::size_t>(
                        4, static_cast<std::size_t>(layer_frames / (kMovesOfRunner * move_frames_))));
      expand(layer);
    }
  }

  void add(SearchNode node, int stage) {
    const Stage& own = book_.stages[stage];
    node.bearing = pilot_.bearing_of(own.guide, node.state);
    if (node.bearing.berth < 0 || node.state.elapsed_ms < present_ * kLayerMs) return;
    const Player& player = node.state.player;
    const auto speed = static_cast<float>(horizontal_length(player.velocity));
    const auto steps = static_cast<float>(own.plan.steps.size());
    const float way = kGuideSpeed * std::max(0.0F, node.bearing.cost - Guide::kStepCost * steps);
    const Vec3 ahead =
        unit(horizontal(pilot_.point_ahead(own.guide, node.bearing.berth, 64 + speed / 8) - player.position));
    const auto astray = static_cast<float>(speed - dot(player.velocity, ahead));
    // Each move leads to a later layer, however short it is.
    const std::int64_t now = std::max<std::int64_t>(node.state.elapsed_ms, (present_ + 1) * kLayerMs);
    const float finish = 0.001F * static_cast<float>(now) + Guide::kStepCost * steps +
                         sprint_.time(speed, way + (steps > 1 ? kWayAfterStep : 0)) +
                         astray / sprint_.turn_rate;
    layers_[now / kLayerMs].push_back({std::move(node), stage, speed, finish});
  }

  static std::uint64_t cell_key(const Runner& runner) {
    const Player& player = runner.node.state.player;
    std::uint64_t key = yaw_of(player.velocity.x, player.velocity.y) / (kAngleSteps / kRunnerSectors);
    for (const double place : {player.position.x, player.position.y, player.position.z})
      key = scramble(key + std::llround(place / kRunnerCell));
    return key;
  }

  // Those that would finish first and, while their plan waits, as many of the fastest with no more steps to
  // do.
  void select(std::vector<Runner>& layer, std::size_t places) {
    std::vector<Runner> kept;
    std::vector<std::size_t> order(layer.size());
    std::iota(order.begin(), order.end(), 0);
    std::vector<bool> is_kept(layer.size());
    std::unordered_set<std::uint64_t> cells;
    const auto keep = [&](std::size_t index, std::uint64_t band) {
      if (is_kept[index] || !cells.insert(cell_key(layer[index]) + band).second) return false;
      is_kept[index] = true;
      kept.push_back(std::move(layer[index]));
      return true;
    };
    std::stable_sort(order.begin(), order.end(),
                     [&](auto a, auto b) { return layer[a].finish < layer[b].finish; });
    const Plan& leading = book_.stages[layer[order[0]].stage].plan;
    for (const std::size_t index : order) {
      if (kept.size() < (leading.waits ? places / 2 : places)) keep(index, 0);
    }
    std::stable_sort(order.begin(), order.end(),
                     [&](auto a, auto b) { return layer[a].speed > layer[b].speed; });
    int band = 0;
    std::size_t quota = 0;
    for (const std::size_t index : order) {
      if (kept.size() >= places) break;
      if (book_.stages[layer[index].stage].plan.steps.size() > leading.steps.size()) continue;
      const int own = 1 + static_cast<int>((layer[order[0]].speed - layer[index].speed) / kSpeedBand);
      if (std::exchange(band, own) != own)
        quota = 1 + static_cast<std::size_t>(kBandShare * static_cast<double>(places - kept.size()));
      if (quota > 0 && keep(index, band)) --quota;
    }
    layer = std::move(kept);
  }

  // A hop, or a part of one, that strafes towards one heading.
  Maneuver turn(const Runner& runner, Random& random) const {
    const Player& player = runner.node.state.player;
    const Vec3 ahead = pilot_.point_ahead(book_.stages[runner.stage].guide, runner.node.bearing.berth,
                                          random.uniform(32, 128 + runner.speed / 3));
    const bool follows = random.chance(0.4);
    const Vec3f way = follows ? r(ahead - player.position) : player.velocity;
    const double widest = (follows ? 25 : 150) / kDegreesPerStep;
    const SinCos heading = yaw_table(
        Build::steam_windows)[(yaw_of(way.x, way.y) + static_cast<int>(random.uniform(-widest, widest))) &
                              (kAngleSteps - 1)];
    Maneuver move{.target = r(with_z(player.position + Vec3{heading.cos, heading.sin, 0} * 2048, ahead.z)),
                  .frames = static_cast<std::uint16_t>(std::max(
                      2.0, random.uniform(25, 110) * (runner.speed < 600 ? 2 : 1) / scenario_.frame_ms))};
    move.take_off =
        random.chance(scenario_.zero_ms ? 0.8 : 0.2) ? Maneuver::TakeOff::ducktap : Maneuver::TakeOff::jump;
    if (random.chance(player.ducked ? 0.6 : 0.2)) move.duck = Maneuver::Duck::from_frame;
    if (random.chance(0.3)) move.press_frame = 0;
    return move;
  }

  void expand(std::vector<Runner>& layer) {
    const std::uint64_t seed = random_.bits();
    const auto propose = [&](std::size_t index) -> search::Trials<CourseModel>& {
      Runner& runner = layer[index];
      const SearchNode& node = runner.node;
      Random random(seed, index);
      const bool can_turn = medium_of(node.state.player) < Medium::water;
      for (int count = 0; count < kMovesOfRunner; ++count) {
        runner.trials.push_back({node.state, can_turn && random.chance(kTurnShare)
                                                 ? turn(runner, random)
                                                 : pilot_.move_from(book_.stages[runner.stage].guide,
                                                                    node.bearing.berth, node.state, random)});
      }
      return runner.trials;
    };
    search::run_trials(model_, layer.size(), budget_.threads(), propose, [](std::size_t /*runner*/) {});
    for (Runner& runner : layer) {
      for (auto& trial : runner.trials) {
        budget_.spend(0, trial.outcome.frames);
        move_frames_ += (trial.outcome.frames + 10 - move_frames_) / 256;
        if (trial.outcome.status == Status::dead || trial.state.elapsed_ms >= best_ms_) continue;
        SearchNode next{std::move(trial.state), {runner.node.trail, trial.move}};
        if (trial.outcome.status == Status::running) {
          const int stage = book_.stage_after(runner.stage, next.state);
          add(std::move(next), stage);
        } else {
          best_ms_ = next.state.elapsed_ms;
          best_ = next.trail.moves();
        }
      }
    }
  }

  const Scenario& scenario_;
  const CourseModel& model_;
  StageBook& book_;
  const Pilot& pilot_;
  search::WorkBudget& budget_;
  Sprint sprint_;
  Random random_;
  std::int64_t best_ms_;
  std::vector<Maneuver> best_;
  // What a pass may simulate, and what a move has lately taken.
  double pass_frames_;
  double move_frames_ = 150.0 / scenario_.frame_ms;
  std::map<std::int64_t, std::vector<Runner>> layers_;
  std::int64_t present_ = -1;
};

}  // namespace

std::vector<Maneuver> find_run_up(const Scenario& scenario, const CourseModel& model, StageBook& book,
                                  const Pilot& pilot, const search::Options& options,
                                  search::WorkBudget& budget, std::int64_t known_ms) {
  return RunUp(scenario, model, book, pilot, options, budget, known_ms).run();
}

}  // namespace strafeopt::goldsrc
