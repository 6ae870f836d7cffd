#pragma once

#include <cstdint>

#include "goldsrc/game/simulator.hpp"
#include "goldsrc/lanes/batch.hpp"

namespace strafeopt::goldsrc {

// The scene with everything removed that no point of the box can meet. Inside the box it gives the same
// answers to the bit, from trees of a few nodes.
Scene cut_scene(const Scene& scene, const Box& box);

// Scenes cut around the cells of a grid, each made when it is asked for. Every thread keeps its own most
// recent ones, so memory is bounded and nothing is locked.
class SceneCache {
 public:
  struct Entry {
    std::uint64_t owner = 0;
    std::uint64_t key = 0;
    // The coarse cache's entry that stands in for this one, for as long as it has this filling.
    const Entry* stand_in = nullptr;
    std::uint64_t filling = 0;
    // No water and no ladder. Nothing else asks for the point hull, so such a scene has none.
    bool is_dry = false;
    // Where the scene holds.
    Box box;
    Scene scene;
  };

  // A fine cache cuts its scenes from those of a coarse one, which is quicker than from the whole. Caches
  // that are in use together each need a shelf of their own, from 0 to 2.
  SceneCache(const Scene& whole, int shelf, double cell_size, const Vec3& margin,
             const SceneCache* coarse = nullptr);

  // A scene that holds at least `margin` around the point: the coarse cache's, if that is small already. It
  // lasts until this thread next uses a cache.
  const Entry& around(const Vec3& p) const;
  const Scene& whole() const { return whole_; }
  // No other cache ever has the same.
  std::uint64_t identity() const { return identity_; }

 private:
  const Entry& fill(Entry& entry, std::uint64_t key) const;

  const Scene& whole_;
  std::uint64_t identity_;
  const SceneCache* coarse_;
  int shelf_;
  double cell_size_;
  double per_cell_;
  Vec3 margin_;
};

// The scalar simulator, run on the scene around the player.
class LocalStepper {
 public:
  LocalStepper(const Scene& whole, const Settings& settings);
  LocalStepper(const LocalStepper&) = delete;
  LocalStepper& operator=(const LocalStepper&) = delete;

  // The same as `step` on the whole scene, to the bit.
  Events step(Player& player, const Command& command) const;
  // The same for a command that a batch could give, which is often quicker.
  Events step_plainly(const BatchRules& rules, Player& player, const Command& command) const;
  // The same two in a world that may move, whose scene is the whole one. The first takes any command, and is
  // quicker if that is one of the rules'.
  Events step(const World& world, const BatchRules& rules, Player& player, WorldState& state,
              const Command& command) const;
  Events step_plainly(const World& world, const BatchRules& rules, Player& player, WorldState& state,
                      const Command& command) const;
  // What one command needs.
  struct Cut {
    // Null if it may go too far for a cut scene.
    const SceneCache::Entry* near = nullptr;
    // As in Surroundings; the first holds only if the scene is dry.
    Box reach;
    SolidExtent core;
  };
  Cut cut_for(const Player& player, int msec) const;
  // A scene for probes of up to 40 units from the player.
  const Scene& scene_at(const Vec3& position) const { return cache_.around(position).scene; }

  const SceneCache::Entry& cut_at(const Vec3& position) const { return cache_.around(position); }
  // One for more than a hundred.
  const SceneCache::Entry& surroundings(const Vec3& position) const;

  // As `carve_open_region`, with a box of its own choosing. It mostly hands out one that was carved before.
  bool find_open_region(FreeRegion& region, Hull hull, const Vec3& p, const Vec3& step,
                        std::span<const std::int16_t> left_out) const;

 private:
  bool stays_near(const Player& player, int msec) const;
  double most_travel(const Player& player, int msec) const;

  Settings settings_;
  // The most that one millisecond's acceleration adds to the speed.
  double push_per_ms_;
  SceneCache district_cache_;
  SceneCache wide_cache_;
  SceneCache cache_;
};

}  // namespace strafeopt::goldsrc
