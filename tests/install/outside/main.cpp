// Solves a scenario with the installed library, and prints the script.

#include <cstdio>

#include "engine/problem.hpp"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  strafeopt::SolveOptions options;
  options.search.effort = strafeopt::search::Effort::quick;
  std::fputs(strafeopt::load_problem(argv[1])->solve(options).script.c_str(), stdout);
}
