#pragma once

#include <memory>
#include <mutex>
#include <utility>

namespace jvm_exporter {

/// The latest edition of something that a reload replaces. Each edition is immutable, and has an address of its own for
/// as long as anyone holds it. Thread-safe.
template <typename T>
class Current {
 public:
  void Set(T value) {
    auto edition = std::make_shared<const T>(std::move(value));
    const std::scoped_lock lock(mutex_);
    edition_.swap(edition);
  }

  /// Null before the first.
  [[nodiscard]] std::shared_ptr<const T> Get() const {
    const std::scoped_lock lock(mutex_);
    return edition_;
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const T> edition_;
};

}  // namespace jvm_exporter
