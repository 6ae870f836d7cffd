#include <algorithm>
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "browser.hpp"
#include "core/files.hpp"
#include "engine/goldsrc/scenery.hpp"
#include "engine/problem.hpp"
#include "report/page.hpp"
#include "report/plan.hpp"
#include "support/bsp.hpp"
#include "support/shell.hpp"

namespace strafeopt::test {
namespace {

using Catch::Contains;

constexpr const char* kYard = R"(
[[world.plane]]
normal = [0, 0, 1]
point = [0, 0, 0]
[[world.box]]
min = [100, 100, 0]
max = [200, 200, 400]
[[world.box]]
min = [100, -200, 0]
max = [200, -55, 16]
[[world.box]]
min = [0, -50, 300]
max = [300, 50, 310]
[start]
position = [0, 0, 36.03125]
[goal]
reach = { min = [300, -50, 0], max = [400, 50, 100] }
)";

// The last patch drawn over a point.
std::optional<Patch> patch_on_top(const Scenery& scenery, double x, double y) {
  std::optional<Patch> top;
  for (const Patch& patch : scenery.patches) {
    if (!crop_outline(patch.outline, {{x, y, 0}, {x + 1, y + 1, 0}}).empty()) top = patch;
  }
  return top;
}

Picture spiral_picture(int frames) {
  Run run;
  for (int frame = 0; frame <= frames; ++frame) {
    const double angle = frame / 300.0;
    run.samples.push_back({frame / 100.0,
                           Vec3{std::cos(angle), std::sin(angle), 0} * (frame / 5.0),
                           {300.0 + frame % 7, 0, 0}});
    run.samples.back().marks = frame % 2 == 1 ? kJumpMark : kDuckMark;
  }
  return {"spiral", {{"run", run}}};
}

TEST_CASE("pictures: the world is cut at the route's height") {
  const Scratch scratch;
  const std::vector<Vec3> route{{0, 0, 36}, {300, 0, 36}};
  const Scenery scenery = load_problem(scratch.write("yard.toml", kYard))->scenery(route);
  CHECK(patch_on_top(scenery, 150, 150).value_or(Patch{Patch::Kind::floor}).kind == Patch::Kind::wall);
  const Patch step = patch_on_top(scenery, 150, -150).value_or(Patch{});
  REQUIRE(step.kind == Patch::Kind::floor);
  CHECK(step.outline[0].z == 16);
  const Patch under_roof = patch_on_top(scenery, 150, 0).value_or(Patch{});
  REQUIRE(under_roof.kind == Patch::Kind::floor);
  CHECK(under_roof.outline[0].z == 0);
  CHECK(scenery.ground.at(1).value_or(1) < 0.1);
}

TEST_CASE("pictures: the plan leaves open air open, and gives heights") {
  const Scratch scratch;
  Picture picture = spiral_picture(1500);
  picture.scenery =
      load_problem(scratch.write("yard.toml", kYard))->scenery(std::vector<Vec3>{{0, 0, 36}, {300, 0, 36}});
  CHECK_THAT(plot_svg(picture), Contains("floor, z from") && Contains("font-size='10'>16<"));

  // A block of sky is neither a floor nor a wall.
  goldsrc::World world = goldsrc::parse_map(BspBuilder({{-400, -400, -900}, {400, 400, 0}}).bytes(),
                                            "sky.bsp", goldsrc::Build::steam_windows);
  for (goldsrc::Node& node : world.scene.nodes)
    std::ranges::replace(node.children, goldsrc::kSolid, goldsrc::kSky);
  CHECK(patch_on_top(goldsrc::map_scenery(world), 0, 0).value_or(Patch{}).kind == Patch::Kind::air);
  const Scenery cut = goldsrc::route_scenery({.world = std::make_shared<goldsrc::World>(world)},
                                             std::vector<Vec3>{{0, 0, -100}});
  CHECK(patch_on_top(cut, 0, 0).value_or(Patch{}).kind == Patch::Kind::air);
}

TEST_CASE("pictures: each model's things go by their own names") {
  const auto plot_of = [](const std::string& example) {
    const Scratch scratch;
    run_program({"solve", project_path("scenarios/" + example), "--solver", "coast", "-o",
                 scratch.path("run.csv"), "--plot", scratch.path("plot.svg")});
    return read_bytes(scratch.path("plot.svg"));
  };
  CHECK_THAT(plot_of("topdown/crate.toml"), Contains(">crate<") && !Contains(">trigger<"));
  CHECK_THAT(plot_of("stance/listeners.toml"), Contains(">within earshot<") && !Contains(">hazard<"));
}

TEST_CASE("pictures: every command draws, and spares its inputs") {
  const Scratch scratch;
  const std::string scenario = project_path("scenarios/routes/hairpin.toml");
  const std::string script = scratch.path("run.hltas");
  const std::string plot = scratch.path("plot.svg");
  run_program({"solve", scenario, "--solver", "greedy", "-o", script, "--plot", plot});
  CHECK_THAT(read_bytes(plot),
             Contains(">wall<") && Contains(">goal<") && Contains("id='side'") && Contains("id='speed'"));
  run_program({"replay", scenario, script, "--plot", plot});
  CHECK_THAT(read_bytes(plot), Contains(">run.hltas: "));
  CHECK(run_program({"replay", scenario, script, "--report", script}).status == 2);
  CHECK(run_program({"compare", scenario, script, "--plot", script}).status == 2);
  CHECK(run_program({"compare", project_path("scenarios/surf-ramp.toml"), "--set", "goal.frames=4",
                     "--effort", "quick", "--threads", "1", "--plot", plot})
            .status == 0);
  CHECK_THAT(read_bytes(plot), Contains(">greedy: ") && Contains(">refined: ") && Contains(">ramp<"));
  const std::string map =
      scratch.write("cistern.bsp", read_bytes(project_path("scenarios/maps/cistern.bsp")));
  CHECK(run_program({"map", map, "--plot", map}).status == 2);
  CHECK(run_program({"map", map, "--plot", plot}).status == 0);
  CHECK_THAT(read_bytes(plot), Contains(">water<") && Contains(">spawn<"));
}

TEST_CASE("pictures: a run of any length gives a small, finite drawing") {
  const std::string drawing = plot_svg(spiral_picture(GENERATE(0, 1, 10000)));
  CHECK(drawing.size() < 1'000'000);
  CHECK_THAT(drawing, !Contains("nan") && !Contains("inf"));
}

TEST_CASE("pictures: a flat world has no side view, and y may point down") {
  Picture picture = spiral_picture(100);
  picture.scenery = {.unit = "pixels", .y_down = true, .has_height = false};
  const std::string drawing = plot_svg(picture);
  CHECK_THAT(drawing, !Contains("id='side'") && Contains("pixels/s"));
  const auto panel = svg::plan_panel(picture.scenery, {{0, 0, 0}, {10, 10, 0}}, 0, 500);
  CHECK(panel.pixel(0, 10).y > panel.pixel(0, 0).y);
}

TEST_CASE("pictures: names stay text") {
  CHECK(svg::escaped("<a b='c'>&\x01\xff\uFFFF") == "&#60;a b=&#39;c&#39;&#62;&#38; \uFFFD");
  Picture picture = spiral_picture(3);
  picture.title = picture.runs[0].name = "</script><img src=x>";
  CHECK_THAT(view_page(picture, {.rows = picture.runs}, std::nullopt), !Contains("<img"));
}

TEST_CASE("pictures: the page steps through the frames and gives a goal") {
  if (!has_program("chromium")) return;
  const Scratch scratch;
  const std::string scenario = scratch.write("yard.toml", kYard);
  const std::string script = scratch.write("run.hltas",
                                           "version "
                                           "1\nframes\n----------|f-----|------|0.010000001|0|-|30\n---------"
                                           "-|f-----|j-----|0.010000001|90|-|10\n");
  run_program({"replay", scenario, script, "--report", scratch.path("page.html")});
  const auto answer = ask_browser(scratch, scratch.path("page.html"), R"(
    element('frame').value = 31;
    element('frame').dispatchEvent(new Event('input'));
    element('plan').scrollIntoView({block: 'end'});
    const at = new DOMPoint(...plan.pixel(150, -65)).matrixTransform(picture.getScreenCTM());
    document.elementFromPoint(at.x, at.y).dispatchEvent(new PointerEvent('click', {clientX: at.x, clientY: at.y}));
    const texts = (selector) => [...document.querySelectorAll(selector)].map((cell) => cell.textContent.trim());
    return {now: texts('dd').slice(0, 5), rows: texts('#comparison td:first-child'), goal: element('goal').value,
            requests: performance.getEntriesByType('resource').length};)");
  CHECK(answer["now"] == nlohmann::json{"31 / 40", "0.310 s", "forward jump", "90.00°", "air"});
  CHECK(answer["rows"] == nlohmann::json{"greedy", "coast", "bound", "run.hltas"});
  CHECK(answer["requests"] == 0);
  const Box goal =
      load_problem(scenario, {"goal." + answer["goal"].get<std::string>()})->scenery({}).goal.value_or(Box{});
  CHECK(horizontal_length(goal.centre() - Vec3{150, -65, 0}) < 2);
  CHECK(goal.min.z == 16);
}

TEST_CASE("pictures: a batch's page sorts its table and charts the sweep") {
  if (!has_program("chromium")) return;
  const Scratch scratch;
  run_program({"batch", project_path("scenarios/free-air.toml"), "--solver", "greedy", "--sweep",
               "goal.frames=10,100,9", "--out", scratch.path("out"), "--report", scratch.path("page.html")});
  const auto answer = ask_browser(scratch, scratch.path("page.html"), R"(
    const sorted = () => {
      document.querySelectorAll('th button')[1].click();
      return [...document.querySelectorAll('td:nth-child(2)')].map((cell) => cell.textContent).join();
    };
    return [sorted(), sorted(), document.querySelectorAll('circle title').length];)");
  CHECK(answer == nlohmann::json{"9,10,100", "100,10,9", 3});
}

}  // namespace
}  // namespace strafeopt::test
