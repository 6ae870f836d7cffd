#include "hltas/play/forecast.hpp"

#include <utility>

#include "goldsrc/game/movement/move.hpp"
#include "hltas/play/angles.hpp"

namespace strafeopt::goldsrc::hltas {

Forecast::Forecast(const Scene& scene, const Settings& settings, const Player& player, int msec)
    : body(categorised(scene, player)),
      slowed(player.ducked),
      speed_before_friction(float_speed(player.velocity)),
      scene_(&scene),
      settings_(&settings),
      msec_(msec) {
  Events events;
  Move stage = with_buttons(events, 0);
  count_down(stage);
}

Move Forecast::with_buttons(Events& events, int buttons) {
  return {*scene_,     *settings_,        body, events, msec_, static_cast<std::uint16_t>(buttons), seconds(),
          max_speed(), body.gravity_scale};
}

void Forecast::duck(bool held) {
  Events events;
  Move stage = with_buttons(events, held ? kDuck : 0);
  goldsrc::duck(stage);
}

bool Forecast::has_room_to_stand() const {
  const Vec3f raised = r(body.position + Vec3{0, 0, 18});
  return !scene_->inside_solid(body.hull(), raised) && !scene_->inside_solid(Hull::standing, raised);
}

void Forecast::jump(bool duck_held, float pitch, float yaw) {
  Events events;
  Move stage = with_buttons(events, duck_held ? kDuck : 0);
  stage.forward = forward_vector(game_sincos(settings_->build, pitch), game_sincos(settings_->build, yaw));
  body.water_level = 0;
  goldsrc::jump(stage);
}

void Forecast::limit_velocity() {
  Events events;
  Move stage = with_buttons(events, 0);
  clamp_velocity(stage);
}

void Forecast::apply_friction() {
  const Vec3f v = body.velocity;
  speed_before_friction = float_speed(v);
  Events events;
  Move stage = with_buttons(events, 0);
  const float speed = std::sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
  if (on_ground() && speed >= 0.1) {
    // The simulator finds the edge; the arithmetic is Bunnymod XT's, all in float.
    goldsrc::apply_friction(stage);
    float friction = static_cast<float>(settings_->friction) * body.friction_scale;
    if (events.has(kEdgeFriction)) friction *= static_cast<float>(settings_->edge_friction);
    const float drop = std::max(speed, static_cast<float>(settings_->stop_speed)) * friction * seconds();
    body.velocity = r(v * (std::max(speed - drop, 0.0F) / speed));
  }
  if (on_ground() && body.stamina > 0)
    body.velocity = r(with_z(body.velocity * tired_share(body.stamina), body.velocity.z));
  clamp_velocity(stage);
}

double Forecast::push_size() const {
  const double rate = on_ground() ? settings_->accelerate : settings_->air_accelerate;
  return rate * wish_speed() * body.friction_scale * seconds();
}

Vec3f Forecast::pushed(const Vec3& direction) const {
  const double room = push_limit() - dot(horizontal(body.velocity), direction);
  return room <= 0 ? body.velocity : r(body.velocity + r(direction * std::min(room, push_size())));
}

void Forecast::move() {
  Events events;
  Move stage = with_buttons(events, 0);
  body.base_velocity = {};
  first_half_of_gravity(stage);
  if (on_ground()) {
    // `apply_friction` has taken what tiredness costs.
    const float stamina = std::exchange(body.stamina, 0);
    walk(stage);
    body.stamina = stamina;
  } else {
    slide(stage);
  }
  categorise(stage);
  second_half_of_gravity(stage);
  if (on_ground()) body.velocity.z = 0;
}

std::array<Forecast::Stretch, 4> Forecast::stretches() const {
  std::array<Stretch, 4> result;
  Vec3f position = body.position;
  Vec3 velocity = body.velocity - Vec3{0, 0, body.gravity_scale * settings_->gravity * 0.5 * seconds()};
  double left = seconds();
  for (Stretch& stretch : result) {
    const Trace hit = trace(*scene_, body.hull(), position, r(position + r(velocity * left)),
                            settings_->rules().windows_rounding());
    stretch = {hit.fraction, hit.normal.z};
    if (hit.fraction == 1 || hit.all_solid) break;
    position = hit.end;
    left -= left * hit.fraction;
    velocity = r(velocity - hit.normal * dot(velocity, hit.normal));
  }
  return result;
}

}  // namespace strafeopt::goldsrc::hltas
