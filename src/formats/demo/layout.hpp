#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

// What the reader and the writer of demos share.
namespace strafeopt::goldsrc {

static_assert(std::endian::native == std::endian::little, "a demo's numbers are copied as they lie");

inline constexpr std::size_t kDemoHeaderBytes = 544;
inline constexpr std::size_t kFrameBytes = 468;
inline constexpr int kDemoProtocol = 5;
inline constexpr int kNetworkProtocol = 48;

enum RecordKind : std::uint8_t {
  kLoadingFrame = 0,
  kRunFrame = 1,
  kRunStart = 2,
  kViewRecord = 4,
  kSectionEnd = 5,
  kSound = 8,
  kClientData = 9
};

// Servers' bots show a command's angles, so a demo written here has the calm view there. The true angles and
// moves follow this mark, in the command's impact fields, which nothing plays back.
inline constexpr std::size_t kExactMarkOffset = 272;
inline constexpr std::uint32_t kExactMark = 0x54504F53;
struct ExactAim {
  std::int32_t pitch;
  std::uint16_t yaw;
  std::int16_t forward;
  std::int16_t side;
  std::int16_t unused;
};

}  // namespace strafeopt::goldsrc
