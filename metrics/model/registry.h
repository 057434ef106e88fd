#pragma once

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/registry.h>

#include <map>
#include <mutex>
#include <string_view>

#include "metrics/model/snapshot.h"

namespace jvm_exporter {

/// A prometheus::Registry of the catalog's families, for numbers that events change. Adding a series takes a lock, so a
/// hook gets its references beforehand; an update through one is a single atomic operation. Thread-safe.
class Registry final : public Scrapeable {
 public:
  /// Each returns the existing series if it is asked for the same one again.
  prometheus::Counter& AddCounter(const Family& family, LabelValues labels = {});
  prometheus::Gauge& AddGauge(const Family& family, LabelValues labels = {});

  void AddTo(Snapshot& out) const override;

 private:
  struct Registered {
    const Family* declared;
    prometheus::Collectable* family;
  };

  template <typename Metric>
  prometheus::Family<Metric>& FamilyOf(const Family& declared);

  prometheus::Registry registry_;
  mutable std::mutex mutex_;
  std::map<std::string_view, Registered> by_name_;
};

}  // namespace jvm_exporter
