#include "engine/script_output.hpp"

#include <utility>

#include "core/error.hpp"
#include "core/files.hpp"
#include "report/comparison.hpp"

namespace strafeopt {
namespace {

constexpr std::chrono::milliseconds kScriptWritePause{250};

bool is_stream(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::filesystem::is_other(file, ignored);
}

}  // namespace

ScriptOutput::ScriptOutput(const Problem& problem, std::filesystem::path file, bool must_be_new)
    : problem_(problem), file_(std::move(file)), must_be_new_(must_be_new) {}

void ScriptOutput::keep(std::string script) {
  // A pipe or a device cannot take a script back, so it gets only the last.
  if (!must_be_new_ && is_stream(file_)) return;
  unwritten_ = std::move(script);
  write_if_due();
}

void ScriptOutput::write_if_due() {
  if (!unwritten_ || std::chrono::steady_clock::now() < next_write_) return;
  const std::string script = *std::exchange(unwritten_, {});
  look_at_file();
  if (earlier_run_ && holds_better_than(problem_.replay(script, "the script"))) {
    write_beside(script);
  } else {
    write_to_file(script);
  }
  next_write_ = std::chrono::steady_clock::now() + kScriptWritePause;
}

WrittenScript ScriptOutput::finish(const std::string& script, const Run& run, bool was_stopped) {
  unwritten_.reset();
  look_at_file();
  WrittenScript written;
  if (!run.reached && !seen_.empty() && seen_ != script) {
    written.file = write_new(with_label(file_, "miss"), script);
    written.diversion = "a miss replaces no file";
    return written;
  }
  if (holds_better_than(run) && was_stopped) {
    write_beside(script);
    return {beside_, "the script there is better"};
  }
  if (holds_better_than(run)) written.earlier = write_new(with_label(file_, "old"), earlier_);
  write_to_file(script);
  written.file = file_;
  return written;
}

// Before each write, since another solve may have the same output.
void ScriptOutput::look_at_file() {
  std::error_code ignored;
  if (must_be_new_ || !std::filesystem::is_regular_file(file_, ignored)) return;
  std::string bytes = read_bytes(file_);
  if (bytes == seen_) return;
  seen_ = earlier_ = std::move(bytes);
  try {
    earlier_run_ = problem_.replay(earlier_, file_.string());
  } catch (const InputError&) {
    earlier_run_.reset();
  }
}

bool ScriptOutput::holds_better_than(const Run& run) const {
  return earlier_run_ && is_better_run(*earlier_run_, run, problem_.higher_is_better());
}

void ScriptOutput::write_to_file(const std::string& script) {
  if (std::exchange(must_be_new_, false)) {
    file_ = write_new(file_, script);
  } else {
    write_atomically(file_, script);
  }
  seen_ = script;
  std::error_code ignored;
  if (!beside_.empty()) std::filesystem::remove(std::exchange(beside_, {}), ignored);
}

void ScriptOutput::write_beside(const std::string& script) {
  if (beside_.empty()) {
    beside_ = write_new(with_label(file_, "new"), script);
  } else {
    write_atomically(beside_, script);
  }
}

}  // namespace strafeopt
