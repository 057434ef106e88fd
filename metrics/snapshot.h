#pragma once

#include <prometheus/client_metric.h>

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "metrics/family.h"

namespace jvm_exporter {

/// One value for each of a family's labels, in the order of their declaration.
using LabelValues = std::initializer_list<std::string_view>;

/// The values of one scrape, or of one reading of a source. Label values are made valid text as they are added.
/// Not thread-safe.
class Snapshot {
 public:
  struct Entry {
    const Family* family;
    /// Counters keep their value in `counter`; gauges and infos in `gauge`.
    std::vector<prometheus::ClientMetric> series;
  };

  /// Adds a counter, gauge or info series.
  template <typename Number>
  void Add(const Family& family, LabelValues labels, Number value) {
    prometheus::ClientMetric& series = NewSeries(family, labels);
    (family.type == Type::kCounter ? series.counter.value : series.gauge.value) = static_cast<double>(value);
  }

  /// Adds a series with its labels and no value, for a summary or a histogram. Valid until the next addition.
  prometheus::ClientMetric& NewSeries(const Family& family, LabelValues labels);

  /// Adds series that already have their labels.
  void Append(const Family& family, std::vector<prometheus::ClientMetric> series);

  /// Adds all of `other`, each series with `extra_labels` in front of its own. These must be valid text.
  void Merge(Snapshot other, std::span<const prometheus::ClientMetric::Label> extra_labels = {});

  /// Each family once, in the order of first addition.
  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

  /// The series of one family; empty if it has none.
  [[nodiscard]] std::span<const prometheus::ClientMetric> Find(const Family& family) const;

 private:
  std::vector<prometheus::ClientMetric>& SeriesOf(const Family& family);

  std::vector<Entry> entries_;
};

/// Something that a scrape reads. Any number of HTTP workers call it at once, while the JVM may be stopped.
class Collector {
 public:
  virtual ~Collector() = default;
  virtual void CollectInto(Snapshot& out) const = 0;
};

}  // namespace jvm_exporter
