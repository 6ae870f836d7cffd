#pragma once

#include "goldsrc/game/entities/changes.hpp"

namespace strafeopt::goldsrc {

// What the entities do from a state on, if the player touches none of them. All the moves that are tried from
// the state share it, and need not step the entities themselves. Frames are counted from that state.
class WorldForecast {
 public:
  // Where an entity goes in a stretch of frames, from one pose.
  struct Sweep {
    EntityState entity;
    Box origins;
    // Of its box, in the level's scene too.
    SolidExtent extent;
    // In radians: how far it may turn from that pose.
    double turn = 0;

    // No hull reaches further from its entity's box than a command can see; nor does one frame take it as far
    // again.
    bool may_reach(const Box& places) const {
      return places.grown({320, 320, 320}).overlaps({extent.min, extent.max});
    }
  };

  struct Stretch {
    int end = 0;
    std::vector<Sweep> sweeps;
    // The entities that are awake throughout, so that their places in the level's scene mean nothing.
    std::vector<Slot> awake;
  };

  WorldForecast(const World& world, int frame_ms, const WorldState& start);

  // One that holds the frame and, as far as they can be foreseen, at least 16 more. The frame must be known.
  const Stretch& stretch_from(int frame);
  WorldState state_at(int frame);
  bool foresees(int frame, const WorldState& state);

 private:
  // Between two of these, either there is one frame, or all the frames are quiet: see quiet_frames.hpp.
  struct Moment {
    int frame = 0;
    WorldState state;
  };

  // Returns the last frame known, or `frame` if that is less.
  int extend_to(int frame);
  bool step(WorldState& state) const;
  // The last at or before the frame.
  std::vector<Moment>::const_iterator moment_for(int frame) const;
  void add_sweep(std::vector<Sweep>& sweeps, const EntityState& entity, int frames) const;

  const World& world_;
  double seconds_;
  bool has_ended_ = false;
  std::vector<Moment> moments_;
  std::vector<Stretch> stretches_;
};

}  // namespace strafeopt::goldsrc
