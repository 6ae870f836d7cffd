#include "core/file_kind.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace strafeopt {
namespace {

using namespace std::string_view_literals;

struct Identity {
  FileKind kind;
  const char* name;
  const char* remedy = "check the file's name, and the order of the arguments";
};

// In the order of FileKind.
constexpr Identity kOwnKinds[] = {
    {FileKind::map, "a Half-Life map (.bsp, version 30)",
     "name it in a scenario; 'strafeopt init MAP' writes one"},
    {FileKind::scenario, "a scenario (.toml)"},
    {FileKind::script, "a script (.hltas)"},
    {FileKind::trace, "a trace (.csv)"},
    {FileKind::log, "a log of the game (taslogger.log)", "'strafeopt verify SCENARIO LOG' reads a log"},
};

constexpr const char* kOtherEngine = "give a compiled GoldSrc .bsp; other engines move differently";
constexpr const char* kCompileIt = "compile the map, and give the .bsp";
constexpr const char* kUnpackIt = "unpack it; save a workbook as CSV";

struct Signature {
  std::string_view start;
  const char* name;
  const char* remedy;
};

constexpr Signature kForeignSignatures[] = {
    {"\x1D\0\0\0"sv, "a Quake map", kOtherEngine},
    {"BSP2", "a Quake map (BSP2)", kOtherEngine},
    {"2PSB", "a Quake map (BSP2)", kOtherEngine},
    {"IBSP\x26", "a Quake 2 map", kOtherEngine},
    {"IBSP", "a map for a Quake 3 engine", kOtherEngine},
    {"VBSP", "a Source map", kOtherEngine},
    {"versioninfo", "the source of a Source map (.vmf)", kOtherEngine},
    {"JHMF", "a map's source (.jmf)", kCompileIt},
    {"\xCD\xCC\x0C\x40RMF", "a map's source (.rmf)", kCompileIt},
    {"HLDEMO", "a Half-Life demo",
     "give it as a file to 'init', or after a scenario to 'replay', 'verify' or 'compare'"},
    {"HL2DEMO", "a Source demo", "give a demo of Half-Life or Counter-Strike 1.6"},
    {"SQLite format 3", "a bxt-rs project (.hltasproj), or another database",
     "give a project after a scenario, wherever a script is taken"},
    {"JSAV", "a saved game", "copy the position and velocity from the game into the scenario's [start]"},
    {"WAD3", "a texture archive (.wad)", "give the .bsp; 'view' finds the textures beside it"},
    {"PK\x03\x04", "a zip archive or a workbook", kUnpackIt},
    {"\x1F\x8B", "a gzip archive", kUnpackIt},
    {"BZh", "a bzip2 archive", kUnpackIt},
    {"version https://git-lfs", "a Git LFS pointer", "run 'git lfs pull'"},
};

// The first line that is neither blank nor a comment, and all after it.
std::string_view after_comments(std::string_view text) {
  for (text = trim(text); text.starts_with('#') || text.starts_with("//");) {
    text = trim(text.substr(std::min(text.find('\n'), text.size())));
  }
  return text;
}

Identity identify(std::string_view content) {
  const auto own = [](FileKind kind) { return kOwnKinds[static_cast<int>(kind)]; };
  if (content.starts_with("\x1E\0\0\0"sv)) return own(FileKind::map);
  for (const auto& [start, name, remedy] : kForeignSignatures) {
    // The content may have been read as text.
    if (content.starts_with(start) || content.starts_with(decode_text(std::string(start))))
      return {FileKind::foreign, name, remedy};
  }
  const std::string head = lower_case(decode_text(std::string(content.substr(0, 4096))));
  const std::string_view text = after_comments(head);
  const std::string_view first_line = text.substr(0, text.find('\n'));
  const auto has = [](std::string_view in, std::string_view word) { return in.find(word) != in.npos; };
  if (text.starts_with('{')) {
    if (has(text, "\"classname\"")) return {FileKind::foreign, "a map's source (.map)", kCompileIt};
    if (has(text, "\"pf\"") || has(text, "\"tool_ver\"")) return own(FileKind::log);
  }
  if (first_line.starts_with("version ") && !has(first_line, "=")) return own(FileKind::script);
  if (has(text, "\n[start]") || text.starts_with("[start]")) return own(FileKind::scenario);
  if (has(text, "forwardmove") && has(text, "msec") && !has(first_line, "=")) return own(FileKind::trace);
  return {FileKind::unknown, ""};
}

}  // namespace

FileKind kind_of(std::string_view content) { return identify(content).kind; }

void expect_kind(std::string_view content, const std::string& file, FileKind wanted) {
  const Identity found = identify(content);
  if (found.kind == wanted || found.kind == FileKind::unknown) return;
  throw InputError({file},
                   fmt::format("this is {}, not {}", found.name, kOwnKinds[static_cast<int>(wanted)].name),
                   found.remedy);
}

}  // namespace strafeopt
