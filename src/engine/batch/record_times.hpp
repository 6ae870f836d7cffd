#pragma once

#include <map>
#include <optional>
#include <string>

namespace strafeopt::batch {

// The times to beat: a table with the columns `map`, or `course`, and `record`.
class RecordTimes {
 public:
  RecordTimes() = default;
  // Throws InputError.
  explicit RecordTimes(const std::string& file);

  // In seconds. Letter case, an extension, and any folders that the table leaves out do not count.
  std::optional<double> of(std::string_view scenario) const;

 private:
  std::map<std::string, double> seconds_;
};

}  // namespace strafeopt::batch
