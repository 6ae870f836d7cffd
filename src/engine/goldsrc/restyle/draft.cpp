#include "engine/goldsrc/restyle/draft.hpp"

#include "hltas/play/angles.hpp"

namespace strafeopt::goldsrc {

void Draft::add(std::span<const Command> commands) {
  for (const Command& command : commands) frames.push_back({command});
}

void Draft::write_frame(std::size_t index, hltas::LineWriter& writer) const {
  const DraftFrame& frame = frames[index];
  if (!frame.heading.empty()) writer.add_text(frame.heading);
  if (frame.speed_limit) writer.set_speed_limit(*frame.speed_limit);
  if (frame.line) {
    writer.add(frame.command, *frame.line);
  } else {
    writer.add(frame.command);
  }
}

search::Options styling_options(const SolveOptions& options) {
  search::Options styling = options.search;
  if (options.should_stop_styling) styling.should_stop = options.should_stop_styling;
  return styling;
}

Restyling Draft::summary() const {
  Restyling result{.plain_frames = plain_frames};
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const DraftFrame& frame = frames[i];
    const DraftFrame& before = frames[i == 0 ? 0 : i - 1];
    if (i == 0 || !frame.heading.empty() || frame.line != before.line ||
        (!frame.line && frame.command != before.command))
      ++result.lines;
    const int turn = std::max(std::abs(hltas::steps_between(before.command.yaw, frame.command.yaw)),
                              std::abs(frame.command.pitch - before.command.pitch));
    result.largest_turn = std::max(result.largest_turn, turn * kDegreesPerStep);
  }
  return result;
}

}  // namespace strafeopt::goldsrc
