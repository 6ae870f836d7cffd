#pragma once

// The numbers of the distance field and its estimate that were found by trial, not derived.
namespace strafeopt::goldsrc {

struct FieldTuning {
  // In units of way. The field reaches this far beyond the start's own way, by ratio and then by sum.
  float reach_ratio = 1.15F;
  float reach_margin = 600;
  // A teleport takes all speed away.
  float teleport_cost = 150;
  // A longer way is kept beside a shorter one if it needs this much less height.
  float least_height_saved = 8;
};

struct EstimateTuning {
  // What it costs to lack a unit of the height, or speed's worth of it, that the way needs.
  float seconds_per_energy = 0.002F;
  // How far a dive is expected to last, the acceleration with which a ramp can end it, and the share of speed
  // that is lost for each time that the way asks for that much more.
  float longest_dive = 3000;
  float carve = 800;
  float strain_loss = 0.1F;
  // From this far above the box, a surfer's climb no longer counts.
  float climb_fade = 300;
  // Height is worth its full speed from this far away.
  float fall_room = 2000;
  // The share of the speed from height that is missed while the fall is awaited.
  float waiting_loss = 0.7F;
  // A turn counts in full from the inverse of this many seconds before the box.
  float turn_urgency = 4;
  // The point to aim at lies half a turn's radius ahead, within these distances.
  float nearest_aim = 32;
  float furthest_aim = 300;
  // The seconds of strafing that a flight is credited with.
  float flight_gain_seconds = 0.25F;
};

inline constexpr FieldTuning kFieldTuning{};
inline constexpr EstimateTuning kEstimateTuning{};

}  // namespace strafeopt::goldsrc
