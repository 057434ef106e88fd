#include "hooks/openj9/record_buffer.h"

#include <algorithm>

namespace jvm_exporter {

RecordBuffer::RecordBuffer(std::size_t capacity)
    : capacity_(capacity), ring_(std::make_unique_for_overwrite<char[]>(capacity)) {}

void RecordBuffer::Append(std::string_view record) noexcept {
  bool copied = false;
  if (!writing_.exchange(true)) {
    copied = TryCopy(record);
    writing_ = false;
  }
  if (!copied) dropped_ += record.size();
}

bool RecordBuffer::TryCopy(std::string_view record) noexcept {
  const std::uint64_t dropped = dropped_;
  const bool after_gap = dropped != marked_;
  std::uint64_t end = written_;
  if (record.size() + (after_gap ? 1 : 0) > capacity_ - (end - read_)) return false;
  if (after_gap) ring_[end++ % capacity_] = kGap;
  marked_ = dropped;
  const std::size_t before_wrap = record.copy(&ring_[end % capacity_], capacity_ - end % capacity_);
  record.copy(ring_.get(), record.size(), before_wrap);
  written_ = end + record.size();
  return true;
}

void RecordBuffer::Drain(const std::function<void(std::string_view)>& take) {
  const std::uint64_t end = written_;
  for (std::uint64_t start = read_; start < end;) {
    const std::size_t length = std::min<std::uint64_t>(end - start, capacity_ - start % capacity_);
    const std::string_view piece(&ring_[start % capacity_], length);
    start += length;
    try {
      take(piece);
    } catch (...) {
      // Part of it may have been counted, so it must not be handed over again.
      read_ = start;
      throw;
    }
    read_ = start;
  }
}

}  // namespace jvm_exporter
