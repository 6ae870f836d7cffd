#include <numbers>

#include "formats/demo/bytes.hpp"
#include "formats/demo/film.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr int kPubbotFrameMs = 10;

// With the keys that come nearest to the push, as the bot's view has it.
std::uint16_t shown_buttons(const Film::Shot& shot) {
  const Vec3 moves = shot.moves();
  // The sine of 22.5 degrees.
  const double least = 0.383 * length(moves);
  return (shot.command.buttons & (kJump | kDuck | kUse)) | (shot.player.ducked ? kDuck : 0) |
         (moves.x > least ? kForward : 0) | (moves.x < -least ? kBack : 0) |
         (moves.y > least ? kMoveRight : 0) | (moves.y < -least ? kMoveLeft : 0);
}

std::uint8_t pubbot_flags(std::uint16_t buttons, bool is_on_ground) {
  int flags = is_on_ground ? 1 : 0;
  for (const Button button : {kJump, kDuck, kUse, kForward, kBack, kMoveLeft, kMoveRight})
    flags = 2 * flags + ((buttons & button) != 0 ? 1 : 0);
  return static_cast<std::uint8_t>(flags);
}

}  // namespace

Vec3 Film::Shot::moves() const {
  const double turn = (command.yaw * kDegreesPerStep - yaw) * std::numbers::pi / 180;
  return {command.forward * std::cos(turn) + command.side * std::sin(turn),
          command.side * std::cos(turn) - command.forward * std::sin(turn), 0};
}

std::string pubbot_file(const Film& film) {
  std::string file;
  std::size_t index = film.timer_start;
  for (std::int64_t msec = film.shots[index].msec;; msec += kPubbotFrameMs) {
    // A press between two of the bot's frames is not to be lost.
    std::uint16_t presses = 0;
    while (index + 1 < film.shots.size() &&
           (film.shots[index].msec < msec || film.shots[index + 1].msec == msec))
      presses |= film.shots[++index].command.buttons & (kJump | kUse);
    const Film::Shot& shot = film.shots[index];
    Vec3 position = shot.player.position;
    if (shot.msec > msec && !shot.is_teleported) {
      position = position + (film.shots[index - 1].player.position - position) *
                                (static_cast<double>(shot.msec - msec) / shot.command.msec);
    }
    file += raw_bytes(r(position), r(Vec3{shot.pitch, shot.yaw, 0}),
                      pubbot_flags(shown_buttons(shot) | presses, shot.player.on_ground()));
    if (msec >= film.shots.back().msec) return file;
  }
}

std::string hlkreedz_file(const Film& film) {
  std::string file;
  for (const Film::Shot& shot : std::span(film.shots).subspan(film.timer_start)) {
    // The angles are the model's, which leans by a third of the view.
    file += float_bytes(shot.seconds() - film.shots[film.timer_start].seconds()) +
            raw_bytes(shot.player.position, r(Vec3{-shot.pitch / 3, shot.yaw, 0}), shown_buttons(shot));
  }
  return file;
}

}  // namespace strafeopt::goldsrc
