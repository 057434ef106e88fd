#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <optional>
#include <thread>
#include <type_traits>

namespace jvm_exporter {

/// A small struct that one thread stores without ever waiting, and that any thread loads whole.
template <typename T>
  requires std::is_trivially_copyable_v<T>
class SeqLock {
 public:
  /// Safe inside a GC pause.
  void Store(const T& value) noexcept {
    Words words{};
    std::memcpy(words.data(), &value, sizeof(T));
    const std::uint64_t version = version_.load(std::memory_order_relaxed);
    version_.store(version + 1, std::memory_order_relaxed);
    for (std::size_t i = 0; i < words.size(); ++i) words_[i].store(words[i], std::memory_order_release);
    version_.store(version + 2, std::memory_order_release);
  }

  /// Nothing before the first store. Waits out a store in progress, so a GC hook may load only what it stores itself.
  [[nodiscard]] std::optional<T> Load() const noexcept {
    for (;; std::this_thread::yield()) {
      const std::uint64_t version = version_.load(std::memory_order_acquire);
      if (version == 0) return std::nullopt;
      Words words{};
      for (std::size_t i = 0; i < words.size(); ++i) words[i] = words_[i].load(std::memory_order_acquire);
      if (version % 2 != 0 || version != version_.load(std::memory_order_relaxed)) continue;
      T value;
      std::memcpy(static_cast<void*>(&value), words.data(), sizeof(T));
      return value;
    }
  }

 private:
  static constexpr std::size_t kWords = (sizeof(T) + sizeof(std::uint64_t) - 1) / sizeof(std::uint64_t);
  using Words = std::array<std::uint64_t, kWords>;

  std::atomic<std::uint64_t> version_ = 0;
  std::array<std::atomic<std::uint64_t>, kWords> words_{};
};

}  // namespace jvm_exporter
