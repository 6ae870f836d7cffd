#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>

#include "engine/problem.hpp"
#include "search/checkpoint.hpp"

namespace strafeopt {

// All that decides a solve's result, each part under the name that a user knows it by.
using Request = std::map<std::string, std::string>;

Request describe_request(const Problem& problem, const std::vector<std::string>& overrides,
                         const SolveOptions& options);

// A checkpoint in one file, which is replaced whole and ends in its own hash. So whenever the program dies,
// the file is one that a search can go on from. Members may be called from several threads.
class CheckpointFile final : public search::Checkpoint {
 public:
  // Reads the file if it exists. Throws InputError if it is damaged, or is of another request. Of one that
  // another version wrote, only the runs are kept.
  CheckpointFile(std::filesystem::path file, Request request);

  std::optional<std::string> load(const std::string& key) override;
  // Writes the file too, unless that was done only just now. A failure to write is not worth the search, so
  // it is only noted.
  void save(const std::string& key, std::string_view bytes) override;
  std::vector<std::string> inherited(std::string_view key_start) override;
  // Has a solve keep its search and its best script here. Call it once the options' callbacks are set.
  void attach_to(SolveOptions& options);
  // Writes what has not been written.
  void flush();

  // Whether an earlier process left any work.
  bool was_resumed() const { return was_resumed_; }
  // Whether that was of another version.
  bool is_inherited() const { return is_inherited_; }
  // The error of the last write, or nothing if it went well.
  const std::string& failure() const { return failure_; }

 private:
  void read();
  void check_request(const Request& saved) const;
  void inherit(bool has_same_layout);
  void write_if_due();
  void write();

  std::filesystem::path file_;
  Request request_;
  std::mutex mutex_;
  std::map<std::string, std::string> blobs_;
  bool is_written_ = false;
  bool was_resumed_ = false;
  bool is_inherited_ = false;
  std::string failure_;
  std::chrono::steady_clock::time_point next_write_;
};

}  // namespace strafeopt
