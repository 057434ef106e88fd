#pragma once

#include <chrono>
#include <optional>

#include "hooks/openj9/stanza_parser.h"
#include "hooks/openj9/verbose_clock.h"
#include "hooks/openj9/verbose_collectors.h"
#include "hooks/openj9/verbose_pools.h"
#include "hooks/openj9/verbose_work.h"
#include "metrics/jvm/jvm_metrics.h"

namespace jvm_exporter {

/// Puts one JVM's stanzas together into pauses, and reports those to its metrics. It takes the part of the heap
/// model's pause thread. One thread at a time may use it, while any number scrape.
class VerboseEvents final : public StanzaSink {
 public:
  /// `metrics` must outlive this object.
  VerboseEvents(JvmMetrics& metrics, VerboseGcOrigin origin);

  void OnStanza(const Stanza& stanza) override;
  void OnMalformed() override { malformed_.Increment(); }

  /// Whether there has been a stanza in the format that we read.
  [[nodiscard]] bool understood() const { return work_.has_value(); }

  /// Gives up the pause in progress, whose end has been lost.
  void AbandonPause();

  /// Shows to scrapes the collections that have been counted. Call it after each batch of stanzas.
  void Publish();

 private:
  /// A collection whose levels the model has yet to be given: the last in a pause comes with the pause itself.
  struct Collected {
    Reach reach;
    PoolLevels after;
  };

  /// What is known so far of the pause in progress.
  struct OpenPause {
    bool begun = false;
    std::chrono::nanoseconds sync{};
    Cause cause{};
    /// The collector that reached furthest.
    std::optional<VerboseCollectors::Tally> collector;
    std::optional<Collected> collected;
  };

  /// Each returns false if the stanza lacks what it exists to tell.
  bool Follow(const Stanza& stanza);
  bool EndCollection(const Stanza& gc_end);
  bool ReadOperation(const Stanza& gc_op);
  bool ReadHeartbeat(const Stanza& gc_op);

  void StartCollection(const Stanza& gc_start);
  void ReportCollected();
  void EndPause(std::chrono::nanoseconds duration);
  void EndMetronomePause(Reach reach, std::chrono::nanoseconds duration);
  void SetTime(const Stanza& stanza);

  JvmMetrics& metrics_;
  HeapModel& heap_;
  VerboseGcOrigin origin_;
  Feed& feed_;
  prometheus::Counter& malformed_;
  VerbosePools pools_;
  VerboseCollectors collectors_;
  /// Made for the first stanza, so that output in a format that we cannot read shows no zeros.
  std::optional<VerboseWork> work_;
  VerboseClock clock_;
  WallTime time_;
  OpenPause pause_;
  /// These two wait for the end of a pause, even if that is not their own.
  int allocation_failures_ = 0;
  int compactions_ = 0;
  Bytes allocated_ = 0;
  bool metronome_ = false;
  bool unpublished_ = true;
};

}  // namespace jvm_exporter
