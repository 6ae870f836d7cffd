#include "formats/demo/messages.hpp"

#include <map>
#include <span>

#include "formats/demo/bytes.hpp"
#include "formats/demo/layout.hpp"

namespace strafeopt::goldsrc {
namespace {

// The world is 0 and the player 1. A client has room for 900, and for 256 in one message.
constexpr int kFirstBrushEntity = 2;
constexpr std::size_t kMostBrushEntities = 890;
constexpr std::size_t kMostEntitiesInMessage = 255;
constexpr int kMostBrushModels = 510;

enum MessageId : char {
  kSetView = 5,
  kServerInfo = 11,
  kDeltaDescription = 14,
  kBaselines = 22,
  kSignOn = 25,
  kPacketEntities = 40,
  kResourceList = 43,
  kMoveVariables = 44
};

// Fills each byte from its low end.
class BitWriter {
 public:
  void put(std::uint64_t value, int bits) {
    for (int bit = 0; bit < bits; ++bit, ++count_) {
      if (count_ % 8 == 0) bytes += '\0';
      bytes.back() = static_cast<char>(bytes.back() | (value >> bit & 1U) << count_ % 8);
    }
  }
  void put(std::string_view text) {
    for (const char letter : text_bytes(text)) put(static_cast<std::uint8_t>(letter), 8);
  }

  std::string bytes;

 private:
  std::size_t count_ = 0;
};

enum FieldType : std::uint32_t {
  kByteField = 1,
  kShortField = 2,
  kIntegerField = 8,
  kAngleField = 16,
  kSignedFloatField = 0x80000004
};

// A member of one of the client's structures, and how it is sent.
struct DeltaField {
  const char* name;
  FieldType type;
  int offset;
  int bits;
  int scale = 1;

