#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "browser.hpp"
#include "core/files.hpp"
#include "engine/compare.hpp"
#include "engine/goldsrc/inputs.hpp"
#include "formats/scenario.hpp"
#include "formats/scenario_template.hpp"
#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/search/explore/obstacles.hpp"
#include "report/page.hpp"
#include "support/bsp.hpp"

namespace strafeopt::test {
namespace {

using Catch::Contains;
using nlohmann::json;

constexpr const char* kLane = R"(
[game]
sv_airaccelerate = 100
[[world.plane]]
normal = [0, 0, 1]
point = [0, 0, 0]
[[world.hull]]
points = [[0, 200, 0], [300, 200, 0], [0, 500, 0], [300, 500, 0], [0, 500, 120], [300, 500, 120]]
[start]
position = [0, 0, 36.03125]
[goal]
reach = { min = [300, -50, 0], max = [400, 50, 100] }
)";

std::string lane_script(const std::string& bulks) { return "version 1\nframes\n" + bulks; }
std::string lane_bulk(const char* keys, const char* actions, int frames) {
  return std::string("----------|") + keys + '|' + actions + "|0.010000001|0|-|" + std::to_string(frames) +
         '\n';
}

json act_on(const Scratch& scratch, const std::string& probe, WebGl webgl = WebGl::on) {
  return ask_browser(scratch, scratch.path("page.html"),
                     read_bytes(project_path("tests/report/user.js")) + probe, webgl);
}

void write_view(const Scratch& scratch, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"view", "-o", scratch.path("page.html")});
  const auto result = run_program(arguments);
  CAPTURE(result.err);
  REQUIRE(result.status == 0);
}

std::string courtyard(const Scratch& scratch) {
  return scratch.write(
      "court yard.bsp",
      BspBuilder({{-512, -512, -64}, {512, 512, 0}})
          .brush({{200, -16, 0}, {216, 16, 64}}, R"("classname" "func_button" "target" "</script><img>")")
          .brush({{-216, -16, 0}, {-200, 16, 64}}, R"("classname" "func_button" "target" "stop")")
          .brush({{-64, 200, 0}, {64, 300, 64}},
                 R"("classname" "trigger_multiple" "targetname" "gate" "target" "all")")
          .brush({{-64, -216, 0}, {64, -200, 128}}, R"("classname" "func_wall")")
          .entity(R"("classname" "multi_manager" "targetname" "all" "stop" "1")")
          .entity(R"("classname" "info_target" "targetname" "stop")")
          .entity(R"("classname" "info_player_start" "origin" "0 0 36")")
          .bytes());
}

TEST_CASE("view: a map is drawn with its textures, and each layer can be hidden") {
  if (!has_program("chromium")) return;
  const Scratch scratch;
  write_view(scratch, {project_path("scenarios/maps/cistern.bsp")});
  const json answer = act_on(scratch, R"(
    return {colours: new Set(drawnColours()).size, textured: view.meshes.pictures.size,
            water: pixelsChangedBy(() => toggle('show-water')), nothing: pixelsChangedBy(() => {}),
            cut: pixelsChangedBy(() => choose('ceiling', 0)), plan: element('plan') !== null,
            requests: performance.getEntriesByType('resource').length};)");
  CHECK(answer["colours"] > 100);
  CHECK(answer["textured"] > 0);
  CHECK(answer["water"] > 100);
  CHECK(answer["cut"] > 100);
  CHECK(answer["nothing"] == 0);
  CHECK(answer["plan"] == true);
  CHECK(answer["requests"] == 0);
}

