#include <fmt/core.h>

#include <set>
#include <utility>

#include "core/text.hpp"
#include "goldsrc/game/campaign/spawn.hpp"
#include "goldsrc/game/entities/loading.hpp"
#include "goldsrc/game/entities/pickups.hpp"

namespace strafeopt::goldsrc {
namespace {

// The rest of a slot's numbers are left for entities that are created later, and for shapes.
constexpr std::size_t kMostSpawned = 16384;
constexpr std::size_t kLongestPlan = 16;

float or_else(double value, double fallback) { return static_cast<float>(value == 0 ? fallback : value); }

// Makes one entity's blueprint and first state.
class Spawner {
 public:
  Spawner(Level& level, const Entity& text)
      : level_(level),
        text_(text),
        keys_(level.blueprints.emplace_back()),
        state_(level.entities.emplace_back()) {}

  void spawn() {
    read_common_keys();
    read_model();
    // A brush class without a model has nothing to move or to touch.
    if (keys_.kind < EntityKind::relay && !keys_.is_brush() && keys_.kind != EntityKind::trigger_counter &&
        keys_.kind != EntityKind::change_level)
      keys_.kind = EntityKind::inert;
    keys_.kind <= EntityKind::button_target ? spawn_solid() : spawn_other();
    if (!ruleset_of(level_.build).has_cs_entities) spawn_for_campaign(level_, text_, keys_, state_);
    state_.kind = keys_.kind;
    state_.axes = axes_of(level_.build, state_.angles);
    if (keys_.kind != EntityKind::track_train && keys_.kind != EntityKind::pendulum)
      state_.speed = keys_.speed;
    state_.wait = keys_.wait;
    state_.delay = keys_.delay;
    state_.damage = keys_.damage;
    state_.health = keys_.health;

    if (keys_.kind == EntityKind::plat && !keys_.has_flag(1)) add_plat_trigger(Blueprint(keys_));
  }

 private:
  bool is(std::string_view classname) const { return keys_.classname == classname; }
  float number(std::string_view key) const { return static_cast<float>(text_.number(key)); }

  Name name_at(std::string_view key) { return level_.intern(text_.text(key)); }

  void read_common_keys() {
    state_.slot = state_.blueprint = static_cast<Slot>(level_.entities.size() - 1);
    keys_.classname = text_.classname();
    keys_.kind = state_.slot == 0 ? EntityKind::inert : kind_of_entity(text_, ruleset_of(level_.build));
    if (keys_.kind == EntityKind::monster && !stands_still(text_, *level_.source))
      keys_.kind = EntityKind::unmodelled;
    keys_.flags = static_cast<int>(number("spawnflags"));
    keys_.skin = static_cast<int>(number("skin"));
    state_.name = keys_.name = name_at("targetname");
    state_.target = keys_.target = name_at("target");
    state_.message = keys_.message = name_at("message");
    keys_.kill_target = name_at("killtarget");
    keys_.master = name_at("master");
    keys_.net_name = name_at("netname");
    keys_.global = name_at("globalstate");
    keys_.other_name = name_at(keys_.kind == EntityKind::change_target ? "m_iszNewTarget" : "landmark");
    keys_.speed = number("speed");
    keys_.wait = number("wait");
    keys_.delay = number("delay");
    keys_.damage = number("dmg");
    keys_.health = number("health");
    state_.origin = text_.vector("origin");
    state_.angles = text_.angles();
    state_.spin = text_.vector("avelocity");
    if (keys_.name != 0) level_.named[keys_.name].push_back(state_.slot);
  }

  void read_model() {
    const BspModel* model = model_of(text_, level_.source->models, level_.source->file);
    // Some kinds have a box of their own, whatever their model.
    if (model == nullptr || state_.slot == 0 || keys_.is_brush()) return;
    keys_.model = static_cast<int>(model - level_.source->models.data());
    keys_.heads = model->heads;
    keys_.large_head = model->large_head;
    keys_.mins = r(model->bounds.min - Vec3{1, 1, 1});
    keys_.maxs = r(model->bounds.max + Vec3{1, 1, 1});
    state_.solidity = Solidity::passable;
  }

  void be_solid_unless(bool is_passable) {
    state_.solidity = is_passable ? Solidity::passable : Solidity::solid;
  }

  void take_direction() {
    keys_.direction = entity_direction(std::exchange(state_.angles, {}), level_.build);
  }

