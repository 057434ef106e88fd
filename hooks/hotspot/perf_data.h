#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace jvm_exporter {

/// One counter or string in PerfData. Reading it takes no lock, and is safe inside a GC pause.
class PerfValue {
 public:
  explicit PerfValue(std::span<const std::byte> bytes) : bytes_(bytes) {}

  [[nodiscard]] std::int64_t Long() const noexcept {
    return __atomic_load_n(reinterpret_cast<const std::int64_t*>(bytes_.data()), __ATOMIC_RELAXED);
  }

  /// The bytes up to the first NUL. They can change under the reader, and need not be valid text.
  [[nodiscard]] std::string_view Text() const noexcept;

 private:
  std::span<const std::byte> bytes_;
};

/// An index of HotSpot's PerfData: the JVM's own memory in the agent, or a copy of its file elsewhere. No content can
/// make it read outside that memory or loop. Thread-safe.
class PerfData {
 public:
  /// `memory` must be 8-byte aligned and outlive this object. Counters may change in it, and entries may be added.
  /// Throws std::runtime_error, with the reason, if it is not PerfData or is damaged.
  explicit PerfData(std::span<const std::byte> memory);

  /// For a later copy of the same PerfData, which takes the place of `memory`.
  void MoveTo(std::span<const std::byte> memory);

  /// Both also see entries that were added since the last call, and throw if one of those is damaged.
  [[nodiscard]] std::optional<PerfValue> FindLong(std::string_view name) const { return Find(name, false); }
  [[nodiscard]] std::optional<PerfValue> FindText(std::string_view name) const { return Find(name, true); }

  [[nodiscard]] std::optional<std::int64_t> Long(std::string_view name) const;
  /// Empty if there is no such string.
  [[nodiscard]] std::string_view Text(std::string_view name) const;
  /// A counter of clock ticks, in seconds.
  [[nodiscard]] std::optional<double> Seconds(std::string_view name) const;

 private:
  /// Small, since host mode has one index for each of thousands of JVMs.
  struct Place {
    std::uint32_t hash_of_name;
    std::uint32_t offset;
  };

  std::optional<PerfValue> Find(std::string_view name, bool is_text) const;
  void IndexNewEntries() const;

  std::span<const std::byte> memory_;
  mutable std::mutex mutex_;
  /// By hash.
  mutable std::vector<Place> index_;
  mutable std::int32_t indexed_ = 0;
  mutable std::size_t next_entry_ = 0;
};

}  // namespace jvm_exporter
