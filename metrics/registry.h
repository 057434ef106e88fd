#pragma once

#include <prometheus/counter.h>
#include <prometheus/family.h>
#include <prometheus/gauge.h>

#include <map>
#include <mutex>

#include "metrics/snapshot.h"

namespace jvm_exporter {

/// The counters and gauges that hooks update. Adding one takes a lock, so a hook gets its references beforehand;
/// they last as long as the registry, and an update through one is a single atomic operation. Thread-safe.
class Registry final : public Collector {
 public:
  /// Each returns the existing series if it is asked for the same one again.
  prometheus::Counter& AddCounter(const Family& family, LabelValues labels = {});
  prometheus::Gauge& AddGauge(const Family& family, LabelValues labels = {});

  void CollectInto(Snapshot& out) const override;

 private:
  mutable std::mutex mutex_;
  std::map<const Family*, prometheus::Family<prometheus::Counter>> counters_;
  std::map<const Family*, prometheus::Family<prometheus::Gauge>> gauges_;
};

}  // namespace jvm_exporter
