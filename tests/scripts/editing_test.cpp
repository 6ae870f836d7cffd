#include "engine/goldsrc/splice/range.hpp"
#include "engine/goldsrc/splice/stretches.hpp"
#include "hltas/splice/bytes.hpp"

#include "formats/scenario.hpp"
#include "hltas/text/read.hpp"
#include "running/desk.hpp"

namespace strafeopt::test {
namespace {

using Catch::Contains;

constexpr const char* kStagedScript =
    "version 1\nload_command map flat\nframes\n"
    "----------|------|------|0.010000001|-|-|30\n"
    "// 1st stage\n"
    "----------|f-----|------|0.010000001|0|-|20\n"
    "----------|f-----|------|0.010000001|0|-|20|bxt_timer_start\n"
    "// 2nd stage\n"
    "----------|f-----|------|0.004|0|-|50\n"
    "----------|f-----|--u---|0.004|0|-|1\n"
    "----------|f-----|------|0.004|0|-|300\n";

using Spans = std::vector<std::pair<int, int>>;

Spans spans_of(const std::vector<FrameRange>& ranges) {
  Spans spans;
  for (const FrameRange& range : ranges) spans.emplace_back(range.first, range.last);
  return spans;
}

TEST_CASE("editing: a range may be named by lines or comments") {
  const auto named = [](const char* name) {
    return goldsrc::hltas::range_named(name, {kStagedScript, "a.hltas"});
  };
  CHECK(spans_of({named("L6:L7"), named("L9:"), named("L7"), named("1ST"), named("1st..2nd stage")}) ==
        Spans{{31, 70}, {71, 421}, {51, 70}, {31, 70}, {31, 421}});
  CHECK_THROWS_WITH(named("stage"), Contains("lines 5 and 8"));
  CHECK_THROWS_WITH(named("3rd"), Contains("no comment"));
  CHECK_THROWS_WITH(named("L1:L3"), Contains("no frames"));
}

TEST_CASE_METHOD(Desk, "editing: loads and presses are kept, and timers and frame rates part the rest") {
  const auto parts =
      goldsrc::hltas::stretches_of(goldsrc::load_scenario(path("race.toml"), {}),
                                   goldsrc::hltas::read_script(kStagedScript, "a"), {1, 300}, true);
  CHECK(spans_of(parts.kept) == Spans{{1, 30}, {121, 121}});
  CHECK(spans_of(parts.free) == Spans{{31, 50}, {51, 70}, {71, 120}, {122, 300}});
}

TEST_CASE("editing: old lines keep their bytes, and new ones end as the file's do") {
  using goldsrc::hltas::with_saved_bytes;
  CHECK(with_saved_bytes("a\nnew \xC3\x8F\n// \xC3\xA0\nnew\nz\n", "a\r\n// \xE0\r\nold\r\nz \n\r\n") ==
        "a\r\nnew \xCF\r\n// \xE0\r\nnew\r\nz \n\r\n");
  CHECK(with_saved_bytes("a\nb\nmore\n",
                         "\xEF\xBB\xBF"
                         "a\r\nb") ==
        "\xEF\xBB\xBF"
        "a\r\nb\r\nmore\r\n");
}

TEST_CASE_METHOD(Desk, "editing: --improve keeps the wait for the map, and the file's bytes") {
  const std::string head =
      "version 1\r\nload_command map flat\r\nframes\r\n// "
      "\xD0\xE0\xE7\r\n----------|------|------|0.010000001|-|-|30\r\n";
  write("mine.hltas", head + "// run\r\n----------|f-----|------|0.020000001|0|-|170\r\n");
  const auto report = json("solve race.toml --improve mine.hltas --range L5: -o out.hltas $Q");
  CHECK(report["improve"]["range"][0] == 31);
  CHECK(report["frames_saved"] > 10);
  CHECK(report["bound"].is_null());
  CHECK_THAT(read("out.hltas"), Catch::StartsWith(head + "// run\r\n") && !Contains("0.010000001|0"));
}

TEST_CASE_METHOD(Desk, "editing: editable lines go with a smooth camera, and stop with the search") {
  const auto style =
      json("solve race.toml --solver greedy --style editable --camera smooth -o out.hltas $Q")["style"];
  CHECK(style["lines"] < 10);
  CHECK(style["plain_frames"] == 0);
  CHECK_THAT(read("out.hltas"), Contains("strafing vectorial\ntarget_yaw velocity_lock\ns"));
  for (const std::string option : {"--style editable", "--camera smooth"})
    CHECK_THAT(run("solve race.toml --time-limit 0 " + option).err, Contains("no time left for the style"));
}

TEST_CASE_METHOD(Desk, "editing: a batch takes a style, and writes traces and plots without solving again") {
  const std::string batch = "batch race.toml --solver greedy --out out $Q ";
  CHECK(json(batch)["ran"] == 1);
  CHECK(json(batch + "--style editable --camera smooth")["ran"] == 1);
  const auto again = json(batch + "--style editable --camera smooth --trace --plot");
  CHECK(again["ran"] == 0);
  const std::string script = "out/" + again["results"][0]["script"].get<std::string>();
  const std::string stem = script.substr(0, script.rfind('.'));
  CHECK_THAT(read(script), Contains("strafing vectorial"));
  CHECK_THAT(read(stem + ".svg"), Contains("<svg"));
  CHECK(json("verify race.toml " + stem + ".csv")["first_difference"].is_null());
  CHECK(json("batch --merge --out out")["skipped"] == 1);
}

}  // namespace
}  // namespace strafeopt::test
