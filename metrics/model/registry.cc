#include "metrics/model/registry.h"

#include <algorithm>
#include <string>
#include <utility>

#include "metrics/model/text.h"

namespace jvm_exporter {
namespace {

prometheus::Labels Named(const Family& family, LabelValues values) {
  prometheus::Labels labels;
  for (const std::string_view value : values) {
    labels.emplace(family.labels.at(labels.size()), ValidText(value));
  }
  return labels;
}

/// prometheus-cpp gives labels by the alphabet, and series in the order of their hashes.
void PutInOrder(const Family& family, std::vector<prometheus::ClientMetric>& all) {
  const auto place = [&](const Label& label) { return std::ranges::find(family.labels, label.name); };
  for (prometheus::ClientMetric& series : all) std::ranges::sort(series.label, {}, place);
  std::ranges::sort(all, std::less(), &prometheus::ClientMetric::label);
}

}  // namespace

template <typename Metric>
prometheus::Family<Metric>& Registry::FamilyOf(const Family& declared) {
  const std::scoped_lock lock(mutex_);
  auto known = by_name_.find(declared.name);
  if (known == by_name_.end()) {
    auto& family = prometheus::detail::Builder<Metric>().Name(std::string(declared.name)).Register(registry_);
    known = by_name_.emplace(declared.name, Registered{&declared, &family}).first;
  }
  return dynamic_cast<prometheus::Family<Metric>&>(*known->second.family);
}

prometheus::Counter& Registry::AddCounter(const Family& family, LabelValues labels) {
  return FamilyOf<prometheus::Counter>(family).Add(Named(family, labels));
}

prometheus::Gauge& Registry::AddGauge(const Family& family, LabelValues labels) {
  return FamilyOf<prometheus::Gauge>(family).Add(Named(family, labels));
}

void Registry::AddTo(Snapshot& out) const {
  const std::scoped_lock lock(mutex_);
  for (prometheus::MetricFamily& family : registry_.Collect()) {
    if (family.metric.empty()) continue;
    const Family& declared = *by_name_.at(family.name).declared;
    PutInOrder(declared, family.metric);
    out.Append(declared, std::move(family.metric));
  }
}

}  // namespace jvm_exporter
