#include "search/explore/reference_line.hpp"

#include "search/explore/tuning.hpp"

namespace strafeopt::search {

Vec3f ReferenceLine::point_after(int index, float seconds) const {
  const float time = states_[index].time + seconds;
  for (; index + 1 < std::ssize(states_); ++index) {
    const Descriptor& from = states_[index];
    const Descriptor& to = states_[index + 1];
    if (is_teleported_after(index))
      return r(from.position + horizontal(from.velocity) * (std::min(time, to.time) - from.time));
    if (to.time > time)
      return r(from.position + (to.position - from.position) * ((time - from.time) / (to.time - from.time)));
  }
  return states_.back().position;
}

ReferenceLine::Place ReferenceLine::locate(const Descriptor& state, int near) const {
  const float horizon = kMoveBeamTuning.line_horizon;
  Place place{near};
  double least = INFINITY;
  float seconds_on = 0;
  for (int index = std::max(0, near - 2);
       index + 1 < std::ssize(states_) &&
       (index <= near + 2 || states_[index].time < states_[near].time + kMoveBeamTuning.line_window);
       ++index) {
    const Descriptor& from = states_[index];
    if (from.stage != state.stage) continue;
    const float seconds = states_[index + 1].time - from.time;
    const Vec3 way = is_teleported_after(index) ? horizontal(from.velocity) * seconds
                                                : Vec3(states_[index + 1].position - from.position);
    const double share =
        std::clamp(dot(state.position - from.position, way) / std::max(dot(way, way), 1.0), 0.0, 1.0);
    const double apart = length(from.position + way * share - state.position);
    if (apart > least) continue;
    least = apart;
    place.index = index;
    seconds_on = static_cast<float>(share) * seconds;
  }
  if (least == INFINITY) return place;
  const Vec3f foot = point_after(place.index, seconds_on);
  const Vec3f ahead = point_after(place.index, seconds_on + horizon);
  const Vec3 onward = horizontal(ahead - state.position);
  const float left = states_.back().time - states_[place.index].time - seconds_on;
  const auto speed =
      static_cast<float>(std::max(150.0, length(ahead - foot) / std::clamp(left, 0.01F, horizon)));
  place.way = {left + static_cast<float>(length(ahead - state.position) - length(ahead - foot)) / speed,
               {foot, length(onward) < 16 ? Vec3f{} : Vec3f(unit(onward)), speed}};
  return place;
}

}  // namespace strafeopt::search
