#include "metrics/registry.h"

#include <string>
#include <utility>

#include "metrics/text.h"

namespace jvm_exporter {
namespace {

template <typename Metric>
using Families = std::map<const Family*, prometheus::Family<Metric>>;

template <typename Metric>
Metric& AddTo(Families<Metric>& families, const Family& family, LabelValues values) {
  prometheus::Labels labels;
  for (const std::string_view value : values) labels.emplace(family.labels.at(labels.size()), ValidText(value));
  const auto entry = families.try_emplace(&family, std::string(family.name), "", prometheus::Labels{}).first;
  return entry->second.Add(labels);
}

template <typename Metric>
void Collect(const Families<Metric>& families, Snapshot& out) {
  for (const auto& [family, series] : families) {
    for (prometheus::MetricFamily& collected : series.Collect()) out.Append(*family, std::move(collected.metric));
  }
}

}  // namespace

prometheus::Counter& Registry::AddCounter(const Family& family, LabelValues labels) {
  const std::scoped_lock lock(mutex_);
  return AddTo(counters_, family, labels);
}

prometheus::Gauge& Registry::AddGauge(const Family& family, LabelValues labels) {
  const std::scoped_lock lock(mutex_);
  return AddTo(gauges_, family, labels);
}

void Registry::CollectInto(Snapshot& out) const {
  const std::scoped_lock lock(mutex_);
  Collect(counters_, out);
  Collect(gauges_, out);
}

}  // namespace jvm_exporter