  void take_hinge(int roll_flag, int pitch_flag) {
    const Vec3f hinge = keys_.has_flag(roll_flag)    ? Vec3f{0, 0, 1}
                        : keys_.has_flag(pitch_flag) ? Vec3f{1, 0, 0}
                                                     : Vec3f{0, 1, 0};
    keys_.direction = keys_.has_flag(2) ? r(-hinge) : hinge;
  }

  void find_ends(double lip) {
    keys_.rotates = is("func_door_rotating") || is("func_rot_button");
    if (keys_.rotates) {
      take_hinge(64, 128);
      keys_.home = state_.angles;
      keys_.away = r(state_.angles + keys_.direction * number("distance"));
      return;
    }
    take_direction();
    const Vec3 way = keys_.direction;
    const Vec3 size = keys_.size();
    const Vec3 span{std::abs(way.x * (size.x - 2)), std::abs(way.y * (size.y - 2)),
                    std::abs(way.z * (size.z - 2))};
    const bool is_windows = ruleset_of(level_.build).is_windows;
    const double travel = is_windows ? span.z + span.y + span.x - lip : r(span.x + span.y + span.z - lip);
    Vec3 offset = r(way * travel);
    if (is_windows) offset.x = way.x * travel;
    keys_.home = state_.origin;
    keys_.away = r(state_.origin + offset);
  }

  void spawn_door() {
    keys_.speed = or_else(keys_.speed, 100);
    keys_.amount = static_cast<std::uint8_t>(static_cast<int>(number("healthvalue")));
    find_ends(number("lip"));
    be_solid_unless(keys_.has_flag(8) || (!keys_.rotates && keys_.skin != 0));
    keys_.is_usable = keys_.has_flag(256);
    state_.listens = !keys_.has_flag(256);
    if (!keys_.has_flag(1) || keys_.rotates) return;
    std::swap(keys_.home, keys_.away);
    state_.origin = keys_.home;
  }

  void spawn_button() {
    keys_.speed = or_else(keys_.speed, 40);
    keys_.wait = or_else(keys_.wait, 1);
    find_ends(or_else(number("lip"), 4));
    if (!keys_.rotates && (keys_.has_flag(1) || length(r(keys_.away - keys_.home)) < 1))
      keys_.away = keys_.home;
    be_solid_unless(keys_.rotates && keys_.has_flag(1));
    keys_.is_usable = keys_.health <= 0;
    state_.listens = keys_.has_flag(256);
  }

  void spawn_plat() {
    keys_.speed = or_else(keys_.speed, 150);
    state_.angles = {};
    keys_.home = keys_.away = state_.origin;
    const double top = state_.origin.z;
    keys_.home.z = r(number("height") != 0 ? top - number("height") : top - keys_.size().z + 8);
    state_.phase = keys_.name != 0 ? Phase::away : Phase::home;
    if (keys_.name == 0) state_.origin = keys_.home;
  }

  void add_plat_trigger(const Blueprint& lift) {
    Vec3 low = r(lift.mins + Vec3{25, 25, 0});
    Vec3 high = r(lift.maxs + Vec3{25, 25, 8});
    low.z = r(high.z - (double{lift.away.z} - lift.home.z + 8));
    for (const int axis : {0, 1}) {
      if (lift.size()[axis] > 50) continue;
      low[axis] = r((lift.mins + lift.maxs)[axis] / 2);
      high[axis] = low[axis] + 1;
    }
    const auto slot = static_cast<Slot>(level_.entities.size());
    level_.blueprints.push_back({.kind = EntityKind::plat_trigger,
                                 .classname = "func_plat's trigger",
                                 .heads = {kSolid, kSolid, kSolid},
                                 .mins = r(low),
                                 .maxs = r(high),
                                 .owner = static_cast<Slot>(slot - 1)});
    level_.entities.push_back({.slot = slot,
                               .blueprint = slot,
                               .kind = EntityKind::plat_trigger,
                               .solidity = Solidity::trigger,
                               .origin = lift.away});
  }

  void spawn_rotor() {
    take_hinge(4, 8);
    keys_.speed = std::max(0.0F, keys_.speed);
    keys_.amount = or_else(r(number("fanfriction") / 100.0), 1);
    if (text_.vector("spawnorigin") != Vec3f{}) state_.origin = text_.vector("spawnorigin");
    be_solid_unless(keys_.has_flag(64));
    if (keys_.has_flag(64)) keys_.skin = kEmpty;
    if (state_.spin != Vec3f{} || keys_.has_flag(1))
      think_after(state_, state_.spin != Vec3f{} ? Think::speed_up : Think::use_self, 1.5);
  }

