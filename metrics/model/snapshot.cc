#include "metrics/model/snapshot.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <stdexcept>
#include <utility>

#include "metrics/model/text.h"

namespace jvm_exporter {
namespace {

void RequireAllLabels(const Family& family, LabelValues labels) {
  const std::size_t count = labels.size();
  const bool too_many = count > Family::kMaxLabels || (count > 0 && family.labels[count - 1].empty());
  if (too_many || (count < Family::kMaxLabels && !family.labels[count].empty()))
    throw std::logic_error("wrong number of labels for " + std::string(family.name));
}

}  // namespace

void Snapshot::AddRow(const Family& family, LabelValues labels, double value) {
  RequireAllLabels(family, labels);
  const auto at = static_cast<std::uint32_t>(label_values_.size());
  for (const std::string_view text : labels) {
    IsAscii(text) ? label_values_.append(text) : label_values_.append(ValidText(text));
    label_values_.push_back('\0');
  }
  rows_.push_back({&family, value, at, static_cast<std::uint8_t>(labels.size()), false});
}

prometheus::ClientMetric& Snapshot::NewSeries(const Family& family, LabelValues labels) {
  RequireAllLabels(family, labels);
  prometheus::ClientMetric& series = whole_.emplace_back();
  const auto* name = family.labels.begin();
  for (const std::string_view value : labels) series.label.push_back({std::string(*name++), ValidText(value)});
  rows_.push_back({&family, 0, static_cast<std::uint32_t>(whole_.size() - 1), 0, true});
  return series;
}

void Snapshot::Append(const Family& family, std::vector<prometheus::ClientMetric> series) {
  for (prometheus::ClientMetric& one : series) {
    whole_.push_back(std::move(one));
    rows_.push_back({&family, 0, static_cast<std::uint32_t>(whole_.size() - 1), 0, true});
  }
}

void Snapshot::Share(std::shared_ptr<const Snapshot> part) { parts_.push_back(std::move(part)); }

void Snapshot::AddAllOrNothing(const std::function<void(Snapshot&)>& add) {
  const std::size_t rows = rows_.size(), parts = parts_.size();
  try {
    add(*this);
  } catch (const std::exception&) {
    rows_.resize(rows);
    parts_.resize(parts);
    throw;
  }
}

void Snapshot::Trim() {
  rows_.shrink_to_fit();
  whole_.shrink_to_fit();
}

void Snapshot::Erase(const Family& family) {
  std::erase_if(rows_, [&](const Row& row) { return row.family == &family; });
}

const prometheus::ClientMetric& Snapshot::SeriesOf(const Row& row, prometheus::ClientMetric& spare) const {
  if (row.is_whole) return whole_[row.at];
  spare.label.resize(row.labels);
  const auto* name = row.family->labels.begin();
  const char* text = label_values_.data() + row.at;
  for (Label& label : spare.label) {
    label.name = *name++;
    label.value = text;
    text += label.value.size() + 1;
  }
  (row.family->type == Type::kCounter ? spare.counter.value : spare.gauge.value) = row.value;
  return spare;
}

void Snapshot::ForEach(const std::function<void(const Family&, SeriesSpan)>& visit) const {
  // One for each number of labels, so that their strings keep their room.
  std::array<prometheus::ClientMetric, Family::kMaxLabels + 1> spares;
  const auto visit_all = [&](const Snapshot& snapshot, const auto& again) -> void {
    for (const Row& row : snapshot.rows_) visit(*row.family, {&snapshot.SeriesOf(row, spares[row.labels]), 1});
    for (const auto& part : snapshot.parts_) again(*part, again);
  };
  visit_all(*this, visit_all);
}

std::vector<prometheus::ClientMetric> Snapshot::Find(const Family& family) const {
  std::vector<prometheus::ClientMetric> found;
  for (const Row& row : rows_) {
    if (row.family != &family) continue;
    prometheus::ClientMetric spare;
    found.push_back(SeriesOf(row, spare));
  }
  for (const auto& part : parts_) std::ranges::move(part->Find(family), std::back_inserter(found));
  return found;
}

std::optional<double> Snapshot::Total(const Family& family, bool (*counts)(std::string_view)) const {
  std::optional<double> total;
  for (const prometheus::ClientMetric& one : Find(family)) {
    if (counts != nullptr && !counts(one.label.at(0).value)) continue;
    total = total.value_or(0) + one.gauge.value + one.counter.value + one.histogram.sample_sum + one.summary.sample_sum;
  }
  return total;
}

}  // namespace jvm_exporter
