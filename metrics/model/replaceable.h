#pragma once

#include <atomic>
#include <memory>
#include <thread>
#include <utility>

namespace jvm_exporter {

/// A value that one thread at a time replaces while others, a GC hook among them, use it without waiting.
template <typename T>
class Replaceable {
 public:
  /// Calls `use` with the value, if there is one. `use` must be brief, and neither block nor throw.
  void Use(const auto& use) const noexcept {
    if (current_.load(std::memory_order_relaxed) == nullptr) return;
    ++users_;
    if (const T* value = current_) use(*value);
    --users_;
  }

  /// Once it returns, nobody is using the previous value.
  void Replace(std::unique_ptr<const T> next) noexcept {
    current_ = next.get();
    while (users_ != 0) std::this_thread::yield();
    owned_ = std::move(next);
  }

 private:
  std::unique_ptr<const T> owned_;
  std::atomic<const T*> current_ = nullptr;
  mutable std::atomic<int> users_ = 0;
};

}  // namespace jvm_exporter
