#include "exporter/format/text_encoder.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <deque>
#include <memory_resource>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "exporter/format/text_writer.h"

namespace jvm_exporter {
namespace {

using prometheus::ClientMetric;

enum class Suffix : std::uint8_t { kNone, kCount, kSum, kBucket };
constexpr auto kSuffixes = std::to_array<std::string_view>({"", "_count", "_sum", "_bucket"});

/// Series come JVM by JVM, and are written family by family. Until then each keeps only what is its own, without the
/// family's name and the JVM's labels, which are most of the text.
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
      jvms_.push_back(std::move(text).Take());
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
    std::size_t size = own_.size() + shared_size_;
    for (const Lines& lines : families_) {
      size += kMetadataWords + 3 * lines.name.size() + lines.help.size();
      if (lines.whole != nullptr)
        size += lines.whole->labels.size() + lines.values.size() * (lines.name.size() + kUsualValue);
    }
    TextWriter out(size);
    for (const Lines& lines : families_) {
      WriteMetadata({lines.name, lines.type, {}, lines.help}, out);
      for (std::uint32_t at = lines.first; at != kNoSample; at = samples_[at].next) Write(lines, samples_[at], out);
      if (lines.whole != nullptr) WriteWhole(*lines.whole, lines.values, out);
    }
    if (open_metrics_) out.Text("# EOF\n");
    return std::move(out).Take();
  }

 private:
  static constexpr std::size_t kUsualFamilies = 200, kUsualOwnText = 16 << 10;
  static constexpr std::uint32_t kNoSample = UINT32_MAX;

  struct Sample {
    /// Of the same family.
    std::uint32_t next;
    /// Its labels, a closing brace if it has any, and its value, in `own_`.
    std::uint32_t begin, size;
    std::uint32_t jvm : 28;
    std::uint32_t suffix : 2;
  };

  struct Lines {
    std::string_view name;
    Type type;
    std::string_view help;
    std::uint32_t first = kNoSample, last = kNoSample;
    const SeriesList* whole = nullptr;
    std::span<const double> values{};
  };

  Lines& LinesOf(const Family& family) {
    const auto [known, is_new] = by_name_.try_emplace(family.name, families_.size());
    return is_new ? families_.emplace_back(Lines{family.name, family.type, family.help}) : families_[known->second];
  }

  void AddSeries(Lines& lines, const ClientMetric& series) {
    const auto add_totals = [&](const auto& totals) {
      AddSample(lines, Suffix::kCount, series, static_cast<double>(totals.sample_count));
      AddSample(lines, Suffix::kSum, series, totals.sample_sum);
    };
    const auto add_bucket = [&](double bound, std::uint64_t count) {
      AddSample(lines, Suffix::kBucket, series, static_cast<double>(count), "le", bound);
    };
    switch (lines.type) {
      case Type::kCounter:
        return AddSample(lines, Suffix::kNone, series, series.counter.value);
      case Type::kGauge:
      case Type::kInfo:
        return AddSample(lines, Suffix::kNone, series, series.gauge.value);
      case Type::kUntyped:
        return AddSample(lines, Suffix::kNone, series, series.untyped.value);
      case Type::kSummary:
        for (const auto& [quantile, value] : series.summary.quantile)
          AddSample(lines, Suffix::kNone, series, value, "quantile", quantile);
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
  void AddSample(Lines& lines, Suffix suffix, const ClientMetric& series, double value, std::string_view label = "",
                 double bound = 0) {
    const std::size_t begin = own_.size();
    own_.Labels(series.label);
    if (!label.empty()) {
      own_.Text(series.label.empty() ? "" : ",", label, "=\"");
      own_.Number(bound);
      // OpenMetrics wants 1.0. The same in both formats keeps a series the same when a scraper changes format.
      own_.Text(std::abs(bound) <= TextWriter::kLargestExactInteger && bound == std::trunc(bound) ? ".0\"" : "\"");
    }
    if (own_.size() != begin) own_.Text('}');
    own_.Text(' ');
    own_.Number(value);
    own_.Text('\n');

    const auto at = static_cast<std::uint32_t>(samples_.size());
    samples_.push_back({kNoSample, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(own_.size() - begin),
                        static_cast<std::uint32_t>(jvms_.size() - 1), static_cast<std::uint32_t>(suffix)});
    (lines.first == kNoSample ? lines.first : samples_[lines.last].next) = at;
    lines.last = at;
    shared_size_ += lines.name.size() + kSuffixes[static_cast<std::size_t>(suffix)].size() + jvms_.back().size() + 2;
  }

  void Write(const Lines& lines, const Sample& sample, TextWriter& out) const {
    const std::string_view own = own_.view().substr(sample.begin, sample.size);
    const std::string& jvm = jvms_[sample.jvm];
    const bool has_own_labels = own.front() != ' ';
    out.Text(lines.name);
    if (sample.suffix != 0) out.Text(kSuffixes[sample.suffix]);
    if (!jvm.empty()) {
      out.Text('{', jvm, has_own_labels ? ',' : '}');
    } else if (has_own_labels) {
      out.Text('{');
    }
    out.Text(own);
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
  std::deque<Sample> samples_;
  TextWriter own_{kUsualOwnText};
  /// The labels in front of a series' own, as text; and the last of them as they were given.
  std::vector<std::string> jvms_{""};
  std::vector<Label> last_labels_;
  /// What the samples take beside `own_`, at most.
  std::size_t shared_size_ = 0;
};

template <bool kIsOpenMetrics>
std::unique_ptr<Encoder> NewEncoder() {
  return std::make_unique<TextEncoder>(kIsOpenMetrics);
}

}  // namespace

constinit const Format kPrometheusText{"text/plain; version=0.0.4; charset=utf-8", NewEncoder<false>};
constinit const Format kOpenMetrics{"application/openmetrics-text; version=1.0.0; charset=utf-8", NewEncoder<true>};

}  // namespace jvm_exporter
