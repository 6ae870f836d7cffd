#pragma once

#include <string>

#include "core/error.hpp"

namespace strafeopt::test {

// The message of the InputError that `read` throws.
template <class Read>
std::string refusal_of(Read read) {
  try {
    read();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace strafeopt::test
