#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>

namespace jvm_exporter {

/// A short list that one thread at a time adds to while others, a GC hook among them, read it without a lock.
template <typename T, std::size_t kCapacity>
class AppendOnly {
 public:
  /// Returns the item's index. Throws if the list is full.
  std::size_t Add(std::unique_ptr<T> item) {
    const std::size_t index = size_;
    if (index == kCapacity) throw std::length_error("the JVM has more pools or collectors than the exporter can hold");
    items_[index] = std::move(item);
    size_ = index + 1;
    return index;
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_.load(std::memory_order_acquire); }
  T& operator[](std::size_t index) const noexcept { return *items_[index]; }
  [[nodiscard]] std::span<const std::unique_ptr<T>> all() const noexcept { return std::span(items_).first(size()); }

 private:
  std::array<std::unique_ptr<T>, kCapacity> items_;
  std::atomic<std::size_t> size_ = 0;
};

}  // namespace jvm_exporter