  void spawn_solid() {
    state_.solidity = Solidity::solid;
    switch (keys_.kind) {
      case EntityKind::door:
        return spawn_door();
      case EntityKind::button:
        return spawn_button();
      case EntityKind::wheel_door:
        find_ends(number("lip"));
        if (keys_.has_flag(1)) std::swap(keys_.home, keys_.away);
        state_.origin = keys_.home;
        return;
      case EntityKind::plat:
      case EntityKind::track_change:
        return spawn_plat();
      case EntityKind::track_train:
      case EntityKind::pendulum:
      case EntityKind::wheel:
      case EntityKind::charger:
        return;
      case EntityKind::rotor:
        return spawn_rotor();
      case EntityKind::train:
        keys_.speed = or_else(keys_.speed, 100);
        keys_.damage = or_else(keys_.damage, 2);
        return be_solid_unless(keys_.has_flag(8));
      case EntityKind::breakable:
        keys_.amount = std::trunc(number("material"));
        state_.angles.y = 0;
        state_.listens = !keys_.has_flag(1);
        return;
      case EntityKind::conveyor:
        keys_.speed = or_else(keys_.speed, 100);
        if (keys_.has_flag(2)) keys_.skin = 0;
        take_direction();
        return be_solid_unless(keys_.has_flag(2));
      case EntityKind::button_target:
        keys_.is_usable = keys_.has_flag(1);
        state_.phase = keys_.has_flag(2) ? Phase::away : Phase::home;
        return;
      default:
        if (is("func_ladder")) keys_.skin = -16;
        state_.angles = {};
        return be_solid_unless(keys_.kind == EntityKind::wall ? !is("func_wall") : keys_.has_flag(1));
    }
  }

  void spawn_trigger() {
    const bool starts_off =
        (keys_.kind == EntityKind::push || keys_.kind == EntityKind::hurt) && keys_.has_flag(2);
    const bool is_touched =
        keys_.model >= 0 && keys_.kind != EntityKind::trigger_counter && keys_.kind != EntityKind::transition;
    if (is_touched && !starts_off) state_.solidity = Solidity::trigger;
    state_.listens = true;
    keys_.wait = is("trigger_multiple") ? or_else(keys_.wait, 0.2) : -1;
    keys_.amount = keys_.kind == EntityKind::friction ? r(number("modifier") / 100.0)
                   : keys_.kind == EntityKind::hurt   ? number("damagetype")
                                                      : or_else(number("gravity"), 1);
    state_.count = static_cast<std::int64_t>(or_else(std::trunc(number("count")), 2));
    for (const auto& [key, value] : text_.pairs) {
      if (key == "dmg" || key == "damage") keys_.damage = number(key);
    }
    if (keys_.kind != EntityKind::push) return;
    keys_.speed = or_else(keys_.speed, 100);
    if (state_.angles == Vec3f{}) state_.angles.y = 360;
    take_direction();
  }

  void spawn_unmodelled() {
    if (keys_.model < 0) return;
    const bool may_be_passable = is("func_tracktrain") || is("func_vehicle") || is("func_pendulum");
    const bool is_zone = keys_.classname.starts_with("game_");
    be_solid_unless(is("momentary_rot_button") ? !keys_.has_flag(1)
                                               : is_zone || (may_be_passable && keys_.has_flag(8)));
    if (is("func_platrot") || is("momentary_door")) state_.angles = {};
    keys_.is_usable = is("func_healthcharger") || is("func_recharge") || is("func_pushable");
  }

  void read_plan() {
    static const std::set<std::string_view> kCommon{"wait",   "classname", "targetname", "target",
                                                    "origin", "angle",     "angles",     "spawnflags",
                                                    "model",  "message",   "speed",      "health"};
    for (const auto& [key, value] : text_.pairs) {
      if (kCommon.contains(key) || key.starts_with("render") || keys_.plan.size() == kLongestPlan) continue;
      keys_.plan.push_back(
          {level_.intern(key.substr(0, key.find('#'))), static_cast<float>(leading_number(value))});
    }
    std::stable_sort(keys_.plan.begin(), keys_.plan.end(),
                     [](const auto& a, const auto& b) { return a.offset < b.offset; });
    keys_.kill_target = keys_.master = 0;
  }

