#include "formats/value.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <fmt/ranges.h>
#include <map>
#include "core/file_kind.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "formats/toml_text.hpp"

namespace strafeopt {

struct Value::Document {
  std::filesystem::path path;
  toml::table root;

  // A map's scenario is made up, so it has no lines to point to.
  Location at_line(int line) const { return {path.string(), has_extension(path, ".bsp") ? 0 : line}; }
};

namespace {

constexpr int kScenarioFormat = 1;
constexpr std::uintmax_t kMaxScenarioBytes = 16U << 20U;

const toml::node* as_node(const void* node) { return static_cast<const toml::node*>(node); }

// The key as the table spells it, or in small letters if the table lacks it.
std::string spelling(const toml::table& table, std::string_view key) {
  if (table.contains(key)) return std::string(key);
  std::string wanted = lower_case(key);
  for (const auto& entry : table) {
    if (lower_case(entry.first.str()) == wanted) return std::string(entry.first.str());
  }
  return wanted;
}

// Nothing unless every word is a number in range. A comma may follow each.
std::vector<double> pasted_numbers(std::string_view text) {
  std::vector<double> values;
  for (auto word : words(text)) {
    if (word.ends_with(',')) word.remove_suffix(1);
    const auto value = parse_number(word);
    if (!value || std::abs(*value) > Value::kLargest) return {};
    values.push_back(*value);
  }
  return values;
}

// The text of an override as a TOML value; a bare word is a string.
toml::table parse_override_value(const std::string& text) {
  try {
    return toml::parse(prepare_toml("value = " + text, "--set"));
  } catch (const toml::parse_error&) {
    return toml::table{{"value", text}};
  }
}

toml::node* enter(toml::node& parent, std::string_view key) {
  if (auto* array = parent.as_array()) {
    const double index = parse_number(key).value_or(-1);
    return index >= 0 && index < 1e9 ? array->get(static_cast<std::size_t>(index)) : nullptr;
  }
  auto* table = parent.as_table();
  return table == nullptr ? nullptr : &table->insert(spelling(*table, key), toml::table{}).first->second;
}

void apply_override(toml::table& root, const std::string& setting) {
  const Location where{"--set " + setting};
  const auto equals = setting.find('=');
  const std::string key(trim(std::string_view(setting).substr(0, equals)));
  if (equals == std::string::npos || key.empty()) {
    throw InputError(where, "this is not KEY=VALUE", "write it as in --set game.sv_airaccelerate=100");
  }
  const auto parts = split(key, '.');
  toml::node* parent = &root;
  for (std::size_t i = 0; i + 1 < parts.size() && parent != nullptr; ++i) parent = enter(*parent, parts[i]);
  const toml::node* old = parent == nullptr ? nullptr : enter(*parent, parts.back());
  if (old == nullptr) {
    throw InputError(where, "the scenario has nothing at that key", "number the items of a list from 0");
  }
  // A copied node has no source position, which is how its errors come to name --set.
  const toml::table parsed = parse_override_value(setting.substr(equals + 1));
  parsed.get("value")->visit([&](const auto& value) {
    if (auto* array = parent->as_array()) {
      const auto is_old = [&](const toml::node& item) { return &item == old; };
      array->replace(std::find_if(array->cbegin(), array->cend(), is_old), value);
    } else {
      parent->as_table()->insert_or_assign(spelling(*parent->as_table(), parts.back()), value);
    }
  });
}

}  // namespace

Value Value::load_scenario(const std::filesystem::path& path, const std::vector<std::string>& overrides) {
  return parse_scenario(read_text(path, kMaxScenarioBytes), path, overrides);
}

Value Value::parse_scenario(std::string_view text, const std::filesystem::path& path,
                            const std::vector<std::string>& overrides) {
  expect_kind(text, path.string(), FileKind::scenario);
  auto document = std::make_shared<Document>(Document{path, {}});
  try {
    document->root = toml::parse(prepare_toml(text, path.string()));
  } catch (const toml::parse_error& error) {
    const auto& at = error.source().begin;
    throw InputError({path.string(), static_cast<int>(at.line), static_cast<int>(at.column)},
                     one_line(error.description()), "a scenario is TOML: mend this line");
  }
  for (const auto& setting : overrides) apply_override(document->root, setting);

  Value root;
  root.node_ = static_cast<const toml::node*>(&document->root);
  root.location_ = document->at_line(1);
  root.document_ = std::move(document);
  const Value format = root["format"];
  if (format && !as_node(format.node_)->is_number())
    format.expected("a number", std::to_string(kScenarioFormat));
  if (format && as_node(format.node_)->value<double>() != kScenarioFormat) {
    format.fail(fmt::format("this version reads scenarios of format {} only", kScenarioFormat),
                "upgrade strafeopt, or write format = 1");
  }
  return root;
}

Value Value::child(const void* node, std::string name) const {
  Value result = *this;
  result.node_ = node;
  result.name_ = std::move(name);
  if (node != nullptr) {
    const auto line = static_cast<int>(as_node(node)->source().begin.line);
    result.location_ = line > 0 ? document_->at_line(line) : Location{"--set " + result.name_};
  }
  return result;
}

Value Value::operator[](const std::string& key) const {
  const std::string name = name_.empty() ? key : name_ + "." + key;
  if (node_ == nullptr) return child(nullptr, name);
  if (!as_node(node_)->is_table()) expected("a table", "{ " + key + " = ... }");
  const toml::table& table = *as_node(node_)->as_table();
  return child(table.get(spelling(table, key)), name);
}

void Value::allow_keys(const std::vector<std::string>& keys) const {
  if (node_ == nullptr) return;
  if (!as_node(node_)->is_table()) expected("a table", "{ " + keys.front() + " = ... }");
  for (const auto& entry : *as_node(node_)->as_table()) {
    const std::string key(entry.first.str());
    const Value value = (*this)[key];
    if (std::find(keys.begin(), keys.end(), lower_case(key)) == keys.end()) {
      value.fail(fmt::format("unknown key '{}'", one_line(value.name_)), suggest(key, keys));
    }
    if ((*this)[lower_case(key)].node_ != value.node_) {
      value.fail(fmt::format("'{}' is given twice, in different letter case", value.name_),
                 "keep one of them");
    }
  }
}

void Value::fail(const std::string& problem, const std::string& remedy) const {
  throw InputError(location_, problem, remedy);
}

void Value::expected(const std::string& what, const std::string& example) const {
  const auto key = name_.substr(name_.rfind('.') + 1);
  const bool is_item = parse_number(key).has_value();
  fail(fmt::format("'{}' {} {}", name_, node_ == nullptr ? "is missing; it must be" : "must be", what),
       fmt::format("write, for example, {}{}", is_item ? "" : key + " = ", example));
}

double Value::number(double low, double high) const {
  if (node_ != nullptr && as_node(node_)->is_string() && parse_number(text())) {
    fail(fmt::format("'{}' must be a number, not text", name_), "remove the quotes");
  }
  const auto value =
      node_ != nullptr && as_node(node_)->is_number() ? as_node(node_)->value<double>() : std::nullopt;
  if (!value || !(*value >= low && *value <= high)) {
    expected(fmt::format("a number from {} to {}", low, high),
             fmt::format("{}", std::clamp(10.0, low, high)));
  }
  return *value;
}

int Value::integer(int low, int high) const {
  const double value = number(low, high);
  if (value != std::floor(value)) expected("a whole number", fmt::format("{}", std::ceil(value)));
  return static_cast<int>(value);
}

bool Value::boolean() const {
  if (node_ == nullptr || !as_node(node_)->is_boolean()) expected("true or false", "true");
  return as_node(node_)->as_boolean()->get();
}

std::string Value::text() const {
  if (node_ == nullptr || !as_node(node_)->is_string()) expected("text in quotes", "\"...\"");
  return as_node(node_)->as_string()->get();
}

std::size_t Value::choice(const std::vector<std::string>& names) const {
  const std::string given = text();
  const auto found = std::find(names.begin(), names.end(), lower_case(trim(given)));
  if (found == names.end())
    fail(fmt::format("'{}' cannot be \"{}\"", name_, one_line(given)), suggest(given, names));
  return found - names.begin();
}

std::vector<double> Value::numbers(std::size_t count) const {
  if (node_ != nullptr && as_node(node_)->is_string()) {
    if (auto values = pasted_numbers(text()); values.size() == count) return values;
  }
  if (node_ == nullptr || !as_node(node_)->is_array() || as_node(node_)->as_array()->size() != count) {
    std::string example = "[0";
    for (std::size_t i = 1; i < count; ++i) example += ", 0";
    expected(fmt::format("a list of {} numbers", count), example + "]");
  }
  std::vector<double> values;
  for (const Value& item : items()) values.push_back(item.number());
  return values;
}

Vec3 Value::vector() const {
  const auto parts = numbers(3);
  return r(Vec3{parts[0], parts[1], parts[2]});
}

std::filesystem::path Value::path() const {
  std::string written = text();
  if (written.empty()) return document_->path;
  std::replace(written.begin(), written.end(), '\\', '/');
  if (written.find(":/") == 1 && !std::filesystem::path(written).has_root_name()) {
    fail(fmt::format("'{}' is on a Windows drive, which this system does not have", one_line(written)),
         "copy the file here, and give its path relative to the scenario file");
  }
  return in_any_case((document_->path.parent_path() / written).lexically_normal());
}

std::vector<std::string> Value::keys() const {
  if (node_ == nullptr) return {};
  if (!as_node(node_)->is_table()) expected("a table", "{ ... }");
  std::multimap<toml::source_position, std::string> by_place;
  for (const auto& [key, node] : *as_node(node_)->as_table())
    by_place.emplace(node.source().begin, lower_case(key.str()));
  std::vector<std::string> names;
  for (const auto& entry : by_place) names.push_back(entry.second);
  return names;
}

std::string Value::toml() const {
  if (node_ == nullptr) expected("given", "0");
  const toml::node& node = *as_node(node_);
  if (node.is_string()) return toml_string(text());
  if (node.is_boolean()) return boolean() ? "true" : "false";
  std::vector<std::string> parts;
  if (node.is_table()) {
    for (const std::string& key : keys()) parts.push_back(key + " = " + (*this)[key].toml());
    return fmt::format("{{ {} }}", fmt::join(parts, ", "));
  }
  if (!node.is_array()) return fmt::format("{}", number(-HUGE_VAL, HUGE_VAL));
  for (const Value& item : items()) parts.push_back(item.toml());
  return fmt::format("[{}]", fmt::join(parts, ", "));
}

std::vector<Value> Value::items() const {
  if (node_ == nullptr) return {};
  if (!as_node(node_)->is_array())
    expected("a list", fmt::format("[...], or head each item with [[{}]]", name_));
  std::vector<Value> values;
  for (const toml::node& item : *as_node(node_)->as_array()) {
    values.push_back(child(&item, fmt::format("{}.{}", name_, values.size())));
  }
  return values;
}

}  // namespace strafeopt
