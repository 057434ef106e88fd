#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>

#include "metrics/heap/metaspace_footprint.h"
#include "metrics/heap/pool_thresholds.h"
#include "metrics/heap/records.h"
#include "metrics/model/recent_max.h"
#include "metrics/model/seq_lock.h"

namespace jvm_exporter {

/// The two threads that report on a pool: the GC hook's, and the lane that samples it. Each writes slots of its own, so
/// neither ever waits for the other.
enum class Reporter : std::uint8_t { kPause, kSampler };

/// Who saw a pool, and when.
struct Sighting {
  Reporter by;
  GcEpoch epoch;
  WallTime time;
};

/// What is known of one pool or total: its level, its peaks, its last collection and its thresholds.
/// All that is `noexcept` is safe inside a GC pause.
class PoolState final : public Scrapeable {
 public:
  PoolState(std::string name, Role role, SharedSpecs specs, EventStore& events);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Role role() const { return role_; }
  PoolThresholds& thresholds() { return thresholds_; }
  [[nodiscard]] const PoolThresholds& thresholds() const { return thresholds_; }

  /// `collected` says whether a collector manages the pool.
  void SetLimits(Limits limits, bool collected);
  /// Nothing of the pool is shown or tested until it is next given limits.
  void Retire();
  [[nodiscard]] bool retired() const noexcept { return retired_; }
  [[nodiscard]] Limits limits() const noexcept;

  /// From the first call on, growth is counted in pauses alone, where the pool is seen at its fullest.
  void MarkSeenAtPauseStart() noexcept { seen_at_pause_start_.store(true, std::memory_order_relaxed); }
  [[nodiscard]] bool seen_at_pause_start() const noexcept { return seen_at_pause_start_; }

  void Observe(Level level, const Sighting& sighting) noexcept;
  void TestUsage(Level level, Margin margin, const Sighting& sighting) noexcept;
  void ObserveLagging(Level level, const Sighting& sighting) noexcept;
  void ObserveUnreadable(const Sighting& sighting) noexcept;
  /// Takes back what sampling has said of the pool. Its level shows again when it is next observed.
  void Withdraw(GcEpoch epoch) noexcept;
  void ObservePeak(Level level, Reporter by) noexcept;
  /// Sets what `jvm_memory_pool_collection_*` shows.
  void ObserveCollected(Level level, const Sighting& sighting) noexcept;
  /// A collection has left this much in the pool: tests `collection_usage`.
  void FinishCollection(Reading left, const Sighting& sighting) noexcept;
  /// If usage is below what the last collection left, more has been freed since: takes this as left, and returns true.
  bool LowerLive(Bytes used, const Sighting& sighting) noexcept;

  /// G1 frees old regions in mixed pauses, which look like young ones. So what a cycle leaves is taken to be the lowest
  /// usage at any pause's end from one Remark, or full pause, to the next Remark. Closing the first window gives
  /// nothing.
  void LowerRemarkWindow(Bytes used) noexcept;
  std::optional<Bytes> CloseRemarkWindow() noexcept;

  /// The latest level from either reporter.
  [[nodiscard]] std::optional<Level> level() const { return Latest(level_); }
  /// What the last collection left, or less if a pause has seen less since.
  [[nodiscard]] std::optional<Bytes> live() const noexcept { return Known(live_); }

  /// Of Metaspace alone: how much of its limit is taken.
  [[nodiscard]] Bytes footprint() const noexcept { return footprint_ ? footprint_->latest() : 0; }

  void AddTo(Snapshot& out) const override;

 private:
  static constexpr Bytes kUnknown = std::numeric_limits<Bytes>::min();

  struct Stamped {
    std::optional<Level> level;
    GcEpoch epoch = 0;
  };
  struct Peak {
    Level level;
    Bytes max = kUnknown;
  };
  template <typename T>
  using ByReporter = std::array<SeqLock<T>, 2>;

  static std::optional<Bytes> Known(Bytes value) noexcept {
    return value == kUnknown ? std::nullopt : std::optional(value);
  }
  static std::optional<Level> Latest(const ByReporter<Stamped>& slots);
  void AddPeaks(Bytes used, Snapshot& out) const;

  std::string name_;
  PoolThresholds thresholds_;
  std::atomic<Bytes> init_ = kUnknown;
  std::atomic<Bytes> max_ = kUnknown;
  ByReporter<Stamped> level_;
  ByReporter<Stamped> collected_;
  ByReporter<Peak> peak_;
  RecentMax recent_peak_;
  Role role_;
  std::atomic<bool> seen_at_pause_start_ = false;
  std::atomic<bool> retired_ = false;
  std::atomic<Bytes> lagging_ = kUnknown;
  std::atomic<Bytes> last_counted_ = 0;
  std::atomic<Bytes> growth_ = 0;
  std::atomic<Bytes> highest_since_collection_ = kUnknown;
  std::atomic<Bytes> before_collection_ = kUnknown;
  std::atomic<Bytes> live_ = kUnknown;
  std::atomic<Bytes> lowest_since_remark_ = kUnknown;
  /// Null in any other pool.
  std::unique_ptr<MetaspaceFootprint> footprint_;
};

}  // namespace jvm_exporter
