#include "core/sha256.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <stdexcept>

#ifdef _WIN32
#include <windows.h>
// After windows.h, whose types it uses.
#include <bcrypt.h>
#else
#include <openssl/evp.h>
#endif

namespace strafeopt {

std::string sha256(std::string_view bytes) { return sha256_of_parts({&bytes, 1}); }

std::string sha256_of_parts(std::span<const std::string_view> parts) {
  std::array<unsigned char, 32> digest{};
#ifdef _WIN32
  // Debian has no MinGW build of OpenSSL.
  BCRYPT_ALG_HANDLE algorithm = nullptr;
  BCRYPT_HASH_HANDLE hash = nullptr;
  bool done = BCryptOpenAlgorithmProvider(&algorithm, BCRYPT_SHA256_ALGORITHM, nullptr, 0) == 0 &&
              BCryptCreateHash(algorithm, &hash, nullptr, 0, nullptr, 0, 0) == 0;
  for (const std::string_view part : parts) {
    done = done && BCryptHashData(hash, reinterpret_cast<PUCHAR>(const_cast<char*>(part.data())), part.size(),
                                  0) == 0;
  }
  done = done && BCryptFinishHash(hash, digest.data(), digest.size(), 0) == 0;
  BCryptDestroyHash(hash);
  BCryptCloseAlgorithmProvider(algorithm, 0);
#else
  EVP_MD_CTX* const hash = EVP_MD_CTX_new();
  bool done = hash != nullptr && EVP_DigestInit_ex(hash, EVP_sha256(), nullptr) == 1;
  for (const std::string_view part : parts)
    done = done && EVP_DigestUpdate(hash, part.data(), part.size()) == 1;
  done = done && EVP_DigestFinal_ex(hash, digest.data(), nullptr) == 1;
  EVP_MD_CTX_free(hash);
#endif
  if (!done) throw std::runtime_error("the system's library could not compute a SHA-256");
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace strafeopt
