#include <catch2/catch.hpp>

#include "core/files.hpp"
#include "support/shell.hpp"

namespace strafeopt::test {
namespace {

TEST_CASE("installed, the program and an outside project solve the surf example alike", "[slow]") {
  const Scratch scratch;
  const auto result = run_shell(R"sh(set -e; cd "$1"
    cmake --install "$(dirname "$strafeopt")" --prefix prefix
    cmake -G Ninja -S "$2" -B outside -DCMAKE_PREFIX_PATH="$PWD/prefix"
    cmake --build outside
    examples=prefix/share/strafeopt/scenarios
    prefix/bin/strafeopt solve $examples/surf-ramp.toml --effort quick -o program.hltas
    prefix/bin/strafeopt solve $examples/routes/bend.toml --solver greedy -o bend.hltas
    outside/outside $examples/surf-ramp.toml >library.hltas 2>figures
    test ! -e prefix/include/strafeopt/hltas
    test ! -e prefix/include/strafeopt/goldsrc/explore
    test -s prefix/share/man/man1/strafeopt.1
    test -s prefix/share/bash-completion/completions/strafeopt.bash)sh",
                                {scratch.path(""), project_path("tests/install/outside").string()});
  INFO(result.out << result.err);
  REQUIRE(result.status == 0);
  CHECK(read_text(scratch.path("program.hltas")) == read_text(scratch.path("library.hltas")));
  // A frame of gravity; and sqrt(400^2 + 30^2).
  CHECK(read_text(scratch.path("figures")) == "reached 1\nfalls at -8, from 0\nstrafes to 401.12\n");
}

TEST_CASE("the completion offers commands, options and choices") {
  const auto result = run_shell(R"sh(eval "$("$strafeopt" --print-completion)"
    offer() { COMP_WORDS=(strafeopt "$@"); COMP_CWORD=$#; _strafeopt; echo "${COMPREPLY[*]}"; }
    offer so; offer solve --eff; offer solve --effort th; offer angle bal; offer solve scen)sh");
  CHECK(result.out == "solve\n--effort\nthorough\nbalance\n\n");
}

TEST_CASE("the man page has each command with its arguments and options") {
  const std::string page = run_program({"--print-man-page"}).out;
  CHECK_THAT(page, Catch::Contains(".SS \\&replay SCENARIO INPUTS\n"));
  CHECK_THAT(page, Catch::Contains("\\-\\-effort\\fR \\&{quick,normal,thorough}\n"));
}

TEST_CASE("init writes a scenario that can be solved, and replaces nothing") {
  const Scratch scratch;
  const auto map = scratch.write("my \"maps\"/bend.bsp", read_bytes(project_path("scenarios/maps/bend.bsp")));
  const auto result = run_shell(R"(set -e; cd "$1"; mkdir runs
    "$strafeopt" init my*/bend.bsp -o runs/bend.toml
    "$strafeopt" solve runs/bend.toml --solver greedy -o run.hltas)",
                                {scratch.path("")});
  INFO(result.err);
  CHECK(result.status == 0);
  const auto kept = scratch.write("kept.toml", "mine");
  CHECK(run_program({"init", map, "-o", kept}).status == 2);
  CHECK(read_text(kept) == "mine");
}

}  // namespace
}  // namespace strafeopt::test
