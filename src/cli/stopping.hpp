#pragma once

#include <chrono>

namespace strafeopt::cli {

// From now on the first Ctrl-C asks searches to stop, and a second ends the program.
void catch_interrupts();
bool interrupted();

double seconds_since(std::chrono::steady_clock::time_point start);

}  // namespace strafeopt::cli
