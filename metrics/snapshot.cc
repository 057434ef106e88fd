#include "metrics/snapshot.h"

#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <string>
#include <utility>

#include "metrics/text.h"

namespace jvm_exporter {

prometheus::ClientMetric& Snapshot::NewSeries(const Family& family, LabelValues labels) {
  const auto* name = family.labels.begin();
  if (std::cmp_not_equal(labels.size(), std::ranges::find(family.labels, "") - name)) {
    throw std::logic_error("wrong number of labels for " + std::string(family.name));
  }
  prometheus::ClientMetric& series = SeriesOf(family).emplace_back();
  series.label.reserve(labels.size());
  for (const std::string_view value : labels) series.label.push_back({std::string(*name++), ValidText(value)});
  return series;
}

void Snapshot::Append(const Family& family, std::vector<prometheus::ClientMetric> series) {
  if (series.empty()) return;
  std::vector<prometheus::ClientMetric>& all = SeriesOf(family);
  if (all.empty()) {
    all = std::move(series);
  } else {
    std::ranges::move(series, std::back_inserter(all));
  }
}

void Snapshot::Merge(Snapshot other, std::span<const prometheus::ClientMetric::Label> extra_labels) {
  for (Entry& entry : other.entries_) {
    for (prometheus::ClientMetric& series : entry.series) {
      series.label.insert(series.label.begin(), extra_labels.begin(), extra_labels.end());
    }
    Append(*entry.family, std::move(entry.series));
  }
}

std::span<const prometheus::ClientMetric> Snapshot::Find(const Family& family) const {
  const auto entry = std::ranges::find(entries_, &family, &Entry::family);
  if (entry == entries_.end()) return {};
  return entry->series;
}

std::vector<prometheus::ClientMetric>& Snapshot::SeriesOf(const Family& family) {
  // The family just added to is the likeliest.
  const auto entry = std::ranges::find(entries_.rbegin(), entries_.rend(), &family, &Entry::family);
  if (entry != entries_.rend()) return entry->series;
  entries_.push_back({&family, {}});
  return entries_.back().series;
}

}  // namespace jvm_exporter
