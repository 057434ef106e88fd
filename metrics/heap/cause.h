#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace jvm_exporter {

/// Why a pause happened. The table is fixed so that a hook finds its counters ready and the label stays bounded.
class Cause {
 public:
  static constexpr auto kNames = std::to_array<std::string_view>({
      "other",
      // HotSpot's own names, from JDK 8 to 25.
      "Allocation Failure",
      "Allocation Rate",
      "Allocation Stall",
      "CMS Concurrent Mark",
      "CMS Final Remark",
      "CMS Generation Full",
      "CMS Initial Mark",
      "CodeCache GC Aggressive",
      "CodeCache GC Threshold",
      "Concurrent GC",
      "Diagnostic Command",
      "Ergonomics",
      "Full GC for -Xshare:dump",
      "G1 Compaction Pause",
      "G1 Evacuation Pause",
      "G1 Humongous Allocation",
      "G1 Periodic Collection",
      "G1 Preventive Collection",
      "GCLocker Initiated GC",
      "Heap Dump Initiated GC",
      "Heap Inspection Initiated GC",
      "High Usage",
      "JvmtiEnv ForceGarbageCollection",
      "Last ditch collection",
      "Metadata GC Clear Soft References",
      "Metadata GC Threshold",
      "Old Generation Expanded On Last Scavenge",
      "Old Generation Too Full To Scavenge",
      "Proactive",
      "Stopping VM",
      "System.gc()",
      "Tenured Generation Full",
      "Timer",
      "Upgrade To Full GC",
      "Warmup",
      // Ours, for what the JVM leaves unnamed.
      "Allocation Failure (Degenerated or Full)",
      "Concurrent Mode Failure",
      "G1 Concurrent Cycle",
  });

  /// `other`.
  constexpr Cause() = default;

  /// The cause of that name, or `other`.
  constexpr explicit Cause(std::string_view name)
      : index_(static_cast<std::uint8_t>((std::ranges::find(kNames, name) - kNames.begin()) % std::ssize(kNames))) {}

  [[nodiscard]] constexpr std::size_t index() const { return index_; }
  [[nodiscard]] constexpr std::string_view name() const { return kNames[index_]; }
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): each is a whole literal.
  [[nodiscard]] constexpr const char* c_str() const { return name().data(); }
  constexpr bool operator==(const Cause&) const = default;

 private:
  std::uint8_t index_ = 0;
};

}  // namespace jvm_exporter
