#pragma once

#include <stdexcept>
#include <string>

namespace strafeopt {

// A place in the user's input. Lines and columns count from 1; 0 means the file as a whole.
struct Location {
  std::string file;
  int line = 0;
  int column = 0;

  std::string text() const;
};

// Input that the user can mend. The program reports it and exits with status 2.
class InputError : public std::runtime_error {
 public:
  InputError(const Location& where, const std::string& problem, const std::string& remedy);
};

}  // namespace strafeopt