  void write(BitWriter& out, double value) const {
    if (type == kAngleField) return out.put(std::llround(value / kDegreesPerStep), bits);
    const bool is_signed = type == kSignedFloatField;
    if (is_signed) out.put(value < 0 ? 1 : 0, 1);
    const int size = is_signed ? bits - 1 : bits;
    out.put(std::min(std::llround(std::abs(value) * scale), (1LL << size) - 1), size);
  }
};

// A demo describes its own tables, so these hold only what is used.
constexpr DeltaField kEntityFields[] = {{"origin[0]", kSignedFloatField, 16, 21, 32},
                                        {"origin[1]", kSignedFloatField, 20, 21, 32},
                                        {"origin[2]", kSignedFloatField, 24, 21, 32},
                                        {"angles[0]", kAngleField, 28, 16},
                                        {"angles[1]", kAngleField, 32, 16},
                                        {"angles[2]", kAngleField, 36, 16},
                                        {"modelindex", kIntegerField, 40, 10},
                                        {"movetype", kIntegerField, 88, 4},
                                        {"solid", kShortField, 58, 3},
                                        {"rendermode", kIntegerField, 72, 8},
                                        {"renderamt", kIntegerField, 76, 8},
                                        {"rendercolor.r", kByteField, 80, 8},
                                        {"rendercolor.g", kByteField, 81, 8},
                                        {"rendercolor.b", kByteField, 82, 8}};
// No message uses the other tables, but a client expects them.
constexpr std::pair<const char*, DeltaField> kIdleTables[] = {
    {"event_t", {"entindex", kIntegerField, 4, 11}},
    {"weapon_data_t", {"m_fInSpecialReload", kIntegerField, 24, 2}},
    {"usercmd_t", {"msec", kByteField, 2, 8}},
    {"clientdata_t", {"flTimeStepSound", kIntegerField, 76, 10}}};

using EntityValues = std::array<double, std::size(kEntityFields)>;

EntityValues entity_values(int model, const view::Pose& pose, const view::Rendering& look) {
  constexpr double kPusher = 7;
  constexpr double kSolidBrush = 4;
  const auto& [origin, angles, solid] = pose;
  return {origin.x,          origin.y,      origin.z,      angles.x,     angles.y,
          angles.z,          model + 1.0,   kPusher,       kSolidBrush,  1.0 * look.mode,
          1.0 * look.amount, look.colour.x, look.colour.y, look.colour.z};
}

EntityValues baseline_of(const view::Part& brush) {
  return entity_values(brush.model, brush.pose, brush.rendering);
}

void write_delta(BitWriter& out, const EntityValues& from, const EntityValues& to) {
  unsigned mask = 0;
  for (std::size_t i = 0; i < to.size(); ++i) mask |= from[i] != to[i] ? 1U << i : 0;
  const int mask_bytes = (static_cast<int>(std::bit_width(mask)) + 7) / 8;
  out.put(mask_bytes, 3);
  out.put(mask, 8 * mask_bytes);
  for (std::size_t i = 0; i < to.size(); ++i) {
    if (from[i] != to[i]) kEntityFields[i].write(out, to[i]);
  }
}

std::string table_message(const char* name, std::span<const DeltaField> fields) {
  constexpr int kUnitMultiplier = 4000;
  BitWriter out;
  out.put(fields.size(), 16);
  for (const DeltaField& field : fields) {
    // A mask of one byte, with all seven parts of the description.
    out.put(1, 3);
    out.put(0x7F, 8);
    out.put(field.type, 32);
    out.put(field.name);
    out.put(field.offset, 16);
    out.put(1, 8);
    out.put(field.bits, 8);
    out.put(field.scale * kUnitMultiplier, 32);
    out.put(kUnitMultiplier, 32);
  }
  return static_cast<char>(kDeltaDescription) + text_bytes(name) + out.bytes;
}

std::string map_path(const Film& film) { return "maps/" + film.map + ".bsp"; }

// Each with its entity's number.
std::map<int, const view::Part*> sent_brushes(const Film& film) {
  std::map<int, const view::Part*> brushes;
  for (const view::Part& brush : film.brushes) {
    if (brush.model <= kMostBrushModels && brushes.size() < kMostBrushEntities)
      brushes.emplace(kFirstBrushEntity + static_cast<int>(brushes.size()), &brush);
  }
  return brushes;
}

std::string resources_message(const Film& film) {
  constexpr int kModelResource = 2;
  int models = 0;
  for (const auto& entry : sent_brushes(film)) models = std::max(models, entry.second->model);
  BitWriter out;
  out.put(models + 1, 12);
  for (int model = 0; model <= models; ++model) {
    out.put(kModelResource, 4);
    out.put(model == 0 ? map_path(film) : "*" + std::to_string(model));
    out.put(model + 1, 12);
    // No size, flags or hash.
    out.put(0, 24 + 3 + 1);
  }
  out.put(0, 1);
  return static_cast<char>(kResourceList) + out.bytes;
}

std::string baselines_message(const Film& film) {
  BitWriter out;
  const auto add = [&](int entity, const EntityValues& values) {
    out.put(entity, 11);
    out.put(1, 2);
    write_delta(out, {}, values);
  };
  add(0, entity_values(0, {}, {}));
  for (const auto& [entity, brush] : sent_brushes(film)) add(entity, baseline_of(*brush));
  out.put(0xFFFF, 16);
  out.put(0, 6);
  return static_cast<char>(kBaselines) + out.bytes;
}

view::Pose pose_in_shot(const Film& film, const view::Part& brush, std::size_t shot) {
  const auto motion = std::ranges::find(film.motions, brush.model, &view::Motion::model);
  if (motion == film.motions.end()) return brush.pose;
  const auto next =
      std::ranges::upper_bound(motion->keys, static_cast<int>(shot), {}, &view::Motion::Key::frame);
  const view::Motion::Key& last = next[-1];
  if (next == motion->keys.end()) return last.pose;
  const double start = film.shots[last.frame].seconds();
  const double share =
      (film.shots[shot].seconds() - start) / std::max(film.shots[next->frame].seconds() - start, 1e-6);
  return {last.pose.origin + (next->pose.origin - last.pose.origin) * share,
          last.pose.angles + (next->pose.angles - last.pose.angles) * share, last.pose.solid};
}

}  // namespace

std::string game_folder(const Settings& settings) {
  return settings.build == Build::counter_strike ? "cstrike" : "valve";
}

std::string movement_bytes(const Settings& s) {
  // Those that are not modelled have the game's defaults, but for a view that reaches across any map.
  constexpr double kSpectatorSpeed = 500;
  constexpr double kWaterAccelerate = 10;
  constexpr double kViewRange = 32768;
  return float_bytes(s.gravity, s.stop_speed, s.max_speed, kSpectatorSpeed, s.accelerate, s.air_accelerate,
                     kWaterAccelerate, s.friction, s.edge_friction, 1, 1, s.bounce, s.step_size,
                     s.max_velocity, kViewRange, 0);
}

std::string sign_on_messages(const Film& film) {
  // The count of spawns, no checksums, and one player.
  std::string messages = raw_bytes(kServerInfo, kNetworkProtocol, std::int32_t{1}) +
                         std::string(4 + 16, '\0') + raw_bytes('\1', '\0', '\0') +
                         text_bytes(game_folder(film.settings)) + text_bytes("strafeopt") +
                         text_bytes(map_path(film)) + text_bytes("") + '\0';
  for (const auto& [name, field] : kIdleTables) messages += table_message(name, {&field, 1});
  for (const char* name : {"custom_entity_state_t", "entity_state_player_t", "entity_state_t"})
    messages += table_message(name, kEntityFields);
  messages += raw_bytes(kSetView, std::int16_t{1});
  // Footsteps, and then no roll and no light from the sky.
  messages += static_cast<char>(kMoveVariables) + movement_bytes(film.settings) + '\1' +
              std::string(8 * sizeof(float), '\0') + text_bytes(film.sky);
  return messages + resources_message(film) + baselines_message(film) + raw_bytes(kSignOn, '\1') +
         entities_message(film, 0);
}

std::string entities_message(const Film& film, std::size_t shot) {
  struct Shown {
    int entity;
    const view::Part* brush;
    view::Pose pose;
  };
  std::vector<Shown> shown;
  for (const auto& [entity, brush] : sent_brushes(film)) {
    if (const view::Pose pose = pose_in_shot(film, *brush, shot); pose.solid)
      shown.push_back({entity, brush, pose});
  }
  if (shown.size() > kMostEntitiesInMessage) {
    std::ranges::stable_sort(shown, {}, [&](const Shown& one) {
      return length(one.pose.origin + one.brush->faces[0].corners[0] - film.shots[shot].player.position);
    });
    shown.resize(kMostEntitiesInMessage);
    std::ranges::sort(shown, {}, &Shown::entity);
  }
  BitWriter out;
  int last = 0;
  for (const auto& [entity, brush, pose] : shown) {
    const bool is_next = entity == last + 1;
    out.put(is_next ? 1 : 0, 1);
    if (!is_next) out.put(2 * entity + 1, 1 + 11);
    // Neither a beam, nor against another entity's baseline.
    out.put(0, 2);
    write_delta(out, baseline_of(*brush), entity_values(brush->model, pose, brush->rendering));
    last = entity;
  }
  out.put(0, 16);
  return raw_bytes(kPacketEntities, static_cast<std::int16_t>(shown.size())) + out.bytes;
}

}  // namespace strafeopt::goldsrc
