#include "exporter/format/text_encoder.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <deque>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace jvm_exporter {
namespace {

using prometheus::ClientMetric;

constexpr double kLargestExactInteger = 0x1p53;

class Writer {
 public:
  Writer(std::string& out, bool open_metrics, LabelSpan labels = {})
      : out_(out), open_metrics_(open_metrics), labels_(labels) {}

  void Text(const auto&... parts) { ((out_ += parts), ...); }

  void Escaped(std::string_view text, bool quotes) {
    const std::string_view special = quotes ? "\\\n\"" : "\\\n";
    // There is seldom anything to escape, which memchr finds out fastest.
    const auto absent = [text](char c) { return text.find(c) == std::string_view::npos; };
    if (std::ranges::all_of(special, absent)) return Text(text);
    for (const char c : text) {
      if (special.find(c) != std::string_view::npos) Text('\\');
      Text(c == '\n' ? 'n' : c);
    }
  }

  void Digits(auto... value_and_style) {
    std::array<char, 32> digits;
    out_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value_and_style...).ptr);
  }

  void Number(double value) {
    if (std::isnan(value)) {
      Text("NaN");
    } else if (std::isinf(value)) {
      Text(value > 0 ? "+Inf" : "-Inf");
    } else if (std::abs(value) > kLargestExactInteger) {
      Digits(value, std::chars_format::scientific);
    } else if (const auto whole = static_cast<std::int64_t>(value); static_cast<double>(whole) == value) {
      Digits(whole);
    } else {
      // Prometheus compares bounds as text, and other exporters write 0.0001 where the shortest form is 1e-04.
      Digits(value, std::abs(value) >= 1e-4 ? std::chars_format::fixed : std::chars_format::scientific);
    }
  }

  /// `untyped` is for OpenMetrics alone.
  void Metadata(const Family& family, bool untyped) {
    // OpenMetrics has a type for info, but an OpenTelemetry Collector drops the suffix of a family that has it.
    const bool is_info = family.type == Type::kInfo;
    const std::string_view name = open_metrics_ && !untyped && !is_info ? family.stem() : family.name;
    const Type type = is_info ? Type::kGauge : family.type;
    Text("# HELP ", name, ' ');
    Escaped(family.help, open_metrics_);
    Text("\n# TYPE ", name, ' ', untyped ? "unknown" : TypeName(type), '\n');
    if (open_metrics_ && !untyped && !is_info && !family.unit().empty()) {
      Text("# UNIT ", name, ' ', family.unit(), '\n');
    }
  }

  /// Leaves the braces open, and returns whether there are any.
  bool NameAndLabels(const Family& family, std::string_view suffix, const ClientMetric& series) {
    Text(family.name, suffix);
    char separator = '{';
    for (const LabelSpan labels : {labels_, LabelSpan(series.label)}) {
      for (const auto& [name, value] : labels) {
        Text(std::exchange(separator, ','), name, "=\"");
        Escaped(value, true);
        Text('"');
      }
    }
    return separator != '{';
  }

  void Sample(const Family& family, std::string_view suffix, const ClientMetric& series, double value) {
    if (NameAndLabels(family, suffix, series)) Text('}');
    Text(' ');
    Number(value);
    Text('\n');
  }

  /// A bucket or a quantile.
  void Part(const Family& family, std::string_view suffix, const ClientMetric& series, std::string_view label,
            double bound, double value) {
    Text(NameAndLabels(family, suffix, series) ? ',' : '{');
    Text(label, "=\"");
    Number(bound);
    // OpenMetrics wants 1.0. The same in both formats keeps a series the same when a scraper changes format.
    if (std::abs(bound) <= kLargestExactInteger && bound == std::trunc(bound)) Text(".0");
    Text("\"} ");
    Number(value);
    Text('\n');
  }

  void Bucket(const Family& family, const ClientMetric& series, double bound, std::uint64_t count) {
    Part(family, "_bucket", series, "le", bound, static_cast<double>(count));
  }

  void CountAndSum(const Family& family, const ClientMetric& series, const auto& totals) {
    Sample(family, "_count", series, static_cast<double>(totals.sample_count));
    Sample(family, "_sum", series, totals.sample_sum);
  }

  void Series(const Family& family, const ClientMetric& series) {
    switch (family.type) {
      case Type::kCounter:
        return Sample(family, "", series, series.counter.value);
      case Type::kGauge:
      case Type::kInfo:
        return Sample(family, "", series, series.gauge.value);
      case Type::kUntyped:
        return Sample(family, "", series, series.untyped.value);
      case Type::kSummary:
        for (const auto& [quantile, value] : series.summary.quantile)
          Part(family, "", series, "quantile", quantile, value);
        return CountAndSum(family, series, series.summary);
      case Type::kHistogram:
        for (const ClientMetric::Bucket& bucket : series.histogram.bucket) {
          if (std::isfinite(bucket.upper_bound)) Bucket(family, series, bucket.upper_bound, bucket.cumulative_count);
        }
        Bucket(family, series, HUGE_VAL, series.histogram.sample_count);
        return CountAndSum(family, series, series.histogram);
    }
  }

  void Whole(const SeriesList& family, std::span<const double> values) {
    std::uint32_t begin = 0;
    for (std::size_t i = 0; i < values.size(); begin = family.ends[i++]) {
      Text(family.name);
      if (family.ends[i] != begin)
        Text('{', std::string_view(family.labels).substr(begin, family.ends[i] - begin), '}');
      Text(' ');
      Number(values[i]);
      Text('\n');
    }
  }

 private:
  std::string& out_;
  const bool open_metrics_;
  /// In front of those of each series.
  const LabelSpan labels_;
};

