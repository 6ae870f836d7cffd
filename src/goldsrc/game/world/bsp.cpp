#include "goldsrc/game/world/bsp.hpp"

#include <fmt/core.h>

#include <bit>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/file_kind.hpp"
#include "core/text.hpp"
#include "goldsrc/game/world/entity_text.hpp"

namespace strafeopt::goldsrc {
namespace {

static_assert(std::endian::native == std::endian::little, "maps are read in place");

constexpr int kBspVersion = 30;
constexpr std::size_t kLumpCount = 15;
constexpr std::size_t kHeaderBytes = 4 + 8 * kLumpCount;
constexpr int kMaxTreeDepth = 1024;
// Counted as if no subtree were shared, since that is what a trace can be made to visit.
constexpr std::int64_t kMaxTreeSize = 1 << 21;
constexpr std::int64_t kMaxTotalSize = 1 << 23;
constexpr int kMaxNodes = 1 << 20;

struct LumpLayout {
  std::size_t index;
  std::size_t record_bytes;
  const char* name;
};

constexpr LumpLayout kEntityLump{0, 1, "entities"};
constexpr LumpLayout kPlaneLump{1, 20, "planes"};
constexpr LumpLayout kVisibilityLump{4, 1, "visibility"};
constexpr LumpLayout kNodeLump{5, 24, "nodes"};
constexpr LumpLayout kClipNodeLump{9, 8, "clipnodes"};
constexpr LumpLayout kLeafLump{10, 28, "leaves"};
constexpr LumpLayout kModelLump{14, 64, "models"};

class BspReader {
 public:
  BspReader(std::string_view bytes, const std::string& file) : bytes_(bytes), file_(file) {}

  Bsp read() {
    check_header();
    swapped_ = is_blue_shift();
    bsp_.entities = lump(kEntityLump);
    read_nodes();
    read_models();
    read_visibility();
    check_total_size();
    return std::move(bsp_);
  }

 private:
  struct Extent {
    int depth = 0;
    std::int64_t size = 0;
  };

  [[noreturn]] void damaged(const std::string& problem) const {
    throw InputError({file_}, "the map is damaged: " + problem, "copy or compile the map again");
  }

  void check_header() const {
    expect_kind(bytes_, file_, FileKind::map);
    if (bytes_.size() >= 4 && value_at<std::int32_t>(bytes_, 0) != kBspVersion) {
      throw InputError({file_}, "this is not a Half-Life map", "give a compiled GoldSrc .bsp (version 30)");
    }
    if (bytes_.size() < kHeaderBytes) damaged("it ends inside its header");
  }

  std::string_view lump_at(std::size_t index, const char* name) const {
    const std::size_t offset = value_at<std::uint32_t>(bytes_, 4 + 8 * index);
    const std::size_t size = value_at<std::uint32_t>(bytes_, 8 + 8 * index);
    if (offset > bytes_.size() || size > bytes_.size() - offset) {
      damaged(fmt::format("its {} lie beyond the end of the file", name));
    }
    return bytes_.substr(offset, size);
  }

  // Blue Shift swaps the first two lumps, and says so nowhere.
  bool is_blue_shift() const {
    const auto has_entities = [&](const LumpLayout& layout) {
      return lump_at(layout.index, layout.name).find("\"classname\"") != std::string_view::npos;
    };
    return !has_entities(kEntityLump) && has_entities(kPlaneLump);
  }

  std::string_view lump(const LumpLayout& layout) const {
    const auto data = lump_at(swapped_ && layout.index < 2 ? 1 - layout.index : layout.index, layout.name);
    if (data.size() % layout.record_bytes != 0) damaged(fmt::format("its {} end in mid-record", layout.name));
    return data;
  }

  int count(const LumpLayout& layout) const {
    return static_cast<int>(lump(layout).size() / layout.record_bytes);
  }

  std::string_view record(const LumpLayout& layout, int index) const {
    if (index < 0 || index >= count(layout)) {
      damaged(fmt::format("it refers to number {} of its {} {}", index, count(layout), layout.name));
    }
    return lump(layout).substr(index * layout.record_bytes, layout.record_bytes);
  }

  Vec3f vector_at(std::string_view data, std::size_t offset) const {
    const Vec3f v{value_at<float>(data, offset), value_at<float>(data, offset + 4),
                  value_at<float>(data, offset + 8)};
    if (!(length(v) < 1e9)) damaged("it holds a coordinate that is not a usable number");
    return v;
  }

