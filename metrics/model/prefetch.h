#pragma once

#include <cstddef>

namespace jvm_exporter {

/// Has the processor fetch all of an object at once. A GC hook finds the caches cold, and would else wait for one line
/// after another.
template <typename T>
void Prefetch(const T& object) noexcept {
  constexpr std::size_t kLine = 64;
  const auto* bytes = reinterpret_cast<const char*>(&object);
  for (std::size_t at = 0; at < sizeof(T); at += kLine) __builtin_prefetch(bytes + at);
}

}  // namespace jvm_exporter
