#pragma once

#include <cstddef>
#include <cstdlib>
#include <exception>

#include "hooks/source/prepare_to_throw.h"

namespace jvm_exporter {

/// Runs `work` on one of the application's threads, from which nothing may be thrown. Where native memory has run out
/// it does nothing: the JVM's own functions end the process then, and so does a thread's first exception.
void AsAGuest(const auto& work) noexcept {
  constexpr std::size_t kRoom = 64 << 10;
  void* volatile room = std::malloc(kRoom);
  const bool has_room = room != nullptr;
  std::free(room);
  if (!has_room) return;
  PrepareToThrow();
  try {
    work();
  } catch (const std::exception&) {
    return;
  }
}

}  // namespace jvm_exporter
