#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace strafeopt::test {

std::filesystem::path project_path(const std::string& relative);

// A path in the reference data beside the checkout. Without that data, says that the test is skipped.
std::optional<std::filesystem::path> shared_path(const std::string& relative);

// The files of a folder with this extension, sorted.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder,
                                            const std::string& extension);

// A fresh folder that is removed with this object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::string path(const std::string& name) const;
  std::string write(const std::string& name, const std::string& content) const;

 private:
  std::filesystem::path folder_;
};

struct ProgramResult {
  int status = 0;
  std::string out;
  std::string err;
};

std::string program_path();

// Runs the built `strafeopt` as a user would.
ProgramResult run_program(const std::vector<std::string>& arguments);

}  // namespace strafeopt::test