class TextEncoder final : public Encoder {
 public:
  explicit TextEncoder(bool open_metrics) : open_metrics_(open_metrics) {}

  void Add(const Family& family, LabelSpan labels, SeriesSpan series) override {
    Lines& lines = LinesOf(family);
    if (lines.type != family.type) return;
    constexpr std::size_t kLineSize = 128;
    if (lines.text.empty()) lines.text.reserve(series.size() * kLineSize);
    Writer writer(lines.text, open_metrics_, labels);
    for (const ClientMetric& one : series) writer.Series(family, one);
  }

  void AddWhole(const SeriesList& family, std::span<const double> values) override {
    Lines& lines = LinesOf(family.family());
    lines.whole = &family;
    lines.values = values;
  }

  std::string Finish() override {
    constexpr std::size_t kMetadataWords = 48;
    constexpr std::size_t kLongestValue = 28;
    std::size_t size = 0;
    for (const Lines& lines : families_) {
      size += kMetadataWords + 3 * lines.name.size() + lines.help.size() + lines.text.size();
      if (lines.whole != nullptr)
        size += lines.whole->labels.size() + lines.values.size() * (lines.name.size() + kLongestValue);
    }
    std::string out;
    out.reserve(size);
    for (const Lines& lines : families_) {
      const Family family{lines.name, lines.type, {}, lines.help};
      Writer(out, open_metrics_).Metadata(family, open_metrics_ && HasNoOpenMetricsType(family));
      out += lines.text;
      if (lines.whole != nullptr) Writer(out, open_metrics_).Whole(*lines.whole, lines.values);
    }
    if (open_metrics_) out += "# EOF\n";
    return out;
  }

 private:
  struct Lines {
    std::string name;
    Type type;
    std::string help;
    std::string text;
    const SeriesList* whole = nullptr;
    std::span<const double> values{};
  };

  Lines& LinesOf(const Family& family) {
    if (const auto known = by_name_.find(family.name); known != by_name_.end()) return *known->second;
    Lines& lines = families_.emplace_back(Lines{std::string(family.name), family.type, std::string(family.help), {}});
    by_name_.emplace(lines.name, &lines);
    return lines;
  }

  /// OpenMetrics names a counter's family without its `_total`. It may have none, or another may have what is left.
  [[nodiscard]] bool HasNoOpenMetricsType(const Family& family) const {
    return family.type == Type::kUntyped || (family.type == Type::kCounter && by_name_.contains(family.stem()));
  }

  const bool open_metrics_;
  /// In the order in which they first came. A deque, because the index points into it.
  std::deque<Lines> families_;
  std::unordered_map<std::string_view, Lines*> by_name_;
};

template <bool kIsOpenMetrics>
std::unique_ptr<Encoder> NewEncoder() {
  return std::make_unique<TextEncoder>(kIsOpenMetrics);
}

}  // namespace

constinit const Format kPrometheusText{"text/plain; version=0.0.4; charset=utf-8", NewEncoder<false>};
constinit const Format kOpenMetrics{"application/openmetrics-text; version=1.0.0; charset=utf-8", NewEncoder<true>};

}  // namespace jvm_exporter
