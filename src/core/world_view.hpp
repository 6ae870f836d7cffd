#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/box.hpp"
#include "core/scenery.hpp"

// What the page draws in three dimensions.
namespace strafeopt::view {

struct Texture {
  std::string name;
  int width = 0;
  int height = 0;
  // An index into the palette for each texel, and 256 colours of three bytes. Empty if kept outside the map.
  std::string texels;
  std::string palette;
};

// A point p lies at dot(p, axis) + offset on each of a texture's two axes.
struct TextureMapping {
  std::array<Vec3f, 2> axes;
  std::array<float, 2> offsets{};
  int texture = -1;
};

// One sample of light, three bytes, for every 16 texels. Empty for a face that has none.
struct Lightmap {
  std::array<int, 2> first{};
  std::array<int, 2> size{};
  std::string samples;
};

struct Face {
  // Convex, and anticlockwise as seen from the open side.
  std::vector<Vec3f> corners;
  int mapping = -1;
  Lightmap light;
};

enum class Layer : std::uint8_t { solid, trigger, ladder, water, clip, button };

struct Pose {
  Vec3 origin;
  // Pitch, yaw and roll, in degrees.
  Vec3 angles;
  // False once it has broken, or is switched off.
  bool solid = true;
};

// An entity's rendermode, renderamt and rendercolor.
struct Rendering {
  int mode = 0;
  int amount = 0;
  Vec3 colour;
};

// The world's own faces, an entity or a shape.
struct Part {
  Layer layer = Layer::solid;
  std::string kind;
  std::string name;
  std::vector<std::string> fires;
  // The map's brush model, or -1.
  int model = -1;
  // Empty for the scenario's own; otherwise one that a run goes on to.
  std::string map;
  Pose pose;
  double opacity = 1;
  Rendering rendering;
  // For a button: what a goal calls it and no other, as TOML.
  std::string label;
  std::vector<Face> faces;
};

// How a brush model moved: steadily from each key to the next.
struct Motion {
  struct Key {
    int frame = 0;
    Pose pose;
  };

  int model = 0;
  std::vector<Key> keys;
};

// What a run's samples lack.
struct RunDetails {
  struct Reading {
    double pitch = 0;
    double eye = 0;
    double stamina = 0;
    double health = 0;
    std::optional<double> timer;
    // A calm view along the route.
    double gaze_pitch = 0;
    double gaze_yaw = 0;
  };

  // Empty, or one for each sample at least.
  std::vector<Reading> readings;
  std::vector<Motion> motions;
  // The sample on which the run comes to each further map, named as a part's is.
  std::vector<std::pair<int, std::string>> arrivals;
};

// Trees that say where a standing player's centre cannot be, so that a click gives a free place.
struct Obstacles {
  struct Node {
    Vec3f normal;
    float distance = 0;
    // -1 is free and -2 is solid.
    std::array<int, 2> children{};
  };
  struct Tree {
    int head = -1;
    Vec3 origin;
    // What the world's x, y and z become among the tree's planes.
    std::array<Vec3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  };

  std::vector<Node> nodes;
  std::vector<Tree> trees;
  // Where such a player is teleported away.
  std::vector<Tree> teleports;
};

// The scenario as lines of TOML, in the pieces that a click replaces or keeps.
struct ScenarioText {
  std::string rules;
  std::string game;
  std::string world;
  std::string place;
  std::string rest_of_start;
  std::string aim;
  std::string rest_of_goal;
};

// What a search that missed its goal has to show.
struct Findings {
  // The places that it reached.
  std::vector<Vec3> explored;
  // Why it got no further. The page marks each place that these name as [x, y, z].
  std::vector<std::string> notes;
};

struct World {
  Box bounds;
  std::string sky;
  std::vector<Texture> textures;
  std::vector<TextureMapping> mappings;
  std::vector<Part> parts;
  Obstacles obstacles;
  Vec3 start;
  Vec3 start_velocity;
  double start_yaw = 0;
  std::vector<Vec3> spawns;
  // The goal's boxes and, when there are no runs, the whole world from above.
  Scenery plan;
  // Around the buttons or the trigger of a goal that has them.
  std::vector<Box> goal_entities;
  ScenarioText scenario;
  std::vector<RunDetails> runs;
  Findings findings;
  std::vector<std::string> warnings;
};

}  // namespace strafeopt::view
