#pragma once

#include "goldsrc/search/wiring/columns.hpp"

namespace strafeopt::goldsrc {

// What a link asks of the entities.
struct Need {
  // A `step` is a crate, pushed to the link's start.
  enum class Kind : std::uint8_t { none, pass, stand, ride, long_jump, step, count };

  Kind kind = Kind::none;
  std::int16_t prop = 0;

  int index(int prop_count) const { return static_cast<int>(kind) * prop_count + prop; }
};

struct NavLink {
  // No known move makes a `wall`. It is there so that the search heads for the lowest, if there is no other
  // way.
  enum class Kind : std::uint8_t { walk, drop, swim, climb, jump, ride, teleport, wall };

  std::int32_t from = 0;
  std::int32_t to = 0;
  // In seconds, with more for what is doubtful or does harm.
  float cost = 0;
  Kind kind = Kind::walk;
  std::array<Need, 3> needs{};
};

// An optimistic guess at where a player can get to in a map, and on what conditions. Its nodes are berths.
// Only simulation says whether a link is real.
class NavGraph {
 public:
  struct Extent {
    double spacing = 16;
    std::size_t most_links = 2'000'000;
    // Open country has roofs and sky floors that are many times as large as what was built to be played.
    bool keeps_near_entities = false;
  };

  // Spreads from the scenario's start, and from `entrances`.
  NavGraph(const Scenario& scenario, const Props& props, const Extent& extent,
           std::span<const Vec3> entrances);

  const Columns& columns() const { return columns_; }
  const std::vector<NavLink>& links() const { return links_; }
  // Indices into `links`.
  Columns::Range links_from(int berth) const {
    return berth < std::ssize(out_) ? out_[berth] : Columns::Range{};
  }
  std::span<const std::int32_t> links_to(int berth) const {
    return std::span(in_).subspan(in_starts_[berth], in_starts_[berth + 1] - in_starts_[berth]);
  }
  bool is_reached(int berth) const { return links_from(berth).first >= 0; }

  // Visits the berths that a ducked player's centre at this point may count as, the likeliest alone if there
  // are any. `lift` is how far below a floor it may be.
  template <class Visit>
  void for_berths_at(const Vec3& point, double lift, const WorldState& world, Visit visit) const {
    const double half = columns_.spacing() / 2;
    bool has_any = false;
    for (int pass = 0; pass < 4 && !has_any; ++pass) {
      const double aside = pass == 2 ? 3 * half : half;
      for (const Vec3 offset : {Vec3{-1, -1, 0}, Vec3{1, -1, 0}, Vec3{-1, 1, 0}, Vec3{1, 1, 0}}) {
        const auto [first, end] = columns_.berths_of(columns_.column_near(point + offset * aside));
        for (int index = first; index < end; ++index) {
          const Berth& berth = columns_[index];
          const bool is_level = berth.is_slice() || std::abs(berth.low - point.z) < 20;
          if (point.z < berth.low - (berth.kind == Berth::Kind::floor ? lift : 18) ||
              point.z > berth.high + 18 || (pass == 0 && !is_level) || !is_reached(index))
            continue;
          if (pass < 3 && is_filled(berth, world)) continue;
          has_any = true;
          visit(index);
        }
      }
    }
  }

  // Whether it was left unfinished for its size.
  bool is_cut_short() const { return is_cut_short_; }

 private:
  // One who stands against a shut door is not in it.
  bool is_filled(const Berth& berth, const WorldState& world) const {
    return std::any_of(berth.inside.begin(), berth.inside.end(), [&](int prop) {
      return prop != Props::kNone && props_[prop].role == Prop::Role::solid &&
             props_.present(world, props_[prop].slot) == prop;
    });
  }

  const Props& props_;
  bool is_cut_short_ = false;
  Columns columns_;
  std::vector<NavLink> links_;
  std::vector<Columns::Range> out_;
  std::vector<std::int32_t> in_starts_;
  std::vector<std::int32_t> in_;
};

// The place of the centre, were the player ducked with the feet where they are.
inline Vec3 ducked_centre(const Player& player) {
  return player.position - Vec3{0, 0, player.ducked ? 0.0 : 18.0};
}

// A hazard that does this much in a second is not worth walking in.
inline constexpr double kDeadlyDamage = 100;

}  // namespace strafeopt::goldsrc
