#include "exporter/format/message_encoder.h"

namespace jvm_exporter {

void MessageEncoder::Add(const Family& family, LabelSpan labels, SeriesSpan series) {
  auto known = by_name_.find(family.name);
  if (known == by_name_.end()) {
    Gathered& added = families_.emplace_back(Gathered{family.name, family.type, family.help, {}});
    known = by_name_.emplace(added.name, &added).first;
  }
  if (known->second->type != family.type) return;
  for (const prometheus::ClientMetric& one : series) Write(*known->second, labels, one);
}

void MessageEncoder::AddWhole(const SeriesList& family, std::span<const double> values) {
  prometheus::ClientMetric series;
  std::uint32_t begin = 0;
  for (std::size_t i = 0; i < values.size(); begin = family.ends[i++]) {
    series.label = ParseLabels(std::string_view(family.labels).substr(begin, family.ends[i] - begin));
    series.counter.value = series.gauge.value = series.untyped.value = values[i];
    Add(family.family(), {}, {&series, 1});
  }
}

double MessageEncoder::ValueOf(Type type, const prometheus::ClientMetric& series) {
  return type == Type::kCounter   ? series.counter.value
         : type == Type::kUntyped ? series.untyped.value
                                  : series.gauge.value;
}

}  // namespace jvm_exporter
