#include <catch2/catch.hpp>

#include "engine/goldsrc/exploration.hpp"
#include "engine/goldsrc/inputs.hpp"
#include "engine/goldsrc/pipeline.hpp"
#include "engine/goldsrc/restyle/draft.hpp"
#include "engine/goldsrc/restyle/spans.hpp"
#include "formats/scenario.hpp"
#include "support/files.hpp"

namespace strafeopt::test {
namespace {

using goldsrc::hltas::Span;

const search::Options kHasty{.effort = search::Effort::quick, .effort_scale = 0.1, .refine = false};

struct SolvedExample {
  explicit SolvedExample(const std::string& name)
      : scenario(goldsrc::load_scenario(project_path("scenarios/" + name + ".toml"))),
        route(scenario.goal.entity ? goldsrc::explore_route(scenario, kHasty)
                                   : goldsrc::search_route(scenario, kHasty)) {}

  goldsrc::Draft lines(int threads) const {
    return goldsrc::draft_route({"", goldsrc::hltas::Game(scenario), scenario}, route, Style::editable,
                                {.effort = search::Effort::quick, .threads = threads});
  }

  goldsrc::Scenario scenario;
  goldsrc::Route route;
};

std::vector<goldsrc::Command> commands_in(const goldsrc::Draft& draft) {
  std::vector<goldsrc::Command> commands;
  commands.reserve(draft.frames.size());
  for (const goldsrc::DraftFrame& frame : draft.frames) commands.push_back(frame.command);
  return commands;
}

TEST_CASE("editable: spans cover a route, end at its landings, and have each of its presses") {
  const SolvedExample hops("courses/hops");
  const goldsrc::hltas::KnownRoute route(hops.scenario, hops.route.commands);
  const std::vector<Span> spans = goldsrc::hltas::find_spans(route, true);
  int frame = 0;
  int landings = 0;
  std::size_t presses = 0;
  for (const Span& span : spans) {
    CHECK(span.first == frame);
    frame = span.last;
    if (span.press != nullptr) CHECK(span.press == route.press(presses++));
    if (span.end != Span::End::landing) continue;
    ++landings;
    CHECK(route.at(span.last).player.on_ground());
  }
  CHECK(frame == route.frames());
  CHECK(spans.back().end == Span::End::goal);
  CHECK(landings >= 3);
  CHECK(presses >= 2);
  CHECK(route.press(presses) == nullptr);
}

TEST_CASE("editable: a few lines follow jumps, presses, a train, a ramp, a ladder and waypoints", "[slow]") {
  const std::string name = GENERATE("courses/hops", "courses/knife", "courses/train", "routes/surf",
                                    "techniques/ladder", "goals/waypoints");
  CAPTURE(name);
  const SolvedExample example(name);
  const Standing plain = goldsrc::standing_of(example.scenario, example.route.commands);
  REQUIRE(plain.reached);
  const goldsrc::Draft draft = example.lines(2);
  const Standing lined = goldsrc::standing_of(example.scenario, commands_in(draft));
  REQUIRE(lined.reached);
  CHECK(draft.plain_frames == 0);
  CHECK(lined.score.value_or(0) <= 1.03 * plain.score.value_or(0));
  CHECK(draft.summary().lines <= 10 * lined.frames * example.scenario.frame_ms / 1000.0);
}

TEST_CASE("editable: a long jump keeps its run-up, and so its distance", "[slow]") {
  const SolvedExample jump("tricks/long-jump");
  const Standing plain = goldsrc::standing_of(jump.scenario, jump.route.commands);
  REQUIRE(plain.score.value_or(0) > 230);
  const goldsrc::Draft draft = jump.lines(2);
  CHECK(draft.plain_frames == 0);
  CHECK(goldsrc::standing_of(jump.scenario, commands_in(draft)).score.value_or(0) >
        0.97 * plain.score.value_or(0));
}

TEST_CASE("editable: the lines are the same on any number of threads", "[slow]") {
  const SolvedExample hops("courses/hops");
  CHECK(commands_in(hops.lines(1)) == commands_in(hops.lines(3)));
}

}  // namespace
}  // namespace strafeopt::test
