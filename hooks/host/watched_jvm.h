#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hooks/host/found_jvm.h"
#include "hooks/hotspot/perf_heap.h"
#include "hooks/source/source_options.h"
#include "metrics/heap/heap_model.h"
#include "metrics/jvm/subject.h"
#include "metrics/model/feed.h"

namespace jvm_exporter {

/// One JVM, as it is seen from outside. One thread polls it; scrapes see what that has read, and touch no file.
class WatchedJvm final : public Scrapeable {
 public:
  explicit WatchedJvm(FoundJvm found);

  /// Call it before the first poll, and between any two.
  void Configure(const std::vector<ThresholdSpec>& thresholds, std::shared_ptr<const AllSourceSettings> settings);

  /// Neither throws: a failure shows in the scrape.
  void PollPerfData();
  void PollProcess();

  /// One sentence for each of the user's thresholds that is not in force, once the JVM has been polled.
  [[nodiscard]] std::vector<std::string> ThresholdWarnings() const;

  [[nodiscard]] const FoundJvm& found() const { return found_; }
  [[nodiscard]] const HeapModel& heap() const { return heap_; }
  [[nodiscard]] const History& history() const { return history_; }
  /// `pid` and `app`, which AddTo leaves to the caller.
  [[nodiscard]] LabelSpan labels() const { return labels_; }

  void AddTo(Snapshot& out) const override;

 private:
  void ObserveHeap(const PerfData& perf);

  FoundJvm found_;
  std::shared_ptr<const AllSourceSettings> settings_;
  const std::vector<Label> labels_;
  std::vector<std::string> untestable_;
  HeapModel heap_;
  std::optional<PerfHeap> perf_heap_;
  std::unique_ptr<Source> process_;
  std::unique_ptr<Source> container_;
  Feed perf_feed_{"perfdata"};
  Feed memory_feed_{"memory"};
  Feed process_feed_{"process"};
  Feed container_feed_{"container"};
  std::atomic<bool> readable_ = false;
  /// Coarser than the agent's, since there may be thousands.
  History history_{std::chrono::seconds(30), [this] { return ValuesOf(*this); }};
};

}  // namespace jvm_exporter
