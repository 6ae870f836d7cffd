#include "goldsrc/theory/bounds/survey.hpp"

#include "goldsrc/game/rules/ruleset.hpp"
#include "goldsrc/game/world/region.hpp"

namespace strafeopt::goldsrc {
namespace {

enum Filling : unsigned { kHasSolid = 1, kHasWater = 2, kHasCurrent = 4, kHasOther = 8 };

class Surveyor {
 public:
  Surveyor(const Scene& scene, const Box& box) : scene_(scene), box_(box) {}

  Survey run() {
    frame::Terrain& terrain = found_.terrain;
    for (const Body& body : scene_.solids) {
      found_.lawless |= may_be_set_off(body);
      if ((player_filling(body, true) & kHasSolid) == 0) continue;
      terrain.solid = true;
      for (const Conveyor& conveyor : scene_.conveyors) found_.lawless |= conveyor.entity == body.entity;
    }
    for (const Trigger& trigger : scene_.triggers) {
      if ((trigger.kind != Trigger::Kind::hurt || trigger.body.reacts) &&
          player_filling(trigger.body, false) != 0)
        found_.lawless = true;
    }
    for (const Ladder& ladder : scene_.ladders) terrain.ladder |= player_filling(ladder.body, false) != 0;

    // Water is felt at the feet and the eyes.
    const Box body = box_.grown({0, 0, half_height(Hull::standing)});
    const unsigned own = filling(scene_.world_contents, body, false);
    terrain.water = (own & kHasWater) != 0;
    found_.lawless |= (own & kHasCurrent) != 0;
    for (const Volume& volume : scene_.volumes) {
      terrain.water |= filling(volume.body.head(Hull::point), body.moved(-volume.body.origin), false) != 0;
    }
    return found_;
  }

 private:
  // The use key reaches through walls.
  bool may_be_set_off(const Body& body) {
    if (!body.reacts && body.axes == nullptr) return false;
    const Box reach = local_box(body, box_.grown(Vec3{1, 1, 1} * (body.reacts ? kUseReach : 0)));
    return filling(body.head(Hull::standing), reach, false) != 0;
  }

  unsigned player_filling(const Body& body, bool note_faces) {
    const Box box = local_box(body, box_);
    return filling(body.head(Hull::standing), box, note_faces) |
           filling(body.head(Hull::ducked), box, note_faces);
  }

  unsigned filling(int node, const Box& box, bool note_faces) {
    if (node == kEmpty) return 0;
    if (node == kSolid) return kHasSolid;
    if (node < 0) return is_current(node) ? kHasWater | kHasCurrent : is_wet(node) ? kHasWater : kHasOther;
    if (--visits_left_ < 0) {
      found_.lawless = true;
      return kHasSolid;
    }
    const auto& [plane, children] = scene_.nodes[node];
    const auto [low, high] = heights_over(plane, box);
    const unsigned above = high >= 0 ? filling(children[0], box, note_faces) : 0;
    const unsigned below = low < 0 ? filling(children[1], box, note_faces) : 0;
    if (note_faces && low < 0 && high >= 0) {
      if ((below & kHasSolid) != 0 && children[0] != kSolid) note_face(plane.normal);
      if ((above & kHasSolid) != 0 && children[1] != kSolid) note_face(-plane.normal);
    }
    return above | below;
  }

  void note_face(const Vec3& normal) {
    const bool slope = normal.z != 0 && (normal.x != 0 || normal.y != 0);
    found_.terrain.floor |= normal.z >= kFloorNormal;
    found_.terrain.slope |= slope;
    found_.terrain.overhang |= slope && normal.z < 0;
    found_.has_several_normals |= found_.normal != Vec3{} && found_.normal != normal;
    found_.normal = normal;
    found_.wall |= normal.z == 0;
    found_.normal_excess = std::max(found_.normal_excess, dot(normal, normal) - 1);
  }

  const Scene& scene_;
  Box box_;
  Survey found_;
  // Nodes that share children can make a walk exponential.
  int visits_left_ = 1 << 23;
};

}  // namespace

Survey survey(const Scene& scene, const Box& box) { return Surveyor(scene, box).run(); }

}  // namespace strafeopt::goldsrc
