#include "cli/stopping.hpp"

#include <atomic>
#include <csignal>

namespace strafeopt::cli {
namespace {

std::atomic<bool> interrupt_seen = false;

void on_interrupt(int signal) {
  interrupt_seen = true;
  std::signal(signal, SIG_DFL);
}

}  // namespace

void catch_interrupts() {
  if (!interrupted()) std::signal(SIGINT, on_interrupt);
}

bool interrupted() { return interrupt_seen; }

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace strafeopt::cli
