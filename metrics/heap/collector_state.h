#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "metrics/heap/records.h"
#include "metrics/incidents/event_store.h"
#include "metrics/model/buckets.h"
#include "metrics/model/recent_max.h"
#include "metrics/model/snapshot.h"

namespace jvm_exporter {

/// What one garbage collector has done. All that is `noexcept` is safe inside a GC pause.
class CollectorState final : public Scrapeable {
 public:
  /// The upper bounds of the pause histogram's buckets.
  static constexpr auto kBucketSeconds = std::to_array(
      {0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1., 2.5, 5., 10., 30., 60.});

  /// A collector that `pauses` shows an empty histogram from the start, so that rate() sees its first pause.
  CollectorState(std::string name, bool pauses, Watched watched);

  [[nodiscard]] const std::string& name() const { return name_; }

  void CountPause(const Pause& pause) noexcept;
  void CountFreed(Bytes bytes) noexcept { Count(freed_, bytes); }
  void CountPromoted(Bytes bytes) noexcept { Count(promoted_, bytes); }
  void FinishCollection(WallTime end) noexcept { last_collection_ = end; }

  void AddTo(Snapshot& out) const override;

 private:
  static constexpr Bytes kNotCounted = -1;

  struct Tally {
    std::atomic<std::uint64_t> pauses = 0;
    std::atomic<std::int64_t> nanoseconds = 0;
  };

  struct Pauses {
    RecentMax longest_microseconds;
    Buckets<kBucketSeconds> buckets;
    std::array<Tally, Cause::kNames.size()> by_cause;
  };

  static void Count(std::atomic<Bytes>& total, Bytes bytes) noexcept;
  void AddPauses(Snapshot& out) const;

  std::string name_;
  bool is_known_to_pause_;
  /// Null in a JVM that is only polled.
  std::unique_ptr<Pauses> pauses_;
  std::atomic<WallTime> last_collection_ = WallTime{};
  std::atomic<Bytes> freed_ = kNotCounted;
  std::atomic<Bytes> promoted_ = kNotCounted;
};

}  // namespace jvm_exporter
