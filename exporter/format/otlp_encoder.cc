// The field numbers are those of opentelemetry.proto.metrics.v1.

#include "exporter/format/otlp_encoder.h"

#include <cmath>
#include <protozero/pbf_writer.hpp>
#include <utility>
#include <vector>

#include "exporter/format/message_encoder.h"
#include "metrics/model/native_buckets.h"

namespace jvm_exporter {
namespace {

using prometheus::ClientMetric;
using protozero::pbf_writer;

struct Kind {
  /// The field of Metric that has its points, and that of a point which has its attributes.
  int field, attributes;
  bool has_temporality;
};

constexpr Kind kGauge{5, 7, false}, kSum{7, 7, true}, kHistogram{9, 9, true}, kExponential{10, 1, true},
    kSummary{11, 7, false};

// Of Metric; of Sum and its like; of each kind of point; of the two histograms' points.
constexpr int kName = 1, kDescription = 2, kUnit = 3;
constexpr int kPoint = 1, kTemporality = 2, kIsMonotonic = 3;
constexpr int kStart = 2, kTime = 3, kValue = 4, kCount = 4, kTotal = 5, kQuantile = 6;
constexpr int kBucketCounts = 6, kBounds = 7, kScale = 6, kZeroCount = 7, kPositive = 8, kZeroThreshold = 14;
constexpr int kCumulative = 2;

void WriteAttribute(pbf_writer& out, int field, const std::string& name, const std::string& value) {
  pbf_writer attribute(out, field);
  attribute.add_string(1, name);
  pbf_writer(attribute, 2).add_string(1, value);
}

void WriteSummary(pbf_writer& point, const ClientMetric::Summary& summary) {
  point.add_fixed64(kCount, summary.sample_count);
  point.add_double(kTotal, summary.sample_sum);
  for (const auto& [quantile, value] : summary.quantile) {
    pbf_writer part(point, kQuantile);
    part.add_double(1, quantile);
    part.add_double(2, value);
  }
}

void WriteHistogram(pbf_writer& point, const ClientMetric::Histogram& histogram) {
  std::vector<std::uint64_t> counts;
  std::vector<double> bounds;
  std::uint64_t below = 0;
  for (const auto& [cumulative, bound] : histogram.bucket) {
    if (!std::isfinite(bound)) continue;
    counts.push_back(cumulative - std::exchange(below, cumulative));
    bounds.push_back(bound);
  }
  counts.push_back(histogram.sample_count - below);
  point.add_fixed64(kCount, histogram.sample_count);
  point.add_double(kTotal, histogram.sample_sum);
  point.add_packed_fixed64(kBucketCounts, counts.begin(), counts.end());
  point.add_packed_double(kBounds, bounds.begin(), bounds.end());
}

void WriteExponential(pbf_writer& point, const ClientMetric& series) {
  const NativeBuckets::Counts counts = NativeBuckets::Of(series);
  point.add_fixed64(kCount, counts.total);
  point.add_double(kTotal, series.histogram.sample_sum);
  point.add_sint32(kScale, NativeBuckets::kSchema);
  point.add_fixed64(kZeroCount, counts.zeros);
  point.add_double(kZeroThreshold, NativeBuckets::kZero);
  pbf_writer positive(point, kPositive);
  // Here a bucket is numbered by its lower bound.
  positive.add_sint32(1, counts.first_index - 1);
  positive.add_packed_uint64(2, counts.buckets.begin(), counts.buckets.end());
}

std::uint64_t Nanoseconds(WallTime time) { return std::chrono::nanoseconds(time.time_since_epoch()).count(); }

class OtlpEncoder final : public MessageEncoder {
 public:
  explicit OtlpEncoder(OtlpOptions options) : options_(std::move(options)) {}

  std::string Finish() override {
    std::string out;
    pbf_writer request(out);
    {
      pbf_writer of_resource(request, 1);
      {
        pbf_writer resource(of_resource, 1);
        for (const auto& [name, value] : options_.resource) WriteAttribute(resource, 1, name, value);
      }
      pbf_writer of_scope(of_resource, 2);
      {
        pbf_writer scope(of_scope, 1);
        scope.add_string(1, "jvm_exporter");
        scope.add_string(2, JVM_EXPORTER_VERSION);
      }
      for (const Gathered& family : families()) WriteMetric(pbf_writer(of_scope, 2), family);
    }
    return out;
  }

 private:
  [[nodiscard]] const Kind& KindOf(Type type) const {
    if (type == Type::kHistogram) return options_.exponential_histograms ? kExponential : kHistogram;
    return type == Type::kCounter ? kSum : type == Type::kSummary ? kSummary : kGauge;
  }

  void WriteMetric(pbf_writer metric, const Gathered& family) const {
    metric.add_string(kName, family.name.data(), family.name.size());
    metric.add_string(kDescription, family.help.data(), family.help.size());
    const std::string_view unit = Family{family.name, family.type, {}, {}}.unit();
    if (unit == "bytes" || unit == "seconds") metric.add_string(kUnit, unit == "bytes" ? "By" : "s");
    std::string data = family.series;
    if (KindOf(family.type).has_temporality) pbf_writer(data).add_enum(kTemporality, kCumulative);
    if (family.type == Type::kCounter) pbf_writer(data).add_bool(kIsMonotonic, true);
    metric.add_message(KindOf(family.type).field, data);
  }

  void Write(Gathered& family, LabelSpan labels, const ClientMetric& series) override {
    const Kind& kind = KindOf(family.type);
    pbf_writer all(family.series);
    pbf_writer point(all, kPoint);
    for (const LabelSpan some : {labels, LabelSpan(series.label)}) {
      for (const auto& [name, value] : some) WriteAttribute(point, kind.attributes, name, value);
    }
    if (&kind != &kGauge) point.add_fixed64(kStart, Nanoseconds(options_.start));
    point.add_fixed64(kTime, Nanoseconds(options_.now));
    if (&kind == &kSummary) return WriteSummary(point, series.summary);
    if (&kind == &kHistogram) return WriteHistogram(point, series.histogram);
    if (&kind == &kExponential) return WriteExponential(point, series);
    point.add_double(kValue, ValueOf(family.type, series));
  }

  const OtlpOptions options_;
};

}  // namespace

std::unique_ptr<Encoder> NewOtlpEncoder(OtlpOptions options) {
  return std::make_unique<OtlpEncoder>(std::move(options));
}

}  // namespace jvm_exporter
