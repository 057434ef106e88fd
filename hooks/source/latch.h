#pragma once

#include <chrono>

#include "hooks/source/bell.h"

namespace jvm_exporter {

/// Something that happens once. Unlike std::latch, it can be waited for with a deadline.
class Latch {
 public:
  void Open() {
    if (!IsOpen()) bell_.Ring();
  }

  [[nodiscard]] bool IsOpen() const { return bell_.count() != 0; }

  /// Returns whether it is open.
  bool WaitUntil(std::chrono::steady_clock::time_point deadline) const { return bell_.Await(0, deadline); }

 private:
  Bell bell_;
};

}  // namespace jvm_exporter
