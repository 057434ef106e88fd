#include "exporter/format/text_encoder.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory_resource>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "exporter/format/text_writer.h"

namespace jvm_exporter {
namespace {

using prometheus::ClientMetric;

/// Series come JVM by JVM, and are written family by family. Each family's lines are freed as soon as they have been
/// copied to the result, so that the text of thousands of JVMs is never there twice.
class TextEncoder final : public Encoder {
 public:
  explicit TextEncoder(bool open_metrics) : open_metrics_(open_metrics) {
    families_.reserve(kUsualFamilies);
    by_name_.reserve(kUsualFamilies);
  }

  void Add(const Family& family, LabelSpan labels, SeriesSpan series) override {
    Lines& lines = LinesOf(family);
    if (lines.type != family.type) return;
    if (!std::ranges::equal(labels, last_labels_)) {
      last_labels_.assign(labels.begin(), labels.end());
      TextWriter text(0);
      text.Labels(labels);
      jvm_ = std::move(text).Take();
    }
    for (const ClientMetric& one : series) AddSeries(lines, one);
  }

  void AddWhole(const SeriesList& family, std::span<const double> values) override {
    Lines& lines = LinesOf(family.family());
    lines.whole = &family;
    lines.values = values;
  }

  std::string Finish() override {
    constexpr std::size_t kMetadataWords = 48;
    constexpr std::size_t kUsualValue = 16;
    std::size_t size = 0;
    for (const Lines& lines : families_) {
      size += kMetadataWords + 3 * lines.name.size() + lines.help.size() + lines.text.size();
      if (lines.whole != nullptr)
        size += lines.whole->labels.size() + lines.values.size() * (lines.name.size() + kUsualValue);
    }
    TextWriter out(size);
    for (Lines& lines : families_) {
      WriteMetadata({lines.name, lines.type, {}, lines.help}, out);
      out.Text(std::move(lines.text).Take());
      if (lines.whole != nullptr) WriteWhole(*lines.whole, lines.values, out);
    }
    if (open_metrics_) out.Text("# EOF\n");
    return std::move(out).Take();
  }

 private:
  static constexpr std::size_t kUsualFamilies = 200, kUsualLines = 256;

  struct Lines {
    std::string_view name;
    Type type;
    std::string_view help;
    TextWriter text{kUsualLines};
    const SeriesList* whole = nullptr;
    std::span<const double> values{};
  };

  Lines& LinesOf(const Family& family) {
    const auto [known, is_new] = by_name_.try_emplace(family.name, families_.size());
    return is_new ? families_.emplace_back(Lines{family.name, family.type, family.help}) : families_[known->second];
  }

  void AddSeries(Lines& lines, const ClientMetric& series) {
    const auto add_totals = [&](const auto& totals) {
      AddSample(lines, "_count", series, static_cast<double>(totals.sample_count));
      AddSample(lines, "_sum", series, totals.sample_sum);
    };
    const auto add_bucket = [&](double bound, std::uint64_t count) {
      AddSample(lines, "_bucket", series, static_cast<double>(count), "le", bound);
    };
    switch (lines.type) {
      case Type::kCounter:
        return AddSample(lines, "", series, series.counter.value);
      case Type::kGauge:
      case Type::kInfo:
        return AddSample(lines, "", series, series.gauge.value);
      case Type::kUntyped:
        return AddSample(lines, "", series, series.untyped.value);
      case Type::kSummary:
        for (const auto& [quantile, value] : series.summary.quantile)
          AddSample(lines, "", series, value, "quantile", quantile);
        return add_totals(series.summary);
      case Type::kHistogram:
        for (const ClientMetric::Bucket& bucket : series.histogram.bucket) {
          if (std::isfinite(bucket.upper_bound)) add_bucket(bucket.upper_bound, bucket.cumulative_count);
        }
        add_bucket(HUGE_VAL, series.histogram.sample_count);
        return add_totals(series.histogram);
    }
  }

  /// A bucket or a quantile has one more label, whose value is `bound`.
  void AddSample(Lines& lines, std::string_view suffix, const ClientMetric& series, double value,
                 std::string_view label = "", double bound = 0) const {
    TextWriter& out = lines.text;
    out.Text(lines.name, suffix);
    char before = '{';
    if (!jvm_.empty()) out.Text(std::exchange(before, ','), jvm_);
    if (!series.label.empty()) {
      out.Text(std::exchange(before, ','));
      out.Labels(series.label);
    }
    if (!label.empty()) {
      out.Text(std::exchange(before, ','), label, "=\"");
      out.Number(bound);
      // OpenMetrics wants 1.0. The same in both formats keeps a series the same when a scraper changes format.
      out.Text(std::abs(bound) <= TextWriter::kLargestExactInteger && bound == std::trunc(bound) ? ".0\"" : "\"");
    }
    out.Text(before == ',' ? "} " : " ");
    out.Number(value);
    out.Text('\n');
  }

  static void WriteWhole(const SeriesList& family, std::span<const double> values, TextWriter& out) {
    std::uint32_t begin = 0;
    for (std::size_t i = 0; i < values.size(); begin = family.ends[i++]) {
      out.Text(family.name);
      if (family.ends[i] != begin)
        out.Text('{', std::string_view(family.labels).substr(begin, family.ends[i] - begin), '}');
      out.Text(' ');
      out.Number(values[i]);
      out.Text('\n');
    }
  }

  void WriteMetadata(const Family& family, TextWriter& out) const {
    // OpenMetrics names a counter's family without its `_total`. It may have none, or another may have what is left.
    const bool is_unknown = open_metrics_ && (family.type == Type::kUntyped ||
                                              (family.type == Type::kCounter && by_name_.contains(family.stem())));
    // OpenMetrics has a type for info, but an OpenTelemetry Collector drops the suffix of a family that has it.
    const bool is_info = family.type == Type::kInfo;
    const bool has_stem = open_metrics_ && !is_unknown && !is_info;
    const std::string_view name = has_stem ? family.stem() : family.name;
    out.Text("# HELP ", name, ' ');
    out.Escaped(family.help, open_metrics_);
    out.Text("\n# TYPE ", name, ' ', is_unknown ? "unknown" : TypeName(is_info ? Type::kGauge : family.type), '\n');
    if (const std::string_view unit = has_stem ? family.unit() : ""; !unit.empty())
      out.Text("# UNIT ", name, ' ', unit, '\n');
  }

  const bool open_metrics_;
  /// In the order in which they first came.
  std::vector<Lines> families_;
  std::pmr::monotonic_buffer_resource arena_{kUsualFamilies * 64};
  std::pmr::unordered_map<std::string_view, std::size_t> by_name_{&arena_};
  /// The labels in front of a series' own, as text and as they were given.
  std::string jvm_;
  std::vector<Label> last_labels_;
};

template <bool kIsOpenMetrics>
std::unique_ptr<Encoder> NewEncoder() {
  return std::make_unique<TextEncoder>(kIsOpenMetrics);
}

}  // namespace

constinit const Format kPrometheusText{"text/plain; version=0.0.4; charset=utf-8", NewEncoder<false>};
constinit const Format kOpenMetrics{"application/openmetrics-text; version=1.0.0; charset=utf-8", NewEncoder<true>};

}  // namespace jvm_exporter
