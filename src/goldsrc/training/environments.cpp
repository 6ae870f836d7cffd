#include "goldsrc/training/environments.hpp"

#include <utility>

#include "goldsrc/search/steering/use_key.hpp"

namespace strafeopt::goldsrc {
namespace {

// In the estimator's units of cost: about what a second of good play gains.
constexpr double kForfeit = 100;

// As in a replay, and on a server, any press starts a timer.
Scenario with_lenient_timer(Scenario scenario) {
  if (scenario.goal.entity) scenario.goal.entity->is_strict = false;
  return scenario;
}

std::vector<Slot> buttons_of(const World& world) {
  if (!world.level) return {};
  std::vector<Slot> buttons;
  for (const EntityInfo& entity : list_entities(*world.level)) {
    if (entity.role == "button") buttons.push_back(entity.slot);
  }
  return buttons;
}

}  // namespace

Environments::Environments(Scenario scenario, EnvironmentOptions options)
    : options_(std::move(options)),
      transition_(with_lenient_timer(std::move(scenario))),
      compass_(transition_),
      max_frames_(options_.max_frames > 0 ? options_.max_frames : compass_.max_frames()),
      observer_(transition_.scenario, options_.rays, max_frames_),
      start_(transition_.start()),
      buttons_(buttons_of(*transition_.scenario.world)),
      games_(options_.count, {start_, {}, 0}),
      episodes_(options_.count) {}

std::uint16_t Environments::start_facing(const Player& player) const {
  return facing_of(player, static_cast<std::uint16_t>(std::llround(scenario().start_yaw / kDegreesPerStep)));
}

void Environments::restart(SearchChild& game, Episode& episode) const {
  game.state = start_;
  game.outcome = {};
  if (const double noise = options_.start_noise; noise > 0) {
    game.state.player.velocity.x += static_cast<float>(episode.random.uniform(-noise, noise));
    game.state.player.velocity.y += static_cast<float>(episode.random.uniform(-noise, noise));
  }
  episode = {episode.random, start_facing(game.state.player)};
}

void Environments::reset(std::uint64_t seed, float* observations) {
  for (std::size_t i = 0; i < count(); ++i) {
    episodes_[i].random = Random(seed, i);
    restart(games_[i], episodes_[i]);
  }
  const auto costs = compass_.costs_to_go(games_);
  for (std::size_t i = 0; i < count(); ++i) {
    reward(games_[i], episodes_[i], costs[i].seconds);
    observer_.observe(games_[i].state, episodes_[i].facing, costs[i], observations + i * observer_.size());
  }
}

void Environments::step(std::span<const Action> actions, const Feedback& feedback) {
  advance(actions);
  const auto costs = compass_.costs_to_go(games_);
  for (std::size_t i = 0; i < count(); ++i) {
    const SearchChild& game = games_[i];
    Episode& episode = episodes_[i];
    feedback.rewards[i] = reward(game, episode, costs[i].seconds);
    feedback.terminated[i] = game.outcome.status != Status::running;
    feedback.truncated[i] = episode.is_over && !feedback.terminated[i];
    feedback.scores[i] = game.outcome.status == Status::finished ? score(game) : NAN;
    observer_.observe(game.state, episode.facing, costs[i], feedback.observations + i * observer_.size());
  }
}

void Environments::advance(std::span<const Action> actions) {
  stepper_.begin(transition_, compass_.estimator(), options_.hold);
  for (std::uint32_t i = 0; i < count(); ++i) {
    if (episodes_[i].is_over) {
      restart(games_[i], episodes_[i]);
      continue;
    }
    begin_step(games_[i], episodes_[i].facing, actions[i]);
    if (scenario().goal.measures_jump()) {
      finish_step_alone(games_[i]);
    } else {
      stepper_.set_aside(i, 0);
    }
  }
  stepper_.finish(games_);
  for (std::size_t i = 0; i < count(); ++i) {
    const SearchChild& game = games_[i];
    Episode& episode = episodes_[i];
    simulated_frames_ += game.outcome.frames;
    episode.facing = facing_of(game.state.player, episode.facing);
    episode.is_over = game.outcome.status != Status::running || game.state.progress.frame >= max_frames_;
  }
}

std::optional<Command> Environments::begin_step(SearchChild& game, std::uint16_t facing,
                                                const Action& action) const {
  const SearchState& state = game.state;
  game.outcome = {};
  game.control = control_for(transition_.driver, state.player, facing, action, options_.steering);
  if (scenario().watches_frames()) game.control.watch();
  if (!Action::is_down(action.use) || buttons_.empty()) return std::nullopt;
  const Command plain = transition_.command_for(scenario().scene(), state, game.control);
  for (const Slot button : buttons_) {
    auto pressed = pressing(scenario(), state.player, state.world, plain, button);
    if (!pressed) continue;
    if (transition_.hand_driver) pressed = transition_.hand_driver->looking(state.hands, *pressed);
    run_press(game, *pressed);
    return pressed;
  }
  return std::nullopt;
}

// No control presses a button that does not end the run.
void Environments::run_press(SearchChild& game, const Command& command) const {
  SearchState& state = game.state;
  const Goal& goal = scenario().goal;
  const Player before = state.player;
  const Events events = transition_.stepper.step(*scenario().world, transition_.driver.rules(), state.player,
                                                 state.world, command);
  ++game.outcome.frames;
  state.pass_time(command.msec);
  const Verdict verdict =
      transition_.hand_driver && !transition_.follow_by_hand(state, before, command, events)
          ? Verdict::foul
          : judge(goal, state.progress, state.player, events);
  if (verdict == Verdict::running) return;
  game.outcome.status = verdict == Verdict::reached ? Status::finished : Status::dead;
  if (verdict != Verdict::reached) return;
  const double value = score_of(goal, scenario().settings, state.progress, before.position, state.player);
  game.outcome.cost = goal.objective ? goal.objective->cost(value)
                      : goal.entity  ? state.progress.frame
                                     : value;
}

// A jump's distance depends on where its last frame began.
void Environments::finish_step_alone(SearchChild& game) const {
  const Goal& goal = scenario().goal;
  while (game.outcome.frames < options_.hold && game.outcome.status == Status::running) {
    const Vec3 before = game.state.player.position;
    transition_.step_frame(game.state, game.control, game.outcome);
    if (game.outcome.status == Status::finished && goal.objective)
      game.outcome.cost = goal.objective->cost(
          score_of(goal, scenario().settings, game.state.progress, before, game.state.player));
  }
}

// The fall of the cost that the episode is expected to end with.
double Environments::reward(const SearchChild& game, Episode& episode, double seconds_to_go) const {
  const Estimator& estimator = compass_.estimator();
  const double before = episode.cost;
  const Status status = game.outcome.status;
  episode.cost = status == Status::running    ? estimator.estimate(game.state, seconds_to_go)
                 : status == Status::finished ? game.outcome.cost
                                              : cost_of_failure(episode);
  episode.seconds_to_go = seconds_to_go;
  const bool was_before_timer = std::exchange(episode.is_before_timer, compass_.is_before_timer(game.state));
  if (game.outcome.frames == 0) {
    episode.first_cost = episode.cost;
    return 0;
  }
  // The way from the start button to the goal is no setback.
  const bool starts_timer = was_before_timer && !episode.is_before_timer && status == Status::running;
  const double after = starts_timer ? estimator.estimate(game.state, 0) : episode.cost;
  return (before - after) * (estimator.pace().is_race ? scenario().frame_ms * 0.001 : 1);
}

// To die must never pay. In a race it is the same as to stand still until the time is up.
double Environments::cost_of_failure(const Episode& episode) const {
  const Pace& pace = compass_.estimator().pace();
  return pace.is_race ? max_frames_ + episode.seconds_to_go * 1000 / scenario().frame_ms
                      : std::max(episode.cost, episode.first_cost) + kForfeit * pace.cost_unit;
}

double Environments::score(const SearchChild& game) const {
  const Goal& goal = scenario().goal;
  const Progress& progress = game.state.progress;
  return goal.objective ? goal.objective->cost(game.outcome.cost)
         : goal.entity  ? progress.frame - progress.timer_start
                        : game.outcome.cost;
}

std::vector<Command> Environments::commands(std::span<const Action> actions) const {
  SearchChild game(start_, {}, 0);
  std::uint16_t facing = start_facing(start_.player);
  std::vector<Control> controls;
  std::vector<Command> presses;
  for (const Action& action : actions) {
    if (game.outcome.status != Status::running || game.state.progress.frame >= max_frames_) break;
    if (const auto press = begin_step(game, facing, action)) {
      controls.push_back(Control::scripted(presses.size()));
      presses.push_back(*press);
    }
    const int pressed_frames = game.outcome.frames;
    finish_step_alone(game);
    controls.insert(controls.end(), game.outcome.frames - pressed_frames, game.control);
    facing = facing_of(game.state.player, facing);
  }
  return Transition(scenario(), presses).commands(controls);
}

}  // namespace strafeopt::goldsrc
