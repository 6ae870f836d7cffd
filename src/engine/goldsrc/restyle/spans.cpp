#include "engine/goldsrc/restyle/spans.hpp"

namespace strafeopt::goldsrc::hltas {
namespace {

// The steps of a stair are not a span each.
constexpr int kShortestSpanMsec = 120;
// Longer than any jump on the level.
constexpr int kLongestSpanMsec = 1000;
// Of a walk, a swim, a climb or a long flight.
constexpr int kEvenSpanMsec = 400;

Span span_after(const KnownRoute& route, int first, int latest, bool arrives) {
  const int longest = std::min(first + route.frames_in(kLongestSpanMsec), latest);
  for (int frame = first + 1; frame <= longest; ++frame) {
    const Frame& now = route.at(frame);
    if (frame == route.frames()) return {first, frame, arrives ? Span::End::goal : Span::End::time};
    if (now.events.has(kTeleported)) return {first, frame, Span::End::teleport};
    const bool lands = now.player.on_ground() && !route.at(frame - 1).player.on_ground();
    if (lands && frame - first >= route.frames_in(kShortestSpanMsec))
      return {first, frame, Span::End::landing};
  }
  return {first, std::min(first + route.frames_in(kEvenSpanMsec), latest)};
}

}  // namespace

std::vector<Span> find_spans(const KnownRoute& route, bool arrives) {
  std::vector<Span> spans;
  std::size_t presses = 0;
  for (int first = 0; first < route.frames(); first = spans.back().last) {
    const KnownRoute::Press* press = route.press(presses);
    const KnownRoute::Press* second = route.press(presses + 1);
    const int latest = second != nullptr ? (press->frame + second->frame) / 2 : route.frames();
    spans.push_back(span_after(route, first, latest, arrives));
    if (press == nullptr || press->frame > spans.back().last) continue;
    spans.back().press = press;
    ++presses;
  }
  return spans;
}

}  // namespace strafeopt::goldsrc::hltas
