#pragma once

#include "engine/goldsrc/restyle/known_route.hpp"

namespace strafeopt::goldsrc::hltas {

// A part of a route, usually one jump: the frames after `first`, up to and with `last`. It has at most one
// of the route's presses.
struct Span {
  enum class End : std::uint8_t { landing, teleport, time, goal };

  int first = 0;
  int last = 0;
  End end = End::time;
  const KnownRoute::Press* press = nullptr;

  int frames() const { return last - first; }
};

std::vector<Span> find_spans(const KnownRoute& route, bool arrives);

}  // namespace strafeopt::goldsrc::hltas
