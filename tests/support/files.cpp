#include "support/files.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <stdexcept>

#include "core/files.hpp"

namespace strafeopt::test {
namespace {

std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return word + "'";
}

}  // namespace

std::filesystem::path project_path(const std::string& relative) {
  return std::filesystem::path(PROJECT_FOLDER) / relative;
}

std::optional<std::filesystem::path> shared_path(const std::string& relative) {
  const auto path = project_path("../shared/" + relative).lexically_normal();
  if (std::filesystem::exists(path)) return path;
  std::cout << "SKIPPED: this test needs ../shared/" << relative << '\n';
  return std::nullopt;
}

std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder,
                                            const std::string& extension) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == extension) files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

Scratch::Scratch() {
  std::string name = (std::filesystem::temp_directory_path() / "strafeopt-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  folder_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::path(const std::string& name) const { return (folder_ / name).string(); }

std::string Scratch::write(const std::string& name, const std::string& content) const {
  std::filesystem::create_directories((folder_ / name).parent_path());
  write_atomically(path(name), content);
  return path(name);
}

std::string program_path() { return PROGRAM_PATH; }

ProgramResult run_program(const std::vector<std::string>& arguments) {
  const Scratch scratch;
  // A solve with no output named writes into its working folder.
  std::string line = "cd " + shell_word(scratch.path("")) + " && " + shell_word(program_path());
  for (const auto& argument : arguments) line += " " + shell_word(argument);
  line += " >" + shell_word(scratch.path("out")) + " 2>" + shell_word(scratch.path("err"));
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_bytes(scratch.path("out")),
          read_bytes(scratch.path("err"))};
}

}  // namespace strafeopt::test
