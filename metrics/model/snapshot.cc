#include "metrics/model/snapshot.h"

#include <prometheus/check_names.h>

#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <string>
#include <utility>

#include "metrics/model/text.h"

namespace jvm_exporter {
namespace {

Type TypeOf(prometheus::MetricType type) {
  switch (type) {
    case prometheus::MetricType::Counter:
      return Type::kCounter;
    case prometheus::MetricType::Gauge:
      return Type::kGauge;
    case prometheus::MetricType::Summary:
      return Type::kSummary;
    case prometheus::MetricType::Histogram:
      return Type::kHistogram;
    default:
      return Type::kUntyped;
  }
}

/// A declaration with the text that it points to.
struct MadeFamily {
  MadeFamily(std::string made_name, std::string made_help, Type type)
      : name(std::move(made_name)), help(std::move(made_help)), family{name, type, {}, help} {}
  MadeFamily(const MadeFamily&) = delete;
  MadeFamily& operator=(const MadeFamily&) = delete;

  const std::string name;
  const std::string help;
  const Family family;
};

}  // namespace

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

void Snapshot::Adopt(prometheus::MetricFamily family) {
  if (!prometheus::CheckMetricName(family.name)) throw std::invalid_argument("'" + family.name + "' is no metric name");
  for (prometheus::ClientMetric& series : family.metric) {
    for (auto& [name, value] : series.label) {
      if (!prometheus::CheckLabelName(name)) throw std::invalid_argument("'" + name + "' is no label name");
      MakeValidText(value);
    }
  }
  const auto made = std::make_shared<MadeFamily>(std::move(family.name), ValidText(family.help), TypeOf(family.type));
  Append(*adopted_.emplace_back(made, &made->family), std::move(family.metric));
}

void Snapshot::Share(std::shared_ptr<const Snapshot> part) { parts_.push_back(std::move(part)); }

void Snapshot::Erase(const Family& family) {
  if (const auto known = by_name_.find(family.name); known != by_name_.end()) entries_[known->second].series.clear();
}

void Snapshot::ForEach(const std::function<void(const Family&, SeriesSpan)>& visit) const {
  for (const auto& [family, series] : entries_) {
    if (!series.empty()) visit(*family, series);
  }
  for (const auto& part : parts_) part->ForEach(visit);
}

std::vector<prometheus::ClientMetric> Snapshot::Find(const Family& family) const {
  std::vector<prometheus::ClientMetric> found;
  if (const auto known = by_name_.find(family.name); known != by_name_.end()) found = entries_[known->second].series;
  for (const auto& part : parts_) std::ranges::move(part->Find(family), std::back_inserter(found));
  return found;
}

std::vector<prometheus::ClientMetric>& Snapshot::SeriesOf(const Family& family) {
  // The family just added to is the likeliest.
  if (!entries_.empty() && entries_.back().family == &family) return entries_.back().series;
  if (const auto known = by_name_.find(family.name); known != by_name_.end()) {
    Entry& entry = entries_[known->second];
    if (entry.family->type == family.type) return entry.series;
    throw std::invalid_argument(std::string(family.name) + " has the type " +
                                std::string(TypeName(entry.family->type)));
  }
  entries_.push_back({&family, {}});
  by_name_.emplace(family.name, entries_.size() - 1);
  return entries_.back().series;
}

}  // namespace jvm_exporter
