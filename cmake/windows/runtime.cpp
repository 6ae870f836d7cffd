// Replaces, through the linker's --wrap, the functions in which MinGW's runtime for GCC 12 goes wrong.

#include <pthread.h>
#include <windows.h>

#include <bit>
#include <cerrno>
#include <cmath>
#include <cwchar>

namespace {

struct Cleanup {
  void (*destroy)(void*);
  void* object;
  Cleanup* next;
};

void run_cleanups(void* list) {
  for (auto* cleanup = static_cast<Cleanup*>(list); cleanup != nullptr;) {
    const Cleanup current = *cleanup;
    delete cleanup;
    current.destroy(current.object);
    cleanup = current.next;
  }
}

pthread_key_t cleanups;

// Keys are cleaned up in the order of their making, so this one must be the first.
[[gnu::constructor(101)]] void make_cleanup_key() { pthread_key_create(&cleanups, run_cleanups); }

// The processor's sine knows pi to 66 bits, too few for the cosine of a right angle to come out as on Linux.
// So whole quarter turns are taken off here, in three parts, of which the first two multiply exactly.
double sine_after_quarters(double angle, int quarters) {
  constexpr long double kQuarter[] = {0x1.921FB544p0L, 0x42D18469p-64L, 0x898CC51701B839A2p-128L};
  const long double whole = std::abs(angle) < 1e9 ? std::round(angle / kQuarter[0]) : 0;
  long double rest = angle;
  if (whole != 0) rest = rest - whole * kQuarter[0] - whole * kQuarter[1] - whole * kQuarter[2];
  quarters += static_cast<int>(whole);
  const long double value = (quarters & 1) != 0 ? std::cos(rest) : std::sin(rest);
  return static_cast<double>((quarters & 2) != 0 ? -value : value);
}

}  // namespace

extern "C" double __wrap_sin(double angle) { return sine_after_quarters(angle, 0); }
extern "C" double __wrap_cos(double angle) { return sine_after_quarters(angle, 1); }
extern "C" void __wrap_sincos(double angle, double* sine, double* cosine) {
  *sine = __wrap_sin(angle);
  *cosine = __wrap_cos(angle);
}

// The original runs a thread_local's destructor after freeing its storage.
extern "C" int __wrap___cxa_thread_atexit(void (*destroy)(void*), void* object, void* /*library*/) {
  auto* earlier = static_cast<Cleanup*>(pthread_getspecific(cleanups));
  return pthread_setspecific(cleanups, new Cleanup{destroy, object, earlier});
}

// std::filesystem::path writes narrow text as UTF-8, but reads it through this, a byte to a letter.
extern "C" std::size_t __wrap_mbrtowc(wchar_t* letter, const char* text, std::size_t size,
                                      std::mbstate_t* /*state*/) {
  if (text == nullptr) return 0;
  if (size == 0) return static_cast<std::size_t>(-2);
  const int length = *text >= 0 ? 1 : std::countl_one(static_cast<unsigned char>(*text));
  wchar_t wide = 0;
  if (static_cast<std::size_t>(length) > size ||
      MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, length, &wide, 1) != 1) {
    errno = EILSEQ;
    return static_cast<std::size_t>(-1);
  }
  if (letter != nullptr) *letter = wide;
  return wide == 0 ? 0 : length;
}