TEST_CASE("view: pointing names an entity, and clicks build a scenario that solves") {
  if (!has_program("chromium")) return;
  const Scratch scratch;
  write_view(scratch, {courtyard(scratch), "--set", "game.sv_gravity=700"});
  const json answer = act_on(scratch, R"(
    lookFrom([0, 0, 0], 270, 70, 900);
    const answer = {button: pointAt([208, 0, 64]), hidden: pointAt([0, 250, 64])};
    toggle('show-trigger');
    answer.trigger = pointAt([0, 250, 64]);
    answer.wall = clickWith('start', [0, -200, 64]);
    clickWith('start', [0, -197, 0]);
    clickWith('timer', [208, 0, 64]);
    clickWith('timer', [-208, 0, 64]);
    answer.timer = element('toml').value;
    clickWith('goal', [208, 0, 64]);
    answer.press = element('toml').value;
    clickWith('goal', [0, 100, 0]);
    clickWith('waypoint', [90, -60, 0]);
    clickWith('keep_out', [-60, -60, 0]);
    clickWith('waypoint', [300, 300, 0]);
    element('undo').click();
    answer.saved = decodeURIComponent(element('save').href.split(',')[1]);
    return {...answer, reach: element('toml').value, images: document.images.length};)");
  CHECK_THAT(answer["button"].get<std::string>(),
             Contains("func_button *1") && Contains("img") && Contains("(no entity)"));
  CHECK(answer["images"] == 0);
  CHECK_THAT(answer["hidden"].get<std::string>(), !Contains("gate"));
  CHECK_THAT(answer["trigger"].get<std::string>(),
             Contains("trigger_multiple gate *3\nfires all (multi_manager), stop (info_target)"));
  CHECK_THAT(answer["wall"].get<std::string>(), Contains("Click a floor"));
  CHECK(answer["saved"] == answer["reach"]);
  CHECK_THAT(answer["timer"].get<std::string>(),
             Contains(R"(timer = { start = "</script><img>", stop = "stop" })"));
  CHECK_THAT(answer["press"].get<std::string>(),
             Contains(R"(press = "</script><img>")") && !Contains("timer"));

  // Its paths lead from the page's folder.
  const std::string file = scratch.write("built.toml", answer["reach"]);
  const goldsrc::Scenario built = goldsrc::load_scenario(file);
  CHECK(built.settings.gravity == 700);
  // The click was nearer to the wall than a player can be.
  CHECK(length(built.start.position - Vec3{0, -180, 36}) < 5);
  CHECK(built.goal.reach.value_or(Box{}).contains({0, 100, 36}));
  REQUIRE(built.goal.waypoints.size() == 1);
  CHECK(built.goal.waypoints[0].contains({90, -60, 36}));
  REQUIRE(built.goal.keep_out.size() == 1);
  CHECK(built.goal.keep_out[0].contains({-60, -60, 36}));
  CHECK(run_program({"solve", file, "--effort", "quick", "--no-refine", "--threads", "1"}).status == 0);
  CHECK(goldsrc::load_scenario(scratch.write("timer.toml", answer["timer"])).goal.is_timed());
  CHECK(goldsrc::load_scenario(scratch.write("press.toml", answer["press"])).goal.entity.has_value());
}

TEST_CASE("view: runs play, step and race under each camera") {
  if (!has_program("chromium")) return;
  const Scratch scratch;
  const std::string run = lane_bulk("f-----", "------", 30) + lane_bulk("f-----", "j-----", 1) +
                          lane_bulk("f-----", "------", 200);
  const std::string scenario = scratch.write("lane.toml", kLane);
  write_view(scratch, {scenario, scratch.write("early.hltas", lane_script(run)),
                       scratch.write("late.hltas", lane_script(lane_bulk("------", "------", 25) + run))});
  const json answer = act_on(scratch, R"(
    const answer = {jumps: jumps().map((jump) => jump.frame), frames: []};
    element('play').click();
    wait(505);
    answer.frames.push(chosenFrame());
    press('Space');
    wait(500);
    answer.frames.push(chosenFrame());
    press('ArrowRight');
    answer.frames.push(chosenFrame());
    element('back').click();
    answer.frames.push(chosenFrame());
    answer.moved = pixelsChangedBy(() => choose('frame', 31));
    answer.keys = reading('keys');
    choose('frame', 60);
    answer.race = [...element('race').children].map((row) => row.textContent);
    answer.ghostBehind = view.figures[0].figure.position.x - view.figures[1].figure.position.x;
    choose('camera', 'follow');
    const before = eyePlace()[0] - frames()[60].x;
    choose('frame', 90);
    answer.followSlip = Math.abs(eyePlace()[0] - frames()[90].x - before);
    choose('frame', 1);
    choose('camera', 'aim');
    answer.eyes = eyePlace();
    choose('camera', 'fly');
    press('KeyW');
    wallClock += 100;
    view.draw();
    press('KeyW', 'keyup');
    answer.flown = eyePlace();
    answer.toml = element('toml').value;
    choose('camera', 'orbit');
    lookFrom([150, 350, 60], 90, 40, 500);
    answer.shape = pointAt([150, 350, 60]);
    answer.turned = pixelsChangedBy(() => {
      view.canvas.dispatchEvent(new MouseEvent('mousedown', {clientX: 100, clientY: 100}));
      for (const type of ['mousemove', 'mouseup']) document.dispatchEvent(new MouseEvent(type, {clientX: 160, clientY: 100}));
    });
    return answer;)");
  CHECK(answer["frames"] == json{50, 50, 51, 50});
  CHECK(answer["jumps"] == json{31});
  CHECK(answer["moved"] > 50);
  CHECK(answer["keys"] == "forward jump");
  CHECK_THAT(answer["race"][1].get<std::string>(), Contains("late.hltas: +0.25 s here"));
  CHECK(answer["ghostBehind"] > 50);
  CHECK(answer["followSlip"] <= 1);
  CHECK(answer["eyes"] == json{0, 0, 64});
  CHECK(answer["flown"] == json{60, 0, 64});
  CHECK(answer["turned"] > 1000);
  CHECK_THAT(answer["shape"].get<std::string>(), Contains("solid hull on line 7"));
  // The page's scenario is the one that it was made from.
  const auto trace_under = [&](const std::string& file) {
    return load_problem(file)->trace(lane_script(run), "run");
  };
  CHECK(trace_under(scratch.write("again.toml", answer["toml"])) == trace_under(scenario));
}

