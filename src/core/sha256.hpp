#pragma once

#include <span>
#include <string>
#include <string_view>

namespace strafeopt {

// In hexadecimal, as `sha256sum` prints it.
std::string sha256(std::string_view bytes);
// Of the parts joined.
std::string sha256_of_parts(std::span<const std::string_view> parts);

}  // namespace strafeopt