  void spawn_global() {
    keys_.amount = std::trunc(number("triggermode"));
    const auto sets_it = [&](const Blueprint& other) {
      return other.kind == EntityKind::global && other.global == keys_.global && other.has_flag(1);
    };
    if (!keys_.has_flag(1) || std::any_of(level_.blueprints.begin(), level_.blueprints.end() - 1, sets_it))
      return;
    level_.registers.globals.resize(level_.names.size());
    level_.registers.globals[keys_.global] =
        static_cast<std::int8_t>(std::clamp(number("initialstate"), 0.0F, 2.0F));
  }

  void spawn_box(const Box& box, Solidity solidity) {
    keys_.mins = r(box.min);
    keys_.maxs = r(box.max);
    keys_.heads.fill(solidity == Solidity::solid ? kEmpty : kSolid);
    keys_.skin = 0;
    state_.angles = {};
    state_.solidity = solidity;
  }

  void spawn_other() {
    if (keys_.kind == EntityKind::armoury || keys_.kind == EntityKind::equip)
      keys_.weapons = weapons_in(text_);
    if (keys_.kind == EntityKind::cycler) return spawn_box(kCyclerBox, Solidity::solid);
    if (keys_.kind == EntityKind::armoury) {
      state_.count = static_cast<std::int64_t>(or_else(std::trunc(number("count")), 1));
      return spawn_box({}, Solidity::trigger);
    }
    if (keys_.kind == EntityKind::item) {
      state_.count = static_cast<int>(item_of(text_).value_or(Item::suit));
      return spawn_box(bounds_of_item(state_), Solidity::trigger);
    }
    if (keys_.kind == EntityKind::crate || keys_.kind == EntityKind::monster) return;
    if (keys_.kind < EntityKind::relay) return spawn_trigger();
    if (keys_.kind == EntityKind::unmodelled) return spawn_unmodelled();
    keys_.skin = 0;
    if (keys_.kind == EntityKind::manager) return read_plan();
    if (keys_.kind == EntityKind::global) return spawn_global();
    if (keys_.kind == EntityKind::automatic || keys_.kind == EntityKind::multisource)
      think_at(state_, Think::act, 1.1);
    if (is("infodecal") && keys_.name == 0) think_at(state_, Think::vanish, 1);
    keys_.amount = std::trunc(number(
        keys_.kind == EntityKind::game_counter || keys_.kind == EntityKind::counter_set ? "frags"
                                                                                        : "triggerstate"));
    if (keys_.kind == EntityKind::game_counter) state_.count = static_cast<std::int64_t>(keys_.amount);
  }

  Level& level_;

  const Entity& text_;
  Blueprint& keys_;
  EntityState& state_;
};

}  // namespace

Name Level::intern(std::string_view text) {
  const auto [found, is_new] = name_index.try_emplace(std::string(text), static_cast<Name>(names.size()));
  if (is_new) {
    names.emplace_back(text);
    named.emplace_back();
  }
  return found->second;
}

Level spawn_level(std::shared_ptr<const LevelSource> source, Build build) {
  Level level{std::move(source), build};

  const bool is_deathmatch =
      ruleset_of(build).has_cs_entities && level.source->hosting.server != Server::training;
  for (const Entity& text : level.source->entities) {
    const bool is_left_out = text.classname() == "info_null" || (is_deathmatch && text.has_flag(2048));
    if (is_left_out && !level.entities.empty()) continue;
    if (level.entities.size() >= kMostSpawned) {
      throw InputError({level.source->file},
                       fmt::format("a world that moves may have {} entities at most", kMostSpawned),
                       "remove those far from the route, or set world.moving = false");
    }
    Spawner(level, text).spawn();
  }
  if (level.entities.empty()) Spawner(level, {}).spawn();
  level.registers.slot_count = static_cast<int>(level.entities.size());
  level.is_bystander.resize(level.entities.size());
  list_slots(level);
  list_cues(level);
  if (!ruleset_of(build).has_cs_entities) fit_controls(level);
  if (!level.source->models.empty()) level.filing_bounds = level.source->models[0].bounds.grown({1, 1, 1});
  return level;
}

}  // namespace strafeopt::goldsrc
