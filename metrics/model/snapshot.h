#pragma once

#include <prometheus/client_metric.h>
#include <prometheus/metric_family.h>

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "metrics/model/family.h"

namespace jvm_exporter {

using Label = prometheus::ClientMetric::Label;
using LabelSpan = std::span<const Label>;
/// Counters keep their value in `counter`, gauges and infos in `gauge`, and so on.
using SeriesSpan = std::span<const prometheus::ClientMetric>;

/// One value for each of a family's labels, in the order of their declaration.
using LabelValues = std::initializer_list<std::string_view>;

/// The values of one JVM in a scrape, or of one reading of a source. Label values are made valid text as they are
/// added. Adding takes the same time however many families there are. Any number of threads may read one that is const.
class Snapshot {
 public:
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

  /// Adds a family that no catalog knows. Throws std::invalid_argument, and adds nothing, if Prometheus would refuse
  /// its name or a label's, or if the name is here already with another type.
  void Adopt(prometheus::MetricFamily family);

  /// Adds all of `part` without copying any of it.
  void Share(std::shared_ptr<const Snapshot> part);

  /// Drops a family's series, but not those in shared parts.
  void Erase(const Family& family);

  /// Visits the families in the order of first addition, and then the shared parts, in which they may come again.
  void ForEach(const std::function<void(const Family&, SeriesSpan)>& visit) const;

  /// A copy of the series of one family.
  [[nodiscard]] std::vector<prometheus::ClientMetric> Find(const Family& family) const;

 private:
  struct Entry {
    const Family* family;
    std::vector<prometheus::ClientMetric> series;
  };

  std::vector<prometheus::ClientMetric>& SeriesOf(const Family& family);

  std::vector<Entry> entries_;
  std::unordered_map<std::string_view, std::size_t> by_name_;
  std::vector<std::shared_ptr<const Family>> adopted_;
  std::vector<std::shared_ptr<const Snapshot>> parts_;
};

/// Something that a scrape reads. Any number of HTTP workers call it at once, while the JVM may be stopped.
class Scrapeable {
 public:
  virtual ~Scrapeable() = default;
  virtual void AddTo(Snapshot& out) const = 0;
};

}  // namespace jvm_exporter
