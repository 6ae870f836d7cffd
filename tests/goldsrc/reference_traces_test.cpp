#include <catch2/catch.hpp>

#include "engine/problem.hpp"
#include "support/files.hpp"

namespace strafeopt::test {
namespace {

void check_traces(const std::string& name, std::size_t expected_count) {
  const auto folder = shared_path(name);
  if (!folder) return;
  const auto traces = files_in(*folder, ".csv");
  CHECK(traces.size() >= expected_count);
  for (const auto& trace : traces) {
    const auto result =
        load_problem(std::filesystem::path(trace).replace_extension(".toml"))->verify(trace, false);
    const auto first = result.first_difference.value_or(Difference{});
    CAPTURE(trace, first.frame, first.field, first.recorded, first.simulated);
    CHECK(result.frames > 0);
    CHECK(result.exact_frames == result.frames);
  }
}

TEST_CASE("traces of the SDK's movement code are reproduced to the bit") {
  check_traces("reference/sdk", 55);
}

TEST_CASE("recordings of the real game are reproduced to the bit") { check_traces("public/game", 10); }

TEST_CASE("the best known routes are reproduced to the bit") { check_traces("reference/routes", 12); }

}  // namespace
}  // namespace strafeopt::test
