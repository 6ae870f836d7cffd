#include "goldsrc/game/campaign/spawn.hpp"

#include <map>

#include "core/text.hpp"
#include "goldsrc/game/entities/world_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

class CampaignSpawner {
 public:
  CampaignSpawner(Level& level, const Entity& text, Blueprint& keys, EntityState& state)
      : level_(level), text_(text), keys_(keys), state_(state) {}

  void spawn() {
    keys_.global_name = name_at("globalname");
    keys_.is_loose = keys_.kind == EntityKind::item || keys_.kind == EntityKind::explosion;
    if (keys_.global_name != 0) {
      level_.registers.globals.resize(level_.names.size());
      level_.registers.globals[keys_.global_name] = 1;
    }
    if (keys_.classname == "func_traincontrols") think_at(state_, Think::vanish, 1);
    // What a monster fires when it dies or is provoked, and the Gonarch when it has been driven so far. Only
    // a cue stands for these.
    if (keys_.classname.starts_with("monster_")) keys_.message = name_at("TriggerTarget");
    if (keys_.classname == "info_bigmomma") keys_.message = name_at("reachtarget");
    switch (keys_.kind) {
      case EntityKind::plat:
      case EntityKind::track_change:
        return spawn_turning_plat();
      case EntityKind::track_train:
        return spawn_track_train();
      case EntityKind::track:
        keys_.other_name = name_at("altpath");
        state_.is_halted = keys_.has_flag(1);
        return;
      case EntityKind::pendulum:
        return spawn_pendulum();
      case EntityKind::wheel:
        return spawn_wheel();
      case EntityKind::charger:
        return spawn_charger();
      case EntityKind::crate:
        return spawn_crate();
      case EntityKind::breakable:
        return read_remains();
      case EntityKind::monster:
        return spawn_monster();
      case EntityKind::explosion:
        keys_.health = std::trunc(number("iMagnitude"));
        state_.box = {r(state_.origin - Vec3{1, 1, 1}), r(state_.origin + Vec3{1, 1, 1})};
        return;
      case EntityKind::beam:
        return spawn_beam();
      case EntityKind::script:
        return spawn_script();
      case EntityKind::reload:
        keys_.wait = number("loadtime");
        return;
      case EntityKind::change_level:
        keys_.next_map = lower_case(text_.text("map"));
        keys_.message = name_at("changetarget");
        keys_.wait = number("changedelay");
        return;
      default:
        return;
    }
  }

 private:
  float number(std::string_view key) const { return static_cast<float>(text_.number(key)); }
  Name name_at(std::string_view key) { return level_.intern(text_.text(key)); }
  Vec3f hinge() const {
    return keys_.has_flag(64) ? Vec3f{0, 0, 1} : keys_.has_flag(128) ? Vec3f{1, 0, 0} : Vec3f{0, 1, 0};
  }
  void default_speed() { keys_.speed = keys_.speed == 0 ? 100 : keys_.speed; }
  void be_solid_if(bool is_solid) { state_.solidity = is_solid ? Solidity::solid : Solidity::passable; }

  // It takes its angles after it is placed.
  void spawn_turning_plat() {
    if (keys_.classname == "func_plat") return;
    keys_.turns = true;
    keys_.top_angles = r(hinge() * number("rotation"));
    if (keys_.kind == EntityKind::plat) return;
    const bool starts_low = keys_.has_flag(8);
    if (keys_.name != 0) state_.angles = keys_.top_angles;
    state_.phase = starts_low ? Phase::home : Phase::away;
    state_.origin = starts_low ? keys_.home : keys_.away;
    state_.is_halted = !starts_low;
    state_.listens = true;
    keys_.other_name = name_at("train");
    keys_.ends = {name_at("toptrack"), name_at("bottomtrack")};
    think_after(state_, Think::find_track, 2);
  }

  void spawn_track_train() {
    default_speed();
    keys_.height = number("height");
    keys_.wheels = number("wheels");
    keys_.bank = number("bank");
    keys_.start_speed = number("startspeed");
    keys_.home = state_.origin;
    keys_.controls = {keys_.mins, r(keys_.maxs + Vec3{0, 0, 72})};
    state_.spin = {};
    state_.is_halted = keys_.has_flag(2);
    be_solid_if(!keys_.has_flag(8));
    think_after(state_, Think::find_track, 0.1);
  }

  void spawn_pendulum() {
    default_speed();
    const double distance = number("distance");
    keys_.direction = hinge();
    keys_.home = state_.angles;
    keys_.away = r(state_.angles + r(keys_.direction * (distance / 2)));
    keys_.amount = distance == 0 ? 0 : r(double{keys_.speed} * keys_.speed / (2 * std::abs(distance)));
    keys_.wait = r(number("damp") * 0.001);
    be_solid_if(!keys_.has_flag(8));
    if (keys_.has_flag(1) && distance != 0) think_at(state_, Think::use_self, 1.1);
  }

  void spawn_wheel() {
    default_speed();
    const double distance = number("distance");
    keys_.direction = hinge();
    keys_.home = state_.angles;
    keys_.away = r(state_.angles + keys_.direction * distance);
    if (distance < 0) std::swap(keys_.home, keys_.away);
    keys_.amount = std::abs(distance);
    keys_.start_speed = number("returnspeed");
    keys_.is_usable = !keys_.has_flag(1);
    state_.count = distance < 0 ? 1 : -1;
    be_solid_if(keys_.has_flag(1));
  }

