#pragma once

#include <map>

#include "search/explore/model.hpp"
#include "search/explore/packing.hpp"
#include "search/explore/tuning.hpp"

namespace strafeopt::search {

// How far an archive has come through the goal's stages, and the layers that it has met in each.
class StageLog {
 public:
  void note_pass(int stage, const Vec3f& position) { passes_.try_emplace(stage, position); }
  // The first that has not been passed.
  int stage() const { return passes_.empty() ? 0 : passes_.rbegin()->first + 1; }

  bool is_left_behind(const Descriptor& state) const {
    const auto pass = passes_.find(state.stage);
    return pass != passes_.end() && length(pass->second - state.position) > ArchiveTuning{}.run_up;
  }

  // For a cell's first state. Returns how many layers its stage had before its own.
  int add_cell(const Descriptor& state) {
    places_[state.layer] += state.is_sparse ? 0 : 1;
    const auto [entry, is_new] = layers_.try_emplace(state.layer, layers_in_stage_[state.stage]);
    if (is_new) ++layers_in_stage_[state.stage];
    return entry->second;
  }

  // The cells that are not sparse, in the layer that has most.
  std::size_t places_reached() const {
    std::size_t most = 0;
    for (const auto& [layer, count] : places_) most = std::max(most, count);
    return most;
  }

  void pack_into(std::string& bytes) const {
    pack(bytes, places_);
    pack(bytes, passes_);
    pack(bytes, layers_);
    pack(bytes, layers_in_stage_);
  }

  void unpack_from(std::string_view& bytes) {
    unpack_into(bytes, places_);
    unpack_into(bytes, passes_);
    unpack_into(bytes, layers_);
    unpack_into(bytes, layers_in_stage_);
  }

 private:
  std::map<std::uint32_t, std::size_t> places_;
  std::map<int, Vec3f> passes_;
  std::map<std::uint32_t, int> layers_;
  std::map<int, int> layers_in_stage_;
};

}  // namespace strafeopt::search
