// Monsters are not simulated. Those that stand still are boxes, and what the others would fire comes by cues.

#include <map>

#include "goldsrc/game/campaign/campaign_frame.hpp"
#include "goldsrc/game/campaign/spawn.hpp"

namespace strafeopt::goldsrc {
namespace {

enum ScriptFlag : int { kSentenceOnce = 1, kSequenceRepeats = 4 };

// Monsters think ten times a second.
double cue_time(double now, double after) { return std::floor(10 * now + 0.001) / 10 + after; }

}  // namespace

std::optional<MonsterBox> box_of_monster(std::string_view classname) {
  constexpr MonsterBox kPerson{{{-16, -16, 0}, {16, 16, 72}}, true};
  static const std::map<std::string_view, MonsterBox> kBoxes{
      {"monster_scientist", kPerson},
      {"monster_barney", kPerson},
      {"monster_gman", kPerson},
      {"monster_generic", kPerson},
      {"monster_sitting_scientist", {{{-14, -14, 0}, {14, 14, 36}}, true}},
      {"monster_tentacle", {{{-32, -32, 0}, {32, 32, 64}}}},
      {"monster_barnacle", {{{-16, -16, -32}, {16, 16, 0}}}},
      {"monster_sentry", {{{-16, -16, -64}, {16, 16, 64}}}},
      {"monster_turret", {{{-32, -32, -16}, {32, 32, 16}}}},
      {"monster_miniturret", {{{-16, -16, -16}, {16, 16, 16}}}},
      {"monster_tripmine", {{{-8, -8, -8}, {8, 8, 8}}}},
      {"xen_tree", {{{-30, -30, 0}, {30, 30, 188}}}},
      {"xen_spore_small", {{{-16, -16, 0}, {16, 16, 64}}}},
      {"xen_spore_medium", {{{-40, -40, 0}, {40, 40, 120}}}}};
  const auto found = kBoxes.find(classname);
  return found == kBoxes.end() ? std::nullopt : std::optional(found->second);
}

bool stands_still(const Entity& monster, const LevelSource& source) {
  constexpr int kGenericIsPassable = 4;
  const auto name = monster.classname();
  if (!source.hosting.cast.has_monsters ||
      (name == "monster_generic" && monster.has_flag(kGenericIsPassable)))
    return false;
  if (!box_of_monster(name).value_or(MonsterBox{}).walks) return true;
  const auto directs_it = [&](const Entity& other) {
    const auto actor = other.text("m_iszEntity");
    if (!other.classname().ends_with("scripted_sequence") || actor.empty()) return false;
    return actor == monster.text("targetname") ||
           (actor == name &&
            length(other.vector("origin") - monster.vector("origin")) <= other.number("m_flRadius"));
  };
  return monster.text("target").empty() &&
         std::none_of(source.entities.begin(), source.entities.end(), directs_it);
}

void stand_on_floor(WorldFrame& frame, EntityState& monster) {
  const Vec3f start = r(monster.origin + Vec3{0, 0, 1});
  const Trace floor = sweep_box(frame, {bounds_of(frame.level, monster), {monster.slot, kNobody}}, start,
                                r(start - Vec3{0, 0, 256}));
  if (floor.all_solid || floor.fraction == 1) return;
  monster.origin = floor.end;
  place(frame, monster);
}

void list_cues(Level& level) {
  for (const MonsterCue& cue : level.source->hosting.cast.cues) {
    if (cue.map.empty() || cue.map == level.source->name)
      level.cues.push_back({level.intern(cue.name), cue.after, level.intern(cue.fire)});
  }
}

std::optional<double> cue_of(const Level& level, Name name) {
  for (const Level::Cue& cue : level.cues) {
    if (cue.name == name && cue.fire == 0) return cue.after;
  }
  return level.source->hosting.cast.assumed_cue;
}

void give_cues(WorldFrame& frame, Name name) {
  for (const Level::Cue& cue : frame.level.cues) {
    if (cue.name != name || cue.fire == 0) continue;
    EntityState& delay = create(frame, EntityKind::delay, frame.level.entities[0]);
    delay.target = cue.fire;
    think_at(delay, Think::act, cue_time(frame.now, cue.after));
  }
}

void use_script(WorldFrame& frame, EntityState& script) {
  script.has_acted = true;
  if (const auto after = cue_of(frame.level, script.name); after && !script.is_pending())
    think_at(script, Think::act, cue_time(frame.now, *after));
}

void end_script(WorldFrame& frame, EntityState& script) {
  const Blueprint& keys = frame.keys(script);
  script.has_acted = true;
  fire_targets(frame, script, kNobody);
  if (keys.classname == "scripted_sentence") {
    if (keys.has_flag(kSentenceOnce)) doom(frame, script);
  } else if (keys.classname != "monstermaker" && !keys.has_flag(kSequenceRepeats)) {
    think_at(script, Think::vanish, frame.now + 0.1);
  }
}

}  // namespace strafeopt::goldsrc
