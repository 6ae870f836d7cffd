#include "search/meter.hpp"

#include <omp.h>

namespace strafeopt::search {

Meter::Meter(const Options& options, double budget)
    : options_(options),
      budget_(budget),
      threads_(options.threads > 0 ? options.threads : omp_get_max_threads()) {}

void Meter::spend(double work, std::uint64_t frames) {
  spent_ += work;
  frames_ += frames;
  if (options_.on_progress) options_.on_progress(spent_ / budget_, best_cost_);
  stopped_ = stopped_ || (options_.should_stop && options_.should_stop());
}

}  // namespace strafeopt::search
