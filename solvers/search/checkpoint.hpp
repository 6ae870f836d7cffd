#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace strafeopt::search {

// The key under which the owner of a checkpoint keeps the text of the best script, which any version can
// read.
inline constexpr std::string_view kBestScriptKey = "best script";

// Where a search keeps what it has finished, so that a later process can go on from there. Whoever provides
// it sees to it that it holds only what this same request saved.
//
// Call it from one thread at a time, and save nothing that `should_stop` cut short: a search that goes on
// from a blob must end exactly as one that never stopped.
class Checkpoint {
 public:
  virtual ~Checkpoint() = default;

  virtual std::optional<std::string> load(const std::string& key) = 0;
  // Replaces what the key held.
  virtual void save(const std::string& key, std::string_view bytes) = 0;
  // What another version of the program left under keys that begin so. Only the runs in it are of use.
  virtual std::vector<std::string> inherited(std::string_view /*key_start*/) { return {}; }

  // A prefix for keys that differs each time this process asks with the same name.
  std::string new_prefix(const std::string& name) { return name + '#' + std::to_string(uses_[name]++); }

 private:
  std::map<std::string, int> uses_;
};

}  // namespace strafeopt::search