// Presses a button that starts the timer and lifts a door, and then jumps.
constexpr const char* kTimedRun = R"(version 1
frames
----------|------|------|0.010000001|0|10|10
----------|------|--u---|0.010000001|0|10|1
----------|------|------|0.010000001|0|10|20
----------|------|j-----|0.010000001|0|10|1
----------|------|------|0.010000001|0|10|150
)";

TEST_CASE("view: a door moves as it did, beside the stamina, health and timer") {
  if (!has_program("chromium")) return;
  const Scratch scratch;
  const std::string map = scratch.write(
      "timed.bsp",
      BspBuilder({{-512, -512, -64}, {512, 512, 0}})
          .brush({{30, -8, 32}, {38, 8, 56}}, R"("classname" "func_button" "target" "counter_start")")
          .brush({{400, -8, 32}, {408, 8, 56}}, R"("classname" "func_button" "target" "counter_off")")
          .brush({{200, -64, 0}, {216, 64, 128}},
                 R"("classname" "func_door" "targetname" "counter_start" "angle" "-1" "speed" "100")")
          .entity(R"("classname" "info_player_start" "origin" "0 0 36")")
          .bytes());
  const std::vector<std::string> overrides{"game.rules=cs", "start.health=73"};
  write_view(scratch,
             {map, scratch.write("run.hltas", kTimedRun), "--set", overrides[0], "--set", overrides[1]});
  const json answer = act_on(scratch, R"(
    const door = view.meshes.parts.find((group) => group.userData.kind === 'func_door');
    const heights = frames().map((frame, index) => (goToFrame(index), view.moveEverything(), door.position.z));
    choose('frame', 5);
    const before = reading('timer');
    choose('frame', 32);
    return {heights, before, readings: ['stamina', 'health', 'timer'].map(reading),
            keys: view.racers[0].motions.flatMap((motion) => motion.keys).length};)");
  CHECK(answer["before"] == "–");
  CHECK(answer["readings"] == json{"1316", "73", "0.210 s"});
  CHECK(answer["keys"] < 20);
  const auto world = goldsrc::read_scenario(goldsrc::map_scenario(map, overrides));
  const auto frames = goldsrc::play_inputs(world, kTimedRun, "run").frames;
  const goldsrc::Level& level = *world.world->level;
  const int door = goldsrc::entities_labelled(level, "*3", goldsrc::can_be_touched).at(0);
  double worst = 0;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const double height = goldsrc::pose_of(level, frames[i].world, door).origin.z;
    worst = std::max(worst, std::abs(answer["heights"][i + 1].get<double>() - height));
  }
  CHECK(answer["heights"].back() > 100);
  CHECK(worst < 0.1);
}

