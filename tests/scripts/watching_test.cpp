#include <catch2/catch.hpp>
#include <map>
#include <utility>

#include "core/bytes.hpp"
#include "core/files.hpp"
#include "engine/input_file.hpp"
#include "support/bsp.hpp"
#include "support/files.hpp"

namespace strafeopt::test {
namespace {

using Catch::Contains;

// Starts the timer on frame 11, which lifts a door; and then runs and hops, with a view that flips.
constexpr const char* kWatchedRun = R"(version 1
frames
----------|------|------|0.010000001|0|10|10
----------|------|--u---|0.010000001|0|10|1
----------|f-----|------|0.004000001|90|0|100
s03-j-----|------|------|0.010000001|90|-|60
----------|---b--|------|0.020000001|270|-|40
)";

struct WatchedRun {
  WatchedRun() {
    const auto result = run_program({"replay", map, script, "--rules", "cs", "--demo",
                                     scratch.path("run.dem"), "--bot", scratch.path("run.nav")});
    CAPTURE(result.err);
    REQUIRE(result.status == 1);
  }

  Scratch scratch;
  std::string map = scratch.write(
      "yard.bsp",
      BspBuilder({{-900, -900, -64}, {900, 900, 0}})
          .brush({{30, -8, 32}, {38, 8, 56}}, R"("classname" "func_button" "target" "counter_start")")
          .brush({{400, -8, 32}, {408, 8, 56}}, R"("classname" "func_button" "target" "counter_off")")
          .brush({{200, -64, 0}, {216, 64, 128}},
                 R"("classname" "func_door" "targetname" "counter_start" "angle" "-1" "speed" "100")")
          .brush({{600, -64, 0}, {616, 64, 128}}, R"("classname" "trigger_multiple")")
          .entity(R"("classname" "info_player_start" "origin" "0 0 36")")
          .bytes());
  std::string script = scratch.write("run.hltas", kWatchedRun);
  std::unique_ptr<Problem> problem = load_problem(map, {"game.rules=cs"});
  Run run = problem->replay(kWatchedRun, "run");
};

// Reads a server's messages as a client does, by the tables that they describe themselves.
class MessageReader {
 public:
  using Fields = std::map<std::string, double>;

  // Stops at a message that it does not know. Returns whether it read them all.
  bool read(std::string_view bytes) {
    bytes_ = bytes;
    for (bit_ = 0; bit_ < 8 * bytes.size(); bit_ = (bit_ + 7) / 8 * 8) {
      if (!read_message(bits(8))) return false;
    }
    return bit_ == 8 * bytes.size();
  }

  struct Field {
    std::uint32_t type = 0;
    std::string name;
    std::uint32_t offset = 0;
    int bits = 0;
    double scale = 1;
  };

  std::map<std::string, std::vector<Field>> tables;
  std::map<int, std::string> models;
  std::map<int, Fields> baselines;
  std::map<int, Fields> entities;

 private:
  std::uint64_t bits(int count) {
    std::uint64_t value = 0;
    for (int i = 0; i < count; ++i, ++bit_)
      value |= std::uint64_t{(static_cast<unsigned>(bytes_.at(bit_ / 8)) >> bit_ % 8) & 1U} << i % 64;
    return value;
  }

  std::string text() {
    std::string letters;
    while (const auto letter = bits(8)) letters += static_cast<char>(letter);
    return letters;
  }

  bool read_message(std::uint64_t id) {
    const std::map<std::uint64_t, int> plain_sizes{{5, 2}, {25, 1}, {54, 2}, {11, 31}, {44, 97}};
    if (plain_sizes.contains(id)) bits(8 * plain_sizes.at(id));
    for (int count = id == 11 ? 4 : id == 44 ? 1 : 0; count > 0; --count) text();
    if (id == 11) bits(8);
    if (id == 14) read_table();
    if (id == 43) read_resources();
    if (id == 22) read_baselines();
    if (id == 40) read_entities();
    return plain_sizes.contains(id) || id == 14 || id == 43 || id == 22 || id == 40;
  }

