#include "hltas/play/game.hpp"

#include "goldsrc/game/campaign/tour.hpp"
#include "hltas/play/angles.hpp"
#include "hltas/play/unstuck.hpp"

namespace strafeopt::goldsrc::hltas {
namespace {

constexpr double kAnniversaryRoll = 2;

struct DirectiveFollower {
  Game& game;

  void operator()(const StrafeKeys& keys) const { game.pilot.steering.strafe_keys = keys; }
  void operator()(const LeaveGroundSpeed& least) const { game.pilot.leave_ground_speed = least.speed; }
  void operator()(const Algorithm& algorithm) const { game.pilot.steering.vectorial = algorithm.vectorial; }
  void operator()(const ViewRule& rule) const { game.pilot.steering.camera.follow(rule); }
  void operator()(const Change& change) const { game.pilot.steering.camera.follow(change); }
  void operator()(const Override& angles) const { game.pilot.steering.camera.follow(angles); }
  void operator()(const Reload& /*reload*/) const {}
  void operator()(const Bulk& /*bulk*/) const {}
  void operator()(std::monostate /*nothing*/) const {}
};

const Scene& scene_of(const Game& game) {
  static thread_local Scene scratch;
  return scene_around(*game.world, game.player, game.world_state, scratch);
}

// The client adds up what it cuts off, and lengthens a command whenever that passes a millisecond.
std::uint8_t paid_msec(Game& game, float seconds) {
  const std::uint8_t msec = msec_of(seconds);
  if (seconds <= 0 || msec == UINT8_MAX) return msec;
  game.remainder += seconds * 1000.0 - msec;
  if (game.remainder <= 1) return msec;
  game.remainder -= 1;
  return msec + 1;
}

void act_on_player(Game& game, const Effects& effects, const View& view) {
  Player& player = game.player;
  player.position = effects.free_position.value_or(player.position);
  effects.outfit(player.gear, game.settings, game.cheats);
  if (!game.cheats) return;
  player.position = r(effects.position.value_or(player.position) + effects.position_offset.value_or(Vec3f{}));
  player.velocity = effects.velocity.value_or(player.velocity);
  if (const auto speed = effects.speed_along_view)
    player.velocity = velocity_toward(view.pitch, view.yaw, *speed);
  player.gear.armor = effects.armor.value_or(player.gear.armor);
  // The dead stay dead.
  if (player.health > 0) player.health = effects.health.value_or(player.health);
}

// All that acts before the frame's move. `view` is that of the last command.
void obey_at_once(Game& game, const Effects& effects, const View& view) {
  game.cheats = effects.cheats.value_or(game.cheats);
  game.remainder = effects.remainder.value_or(game.remainder);
  for (std::size_t i = 0; i < game.teleport_switches.size(); ++i)
    game.teleport_switches[i] = effects.teleport_switches[i].value_or(game.teleport_switches[i]);
  // Like the other settings of a script's first line, this is taken to be in force already.
  if (effects.roll_angle && game.frames <= 1) game.settings.roll_angle = *effects.roll_angle;
  game.triggers.obey(effects.triggers);
  const bool is_killed = game.lobby.hear(effects) == Lobby::Answer::kills;
  if (!effects.changes_settings() && !effects.needs_cheats() && !effects.free_position &&
      effects.outfitting.empty() && !is_killed)
    return;
  const std::pair before{game.settings, game.player};
  effects.apply_at_once(game.settings);
  if (game.lobby.has_spawned()) act_on_player(game, effects, view);
  if (is_killed) game.player.health = 0;
  if (before != std::pair{game.settings, game.player}) game.last_intervention = game.frames;
}

void settle_settings(Game& game, const Effects& effects) {
  if (!effects.changes_settings()) return;
  const Settings before = game.settings;
  effects.apply_to(game.settings);
  if (before != game.settings) game.last_intervention = game.frames;
}

Command next_command(Game& game, const Bulk& bulk, bool first_frame, const Effects& effects) {
  const float seconds = game.pilot.next_is_zero ? game.zero_frame_seconds : bulk.seconds;
  const View before = game.pilot.steering.view;
  Input input =
      game.pilot.choose(bulk, first_frame, {scene_of(game), game.settings, game.player, msec_of(seconds)});
  if (const auto& angles = effects.angles) {
    // Bunnymod XT turns the view by keys, so the line's own turn comes on top.
    input.view = {(*angles)[0] + (input.view.pitch - before.pitch),
                  (*angles)[1] + (input.view.yaw - before.yaw)};
  }
  obey_at_once(game, effects, before);
  Command command = game.client.send(input, effects, paid_msec(game, seconds));
  command.draws = effects.draws;
  game.pilot.steering.view = input.view;
  return command;
}

// Gives back the velocities that the move left, before the teleport took them.
void keep_momentum(Game& game, Player mover, const WorldState& world, const Frame& frame) {
  Scene scratch;
  Scene bare = scene_around(*game.world, mover, world, scratch);
  bare.triggers.clear();
  step(bare, game.settings, mover, frame.command);
  const auto kept = [&](const Vec3f& velocity) {
    if (!game.teleport_switches[kRedirects]) return velocity;
    return velocity_toward(0, frame.events.view_yaw, horizontal_length(velocity));
  };
  game.player.velocity = kept(mover.velocity);
  game.player.base_velocity = kept(mover.base_velocity);
}

// Until the freeze time ends, the player can jump and duck, but neither walk nor attack.
Command while_frozen(Command command) {
  command.forward = command.side = command.up = 0;
  command.buttons &= kJump | kDuck | kUse;
  return command;
}

Frame run_command(Game& game, const Command& sent) {
  Player& player = game.player;
  const Command command = game.lobby.is_frozen() ? while_frozen(sent) : sent;
  game.lobby.pass(1, command.msec);
  if (!game.lobby.has_spawned()) {
    pass_time(*game.world, game.world_state, command.msec);
    return {command, player, {.msec = command.msec}, game.world_state};
  }
  const Vec3 from = player.position;
  if (game.settings.build == Build::anniversary)
    player.position = nudged_free(scene_of(game), game.settings.build, player);
  std::optional<SimState> before;
  if (game.teleports_keep_momentum()) before = {player, game.world_state};
  const Events events = step(*game.world, game.settings, player, game.world_state, command);
  if (events.has(kArrived)) {
    game.scene = &world_in(*game.world, game.world_state).scene;
    game.frames_to_lose = game.settings.lost_frames;
  }
  game.triggers.follow(events.has(kTeleported | kArrived) ? Vec3(player.position) : from, player);
  const bool is_kept = before && events.has(kTeleported);
  if (is_kept && game.teleport_switches[kKeepsVelocity])
    keep_momentum(game, before->player, before->world, {command, player, events});
  if (events.has(kViewTurned) && !(is_kept && game.teleport_switches[kKeepsView])) {
    game.pilot.steering.view = {
        static_cast<float>(centred(events.view_pitch, 180)),
        static_cast<float>(whole_steps(events.view_yaw * kStepsPerDegree) * kDegreesPerStep)};
  }
  return {command, player, events, game.world_state};
}

// Plays the lines before `end`. Those before `first_played` only wait.
Game play_lines(const Scenario& scenario, const Script& script, std::size_t first_played, std::size_t end,
                const FrameVisitor& visit) {
  Game game(scenario);
  game.pilot.steering.version = script.version;
  game.zero_frame_seconds = script.zero_frame_seconds;
  const auto load = read_load(script, scenario.map);
  if (load) {
    game.lobby = Lobby(game.settings, *load);
    if (game.settings.rules().has_weapon_speed) game.settings.auto_switch = load->auto_switch;
  }
  for (std::size_t index = 0; index < end; ++index) {
    const Line& line = script.lines[index];
    const Effects effects = read_console(line.commands);
    const Bulk* bulk = line.bulk();
    if (bulk == nullptr) {
      game.run_console(effects);
      std::visit(DirectiveFollower{game}, line.content);
    } else if (index < first_played) {
      game.wait(*bulk, effects);
    } else {
      for (std::uint32_t repeat = 0; repeat < bulk->count; ++repeat) {
        if (game.frames_to_lose > 0) {
          --game.frames_to_lose;
          game.run_console(effects);
          game.client.held = bulk->keys;
          continue;
        }
        const Frame frame = game.play(*bulk, repeat == 0, effects);
        if (!visit(frame, game, index)) return game;
      }
    }
    // The scenario's start already shows what such a lead-in does to the player.
    if (load && index < first_played) game.player = scenario.start;
  }
  return game;
}

}  // namespace

Game::Game(const Scenario& scenario)
    : scene(&scenario.scene()),
      settings(scenario.settings),
      player(scenario.start),
      world(scenario.world.get()),
      world_state(scenario.start_world),
      lobby(scenario.settings) {
  if (!settings.roll_angle && settings.build == Build::anniversary) settings.roll_angle = kAnniversaryRoll;
  pilot.steering.view.yaw = r(whole_steps(scenario.start_yaw * kStepsPerDegree) * kDegreesPerStep);
}

void Game::run_console(const Effects& effects) {
  obey_at_once(*this, effects, pilot.steering.view);
  settle_settings(*this, effects);
  if (const auto& angles = effects.angles) pilot.steering.view = {(*angles)[0], (*angles)[1]};
}

Frame Game::play(const Bulk& bulk, bool first_frame, const Effects& effects) {
  ++frames;
  const std::string due = triggers.take_commands();
  std::optional<Effects> triggered;
  if (!due.empty()) {
    triggered = read_console(due);
    obey_at_once(*this, *triggered, pilot.steering.view);
    if (const auto& angles = triggered->angles) pilot.steering.view = {(*angles)[0], (*angles)[1]};
  }
  Frame frame = run_command(*this, next_command(*this, bulk, first_frame, effects));
  if (triggered) settle_settings(*this, *triggered);
  settle_settings(*this, effects);
  return frame;
}

Frame Game::send(const Command& command) {
  ++frames;
  Steering& steering = pilot.steering;
  const Bulk bulk{.yaw = middle_of_step(command.yaw),
                  .pitch = command.pitch == 0 ? 0 : middle_of_step(command.pitch)};
  steering.view = steering.begin_frame(bulk, {*scene, settings, player, command.msec}).view;
  steering.camera.end_frame(player.velocity);
  client.held = keys_for(command.buttons);
  client.first_frame = false;
  return run_command(*this, command);
}

void Game::wait(const Bulk& bulk, const Effects& effects) {
  lobby.pass(1, next_command(*this, bulk, true, effects).msec);
  settle_settings(*this, effects);
  for (std::uint32_t repeat = 1; repeat < bulk.count; ++repeat) {
    lobby.hear(effects);
    lobby.pass(1, paid_msec(*this, bulk.seconds));
  }
}

Game play_script(const Scenario& scenario, const Script& script, const FrameVisitor& visit) {
  return play_lines(scenario, script, script.run_start, script.lines.size(), visit);
}

Game play_lead_in(const Scenario& scenario, const Script& script,
                  const std::function<void(const Frame&, const Game&)>& see) {
  Game game = play_lines(scenario, script, 0, script.run_start,
                         [&](const Frame& frame, const Game& now, std::size_t) {
                           see(frame, now);
                           return frame.player.health > 0;
                         });
  const auto first =
      std::find_if(script.lines.begin() + static_cast<std::ptrdiff_t>(script.run_start), script.lines.end(),
                   [](const Line& line) { return line.bulk() != nullptr; });
  if (first == script.lines.end()) return game;
  // That line runs these again, to no further effect.
  const Effects effects = read_console(first->commands);
  Effects start;
  start.cheats = effects.cheats;
  start.position = effects.position;
  start.velocity = effects.velocity;
  start.health = effects.health;
  start.armor = effects.armor;
  game.run_console(start);
  return game;
}

}  // namespace strafeopt::goldsrc::hltas
