#pragma once

#include "engine/goldsrc/splice/resumption.hpp"
#include "engine/problem.hpp"
#include "goldsrc/task/route.hpp"
#include "hltas/text/write.hpp"

namespace strafeopt::goldsrc {

// A frame on its way into a script: explicit, or one frame of a line with auto-actions.
struct DraftFrame {
  Command command;
  std::optional<hltas::Bulk> line;
  // Comments and directives that go before it.
  std::string heading;
  // What a key gives on this frame, where a weapon may change that.
  std::optional<double> speed_limit;
};

struct Draft {
  std::vector<DraftFrame> frames;
  // Frames that could not be given the style asked for.
  int plain_frames = 0;
  std::uint64_t simulated_frames = 0;
  // Whether the style was given up for lack of time.
  bool stopped_early = false;
  // Whether a heading changes the strafing algorithm and `target_yaw`.
  bool sets_view_rule = false;

  void add(std::span<const Command> commands);
  void write_frame(std::size_t index, hltas::LineWriter& writer) const;
  // All but the standing of the plain script.
  Restyling summary() const;
};

search::Options styling_options(const SolveOptions& options);

// The route in a style. A route that arrives still does.
Draft draft_route(const Resumption& from, const Route& route, Style style, const search::Options& options);

}  // namespace strafeopt::goldsrc
