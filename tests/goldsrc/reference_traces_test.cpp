#include <catch2/catch.hpp>

#include "engine/problem.hpp"
#include "support/files.hpp"

namespace strafeopt::test {
namespace {

// Only the traces whose names end in one of `endings` count.
void check_traces(const std::optional<std::filesystem::path>& folder, std::size_t expected_count,
                  const std::vector<std::string>& endings = {".csv"}) {
  if (!folder) return;
  auto traces = files_in(*folder, ".csv");
  std::erase_if(traces, [&](const std::filesystem::path& trace) {
    return std::none_of(endings.begin(), endings.end(),
                        [&](const std::string& ending) { return trace.string().ends_with(ending); });
  });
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

TEST_CASE("the project's own traces are reproduced to the bit") {
  check_traces(project_path("tests/goldsrc/traces"), 12);
}

TEST_CASE("traces of Valve's Windows server are reproduced to the bit") {
  check_traces(shared_path("reference/valve"), 163);
}

TEST_CASE("traces of the campaign's world on Valve's server are reproduced to the bit") {
  check_traces(shared_path("reference/campaign"), 39);
}

TEST_CASE("traces of the SDK's movement code in the other two builds are reproduced to the bit") {
  check_traces(shared_path("reference/sdk"), 10, {".steam-linux.csv", ".anniversary.csv"});
}

TEST_CASE("recordings of the real game are reproduced to the bit") {
  check_traces(shared_path("public/game"), 10);
}

}  // namespace
}  // namespace strafeopt::test
