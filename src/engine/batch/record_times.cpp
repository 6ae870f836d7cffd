#include "engine/batch/record_times.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/files.hpp"
#include "core/text.hpp"
#include "formats/csv.hpp"

namespace strafeopt::batch {
namespace {

std::string record_key(std::string_view name) {
  std::string key = lower_case(name);
  for (const std::string_view extension : {".bsp", ".toml"}) {
    if (key.ends_with(extension)) key.resize(key.size() - extension.size());
  }
  return key;
}

// M:SS.SS, as the kz lists have it, or H:MM:SS.SS.
std::optional<double> parse_clock_time(std::string text) {
  std::replace(text.begin(), text.end(), ',', '.');
  const auto parts = split(text, ':');
  // 1:24:37 may mean hundredths.
  const bool is_ambiguous =
      parts.size() == 3 && text.find('.') == std::string::npos && parse_number(parts[0]) != 0.0;
  if (parts.size() > 3 || is_ambiguous) return std::nullopt;
  double seconds = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const double part = parse_number(parts[i]).value_or(-1);
    if (part < 0 || (i > 0 && part >= 60) || (i + 1 < parts.size() && part != std::floor(part)))
      return std::nullopt;
    seconds = 60 * seconds + part;
  }
  // The same number as if it were written in seconds.
  return std::round(seconds * 1e6) / 1e6;
}

double record_seconds(const CsvReader& csv, std::size_t column) {
  const std::string text(csv.text(column));
  const double seconds =
      text.find(':') == std::string::npos ? csv.number(column) : parse_clock_time(text).value_or(0);
  if (seconds > 0) return seconds;
  throw InputError(csv.location(), fmt::format("'record' is \"{}\"", one_line(text.substr(0, 40))),
                   "write a time above 0, as in 84.67 or 1:24.67, or leave the cell empty");
}

}  // namespace

RecordTimes::RecordTimes(const std::string& file) {
  const std::string text = read_text(file);
  CsvReader csv(text, file, {"record"});
  const std::size_t names =
      csv.column(!csv.find_column("map") && csv.find_column("course") ? "course" : "map");
  const std::size_t times = csv.column("record");
  while (csv.next_row()) {
    if (csv.text(times).empty() || csv.text(times) == "-") continue;
    const double seconds = record_seconds(csv, times);
    if (seconds_.emplace(record_key(csv.text(names)), seconds).first->second != seconds) {
      throw InputError(csv.location(),
                       fmt::format("'{}' has another record further up", one_line(csv.text(names))),
                       "keep one row for each map");
    }
  }
}

std::optional<double> RecordTimes::of(std::string_view scenario) const {
  for (std::string key = record_key(scenario);; key.erase(0, key.find('/') + 1)) {
    if (const auto found = seconds_.find(key); found != seconds_.end()) return found->second;
    if (key.find('/') == std::string::npos) return std::nullopt;
  }
}

}  // namespace strafeopt::batch
