// The field numbers are those of io.prometheus.client, in the metrics.proto of Prometheus's client_model.

#include "exporter/format/protobuf_encoder.h"

#include <array>
#include <cmath>
#include <protozero/pbf_writer.hpp>
#include <utility>

#include "exporter/format/message_encoder.h"
#include "metrics/model/native_buckets.h"

namespace jvm_exporter {
namespace {

using prometheus::ClientMetric;
using protozero::pbf_writer;

struct Kind {
  /// In MetricType.
  int type;
  /// The field of Metric that has its value.
  int field;
};

/// In the order of Type.
constexpr auto kKinds = std::to_array<Kind>({{0, 3}, {1, 2}, {1, 2}, {2, 4}, {4, 7}, {3, 5}});

constexpr Kind KindOf(Type type) { return kKinds.at(static_cast<std::size_t>(type)); }

// Of MetricFamily; Metric; LabelPair; Summary and Histogram; Histogram alone.
constexpr int kName = 1, kHelp = 2, kType = 3, kMetric = 4;
constexpr int kLabel = 1;
constexpr int kLabelName = 1, kLabelValue = 2;
constexpr int kCount = 1, kSum = 2, kPart = 3;
constexpr int kSchema = 5, kZeroThreshold = 6, kZeroCount = 7, kPositiveSpan = 12, kPositiveDelta = 13;

void WriteSummary(pbf_writer& out, const ClientMetric::Summary& summary) {
  out.add_uint64(kCount, summary.sample_count);
  out.add_double(kSum, summary.sample_sum);
  for (const auto& [quantile, value] : summary.quantile) {
    pbf_writer part(out, kPart);
    part.add_double(1, quantile);
    part.add_double(2, value);
  }
}

void WriteNativeBuckets(pbf_writer& out, const NativeBuckets::Counts& counts) {
  out.add_sint32(kSchema, NativeBuckets::kSchema);
  out.add_double(kZeroThreshold, NativeBuckets::kZero);
  out.add_uint64(kZeroCount, counts.zeros);
  if (counts.buckets.empty()) return;
  {
    pbf_writer span(out, kPositiveSpan);
    span.add_sint32(1, counts.first_index);
    span.add_uint64(2, counts.buckets.size());
  }
  std::uint64_t previous = 0;
  for (const std::uint64_t count : counts.buckets)
    out.add_sint64(kPositiveDelta, static_cast<std::int64_t>(count - std::exchange(previous, count)));
}

void WriteHistogram(pbf_writer& out, const ClientMetric& series, bool is_native) {
  const NativeBuckets::Counts native = is_native ? NativeBuckets::Of(series) : NativeBuckets::Counts{};
  out.add_uint64(kCount, is_native ? native.total : series.histogram.sample_count);
  out.add_double(kSum, series.histogram.sample_sum);
  for (const ClientMetric::Bucket& bucket : series.histogram.bucket) {
    if (!std::isfinite(bucket.upper_bound)) continue;
    pbf_writer part(out, kPart);
    part.add_uint64(1, bucket.cumulative_count);
    part.add_double(2, bucket.upper_bound);
  }
  if (is_native) WriteNativeBuckets(out, native);
}

class ProtobufEncoder final : public MessageEncoder {
 public:
  explicit ProtobufEncoder(bool is_native) : is_native_(is_native) {}

  std::string Finish() override {
    std::string out;
    for (const Gathered& family : families()) {
      std::string head;
      pbf_writer writer(head);
      writer.add_string(kName, family.name.data(), family.name.size());
      writer.add_string(kHelp, family.help.data(), family.help.size());
      writer.add_enum(kType, KindOf(family.type).type);
      protozero::add_varint_to_buffer(&out, head.size() + family.series.size());
      out.append(head).append(family.series);
    }
    return out;
  }

 private:
  void Write(Gathered& family, LabelSpan labels, const ClientMetric& series) override {
    pbf_writer all(family.series);
    pbf_writer metric(all, kMetric);
    for (const LabelSpan some : {labels, LabelSpan(series.label)}) {
      for (const auto& [name, value] : some) {
        pbf_writer label(metric, kLabel);
        label.add_string(kLabelName, name);
        label.add_string(kLabelValue, value);
      }
    }
    pbf_writer value(metric, KindOf(family.type).field);
    if (family.type == Type::kSummary) return WriteSummary(value, series.summary);
    if (family.type == Type::kHistogram) return WriteHistogram(value, series, is_native_);
    value.add_double(1, ValueOf(family.type, series));
  }

  const bool is_native_;
};

template <bool kIsNative>
std::unique_ptr<Encoder> NewEncoder() {
  return std::make_unique<ProtobufEncoder>(kIsNative);
}

constexpr std::string_view kContentType =
    "application/vnd.google.protobuf; proto=io.prometheus.client.MetricFamily; encoding=delimited";

}  // namespace

constinit const Format kProtobuf{kContentType, NewEncoder<false>};
constinit const Format kNativeProtobuf{kContentType, NewEncoder<true>};

}  // namespace jvm_exporter
