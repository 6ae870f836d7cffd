#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/vec3.hpp"

namespace strafeopt {

// A value of a scenario file, read with checks whose errors name the file, the line and the remedy.
class Value {
 public:
  // Reads a TOML file and applies overrides of the form KEY=VALUE. Checks `format`.
  static Value load_scenario(const std::filesystem::path& path,
                             const std::vector<std::string>& overrides = {});
  // The same for text that is to be treated as the content of `path`.
  static Value parse_scenario(std::string_view text, const std::filesystem::path& path,
                              const std::vector<std::string>& overrides = {});

  // A key of a table, in any letter case. It may be absent; so may the table.
  Value operator[](const std::string& key) const;
  explicit operator bool() const { return node_ != nullptr; }
  // Refuses any other key, suggesting the nearest of these.
  void allow_keys(const std::vector<std::string>& keys) const;

  // Each of these refuses a value that is absent, of another type, or out of range.
  double number(double low = -kLargest, double high = kLargest) const;
  int integer(int low, int high) const;
  bool boolean() const;
  std::string text() const;
  // The index of the value among `names`.
  std::size_t choice(const std::vector<std::string>& names) const;
  // A list, or text with spaces between the numbers, as the game prints a position.
  std::vector<double> numbers(std::size_t count) const;
  // Three numbers, rounded to floats.
  Vec3 vector() const;
  // A path relative to the scenario file, with either kind of slash and in any letter case. An empty one is
  // that file itself, which lets a map stand for its own scenario whatever bytes its name has.
  std::filesystem::path path() const;
  // An array's elements; none if it is absent.
  std::vector<Value> items() const;
  // A table's keys, in small letters and in the file's order; none if it is absent.
  std::vector<std::string> keys() const;
  // The value as TOML, on one line.
  std::string toml() const;

  double number_or(double fallback, double low = -kLargest, double high = kLargest) const {
    return *this ? number(low, high) : fallback;
  }
  int integer_or(int fallback, int low, int high) const { return *this ? integer(low, high) : fallback; }
  bool boolean_or(bool fallback) const { return *this ? boolean() : fallback; }

  // For an absent value, the place of the nearest table around it.
  const Location& location() const { return location_; }
  // The dotted key.
  const std::string& name() const { return name_; }
  [[noreturn]] void fail(const std::string& problem, const std::string& remedy) const;

  static constexpr double kLargest = 1e6;

 private:
  struct Document;

  Value child(const void* node, std::string name) const;
  [[noreturn]] void expected(const std::string& what, const std::string& example) const;

  std::shared_ptr<const Document> document_;
  // A toml::node, hidden so that users of this header need not compile the parser's.
  const void* node_ = nullptr;
  std::string name_;
  Location location_;
};

}  // namespace strafeopt
