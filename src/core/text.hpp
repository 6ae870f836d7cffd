#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace strafeopt {

enum class Encoding : char { bytes, utf16_little, utf16_big };

// From the byte-order mark, or from the zeros that UTF-16 puts beside the first two letters.
Encoding encoding_of(std::string_view start);

bool is_utf8(const std::string& text);

// Leaves out half a character at either end.
std::string utf16_to_utf8(std::string_view bytes, Encoding encoding);

// UTF-8, UTF-16 or, failing those, Latin-1 as UTF-8, without a byte-order mark and with "\n" line ends.
std::string decode_text(std::string bytes);

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

// Keeps empty pieces.
std::vector<std::string_view> split(std::string_view text, char separator);

// The pieces between runs of white space.
std::vector<std::string_view> words(std::string_view text);

// The whole text as a finite number, in any locale.
std::optional<double> parse_number(std::string_view text);

// A remedy for a misspelt word: the nearest known one if any is near, else all of them.
std::string suggest(std::string_view word, std::span<const std::string> known);

// Text from a file made safe for one line of a terminal or a script: control characters become spaces.
std::string one_line(std::string_view text);

}  // namespace strafeopt
