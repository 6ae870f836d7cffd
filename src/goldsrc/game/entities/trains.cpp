#include "goldsrc/game/entities/world_frame.hpp"

namespace strafeopt::goldsrc {
namespace {

enum CornerFlag : int { kWaitsForUse = 1, kTeleports = 2, kFiresOnce = 4 };

Vec3f origin_at(const Blueprint& train, const Vec3& corner) {
  return r(corner - r(train.mins + train.maxs) * 0.5);
}

const Blueprint& corner_keys(const WorldFrame& frame, const EntityState& train) {
  static const Blueprint kBlank;
  return train.corner == kNobody ? kBlank : frame.level.blueprints[train.corner];
}

}  // namespace

// A train listens once it has been started.
void start_train(WorldFrame& frame, EntityState& train) {
  train.listens = true;
  const EntityState* corner = first_named(frame, train.target);
  train.origin = origin_at(frame.keys(train), corner != nullptr ? corner->origin : Vec3f{});
  train.corner = corner != nullptr ? corner->slot : kNobody;
  train.target = corner != nullptr ? corner->target : 0;
  place(frame, train);
  train.is_halted = train.name != 0 || frame.keys(train).has_flag(kWaitsForUse);
  if (train.name == 0) think_after(train, Think::depart, 0.1);
}

void depart(WorldFrame& frame, EntityState& train) {
  const EntityState* corner = first_named(frame, train.target);
  if (corner == nullptr) return;
  const FiringGuard guard(frame, train);
  if (const float speed = corner_keys(frame, train).speed; speed != 0) train.speed = speed;
  train.has_acted = true;
  train.corner = corner->slot;
  train.target = corner->target;
  train.wait = corner->wait;
  const Vec3f origin = origin_at(frame.keys(train), corner->origin);
  if (!corner_keys(frame, train).has_flag(kTeleports)) return glide_to(frame, train, origin, train.speed);
  train.origin = origin;
  place(frame, train);
  train_arrives(frame, train);
}

void use_train(WorldFrame& frame, EntityState& train) {
  train.is_halted = !train.is_halted;
  if (!train.is_halted) return depart(frame, train);
  train.due = 0;
  train.velocity = {};
  if (train.has_acted && train.corner != kNobody) train.target = frame.get(train.corner).name;
}

void train_arrives(WorldFrame& frame, EntityState& train) {
  if (const Name message = train.corner == kNobody ? 0 : frame.get(train.corner).message; message != 0) {
    fire(frame, message, {train.slot, train.slot});
    if (corner_keys(frame, train).has_flag(kFiresOnce)) frame.edit(train.corner).message = 0;
  }
  if (train.is_halted || corner_keys(frame, train).has_flag(kWaitsForUse)) {
    train.is_halted = true;
    train.due = 0;
  } else if (train.wait != 0) {
    think_after(train, Think::depart, train.wait);
  } else {
    depart(frame, train);
  }
}

void block_train(WorldFrame& frame, EntityState& train, Slot victim) {
  if (frame.now < train.ready) return;
  train.ready = r(frame.now + 0.5);
  hurt(frame, victim, train.damage, train.box);
}

}  // namespace strafeopt::goldsrc
