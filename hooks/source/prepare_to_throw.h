#pragma once

#include <exception>

namespace jvm_exporter {

/// For the start of each of our threads. In a library that is loaded at run time, a thread's first exception allocates
/// thread-local storage, and if there is no memory for that, as when the exception is std::bad_alloc, glibc ends the
/// process. This has it allocated now.
inline void PrepareToThrow() noexcept { [[maybe_unused]] const volatile int touched = std::uncaught_exceptions(); }

}  // namespace jvm_exporter
