#pragma once

#include <string>
#include <string_view>

#include "core/bytes.hpp"
#include "search/plans.hpp"
#include "search/work_budget.hpp"

// How a search goes on from a checkpoint. It is deterministic, and nearly all its time goes into passes
// (beams and polishes) whose only effects are a run and the work that they spent. So it keeps those, and a
// later search takes the same decisions again and looks each pass up in place of running it.
namespace strafeopt::search {

// Controls are held for many frames, so each stretch of equal ones is written once, with its length.
template <class Control>
std::string encode_attempt(const Attempt<Control>& attempt) {
  std::string bytes = raw_bytes(static_cast<std::uint8_t>(attempt.finished), attempt.cost);
  const auto& controls = attempt.controls;
  for (std::size_t first = 0; first < controls.size();) {
    std::uint8_t count = 1;
    while (count < UINT8_MAX && first + count < controls.size() && controls[first + count] == controls[first])
      ++count;
    put_bytes(bytes, count, controls[first]);
    first += count;
  }
  return bytes;
}

template <class Control>
Attempt<Control> decode_attempt(std::string_view bytes) {
  Attempt<Control> attempt;
  attempt.finished = take_bytes<std::uint8_t>(bytes) != 0;
  attempt.cost = take_bytes<double>(bytes);
  while (!bytes.empty()) {
    const std::size_t count = take_bytes<std::uint8_t>(bytes);
    attempt.controls.insert(attempt.controls.end(), count, take_bytes<Control>(bytes));
  }
  return attempt;
}

// Each record begins with its work budget's work before the pass, and its work, frames and states after.
inline constexpr std::size_t kTotalsBytes = 32;

inline std::string_view without_totals(std::string_view record) {
  return record.substr(std::min(record.size(), kTotalsBytes));
}

// The best few finished runs that another version left in the checkpoint, the best first.
template <class Control>
std::vector<Attempt<Control>> inherited_attempts(const Options& options) {
  constexpr std::size_t kMostAttempts = 64;
  std::vector<Attempt<Control>> attempts;
  if (options.checkpoint == nullptr) return attempts;
  for (const std::string& record : options.checkpoint->inherited("search ")) {
    auto attempt = decode_attempt<Control>(without_totals(record));
    if (attempt.finished) attempts.push_back(std::move(attempt));
  }
  std::stable_sort(attempts.begin(), attempts.end(), [](const auto& a, const auto& b) { return a.beats(b); });
  attempts.resize(std::min(attempts.size(), kMostAttempts));
  return attempts;
}

// The Attempt that `pass` returns, or returned in an earlier process.
template <class Run>
auto journalled(WorkBudget& work_budget, const Run& pass) -> decltype(pass()) {
  if (!work_budget.keeps_journal()) return pass();
  using Control = typename decltype(pass().controls)::value_type;
  return decode_attempt<Control>(work_budget.recall_or_run([&] { return encode_attempt(pass()); }));
}

// Tells apart the searches of one request, such as those for several stretches of one run.
template <Model M>
std::string journal_name(const M& model, const Options& options, std::size_t known_frames) {
  auto state = model.start();
  std::string bytes = raw_bytes(model.place(state).coordinates);
  std::vector<typename M::Control> controls;
  model.controls(state, 1, controls);
  // The estimate depends on the goal.
  if (!controls.empty()) put_bytes(bytes, model.advance(state, controls.front(), 1).cost);
  put_bytes(bytes, model.pace().expected_frames, known_frames, options.seed, options.effort,
            options.effort_scale);
  std::uint64_t hash = 0;
  for (const unsigned char byte : bytes) hash = scramble(hash + byte + 1);
  return "search " + std::to_string(hash);
}

}  // namespace strafeopt::search