  void read_table() {
    auto& table = tables[text()];
    table.resize(bits(16));
    for (Field& field : table) {
      const auto mask = bits(8 * static_cast<int>(bits(3)));
      field.type = bits(32);
      field.name = text();
      field.offset = bits((mask & 4U) != 0 ? 16 : 0);
      bits(8);
      field.bits = static_cast<int>(bits(8));
      field.scale = static_cast<double>(bits(32)) / 4000;
      bits(32);
    }
  }

  void read_resources() {
    for (auto count = bits(12); count > 0; --count) {
      bits(4);
      const std::string name = text();
      models[static_cast<int>(bits(12))] = name;
      bits(28);
    }
    bits(1);
  }

  Fields delta_from(Fields fields) {
    auto mask = bits(8 * static_cast<int>(bits(3)));
    for (const Field& field : tables.at("entity_state_t")) {
      if ((std::exchange(mask, mask / 2) & 1U) == 0) continue;
      const int sign_bits = static_cast<int>(field.type >> 31U);
      const double sign = bits(sign_bits) != 0 ? -1 : 1;
      fields[field.name] = sign * static_cast<double>(bits(field.bits - sign_bits)) / field.scale;
    }
    return fields;
  }

  void read_baselines() {
    for (auto entity = bits(11); entity != 2047; entity = bits(11)) {
      bits(2);
      baselines[static_cast<int>(entity)] = delta_from({});
    }
    bits(5 + 6);
  }

  void read_entities() {
    entities.clear();
    int entity = 0;
    for (auto count = bits(16); count > 0; --count) {
      entity = bits(1) != 0   ? entity + 1
               : bits(1) != 0 ? static_cast<int>(bits(11))
                              : entity + static_cast<int>(bits(6));
      bits(2);
      entities[entity] = delta_from(baselines.at(entity));
    }
    bits(16);
  }