  Plane plane(int index) const {
    const auto data = record(kPlaneLump, index);
    const Plane result{vector_at(data, 0), value_at<float>(data, 12), value_at<std::int32_t>(data, 16)};
    if (!std::isfinite(result.distance) || result.type < 0 || length(result.normal) > 2) {
      damaged(fmt::format("plane {} is not a plane", index));
    }
    return result;
  }

  int leaf_contents(int leaf) const {
    const auto contents = value_at<std::int32_t>(record(kLeafLump, leaf), 0);
    if (contents >= 0) damaged(fmt::format("leaf {} has no contents", leaf));
    return contents;
  }

  void read_nodes() {
    for (const LumpLayout& layout : {kNodeLump, kClipNodeLump}) {
      if (count(layout) > kMaxNodes) damaged(fmt::format("it has over {} {}", kMaxNodes, layout.name));
      const int first = static_cast<int>(bsp_.nodes.size());
      for (int index = 0; index < count(layout); ++index) {
        const auto data = record(layout, index);
        Node node{plane(value_at<std::int32_t>(data, 0))};
        for (int side = 0; side < 2; ++side) {
          const int child = value_at<std::int16_t>(data, 4 + 2 * side);
          if (child >= 0) record(layout, child);
          const bool is_leaf = child < 0 && layout.index == kNodeLump.index;
          node.children[side] = is_leaf ? leaf_contents(-1 - child) : child < 0 ? child : first + child;
        }
        bsp_.nodes.push_back(node);
      }
    }
    extents_.resize(bsp_.nodes.size());
  }

  int head(std::string_view model, int hull) {
    const auto node = value_at<std::int32_t>(model, 36 + 4 * hull);
    if (node < 0) return node;
    // The game takes a hull that starts at the last node for an empty one, and real maps rely on it.
    if (node >= count(hull == 0 ? kNodeLump : kClipNodeLump) - 1) return kEmpty;
    const int index = hull == 0 ? node : count(kNodeLump) + node;
    measure(index, 0);
    return index;
  }

  // A cycle shows up as endless depth.
  Extent measure(int node, int depth) {
    if (node < 0) return {};
    Extent& extent = extents_[node];
    if (depth + extent.depth > kMaxTreeDepth) {
      damaged(fmt::format("a hull's tree loops, or is more than {} nodes deep", kMaxTreeDepth));
    }
    if (extent.size == 0) {
      const Extent front = measure(bsp_.nodes[node].children[0], depth + 1);
      const Extent back = measure(bsp_.nodes[node].children[1], depth + 1);
      extent = {1 + std::max(front.depth, back.depth), 1 + front.size + back.size};
      if (extent.size > kMaxTreeSize)
        damaged(fmt::format("a hull's tree has over {} branches", kMaxTreeSize));
    }
    return extent;
  }

  void read_models() {
    if (count(kModelLump) == 0) damaged("it has no world model");
    for (int index = 0; index < count(kModelLump); ++index) {
      const auto data = record(kModelLump, index);
      bsp_.models.push_back({{vector_at(data, 0), vector_at(data, 12)},
                             {head(data, 0), head(data, 1), head(data, 3)},
                             head(data, 2)});
    }
  }

  void read_visibility() {
    Visibility& visibility = bsp_.visibility;
    for (int index = 0; index < count(kNodeLump); ++index)
      visibility.children.push_back(value_at<std::array<std::int16_t, 2>>(record(kNodeLump, index), 4));
    for (int index = 0; index < count(kLeafLump); ++index) {
      const auto data = record(kLeafLump, index);
      visibility.leaves.push_back({value_at<std::int32_t>(data, 0), value_at<std::int32_t>(data, 4)});
    }
    visibility.rows = lump(kVisibilityLump);
  }

  // A trace descends every brush entity's tree, and any number of them can share one model.
  void check_total_size() const {
    std::int64_t total = 0;
    for (const Entity& entity : parse_entities(bsp_.entities, file_)) {
      const auto name = entity.text("model");
      const double index = name.starts_with('*') ? parse_number(name.substr(1)).value_or(-1) : -1;
      if (index < 0 || index >= count(kModelLump)) continue;
      for (const int node : bsp_.models[static_cast<std::size_t>(index)].heads) {
        total += node < 0 ? 0 : extents_[node].size;
      }
    }
    if (total > kMaxTotalSize)
      damaged(fmt::format("its entities' trees have over {} branches", kMaxTotalSize));
  }

  std::string_view bytes_;
  const std::string& file_;
  bool swapped_ = false;
  Bsp bsp_;
  std::vector<Extent> extents_;
};

}  // namespace

Bsp parse_bsp(std::string_view bytes, const std::string& file) { return BspReader(bytes, file).read(); }

}  // namespace strafeopt::goldsrc
