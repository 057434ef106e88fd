// Lets the library, which is linked against glibc, load under musl too. musl's loader answers to glibc's file names and
// ignores symbol versions, so what is left is the few things of glibc's own that GCC's runtime uses. These definitions
// are private to the library. tests/jvm/musl_test.cc says when one is missing.

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sys/auxv.h>

#include <chrono>
#include <clocale>
#include <cstdint>
#include <ctime>
#include <span>

#include "hooks/process/clocks.h"

namespace {

/// Null under musl.
template <typename Function>
Function* OfGlibc(const char* name) {
  return dlsym(RTLD_DEFAULT, "gnu_get_libc_version") != nullptr ? reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name))
                                                                : nullptr;
}

template <typename Entry>
const Entry* TableOf(const char* name) {
  return *reinterpret_cast<const Entry** (*)()>(dlsym(RTLD_DEFAULT, name))();
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name)
extern "C" {

char __libc_single_threaded = 0;

/// Where this is missing, a runtime that was built for an old glibc takes no locks.
int __pthread_key_create(pthread_key_t* key, void (*destroy)(void*)) { return pthread_key_create(key, destroy); }

std::size_t __strftime_l(char* out, std::size_t size, const char* format, const tm* time, locale_t locale) {
  return strftime_l(out, size, format, time, locale);
}

/// libstdc++ asks for "C", and reads its tables of characters out of glibc's struct. To musl, whose own struct is the
/// first few pointers of that, null ones mean "C".
locale_t __newlocale(int mask, const char* name, locale_t base) {
  if (auto* const own = OfGlibc<decltype(newlocale)>("newlocale")) return own(mask, name, base);
  static __locale_struct plain{.__ctype_b = TableOf<unsigned short>("__ctype_b_loc"),
                               .__ctype_tolower = TableOf<int>("__ctype_tolower_loc"),
                               .__ctype_toupper = TableOf<int>("__ctype_toupper_loc")};
  return &plain;
}

#ifdef __aarch64__
unsigned long __getauxval(unsigned long type) { return getauxval(type); }
#endif

#if __GLIBC_PREREQ(2, 30)
int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                           const timespec* deadline) {
  static auto* const own = OfGlibc<decltype(pthread_cond_clockwait)>("pthread_cond_clockwait");
  if (own != nullptr) return own(condition, mutex, clock, deadline);
  const std::chrono::nanoseconds due = std::chrono::seconds(deadline->tv_sec) +
                                       std::chrono::nanoseconds(deadline->tv_nsec) - *jvm_exporter::ReadClock(clock) +
                                       *jvm_exporter::ReadClock(CLOCK_REALTIME);
  const timespec on_the_wall{.tv_sec = due.count() / std::nano::den, .tv_nsec = due.count() % std::nano::den};
  return pthread_cond_timedwait(condition, mutex, &on_the_wall);
}
#endif

#if __GLIBC_PREREQ(2, 35)
/// For the unwinder, which wants only the table of frames.
int _dl_find_object(void* address, dl_find_object* found) noexcept {
  *found = {.dlfo_map_start = address};
  const auto look = [](dl_phdr_info* library, std::size_t /*size*/, void* data) {
    auto& result = *static_cast<dl_find_object*>(data);
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(result.dlfo_map_start) - library->dlpi_addr;
    bool has_it = false;
    result.dlfo_eh_frame = nullptr;
    for (const auto& segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
      has_it = has_it || (segment.p_type == PT_LOAD && offset - segment.p_vaddr < segment.p_memsz);
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      if (segment.p_type == PT_GNU_EH_FRAME)
        result.dlfo_eh_frame = reinterpret_cast<void*>(library->dlpi_addr + segment.p_vaddr);
    }
    return has_it ? 1 : 0;
  };
  return dl_iterate_phdr(look, found) == 1 ? 0 : -1;
}
#endif
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name)
