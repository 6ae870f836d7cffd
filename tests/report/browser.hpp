#pragma once

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>
#include <string>

#include "core/files.hpp"
#include "support/shell.hpp"

namespace strafeopt::test {

enum class WebGl : bool { off, on };

// Loads a page in Chromium, runs the body of a function after the page's own scripts, and gives its result.
inline nlohmann::json ask_browser(const Scratch& scratch, const std::string& page, const std::string& probe,
                                  WebGl webgl = WebGl::off) {
  const std::string file = scratch.write(
      "probed.html",
      read_bytes(page) + "<script>document.body.textContent = 'ANSWER' + JSON.stringify((() => {" + probe +
          R"(})()).replace(/[<>&]/g, (c) => '\\u00' + c.charCodeAt(0).toString(16)) + 'ANSWER'</script>)");
  const auto result = run_shell(
      R"(flags=(--headless --disable-quic --no-first-run --disable-background-networking
      --disable-component-update --disable-sync --enable-logging=stderr $3)
    ((EUID == 0)) && flags+=(--no-sandbox)
    timeout 120 chromium "${flags[@]}" --user-data-dir="$1" --dump-dom "file://$2" 2> >(grep -v -i bus >&2))",
      {scratch.path("profile"), file,
       webgl == WebGl::on ? "--use-angle=swiftshader --enable-unsafe-swiftshader --window-size=640,640"
                          : "--disable-gpu --disable-3d-apis --window-size=1000,1200"});
  CAPTURE(result.err);
  const auto start = result.out.find("<body>ANSWER");
  const bool answered = start != std::string::npos;
  REQUIRE(answered);
  CHECK_THAT(result.err, !Catch::Contains("Uncaught") && !Catch::Contains("shader error"));
  return nlohmann::json::parse(result.out.substr(start + 12, result.out.rfind("ANSWER") - start - 12));
}

}  // namespace strafeopt::test