  void spawn_charger() {
    constexpr std::array<std::array<int, 3>, 2> kCharges{{{50, 40, 25}, {75, 50, 35}}};
    keys_.is_usable = true;
    state_.count =
        kCharges[keys_.classname == "func_recharge" ? 1 : 0][level_.source->hosting.settings.skill - 1];
  }

  void read_remains() {
    keys_.spawn_object = std::max(0, static_cast<int>(number("spawnobject")));
    keys_.blast = std::trunc(number("explodemagnitude"));
  }

  void spawn_crate() {
    read_remains();
    keys_.heads.fill(kEmpty);
    keys_.skin = 0;
    keys_.is_usable = true;
    keys_.amount = std::trunc(number("material"));
    keys_.speed = 400 - std::min(number("friction"), 399.0F);
    keys_.height = std::trunc(std::trunc(number("buoyancy")) * keys_.size().x * keys_.size().y * 0.0005);
    keys_.wait = 0;
    state_.origin.z += 1;
    state_.angles = state_.spin = {};
    state_.solidity = Solidity::solid;
    state_.is_eager = true;
  }

  // Its `amount` is 1 if it walks.
  void spawn_monster() {
    const MonsterBox body = box_of_monster(keys_.classname).value_or(MonsterBox{});
    keys_.mins = r(body.box.min);
    keys_.maxs = r(body.box.max);
    keys_.amount = body.walks ? 1 : 0;
    keys_.skin = 0;
    keys_.is_loose = body.walks;

    keys_.is_usable = keys_.classname == "monster_scientist" || keys_.classname == "monster_barney";
    state_.angles = {};
    state_.solidity = Solidity::solid;
  }

  // Its `amount` is its life.
  void spawn_beam() {
    const bool is_laser = keys_.classname == "env_laser";
    keys_.damage = number("damage");
    keys_.amount = is_laser ? 0 : number("life");
    keys_.wait = number("StrikeTime");
    keys_.ends = {name_at("LightningStart"), name_at(is_laser ? "LaserTarget" : "LightningEnd")};
    state_.box = {state_.origin, state_.origin};
    state_.last = 1;
    if (keys_.name != 0 && !keys_.has_flag(1)) return;
    if (keys_.amount == 0) state_.phase = Phase::away;
    think_at(state_, Think::act, is_laser ? 1 : keys_.amount == 0 ? 1.1 : 2);
  }

  // A sequence with no name starts by itself.
  void spawn_script() {
    const auto after = level_.source->hosting.cast.assumed_cue;
    if (keys_.classname == "monstermaker") keys_.delay = 0;
    if (keys_.name == 0 && after && keys_.classname.ends_with("sequence") && !text_.text("m_iszPlay").empty())
      think_at(state_, Think::act, 2 + *after);
  }

  Level& level_;
  const Entity& text_;
  Blueprint& keys_;
  EntityState& state_;
};

}  // namespace

std::optional<EntityKind> campaign_kind_of(const Entity& entity) {
  static const std::map<std::string_view, EntityKind> kKinds{
      {"func_tracktrain", EntityKind::track_train},
      {"path_track", EntityKind::track},
      {"func_platrot", EntityKind::plat},
      {"func_trackchange", EntityKind::track_change},
      {"func_trackautochange", EntityKind::track_change},
      {"func_pendulum", EntityKind::pendulum},
      {"momentary_rot_button", EntityKind::wheel},
      {"momentary_door", EntityKind::wheel_door},
      {"func_healthcharger", EntityKind::charger},
      {"func_recharge", EntityKind::charger},
      {"func_pushable", EntityKind::crate},
      {"env_explosion", EntityKind::explosion},
      {"scripted_sequence", EntityKind::script},
      {"aiscripted_sequence", EntityKind::script},
      {"scripted_sentence", EntityKind::script},
      {"monstermaker", EntityKind::script},
      {"player_weaponstrip", EntityKind::strip},
      {"player_loadsaved", EntityKind::reload}};
  const std::string_view name = entity.classname();
  if (const auto found = kKinds.find(name); found != kKinds.end()) return found->second;
  if (name == "env_beam" || name == "env_lightning" || name == "env_laser")
    return entity.number("damage") > 0 ? EntityKind::beam : EntityKind::inert;
  if (name.starts_with("monster_") && name.ends_with("_dead")) return EntityKind::inert;
  if (box_of_monster(name)) return EntityKind::monster;
  return std::nullopt;
}

void spawn_for_campaign(Level& level, const Entity& text, Blueprint& keys, EntityState& state) {
  CampaignSpawner(level, text, keys, state).spawn();
}

void fit_controls(Level& level) {
  for (const EntityState& entity : level.entities) {
    const Blueprint& keys = level.blueprint(entity);
    if (keys.classname != "func_traincontrols" || entity.think != Think::vanish) continue;
    for (const Slot slot : level.named[keys.target]) {
      Blueprint& train = level.blueprints[slot];
      if (train.kind != EntityKind::track_train) continue;
      const Vec3f offset = r(entity.origin - train.home);
      train.controls = {r(keys.mins + offset), r(keys.maxs + offset)};
      break;
    }
  }
}

}  // namespace strafeopt::goldsrc
