#pragma once

#include <filesystem>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/run.hpp"
#include "core/scenery.hpp"
#include "core/verification.hpp"
#include "core/world_view.hpp"
#include "search/options.hpp"

namespace strafeopt {

enum class Style : std::uint8_t { plain, editable, smooth_camera, editable_smooth };

// What the game, or a server's bot, plays back: a .dem, Kreedz's .nav and hlkreedz's .dat.
enum class Footage : std::uint8_t { demo, pubbot, hlkreedz };

// A script that the user hands in.
struct SourceScript {
  std::string text;
  std::string file;
};

// Frames count from 1, and both ends belong to the range.
struct FrameRange {
  int first = 1;
  int last = std::numeric_limits<int>::max();
};

struct SolveOptions {
  // One of the problem's `solvers()`.
  std::string solver = "beam";
  search::Options search;
  // Whether the script loads the map and sets the start itself.
  bool standalone = false;
  // Whether the script must reach the goal under every build of the game, and pass the checks of `Margins`.
  bool robust = false;
  // A script to continue, or one to beat within `range`.
  std::optional<SourceScript> after;
  std::optional<SourceScript> improve;
  FrameRange range;
  Style style = Style::plain;
  // Called on the caller's thread with each script that arrives and is the best so far.
  std::function<void(const std::string& script)> on_script;
  // Takes the place of `search.should_stop` once the route is found, so that a style can be left some time.
  std::function<bool()> should_stop_styling;
};

struct Improvement {
  Standing original;
  FrameRange range;
  int frames_saved = 0;
  bool changed = false;
  // Whether the lines after the range reach the goal. Nothing when the range runs up to it.
  std::optional<bool> rest_arrives;
};

struct Restyling {
  // The same script with the search's own commands.
  Standing plain;
  int lines = 0;
  // Frames that could not be given the style.
  int plain_frames = 0;
  // Of the view in one frame, in degrees.
  double largest_turn = 0;
};

struct Solution {
  std::string script;
  std::uint64_t simulated_frames = 0;
  bool stopped_early = false;
  std::vector<std::string> warnings;
  std::optional<Improvement> improvement;
  std::optional<Restyling> restyling;
  // Places that the search reached, to be drawn when it misses the goal.
  std::vector<Vec3> explored;
  // Why the search missed the goal.
  std::vector<std::string> notes;
  // Set when the script runs under other settings or frame times than the scenario's, so that the problem's
  // `bound()` does not hold for it. `bound` is then the one that does, if any is proved.
  bool has_own_bound = false;
  std::optional<double> bound;
  // For a script that loads its map: the game to play it in, and how it starts.
  std::string how_to_play;
  // For a script that arrives, in a model that has such checks.
  std::optional<Margins> margins;
};

// A scenario bound to its movement model: all that the commands know of either.
class Problem {
 public:
  virtual ~Problem() = default;

  // The scenario and the files that it names, which no output may replace.
  virtual std::vector<std::filesystem::path> input_files() const = 0;
  virtual std::vector<std::string> warnings() const = 0;
  virtual bool has_goal() const = 0;
  virtual bool higher_is_better() const = 0;
  // With its dot.
  virtual std::string script_extension() const = 0;

  virtual std::vector<std::string> solvers() const = 0;
  virtual Solution solve(const SolveOptions& options) const = 0;
  // Whether `solve` heeds `standalone`, `robust`, `after`, `improve` and `style`.
  virtual bool takes_script_options() const { return false; }
  // A score that no run can beat, where one is proved.
  virtual std::optional<double> bound() const { return std::nullopt; }

  // `inputs` is the text of a script or trace; `file` is its name in errors.
  virtual Run replay(std::string_view inputs, const std::string& file) const = 0;
  // How the same inputs fare under the game's other builds, if it has any.
  virtual std::vector<Standing> other_builds(std::string_view /*inputs*/, const std::string& /*file*/) const {
    return {};
  }
  // The same replay as a trace file.
  virtual std::string trace(std::string_view inputs, const std::string& file) const = 0;
  // The same as a file to watch in the game. Only for a problem that `takes_script_options`.
  // False if the goal lies beyond another map.
  virtual bool keeps_to_one_map() const { return true; }
  virtual std::string footage(Footage /*format*/, const SourceScript& /*inputs*/) const { return {}; }
  virtual Verification verify(const std::filesystem::path& recording, bool each_frame) const = 0;

  // What to draw around these positions, which are those of one run or of several in turn.
  virtual Scenery scenery(std::span<const Vec3> /*route*/) const { return {}; }
  // The world in three dimensions, if the model has them. There is one input for each run; its text is empty
  // if it is not known. Files are named as they are reached from `folder`, where the page will lie.
  virtual std::optional<view::World> view(std::span<const SourceScript> /*inputs*/,
                                          const std::filesystem::path& /*folder*/) const {
    return {};
  }
};

// Throws InputError for a bad scenario. Overrides have the form KEY=VALUE.
std::unique_ptr<Problem> load_problem(const std::filesystem::path& scenario,
                                      const std::vector<std::string>& overrides = {});

}  // namespace strafeopt