TEST_CASE("view: a miss shows where it stopped and what the search reached") {
  if (!has_program("chromium")) return;
  const Scratch scratch;
  const auto problem = load_problem(scratch.write("lane.toml", kLane));
  const std::vector<SourceScript> inputs{{lane_script(lane_bulk("f-----", "------", 20)), "short"}};
  auto world = problem->view(inputs, ".").value_or(view::World{});
  for (int step = 0; step < 40; ++step) world.findings.explored.push_back({5.0 * step, 80, 36});
  scratch.write(
      "page.html",
      view_page(picture_of(*problem, {{"short", problem->replay(inputs[0].text, "short")}}), {}, world));
  const json answer = act_on(scratch, R"(
    const hide = (object) => pixelsChangedBy(() => (object.visible = false));
    return {text: element('miss').textContent, pixels: view.missMeshes.children.map(hide)};)");
  CHECK_THAT(answer["text"].get<std::string>(),
             Contains("the inputs end first") && Contains("Closest on frame 20") && Contains("40 places"));
  REQUIRE(answer["pixels"].size() == 3);
  for (const json& pixels : answer["pixels"]) CHECK(pixels > 20);
}

TEST_CASE("view: a search's miss shows its frontier and the obstacle there") {
  if (!has_program("chromium")) return;
  const Scratch scratch;
  const std::string file = scratch.write("chasm.toml", R"(
    world.box = [{ min = [-32, -32, -64], max = [32, 32, 0] }, { min = [632, -32, -64], max = [700, 32, 0] }]
    start.position = [0, 0, 36.03125]
    goal.reach = { min = [650, -32, 0], max = [700, 32, 100] })");
  const auto problem = load_problem(file);
  const goldsrc::Scenario scenario = goldsrc::load_scenario(file);
  const std::vector<SourceScript> inputs{{lane_script(lane_bulk("f-----", "------", 10)), "short"}};
  const std::vector<search::Descriptor> reached{{.position = {20, 0, 0.03125}}};
  const Run run = problem->replay(inputs[0].text, "short");
  auto world = problem->view(inputs, ".").value_or(view::World{});
  world.findings.notes = reasons_for_miss(
      run, "beam", false, describe_obstacles(scenario, goldsrc::Footing(scenario), reached, false));
  CAPTURE(world.findings.notes);
  scratch.write("page.html", view_page(picture_of(*problem, {{"short", run}}), {}, world));
  const json answer = act_on(scratch, R"(
    view.draw();
    return {text: element('miss').textContent, labels: view.labels.shown.map((label) => label.text),
            isAtEnd: chosenFrame() === frames().length - 1, span: view.miss.notes.find((note) => note.ends).ends.map(({x}) => x)};)");
  CHECK_THAT(answer["text"].get<std::string>(), Contains("The furthest place reached") &&
                                                    !Contains("the inputs end first") &&
                                                    !Contains("Closest"));
  CHECK_THAT(answer["labels"][0].get<std::string>(), Contains("gap of about"));
  CHECK(answer["isAtEnd"] == true);
  CHECK(answer["span"][0].get<double>() == Approx(48).margin(8));
  CHECK(answer["span"][1].get<double>() == Approx(616).margin(8));
}

TEST_CASE("view: a report without WebGL says so, and keeps its plots") {
  if (!has_program("chromium")) return;
  const Scratch scratch;
  run_program({"solve", scratch.write("lane.toml", kLane), "--solver", "greedy", "--report",
               scratch.path("page.html")});
  const json answer = act_on(scratch, R"(
    element('next').click();
    return [...['no-webgl', 'canvas', 'plan', 'speed'].map((id) => element(id).checkVisibility()), reading('time')];)",
                             WebGl::off);
  CHECK(answer == json{true, false, true, true, "0.010 s"});
}

TEST_CASE("view: the page replaces no input") {
  const Scratch scratch;
  const std::string map = courtyard(scratch);
  const std::string script = scratch.write("run.hltas", lane_script(lane_bulk("f-----", "------", 2)));
  CHECK(run_program({"view", map, "-o", map}).status == 2);
  CHECK(run_program({"view", map, script, "-o", script}).status == 2);
  CHECK(run_program({"view", map}).status == 2);
  CHECK(run_program({"view", map, script, "-o", scratch.path("page.html")}).status == 0);
}

TEST_CASE("view: a whole course with a long run makes a page of at most 15 MB") {
  const auto map = shared_path("public/courses/kz_megabhop.bsp");
  if (!map) return;
  const Scratch scratch;
  write_view(scratch,
             {map->string(),
              scratch.write("run.hltas", lane_script("s03lj-----|------|------|0.010000001|0|-|10000\n"))});
  CHECK(std::filesystem::file_size(scratch.path("page.html")) < 15'000'000);
}

}  // namespace
}  // namespace strafeopt::test
