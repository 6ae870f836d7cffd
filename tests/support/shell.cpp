#include "support/shell.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <iostream>

#include "core/files.hpp"

namespace strafeopt::test {

ProgramResult run_shell(const std::string& script, const std::vector<std::string>& arguments) {
  const Scratch scratch;
  std::vector<std::string> line{"bash",
                                "-c",
                                "strafeopt=$1; exec >\"$2\" 2>\"$3\" </dev/null; shift 3\n" + script,
                                "bash",
                                program_path(),
                                scratch.path("out"),
                                scratch.path("err")};
  line.insert(line.end(), arguments.begin(), arguments.end());
  std::vector<char*> pointers(line.size() + 1);
  for (std::size_t i = 0; i < line.size(); ++i) pointers[i] = line[i].data();
  pid_t child = 0;
  int status = -1;
  if (posix_spawnp(&child, "bash", nullptr, nullptr, pointers.data(), environ) == 0)
    waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_bytes(scratch.path("out")),
          read_bytes(scratch.path("err"))};
}

bool has_program(const std::string& name) {
  const bool found = run_shell("command -v \"$1\"", {name}).status == 0;
  if (!found) std::cout << "SKIPPED: this test needs " << name << '\n';
  return found;
}

}  // namespace strafeopt::test
