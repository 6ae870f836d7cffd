#include "core/text.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/endian/conversion.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <charconv>
#include <cmath>
#include <locale>
#include <numeric>

namespace strafeopt {
namespace {

using boost::locale::conv::utf_to_utf;

constexpr auto kIsWhiteSpace = [](char letter) {
  return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
};

// Latin-1 is the first 256 code points.
std::string from_latin1(std::string_view bytes) {
  const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
  return utf_to_utf<char>(std::u16string(first, first + bytes.size()));
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

Encoding encoding_of(std::string_view start) {
  const auto has_zeros_from = [&](std::size_t at) {
    return start.size() >= 4 && start[at] == 0 && start[at + 2] == 0 && start[1 - at] != 0 &&
           start[3 - at] != 0;
  };
  if (start.starts_with("\xFF\xFE") || has_zeros_from(1)) return Encoding::utf16_little;
  if (start.starts_with("\xFE\xFF") || has_zeros_from(0)) return Encoding::utf16_big;
  return Encoding::bytes;
}

// The conversion leaves out what is not UTF-8.
bool is_utf8(const std::string& text) { return utf_to_utf<char>(text).size() == text.size(); }

std::string utf16_to_utf8(std::string_view bytes, Encoding encoding) {
  const auto load =
      encoding == Encoding::utf16_big ? boost::endian::load_big_u16 : boost::endian::load_little_u16;
  std::u16string units;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2)
    units.push_back(load(reinterpret_cast<const unsigned char*>(&bytes[at])));
  return utf_to_utf<char>(units);
}

std::string decode_text(std::string bytes) {
  const Encoding encoding = encoding_of(bytes);
  if (encoding != Encoding::bytes) bytes = utf16_to_utf8(bytes, encoding);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  if (!is_utf8(bytes)) bytes = from_latin1(bytes);
  boost::replace_all(bytes, "\r\n", "\n");
  std::replace(bytes.begin(), bytes.end(), '\r', '\n');
  return bytes;
}

std::string_view trim(std::string_view text) { return boost::trim_copy_if(text, kIsWhiteSpace); }

std::string lower_case(std::string_view text) {
  std::string result(text);
  std::use_facet<std::ctype<char>>(std::locale::classic())
      .tolower(result.data(), result.data() + result.size());
  return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  boost::split(pieces, text, [separator](char letter) { return letter == separator; });
  return pieces;
}

std::vector<std::string_view> words(std::string_view text) {
  std::vector<std::string_view> pieces;
  if (text = trim(text); !text.empty()) boost::split(pieces, text, kIsWhiteSpace, boost::token_compress_on);
  return pieces;
}

std::optional<double> parse_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string suggest(std::string_view word, std::span<const std::string> known) {
  const std::string wanted = lower_case(word.substr(0, 64));
  const std::string* nearest = nullptr;
  std::size_t least = wanted.size() / 2 + 2;
  std::string all;
  for (const auto& candidate : known) {
    all += (all.empty() ? "" : ", ") + candidate;
    if (const auto distance = edit_distance(wanted, candidate); distance < least) {
      least = distance;
      nearest = &candidate;
    }
  }
  return nearest != nullptr ? "did you mean '" + *nearest + "'?" : "use one of: " + all;
}

std::string one_line(std::string_view text) {
  std::string result(text);
  std::replace_if(
      result.begin(), result.end(), [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, ' ');
  // U+0080 to U+009F.
  for (auto at = result.find('\xC2'); at != std::string::npos; at = result.find('\xC2', at + 1)) {
    if ((result[at + 1] & 0xE0) == 0x80) result[at] = result[at + 1] = ' ';
  }
  return result;
}

}  // namespace strafeopt
