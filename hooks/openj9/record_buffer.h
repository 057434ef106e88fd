#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

namespace jvm_exporter {

/// A bounded queue of text, from threads inside a GC pause to one reader at a time.
class RecordBuffer {
 public:
  /// Stands in the text wherever records were dropped. The JVM's records are C strings, so none contains it.
  static constexpr char kGap = '\0';

  explicit RecordBuffer(std::size_t capacity);

  /// Copies all of the record, or drops all of it. Never waits, so it is safe inside a GC pause.
  void Append(std::string_view record) noexcept;

  /// Hands over, in one or two pieces, what had been appended when it was called.
  void Drain(const std::function<void(std::string_view)>& take);

  [[nodiscard]] std::uint64_t dropped_bytes() const noexcept { return dropped_; }

 private:
  bool TryCopy(std::string_view record) noexcept;

  std::size_t capacity_;
  std::unique_ptr<char[]> ring_;
  /// Bytes ever written and read; their remainders are places in the ring.
  std::atomic<std::uint64_t> written_ = 0;
  std::atomic<std::uint64_t> read_ = 0;
  std::atomic<std::uint64_t> dropped_ = 0;
  /// OMR writes under a lock of its own, but does not promise to. A second writer drops its record.
  std::atomic<bool> writing_ = false;
  /// What `dropped_` was at the last gap. Only the writer touches it.
  std::uint64_t marked_ = 0;
};

}  // namespace jvm_exporter