  std::string_view bytes_;
  std::size_t bit_ = 0;
};

// The body of each frame of a directory's entry, with its messages.
std::vector<std::string_view> frames_of_entry(std::string_view demo, int entry) {
  const std::size_t place = value_at<std::int32_t>(demo, 540) + 4 + 92 * entry;
  std::vector<std::string_view> frames;
  for (std::size_t at = value_at<std::int32_t>(demo, place + 84); demo.at(at) != 5;) {
    const int kind = static_cast<unsigned char>(demo[at]);
    at += 9;
    const std::size_t size = kind <= 1   ? 468 + value_at<std::int32_t>(demo, at + 464)
                             : kind == 9 ? 4 + value_at<std::int32_t>(demo, at)
                             : kind == 4 ? 32
                                         : 0;
    if (kind <= 1) frames.push_back(demo.substr(at, size));
    at += size;
  }
  return frames;
}

TEST_CASE("watching: a written demo replays to the bit, and looks along the route") {
  const WatchedRun watched;
  const InputFile input = read_input_file(watched.scratch.path("run.dem"));
  CHECK(input.warnings.empty());
  CHECK(watched.problem->trace(input.text(), "run.dem") == watched.problem->trace(kWatchedRun, "run"));
  CHECK(run_program({"verify", watched.map, watched.scratch.path("run.dem"), "--rules", "cs"}).status == 0);

  const std::string demo = read_bytes(watched.scratch.path("run.dem"));
  CHECK(std::string(&demo[16]) == "yard");
  CHECK(std::string(&demo[276]) == "cstrike");
  const auto frames = frames_of_entry(demo, 1);
  REQUIRE(frames.size() == watched.run.samples.size());
  bool follows = true;
  for (std::size_t index = 0; index < frames.size(); ++index) {
    follows &= Vec3(value_at<Vec3f>(frames[index], 104)) == watched.run.samples[index].position;
    for (const std::size_t yaw : {20, 136, 244})
      follows &= std::abs(value_at<float>(frames[index], yaw) - 90) < 10;
  }
  CHECK(follows);
}

TEST_CASE("watching: a demo's messages load the map and move its door") {
  const WatchedRun watched;
  const std::string demo = read_bytes(watched.scratch.path("run.dem"));
  MessageReader client;
  REQUIRE(client.read(frames_of_entry(demo, 0).at(0).substr(468)));
  CHECK(client.tables.size() == 7);
  CHECK(client.models == std::map<int, std::string>{{1, "maps/yard.bsp"}, {2, "*1"}, {3, "*2"}, {4, "*3"}});
  CHECK(client.baselines[0]["modelindex"] == 1);
  REQUIRE(client.entities.size() == 3);
  CHECK(client.entities[4]["modelindex"] == 4);
  CHECK(client.entities[4]["origin[2]"] == 0);
  CHECK(std::ranges::all_of(frames_of_entry(demo, 1),
                            [&](std::string_view frame) { return client.read(frame.substr(468)); }));
  CHECK(client.entities[4]["origin[2]"] > 100);

  // The game's own tables have each field at the same offset, and of the same type.
  const auto recorded = shared_path("public/demos/basic.dem");
  if (!recorded) return;
  const std::string real = read_bytes(*recorded);
  MessageReader game;
  game.read(frames_of_entry(real, 0).at(0).substr(468));
  for (const char* table : {"entity_state_t", "clientdata_t", "usercmd_t", "weapon_data_t", "event_t"}) {
    for (const MessageReader::Field& field : client.tables.at(table)) {
      CHECK(std::ranges::any_of(game.tables.at(table), [&](const MessageReader::Field& own) {
        return own.name == field.name && own.offset == field.offset && own.type == field.type;
      }));
    }
  }
}

TEST_CASE("watching: each bot's replay begins with the start press") {
  const WatchedRun watched;
  const auto& samples = watched.run.samples;
  const std::string nav = read_bytes(watched.scratch.path("run.nav"));
  // 1.8 s at 100 frames a second. The last commands are of 20 ms, so every other frame lies between two.
  REQUIRE(nav.size() == 25 * 181);
  CHECK(Vec3(value_at<Vec3f>(nav, 0)) == samples[11].position);
  CHECK(Vec3(value_at<Vec3f>(nav, 25 * 40)) == samples[111].position);
  CHECK(length(value_at<Vec3f>(nav, 25 * 179) - (samples[210].position + samples[211].position) * 0.5) <
        0.001);
  CHECK(value_at<float>(nav, 25 * 170 + 16) == Approx(90).margin(10));
  // On the ground with use, then with forward; and in the air with jump.
  CHECK(value_at<std::uint8_t>(nav, 24) == 128 + 16);
  CHECK(value_at<std::uint8_t>(nav, 25 * 20 + 24) == 128 + 8);
  CHECK(value_at<std::uint8_t>(nav, 25 * 41 + 24) / 64 == 1);

  const auto write_bot = [&](const char* name) {
    return run_program(
        {"replay", watched.map, watched.script, "--rules", "cs", "--bot", watched.scratch.path(name)});
  };
  write_bot("run.dat");
  const std::string dat = read_bytes(watched.scratch.path("run.dat"));
  REQUIRE(dat.size() == 30 * 201);
  CHECK(value_at<float>(dat, 30 * 200) == Approx(1.8));
  CHECK(Vec3(value_at<Vec3f>(dat, 30 * 200 + 4)) == samples.back().position);
  CHECK(value_at<float>(dat, 16) == Approx(-value_at<float>(nav, 12) / 3));
  // Backwards with the view turned round is forwards along the route.
  CHECK(value_at<std::uint16_t>(dat, 30 * 200 + 28) == 8);
  CHECK_THAT(write_bot("run.bin").err, Contains("does not say which bot"));
}

TEST_CASE("watching: a demo that does not replay can be followed as it was recorded") {
  const WatchedRun watched;
  const std::string demo = watched.scratch.path("run.dem");
  const auto lighter = load_problem(watched.map, {"game.rules=cs", "game.sv_gravity=500"});
  CHECK_THAT(read_input_file(demo).replay(*lighter).warnings.back(), Contains("leaves the demo's own path"));
  const Run followed = read_input_file(demo, DemoReading::as_recorded).replay(*lighter);
  CHECK(length(followed.samples.back().position - watched.run.samples.back().position) < 0.1);
  const auto first_jump = [](const Run& run) { return run.jumps.value_or(std::vector<Jump>()).at(0); };
  CHECK(first_jump(followed).landing_frame == first_jump(watched.run).landing_frame);
  CHECK(first_jump(followed).distance == Approx(first_jump(watched.run).distance).margin(3));
}

}  // namespace
}  // namespace strafeopt::test
