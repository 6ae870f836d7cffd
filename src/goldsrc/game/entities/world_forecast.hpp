#pragma once

#include "goldsrc/game/entities/changes.hpp"

namespace strafeopt::goldsrc {

// What the entities do from a state on, if the player touches none of them. All the moves that are tried from
// the state share it, and need not step the entities themselves. Frames are counted from that state.
class WorldForecast {
 public:
  // Where an entity goes in a stretch of frames, from one pose.
  struct Sweep {
    // As it is at first. It lasts as long as the forecast.
    const EntityState* entity = nullptr;
    Box origins;
    // Of its box, in the level's scene too.
    SolidExtent extent;
    // In radians: how far it may turn from that pose.
    double turn = 0;
    // It has nothing to do with a player whose centre, and whose traces, stay outside this.
    Box zone;
  };

  // The world as it was some quiet frames ago; and as it is after the next, unless that is quiet too.
  struct Glimpse {
    const WorldState& earlier;
    int frames_since;
    const WorldState* next;
  };

  struct Stretch {
    int end = 0;
    std::vector<Sweep> sweeps;
    // The entities that are awake throughout, so that their places in the level's scene mean nothing.
    std::vector<Slot> awake;
  };

  WorldForecast(const World& world, int frame_ms, const WorldState& start);

  // One that holds the frame and, as far as they can be foreseen, at least 24 more. The frame must be known.
  const Stretch& stretch_from(int frame);
  // The frame after it must be known too, or the world at rest. It lasts until the forecast goes further.
  Glimpse glimpse_at(int frame) const;
  // The first frame from this one on in which a pusher does more than stand or glide on, or `end` if that is
  // less.
  int steady_until(int slot, int frame, int end) const;
  WorldState state_at(int frame);
  bool foresees(int frame, const WorldState& state);

 private:
  // All the frames since the one before were quiet (see quiet_frames.hpp), but perhaps for the last.
  struct Moment {
    int frame = 0;
    bool follows_quiet = true;
    WorldState state;
  };

  // Returns the last frame known, or `frame` if that is less.
  int extend_to(int frame);
  bool step(WorldState& state) const;
  // The last at or before the frame.
  std::vector<Moment>::const_iterator moment_for(int frame) const;
  Box zone_of(const Sweep& sweep) const;
  void add_sweep(std::vector<Sweep>& sweeps, const EntityState& entity, int frames) const;

  const World& world_;
  double seconds_;
  bool has_ended_ = false;
  std::vector<Moment> moments_;
  std::vector<Stretch> stretches_;
};

}  // namespace strafeopt::goldsrc
