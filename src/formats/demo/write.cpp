#include "formats/demo/bytes.hpp"
#include "formats/demo/film.hpp"
#include "formats/demo/layout.hpp"
#include "formats/demo/messages.hpp"
#include "goldsrc/game/view.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr float kFieldOfView = 90;
// A client forgets entities that it has not heard of lately.
constexpr std::size_t kShotsPerEntityMessage = 50;

std::string record_head(RecordKind kind, double seconds, std::size_t frame) {
  return raw_bytes(kind, static_cast<float>(seconds), static_cast<std::int32_t>(frame));
}

Vec3f view_offset(const Player& player) { return {0, 0, player.ducked ? 12 : player.eye}; }

std::string command_bytes(const Film::Shot& shot) {
  const Command& sent = shot.command;
  const Vec3 moves = shot.moves();
  return raw_bytes(std::int16_t{0}, sent.msec, '\0') +
         float_bytes(shot.pitch, shot.yaw, 0, std::round(moves.x), std::round(moves.y), sent.up) +
         raw_bytes(std::int16_t{0}, sent.buttons, std::int32_t{0}, kExactMark,
                   ExactAim{sent.pitch, sent.yaw, sent.forward, sent.side, 0});
}

std::string frame_body(const Film& film, const Film::Shot& shot, std::int32_t sequence,
                       const std::string& messages) {
  std::string body(kFrameBytes, '\0');
  const auto put = [&](std::size_t offset, const std::string& bytes) {
    body.replace(offset, bytes.size(), bytes);
  };
  const Player& player = shot.player;
  const Vec3f angles = r(Vec3{shot.pitch, shot.yaw, 0});
  const SinCos yaw = game_sincos(Build::steam_windows, shot.yaw);
  const Vec3f forward = forward_vector(game_sincos(Build::steam_windows, shot.pitch), yaw);
  const Vec3f right = right_vector(yaw);
  put(0, float_bytes(shot.seconds()));
  put(4,
      raw_bytes(r(player.position + view_offset(player)), angles, forward, right, r(cross(right, forward))));
  put(64, float_bytes(shot.command.msec / 1000.0, shot.seconds()));
  put(84, raw_bytes(std::int32_t{player.on_ground() ? 1 : 0}, std::int32_t{player.water_level},
                    player.velocity, player.position, view_offset(player)));
  put(132, raw_bytes(angles, static_cast<std::int32_t>(std::ceil(player.health))));
  // The view's size; one player, who is seen through, among 900 entities; and a hardware renderer.
  put(160, float_bytes(120));
  put(176, raw_bytes(1, 1, 0, 900, 0, 1));
  put(236, command_bytes(shot));
  put(288, movement_bytes(film.settings) + raw_bytes(1) + text_bytes(film.sky, 32) +
               float_bytes(film.settings.roll_angle.value_or(0)));
  put(420, raw_bytes(r(player.position + view_offset(player))));
  put(436, raw_bytes(sequence, sequence - 1, 1, 0, sequence, 1, sequence - 1,
                     static_cast<std::int32_t>(messages.size())));
  return body + messages;
}

std::string run_section(const Film& film) {
  std::string section = record_head(kRunStart, 0, 0);
  std::string last_entities;
  for (std::size_t index = 0; index < film.shots.size(); ++index) {
    const Film::Shot& shot = film.shots[index];
    const auto head = [&](RecordKind kind) { return record_head(kind, shot.seconds(), index); };
    const bool is_due = index % kShotsPerEntityMessage == 0;
    const std::string entities =
        is_due || !film.motions.empty() ? entities_message(film, index) : last_entities;
    section += head(kClientData) + raw_bytes(8, 1, kFieldOfView);
    section += head(kViewRecord) +
               raw_bytes(shot.player.position, r(Vec3{shot.pitch, shot.yaw, 0}), 0, kFieldOfView);
    section += head(kRunFrame) + frame_body(film, shot, static_cast<std::int32_t>(index) + 2,
                                            is_due || entities != last_entities ? entities : "");
    last_entities = entities;
  }
  return section + record_head(kSectionEnd, film.shots.back().seconds(), film.shots.size());
}

std::string directory_entry(std::int32_t type, const char* name, double seconds, std::size_t frames,
                            std::size_t offset, std::size_t size) {
  constexpr std::int32_t kNoMusic = -1;
  return raw_bytes(type) + text_bytes(name, 64) +
         raw_bytes(0, kNoMusic, static_cast<float>(seconds), static_cast<std::int32_t>(frames),
                   static_cast<std::int32_t>(offset), static_cast<std::int32_t>(size));
}

}  // namespace

std::string demo_file(const Film& film) {
  const std::string loading = record_head(kLoadingFrame, 0, 0) +
                              frame_body(film, film.shots[0], 1, sign_on_messages(film)) +
                              record_head(kSectionEnd, 0, 0);
  const std::string run = run_section(film);
  const std::size_t run_offset = kDemoHeaderBytes + loading.size();
  return text_bytes("HLDEMO", 8) + raw_bytes(kDemoProtocol, kNetworkProtocol) + text_bytes(film.map, 260) +
         text_bytes(game_folder(film.settings), 260) +
         raw_bytes(0, static_cast<std::int32_t>(run_offset + run.size())) + loading + run + raw_bytes(2) +
         directory_entry(0, "LOADING", 0, 0, kDemoHeaderBytes, loading.size()) +
         directory_entry(1, "Playback", film.shots.back().seconds(), film.shots.size(), run_offset,
                         run.size());
}

}  // namespace strafeopt::goldsrc
