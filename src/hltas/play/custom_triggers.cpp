#include "hltas/play/custom_triggers.hpp"

#include <utility>

namespace strafeopt::goldsrc::hltas {
namespace {

// A line's commands run on each of its frames, so a long one could add without end.
constexpr std::size_t kMostCustomTriggers = 1024;

bool path_enters(const Box& box, const Vec3& from, const Vec3& to) {
  double entry = 0;
  double exit = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double move = to[axis] - from[axis];
    const double low = box.min[axis] - from[axis];
    const double high = box.max[axis] - from[axis];
    if (move == 0) {
      if (low >= 0 || high <= 0) return false;
      continue;
    }
    entry = std::max(entry, std::min(low / move, high / move));
    exit = std::min(exit, std::max(low / move, high / move));
  }
  return entry <= exit;
}

}  // namespace

void CustomTriggers::obey(std::span<const TriggerOrder> orders) {
  using Kind = TriggerOrder::Kind;
  for (const TriggerOrder& order : orders) {
    if (order.kind == Kind::add && triggers_.size() < kMostCustomTriggers) triggers_.push_back({order.box});
    if (order.kind == Kind::clear) triggers_.clear();
    const std::size_t number = order.number.value_or(triggers_.size());
    if (number == 0 || number > triggers_.size()) continue;
    if (order.kind == Kind::set_command) triggers_[number - 1].command = order.command;
    if (order.kind == Kind::remove)
      triggers_.erase(triggers_.begin() + static_cast<std::ptrdiff_t>(number - 1));
  }
}

void CustomTriggers::follow(const Vec3& from, const Player& player) {
  for (Trigger& trigger : triggers_) {
    const Box reach = trigger.box.grown(half_size(player.hull()));
    // Each is put at the front of the console's buffer.
    if (!trigger.is_touched && path_enters(reach, from, player.position))
      due_.insert(0, trigger.command + '\n');
    trigger.is_touched = reach.contains(player.position) && path_enters(reach, from, player.position);
  }
}

std::string CustomTriggers::take_commands() { return std::exchange(due_, {}); }

}  // namespace strafeopt::goldsrc::hltas
