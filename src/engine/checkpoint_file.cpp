// The file is a line with the format's number, the request, the blobs, and the SHA-256 of all that in
// hexadecimal. The request and the blobs are each a count and then pairs of strings; a string is its length
// and its bytes; numbers have 64 bits.

#include "engine/checkpoint_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/sha256.hpp"
#include "search/journal.hpp"

namespace strafeopt {
namespace {

using Strings = std::map<std::string, std::string>;

constexpr std::string_view kCheckpointMark = "strafeopt checkpoint ";
constexpr std::string_view kCheckpointFormat = "1\n";
constexpr std::size_t kHashLetters = 64;
constexpr std::uintmax_t kMaxCheckpointBytes = std::uintmax_t{16} << 30U;
// Writes are so far apart, and further if they would take more than a twentieth of the time.
constexpr std::chrono::milliseconds kLeastWritePause{100};
constexpr int kPausePerWriteTime = 20;

// The version changes with anything that changes a search's course; the layout, with the bytes of a control
// or a move. Release 0.2 named no layout, and had the first.
constexpr const char* kVersionName = "version of strafeopt";
constexpr const char* kSearchVersion = STRAFEOPT_VERSION ", search 4";
constexpr const char* kLayoutName = "layout of runs";
constexpr const char* kRunLayout = "1";
// What a run must share with this request to be of use to it, whichever version found it.
constexpr const char* kProblemNames[] = {"scenario, map or log", "--set or --rules", "--after script",
                                         "--improve script"};
constexpr std::string_view kInheritedMark = "inherited ";
// An exploration's record begins with its run, and the rest is of use only to the version that wrote it.
constexpr std::size_t kInheritedExplorationBytes = std::size_t{1} << 20U;

// The file in parts, so that no blob is copied. `numbers` holds those that are not strings already.
void add_strings(std::vector<std::string_view>& parts, std::deque<std::string>& numbers,
                 const Strings& strings) {
  const auto add_number = [&](std::uint64_t number) {
    parts.emplace_back(numbers.emplace_back(raw_bytes(number)));
  };
  add_number(strings.size());
  for (const auto& [key, value] : strings) {
    for (const std::string* text : {&key, &value}) {
      add_number(text->size());
      parts.emplace_back(*text);
    }
  }
}

Strings take_strings(std::string_view& bytes) {
  const auto take = [&] {
    const auto size = take_bytes<std::uint64_t>(bytes);
    std::string text(bytes.substr(0, size));
    bytes.remove_prefix(text.size());
    return text;
  };
  Strings strings;
  for (auto count = take_bytes<std::uint64_t>(bytes); count > 0 && !bytes.empty(); --count) {
    const std::string key = take();
    strings[key] = take();
  }
  return strings;
}

}  // namespace

Request describe_request(const Problem& problem, const std::vector<std::string>& overrides,
                         const SolveOptions& options) {
  const auto script_hash = [](const std::optional<SourceScript>& script) {
    return script ? sha256(script->text) : "";
  };
  const search::Options& search = options.search;
  Request request{{kVersionName, kSearchVersion},
                  {kLayoutName, kRunLayout},
                  {"--set or --rules", ""},
                  {"--solver", options.solver},
                  {"--effort", fmt::format("{} {}", static_cast<int>(search.effort), search.effort_scale)},
                  {"--no-refine", std::to_string(search.refine)},
                  {"--seed", std::to_string(search.seed)},
                  {"--memory", std::to_string(search.memory_bytes)},
                  {"--standalone", std::to_string(options.standalone)},
                  {"--robust", std::to_string(options.robust)},
                  {"--after script", script_hash(options.after)},
                  {"--improve script", script_hash(options.improve)},
                  {"--range", fmt::format("{}:{}", options.range.first, options.range.last)},
                  {"--style or --camera", std::to_string(static_cast<int>(options.style))}};
  for (const std::string& setting : overrides) request["--set or --rules"] += setting + '\0';
  // By content and not by path, so that the files may move together.
  for (const auto& file : problem.input_files()) {
    if (!std::filesystem::is_regular_file(file)) {
      throw InputError({file.string()}, "a checkpoint cannot tell whether this has changed",
                       "save it as an ordinary file");
    }
    request["scenario, map or log"] += sha256(read_bytes(file, kMaxCheckpointBytes));
  }
  return request;
}

CheckpointFile::CheckpointFile(std::filesystem::path file, Request request)
    : file_(std::move(file)),
      request_(std::move(request)),
      next_write_(std::chrono::steady_clock::now() + kLeastWritePause) {
  std::error_code ignored;
  if (std::filesystem::is_other(file_, ignored))
    throw InputError({file_.string()}, "a checkpoint cannot be a device or a pipe", "name an ordinary file");
  if (std::filesystem::exists(file_, ignored)) read();
}

void CheckpointFile::read() {
  constexpr const char* kStartAgain = "remove it to start again, or name another file";
  const Location where{file_.string()};
  const std::string whole = read_bytes(file_, kMaxCheckpointBytes);
  std::string_view bytes = whole;
  if (!bytes.starts_with(kCheckpointMark)) {
    throw InputError(where, "this is not a checkpoint, or its start is damaged",
                     "name a checkpoint, or a file that does not exist yet");
  }
  if (!bytes.substr(kCheckpointMark.size()).starts_with(kCheckpointFormat))
    throw InputError(where, "this checkpoint has a format that this version does not read", kStartAgain);
  const std::size_t head = kCheckpointMark.size() + kCheckpointFormat.size();
  bytes.remove_suffix(std::min(bytes.size(), kHashLetters));
  if (bytes.size() < head || !whole.ends_with(sha256(bytes)))
    throw InputError(where, "this checkpoint is damaged or cut short", kStartAgain);
  bytes.remove_prefix(head);
  Request saved = take_strings(bytes);
  is_inherited_ = saved[kVersionName] != request_[kVersionName];
  check_request(saved);
  blobs_ = take_strings(bytes);
  is_written_ = true;
  if (is_inherited_) inherit(saved.try_emplace(kLayoutName, "1").first->second == kRunLayout);
  was_resumed_ = !blobs_.empty();
}

void CheckpointFile::inherit(bool has_same_layout) {
  Strings runs;
  for (auto& [key, bytes] : blobs_) {
    if (!has_same_layout && !key.ends_with(search::kBestScriptKey)) continue;
    if (key.starts_with(kInheritedMark)) {
      runs.try_emplace(key, std::move(bytes));
    } else {
      runs[std::string(kInheritedMark) + key] =
          key.starts_with("exploration ") ? bytes.substr(0, kInheritedExplorationBytes) : std::move(bytes);
    }
  }
  blobs_ = std::move(runs);
}

std::vector<std::string> CheckpointFile::inherited(std::string_view key_start) {
  const std::lock_guard lock(mutex_);
  const std::string start = std::string(kInheritedMark).append(key_start);
  std::vector<std::string> records;
  for (auto entry = blobs_.lower_bound(start); entry != blobs_.end() && entry->first.starts_with(start);
       ++entry)
    records.push_back(entry->second);
  return records;
}

void CheckpointFile::attach_to(SolveOptions& options) {
  options.search.checkpoint = this;
  options.on_script = [this, tell = options.on_script](const std::string& script) {
    save(std::string(search::kBestScriptKey), script);
    if (tell) tell(script);
  };
  // Or else what was saved just after a write would wait for the end of the next pass.
  options.search.on_progress = [this, tell = options.search.on_progress](double share,
                                                                         std::optional<double> cost) {
    write_if_due();
    if (tell) tell(share, cost);
  };
}

void CheckpointFile::check_request(const Request& saved) const {
  std::string changes;
  for (const auto& [name, value] : request_) {
    if (is_inherited_ && std::ranges::find(kProblemNames, name) == std::end(kProblemNames)) continue;
    if (const auto found = saved.find(name); found == saved.end() || found->second != value)
      changes += (changes.empty() ? "another " : ", and another ") + name;
  }
  if (changes.empty()) return;
  throw InputError({file_.string()}, "this checkpoint is stale: it was made with " + changes,
                   "repeat the command that made it; or remove it to start again");
}

std::optional<std::string> CheckpointFile::load(const std::string& key) {
  const std::lock_guard lock(mutex_);
  const auto found = blobs_.find(key);
  return found == blobs_.end() ? std::nullopt : std::optional(found->second);
}

void CheckpointFile::save(const std::string& key, std::string_view bytes) {
  std::unique_lock lock(mutex_);
  // The old one goes first, or there would be three copies of an exploration at once.
  blobs_.erase(key);
  blobs_.emplace(key, bytes);
  is_written_ = false;
  lock.unlock();
  write_if_due();
}

void CheckpointFile::write_if_due() {
  const std::lock_guard lock(mutex_);
  if (!is_written_ && std::chrono::steady_clock::now() >= next_write_) write();
}

void CheckpointFile::flush() {
  const std::lock_guard lock(mutex_);
  if (!is_written_) write();
}

void CheckpointFile::write() {
  const auto start = std::chrono::steady_clock::now();
  std::vector parts{kCheckpointMark, kCheckpointFormat};
  std::deque<std::string> numbers;
  add_strings(parts, numbers, request_);
  add_strings(parts, numbers, blobs_);
  const std::string hash = sha256_of_parts(parts);
  try {
    write_atomically_in_parts(file_, [&](const AppendBytes& append) {
      for (const std::string_view part : parts) append(part);
      append(hash);
    });
    is_written_ = true;
    failure_.clear();
  } catch (const InputError& error) {
    failure_ = error.what();
  }
  const auto end = std::chrono::steady_clock::now();
  next_write_ =
      end + std::max<std::chrono::nanoseconds>(kLeastWritePause, kPausePerWriteTime * (end - start));
}

}  // namespace strafeopt
