#include "topdown/game.hpp"

#include <box2d/box2d.h>

#include <bit>
#include <mutex>

namespace strafeopt::topdown {
namespace {

constexpr double kFrameTime = 1.0 / kFramesPerSecond;
constexpr int kVelocityIterations = 8;
constexpr int kPositionIterations = 3;

b2Vec2 in_metres(const Vec3& v) { return {static_cast<float>(v.x / kTile), static_cast<float>(v.y / kTile)}; }
Vec3f in_pixels(const b2Vec2& v) { return r(Vec3{v.x * kTile, v.y * kTile, 0}); }
Motion motion_of(const b2Body& body) {
  return {in_pixels(body.GetPosition()), in_pixels(body.GetLinearVelocity())};
}

b2PolygonShape rectangle(const Vec3& size) {
  const b2Vec2 half = in_metres(size * 0.5);
  b2PolygonShape shape;
  shape.SetAsBox(half.x, half.y);
  return shape;
}

// As in LÖVE, the fixture has density 1 and friction 0.2, and a mass set afterwards leaves the inertia alone.
// A body without mass is static.
b2Body* add_body(b2World& world, const b2Shape& shape, const Motion& motion, double mass) {
  b2BodyDef definition;
  definition.type = mass > 0 ? b2_dynamicBody : b2_staticBody;
  definition.position = in_metres(motion.position);
  definition.linearVelocity = in_metres(motion.velocity);
  definition.fixedRotation = shape.GetType() != b2Shape::e_circle;
  b2Body* body = world.CreateBody(&definition);
  body->CreateFixture(&shape, 1);
  if (mass > 0) {
    b2MassData data;
    body->GetMassData(&data);
    data.mass = static_cast<float>(mass);
    body->SetMassData(&data);
  }
  return body;
}

// Box2D fills a global table at its first contact, without a lock. All else that its worlds share is counters
// that nothing reads.
void make_first_contact() {
  b2World world({0, 0});
  for (int body = 0; body < 2; ++body) add_body(world, rectangle({kTile, kTile, 0}), {}, 1);
  world.Step(kFrameTime, 1, 1);
}

}  // namespace

Game::Game(const Scenario& scenario, const Snapshot& from, std::span<const Box> walls)
    : scenario_(scenario), frame_(from.frame) {
  static std::once_flag first_contact;
  std::call_once(first_contact, make_first_contact);
  for (const Box& wall : walls) add_body(world_, rectangle(wall.max - wall.min), {r(wall.centre())}, 0);
  for (std::size_t i = 0; i < scenario.crate_count; ++i) {
    crates_[i] = add_body(world_, rectangle({kTile, kTile, 0}), from.crates[i], scenario.rules.crate_mass);
    crates_[i]->SetLinearDamping(static_cast<float>(scenario.rules.crate_damping));
  }
  b2CircleShape circle;
  circle.m_radius = kHalfTile / kTile;
  player_ = add_body(world_, circle, from.player, scenario.rules.player_mass);
  player_->SetAngularVelocity(from.spin);
}

void Game::steer(Keys keys) {
  const Rules& rules = scenario_.rules;
  const auto down = [&](Key key) { return (keys & key) != 0 ? 1.0 : 0.0; };
  const Vec3 direction{down(kRight) - down(kLeft), down(kDown) - down(kUp), 0};
  player_->SetLinearDamping(keys == 0 ? static_cast<float>(rules.damping) : 0);

  Vec3 velocity = motion_of(*player_).velocity;
  if (std::has_single_bit(keys)) {
    const int sideways = direction.x == 0 ? 0 : 1;
    velocity[sideways] =
        r(velocity[sideways] * std::clamp(1 - rules.sideways_damping * kFrameTime, 0.0, 1.0));
  }
  player_->ApplyForceToCenter(in_metres(direction * rules.force), true);
  if (const double speed = length(velocity); speed > rules.max_speed) {
    velocity = velocity * (rules.max_speed / speed);
  }
  player_->SetLinearVelocity(in_metres(velocity));
}

void Game::step(Keys keys) {
  steer(keys);
  for (std::size_t i = 0; i < scenario_.crate_count; ++i) {
    const Vec3 position = motion_of(*crates_[i]).position;
    const Vec3 home = square_at(std::floor(position.x / kTile), std::floor(position.y / kTile)).centre();
    crates_[i]->ApplyForceToCenter(in_metres((home - position) * scenario_.rules.crate_spring), true);
  }
  world_.Step(kFrameTime, kVelocityIterations, kPositionIterations);
  ++frame_;
}

Snapshot Game::snapshot() const {
  Snapshot state{motion_of(*player_), player_->GetAngularVelocity(), frame_};
  for (std::size_t i = 0; i < scenario_.crate_count; ++i) state.crates[i] = motion_of(*crates_[i]);
  return state;
}

std::vector<Snapshot> play(const Scenario& scenario, std::span<const Keys> script) {
  Game game(scenario);
  std::vector states{game.snapshot()};
  for (const Keys keys : script) {
    game.step(keys);
    states.push_back(game.snapshot());
  }
  return states;
}

}  // namespace strafeopt::topdown
