#include "cli/arguments.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "core/text.hpp"
#include "formats/toml_text.hpp"

namespace strafeopt::cli {

void Arguments::positional(const std::string& name, std::string& value, const std::string& help) {
  app_.add_option(name, value, help)->required()->type_name("");
}

void Arguments::positionals(const std::string& name, std::vector<std::string>& values,
                            const std::string& help, bool required) {
  app_.add_option(name, values, help)->required(required)->type_name("");
}

void Arguments::flag(const std::string& name, bool& value, const std::string& help) {
  app_.add_flag(name, value, help);
}

void Arguments::text(const std::string& name, const std::string& placeholder, std::string& value,
                     const std::string& help, bool required) {
  app_.add_option(name, value, help)->type_name(placeholder)->required(required);
}

void Arguments::repeated(const std::string& name, const std::string& placeholder,
                         std::vector<std::string>& values, const std::string& help) {
  const auto append = [&values](const std::string& value) { values.push_back(value); };
  app_.add_option(name, help)->type_name(placeholder)->take_all()->each(append);
}

void Arguments::choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
                       const std::string& help) {
  auto* option = app_.add_option(name, value, help)->check(CLI::IsMember(choices))->type_name("");
  option->required(!name.starts_with('-'))->capture_default_str();
}

void Arguments::override_choice(const std::string& name, const std::string& key,
                                const std::vector<std::string>& choices, std::vector<std::string>& overrides,
                                const std::string& help) {
  const auto append = [&overrides, key](const std::string& value) {
    overrides.push_back(fmt::format("{}=\"{}\"", key, value));
  };
  app_.add_option_function<std::string>(name, append, help)->check(CLI::IsMember(choices))->type_name("");
}

void Arguments::override_flag(const std::string& name, const std::string& key,
                              std::vector<std::string>& overrides, const std::string& help) {
  app_.add_flag_callback(
      name, [&overrides, key] { overrides.push_back(key + "=true"); }, help);
}

void Arguments::override_text(const std::string& name, const std::string& placeholder, const std::string& key,
                              bool is_list, std::vector<std::string>& overrides, const std::string& help) {
  const auto append = [&overrides, key, is_list](const std::string& value) {
    std::string list;
    for (const std::string_view item : split(value, ',')) {
      if (!trim(item).empty()) list += toml_string(trim(item)) + ',';
    }
    overrides.push_back(key + '=' + (is_list ? '[' + list + ']' : toml_string(value)));
  };
  app_.add_option_function<std::string>(name, append, help)->type_name(placeholder);
}

void Arguments::override_seconds(const std::string& name, const std::string& key,
                                 std::vector<std::string>& overrides, const std::string& help) {
  const auto append = [&overrides, key](const double& seconds) {
    overrides.push_back(fmt::format("{}={}", key, seconds));
  };
  app_.add_option_function<double>(name, append, help)->type_name("SECONDS");
}

void Arguments::number(const std::string& name, std::optional<double>& value, double low, double high,
                       const std::string& help) {
  const auto store = [&value, name, low, high](const double& given) {
    if (!(given >= low && given <= high)) {
      throw CLI::ValidationError(name, fmt::format("give a number from {} to {}", low, high));
    }
    value = given;
  };
  app_.add_option_function<double>(name, store, help)->type_name("NUMBER");
}

void Arguments::integer(const std::string& name, std::int64_t& value, std::int64_t low, std::int64_t high,
                        const std::string& help) {
  app_.add_option(name, value, help)->check(CLI::Range(low, high).description(""))->type_name("N");
}

}  // namespace strafeopt::cli
