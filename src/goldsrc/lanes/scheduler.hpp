#pragma once

#include <bit>
#include <csignal>
#include <memory>
#include <optional>

#include "goldsrc/lanes/batch.hpp"

namespace strafeopt::goldsrc {

// Whether this thread is in a frame that the lanes could not take. The benchmarks sample it from a signal.
inline thread_local volatile std::sig_atomic_t is_in_scalar_frame = 0;

// After a look for a region has failed, the next is likely to, so the scheduler waits longer each time.
enum class Boarding : std::uint8_t { seated, not_now, failed };

// Takes riders, which it knows by number, through their frames: in lanes while regions hold them, and
// otherwise alone. `Lanes` is a `batch` with the orders that steer it. A crew knows the riders, and has:
//
//   bool is_over(rider), and void retire(rider) for one that is
//   Boarding board(rider), which looks for a region and calls `seat`
//   void step_alone(rider), for one frame
//   std::uint32_t step(group), for as many as it likes; returns the lanes that go on
//   std::optional<int> alight(group, lane); returns the frames to step alone, or nothing if all is done
//   kLongestWait, the most frames between two looks for a region
//   kLeastCrowd: a group with fewer riders waits for more, unless it is the fullest
template <class Lanes>
class LaneScheduler {
 public:
  using Rider = std::uint32_t;

  struct Group : Lanes {
    std::array<Rider, Batch::kLanes> riders{};
    // A bit for each lane.
    std::uint32_t taken = 0;
    std::size_t kind = 0;
  };

  void begin(const BatchRules& rules) {
    rules_ = &rules;
    busy_count_ = 0;
    open_.fill(nullptr);
    stragglers_.clear();
  }

  bool is_idle() const { return stragglers_.empty() && busy_count_ == 0; }

  // The rider is to step alone for some frames, and then to look for a region.
  void set_aside(Rider rider, int scalar_frames) { stragglers_.push_back({rider, scalar_frames}); }

  // Seats riders who are all this player, and are to be `ducked` or not from the next frame on. Several may
  // come at once only if every lane of a group stops before any alights.
  template <class GiveOrders>
  void seat(std::span<const Rider> riders, const Player& player, const FreeRegion& region, bool ducked,
            int frames, const GiveOrders& give_orders) {
    while (!riders.empty()) {
      Group& group = group_for(player, region.face, ducked);
      std::size_t lane = std::countr_one(group.taken);
      const std::size_t count = std::min(riders.size(), Batch::kLanes - lane);
      group.batch.seat(lane, count, player, region, frames);
      group.taken |= static_cast<std::uint32_t>(((std::uint64_t{1} << count) - 1) << lane);
      for (const Rider rider : riders.first(count)) {
        group.riders[lane] = rider;
        give_orders(group, lane++, rider);
      }
      riders = riders.subspan(count);
    }
  }

  // Brings those who were set aside to a lane or to their end, and then steps the groups.
  template <class Crew>
  void advance(Crew& crew) {
    for (const Straggler& straggler : stragglers_) catch_up(crew, straggler);
    stragglers_.clear();
    const auto busy = std::span(groups_).first(busy_count_);
    int crowd = 0;
    for (const auto& group : busy) crowd = std::clamp(std::popcount(group->taken), crowd, Crew::kLeastCrowd);
    busy_count_ = 0;
    for (auto& group : busy) {
      if (std::popcount(group->taken) >= crowd) step(crew, *group);
      if (group->taken != 0) {
        std::swap(group, groups_[busy_count_++]);
      } else if (open_[group->kind] == group.get()) {
        open_[group->kind] = nullptr;
      }
    }
  }

 private:
  struct Straggler {
    Rider rider;
    int scalar_frames;
  };

  Group& group_for(const Player& player, FreeRegion::Face face, bool ducked) {
    const int stances = Lanes::kMixesStances ? 0 : (player.ducked ? 2 : 0) + (ducked ? 1 : 0);
    const std::size_t kind = 4 * static_cast<int>(face) + stances;
    Group*& open = open_[kind];
    if (open == nullptr || open->taken == UINT32_MAX || open->batch.gravity_scale != player.gravity_scale) {
      if (busy_count_ == groups_.size()) groups_.push_back(std::make_unique<Group>());
      open = groups_[busy_count_++].get();
      open->batch.reset(*rules_, player, face, ducked);
      open->taken = 0;
      open->kind = kind;
    }
    return *open;
  }

  template <class Crew>
  static void catch_up(Crew& crew, Straggler straggler) {
    for (int stepped = 0; !crew.is_over(straggler.rider); ++stepped) {
      const Boarding boarding =
          stepped < straggler.scalar_frames ? Boarding::not_now : crew.board(straggler.rider);
      if (boarding == Boarding::seated) return;
      if (boarding == Boarding::failed)
        straggler.scalar_frames = stepped + 1 + std::min(stepped, Crew::kLongestWait);
      is_in_scalar_frame = 1;
      crew.step_alone(straggler.rider);
      is_in_scalar_frame = 0;
    }
    crew.retire(straggler.rider);
  }

  template <class Crew>
  void step(Crew& crew, Group& group) {
    group.batch.size = std::bit_width(group.taken);
    const std::uint32_t stopped = group.taken & ~crew.step(group);
    group.taken &= ~stopped;
    for (std::uint32_t left = stopped; left != 0; left &= left - 1) {
      const std::size_t lane = std::countr_zero(left);
      if (const std::optional<int> frames = crew.alight(group, lane)) set_aside(group.riders[lane], *frames);
    }
  }

  const BatchRules* rules_ = nullptr;
  // The first `busy_count_` have riders; the rest are kept for their memory.
  std::vector<std::unique_ptr<Group>> groups_;
  std::size_t busy_count_ = 0;
  // The group that takes newcomers: by face, stance, and stance to come.
  std::array<Group*, 12> open_{};
  std::vector<Straggler> stragglers_;
};

}  // namespace strafeopt::goldsrc
