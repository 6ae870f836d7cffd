#include <omp.h>

#include <catch2/catch.hpp>
#include <chrono>
#include <latch>
#include <set>
#include <stdexcept>
#include <thread>

#include "search/sharing.hpp"
#include "search/work_budget.hpp"

namespace strafeopt::search {
namespace {

TEST_CASE("shared loops visit every item once, inside jobs too") {
  const Options options{.threads = GENERATE(5, 2, 1)};
  WorkBudget work_budget(options, 1);
  const auto visits = [](std::size_t count, int threads) {
    std::vector<int> counts(count);
    share_evenly(count, threads, [&](std::size_t index) { ++counts[index]; });
    share_as_needed(count, threads, [&](std::size_t index) { counts[index] += 10; });
    share_in_order(count, threads, [&](std::size_t index) { counts[index] += 100; });
    return counts;
  };
  const std::vector<std::size_t> sizes{0, 3, 1000};
  std::vector<std::vector<int>> in_jobs(sizes.size());
  work_budget.side_by_side(sizes.size(), 0, [&](std::size_t job, WorkBudget& /*own*/) {
    in_jobs[job] = visits(sizes[job], options.threads);
  });
  for (std::size_t job = 0; job < sizes.size(); ++job) {
    CHECK(in_jobs[job] == std::vector<int>(sizes[job], 111));
    CHECK(visits(sizes[job], options.threads) == in_jobs[job]);
  }
}

TEST_CASE("an errand is run once, and is done for every thread that awaits it") {
  const int threads = GENERATE(5, 2, 1);
  int runs = 0;
  Errand errand([&] {
    // Long enough for the others to come.
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    ++runs;
  });
  std::vector<int> seen(20);
  share_as_needed(seen.size(), threads, [&](std::size_t index) {
    if (index % 2 == 0) errand.volunteer();
    errand.await();
    seen[index] = runs;
  });
  CHECK(seen == std::vector<int>(seen.size(), 1));
}

TEST_CASE("jobs side by side add up their work, and divide the memory alike on any threads") {
  const Options options{.threads = GENERATE(5, 2, 1), .memory_bytes = 900};
  const auto [bytes_each, share] = GENERATE(table<double, std::size_t>({{10, 225}, {300, 300}, {5000, 900}}));
  WorkBudget work_budget(options, 100);
  work_budget.spend(1, 1);
  std::vector<std::size_t> shares(4);
  work_budget.side_by_side(4, bytes_each, [&](std::size_t job, WorkBudget& own) {
    own.spend(own.spent() + 2, job);
    shares[job] = own.memory_bytes();
  });
  CHECK(work_budget.spent() == 9);
  CHECK(work_budget.frames() == 7);
  CHECK(shares == std::vector<std::size_t>(4, share));
}

TEST_CASE("a stop reaches every job, and progress only the caller's thread") {
  Options options{.threads = 3};
  int polls = 0;
  bool strayed = false;
  options.should_stop = [&] { return ++polls > 100; };
  options.on_progress = [&, caller = std::this_thread::get_id()](double, std::optional<double>) {
    strayed = strayed || std::this_thread::get_id() != caller;
  };
  WorkBudget work_budget(options, 1);
  work_budget.side_by_side(6, 0, [](std::size_t /*job*/, WorkBudget& own) {
    while (!own.stopped()) own.spend(1, 0);
  });
  CHECK(work_budget.stopped());
  CHECK(polls == 101);
  CHECK_FALSE(strayed);
}

TEST_CASE("what a job throws reaches the caller") {
  const Options options{.threads = GENERATE(1, 3)};
  WorkBudget work_budget(options, 1);
  const auto job = [](std::size_t index, WorkBudget& /*own*/) {
    if (index == 2) throw std::runtime_error("out of memory");
  };
  CHECK_THROWS_WITH(work_budget.side_by_side(4, 0, job), "out of memory");
}

TEST_CASE("what a shared loop or its errand throws reaches the caller, inside jobs too") {
  const Options options{.threads = GENERATE(1, 2, 5)};
  const std::size_t faulty = GENERATE(0, 99);
  const auto body = [&](std::size_t index) {
    if (index == faulty) throw std::runtime_error("bad item");
  };
  CHECK_THROWS_WITH(share_evenly(100, options.threads, body), "bad item");
  CHECK_THROWS_WITH(share_as_needed(100, options.threads, body), "bad item");
  CHECK_THROWS_WITH(share_in_order(100, options.threads, body), "bad item");
  WorkBudget work_budget(options, 1);
  const auto job = [&](std::size_t /*job*/, WorkBudget& /*own*/) {
    share_as_needed(100, options.threads, body);
  };
  CHECK_THROWS_WITH(work_budget.side_by_side(3, 0, job), "bad item");
  Errand errand([&] { body(faulty); });
  CHECK_THROWS_WITH(share_in_order(100, options.threads, [&](std::size_t /*index*/) { errand.await(); }),
                    "bad item");
}

TEST_CASE("the parts of a loop do run at once, also after the threads have gone to sleep") {
  for (int round = 0; round < 3; ++round) {
    std::latch all_here(available_cores());
    std::vector<std::thread::id> threads(available_cores());
    in_parts(available_cores(), [&](int part) {
      threads[part] = std::this_thread::get_id();
      all_here.arrive_and_wait();
    });
    CHECK(std::set(threads.begin(), threads.end()).size() == threads.size());
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

TEST_CASE("the threads that help a loop's caller are OpenMP's") {
  std::latch all_here(available_cores());
  std::vector<int> numbers(available_cores());
  in_parts(available_cores(), [&](int part) {
    numbers[part] = omp_get_thread_num();
    all_here.arrive_and_wait();
  });
  CHECK(numbers[0] == 0);
  CHECK(std::count(numbers.begin(), numbers.end(), 0) == 1);
}

TEST_CASE("a loop has no more threads than there are cores") {
  std::vector<std::thread::id> threads(8 * available_cores());
  in_parts(static_cast<int>(threads.size()), [&](int part) {
    threads[part] = std::this_thread::get_id();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  });
  CHECK(std::ssize(std::set(threads.begin(), threads.end())) <= available_cores());
}

}  // namespace
}  // namespace strafeopt::search
