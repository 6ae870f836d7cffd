#include "goldsrc/training/observation.hpp"

#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/game/world/trace.hpp"

namespace strafeopt::goldsrc {

void Observer::observe(const SearchState& state, std::uint16_t facing, const CostToGo& to_go, float* out) {
  const Player& player = state.player;
  const Vec3f& p = player.position;
  const Vec3f& v = player.velocity;
  const Vec3 ahead{yaws_[facing].cos, yaws_[facing].sin, 0};
  const Vec3 left{-ahead.y, ahead.x, 0};
  const Vec3 aim = to_go.aim * (1 / std::max(horizontal_length(to_go.aim), 1e-9));
  const Vec3 contact = state.contact_ms > 0 ? state.contact_normal() : Vec3{};
  const double seconds_left = std::max(0, max_frames_ - state.progress.frame) * scenario_.frame_ms * 0.001;
  const auto write = [&](auto... values) {
    static_assert(sizeof...(values) == kObservationNames.size());
    ((*out++ = static_cast<float>(values)), ...);
  };
  write(p.x, p.y, p.z, v.x, v.y, v.z, horizontal_length(v), player.on_ground(), player.ducked,
        player.water_level, player.climbing, player.health, player.stamina, state.progress.timer_start > 0,
        seconds_left, to_go.seconds, dot(aim, ahead), dot(aim, left), dot(contact, ahead), dot(contact, left),
        contact.z);

  if (rays_.empty()) return;
  const Scene& scene = !state.world.changes || is_at_rest(state.world)
                           ? scenario_.scene()
                           : scene_around(*scenario_.world, player, state.world, scratch_);
  for (const Vec3& ray : rays_) {
    const Vec3f end = r(p + ahead * ray.x + left * ray.y + Vec3{0, 0, ray.z});
    *out++ = static_cast<float>(trace(scene, player.hull(), p, end).fraction);
  }
}

}  // namespace strafeopt::goldsrc
