#include "goldsrc/game/world/entity_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/error.hpp"
#include "core/text.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr std::size_t kMaxEntities = 1 << 18;
constexpr std::size_t kMaxEntityBytes = 32U << 20U;

class EntityReader {
 public:
  EntityReader(std::string_view text, const std::string& file)
      : text_(text.substr(0, text.find('\0'))), file_(file) {}

  std::vector<Entity> read() {
    std::vector<Entity> entities;
    while (next() != '\0') {
      if (entities.size() == kMaxEntities || text_.size() > kMaxEntityBytes) {
        throw InputError({file_},
                         fmt::format("the map is past the limit of {} entities, or {} MB of them",
                                     kMaxEntities, kMaxEntityBytes >> 20U),
                         "remove those far from the route");
      }
      expect('{');
      entities.push_back(read_block());
    }
    return entities;
  }

 private:
  Entity read_block() {
    Entity entity;
    while (next() != '}') {
      const std::string key(trim(quoted()));
      entity.keys[key] = entity.pairs.emplace_back(key, quoted()).second;
      // The two keys set one field, so the later wins.
      if (key == "angles") entity.keys.erase("angle");
    }
    ++at_;
    return entity;
  }

  // The next letter that is neither white space nor a comment.
  char next() {
    while (at_ < text_.size()) {
      if (text_.substr(at_, 2) == "//") {
        at_ = std::min(text_.find('\n', at_), text_.size());
      } else if (static_cast<unsigned char>(text_[at_]) <= ' ') {
        ++at_;
      } else {
        return text_[at_];
      }
    }
    return '\0';
  }

  void expect(char wanted) {
    if (next() != wanted) {
      const auto line = 1 + std::count(text_.begin(), text_.begin() + at_, '\n');
      throw InputError({file_},
                       fmt::format("the map is damaged: line {} of its entities lacks a {}", line, wanted),
                       "mend the entities with ripent, or copy the map again");
    }
    ++at_;
  }

  std::string_view quoted() {
    expect('"');
    const std::size_t first = at_;
    at_ = std::min(text_.find('"', at_), text_.size());
    const auto value = text_.substr(first, at_ - first);
    expect('"');
    return value;
  }

  std::string_view text_;
  const std::string& file_;
  std::size_t at_ = 0;
};

}  // namespace

double leading_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return std::abs(value) <= 1e9 ? r(value) : 0;
}

std::string_view Entity::text(std::string_view key) const {
  const auto found = keys.find(key);
  return found == keys.end() ? std::string_view() : found->second;
}

double Entity::number(std::string_view key) const { return leading_number(text(key)); }

Vec3f Entity::vector(std::string_view key) const {
  const auto parts = words(text(key));
  Vec3 result;
  for (int axis = 0; axis < 3 && axis < std::ssize(parts); ++axis) result[axis] = leading_number(parts[axis]);
  return r(result);
}

bool Entity::has_flag(int flag) const { return (static_cast<int>(number("spawnflags")) & flag) != 0; }

Vec3f Entity::angles() const {
  if (!keys.contains("angle")) return vector("angles");
  const double angle = number("angle");
  if (angle < 0) return {angle == -1 ? -90.0F : 90.0F, 0, 0};
  return r(Vec3{0, angle, 0});
}

std::vector<Entity> parse_entities(std::string_view text, const std::string& file) {
  return EntityReader(text, file).read();
}

}  // namespace strafeopt::goldsrc
