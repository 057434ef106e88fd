#pragma once

#include <prometheus/client_metric.h>

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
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
/// added. A series of one number takes no allocation of its own. Any number of threads may read one that is const.
class Snapshot {
 public:
  /// Adds a counter, gauge or info series.
  template <typename Number>
  void Add(const Family& family, LabelValues labels, Number value) {
    AddRow(family, labels, static_cast<double>(value));
  }

  /// Adds a series with its labels and no value, for a summary or a histogram. Valid until the next addition.
  prometheus::ClientMetric& NewSeries(const Family& family, LabelValues labels);

  /// Adds series that already have their labels.
  void Append(const Family& family, std::vector<prometheus::ClientMetric> series);

  /// Adds all of `part` without copying any of it.
  void Share(std::shared_ptr<const Snapshot> part);

  /// Lets `add` add to this. If that throws, it has added nothing.
  void AddAllOrNothing(const std::function<void(Snapshot&)>& add);

  /// Gives back the room for more, in one that is to be kept.
  void Trim();

  /// Drops a family's series, but not those in shared parts.
  void Erase(const Family& family);

  /// Visits the series in the order of their addition, and then the shared parts. A family may come many times, and
  /// what `visit` is given lasts only until it returns.
  void ForEach(const std::function<void(const Family&, SeriesSpan)>& visit) const;

  /// A copy of the series of one family.
  [[nodiscard]] std::vector<prometheus::ClientMetric> Find(const Family& family) const;

  /// The sum of a family's values, or of its `_sum`s, over the series whose first label `counts` accepts. Nothing if
  /// there are none.
  [[nodiscard]] std::optional<double> Total(const Family& family, bool (*counts)(std::string_view) = nullptr) const;

 private:
  struct Row {
    const Family* family;
    double value;
    /// In `label_values_`; or in `whole_`, which then has all of the series.
    std::uint32_t at;
    std::uint8_t labels;
    bool is_whole;
  };

  void AddRow(const Family& family, LabelValues labels, double value);
  /// The row's series, which it may make in `spare`.
  const prometheus::ClientMetric& SeriesOf(const Row& row, prometheus::ClientMetric& spare) const;

  std::vector<Row> rows_;
  /// Each ends in a NUL, which valid text does not have.
  std::string label_values_;
  std::vector<prometheus::ClientMetric> whole_;
  std::vector<std::shared_ptr<const Snapshot>> parts_;
};

/// Something that a scrape reads. Any number of HTTP workers call it at once, while the JVM may be stopped.
class Scrapeable {
 public:
  virtual ~Scrapeable() = default;
  virtual void AddTo(Snapshot& out) const = 0;
};

}  // namespace jvm_exporter
