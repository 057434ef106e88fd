#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <stdexcept>
#include <string>
#include <thread>

namespace jvm_exporter::test {

/// Polls until `done` is true. The deadline only ends a test that has failed, so it is far beyond any honest wait.
inline void WaitUntil(const std::string& what, const std::function<bool()>& done,
                      std::chrono::seconds deadline = std::chrono::seconds(90)) {
  const auto start = std::chrono::steady_clock::now();
  for (std::chrono::milliseconds nap(1); !done(); nap = std::min(nap * 2, std::chrono::milliseconds(50))) {
    if (std::chrono::steady_clock::now() - start > deadline) throw std::runtime_error("gave up waiting for " + what);
    std::this_thread::sleep_for(nap);
  }
}

}  // namespace jvm_exporter::test
