#include "exporter/format/exposition.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string_view>
#include <utility>

namespace jvm_exporter {
namespace {

using prometheus::ClientMetric;

/// By Type.
constexpr auto kTypeNames = std::to_array<std::string_view>({"counter", "gauge", "info", "summary", "histogram"});

class Writer {
 public:
  Writer(const Snapshot& snapshot, Format format)
      : snapshot_(snapshot), open_metrics_(format == Format::kOpenMetrics) {}

  std::string Write() && {
    out_.reserve(LikelySize());
    for (const auto& [family, all_series] : snapshot_.entries()) {
      Metadata(*family);
      for (const ClientMetric& series : all_series) Series(*family, series);
    }
    if (open_metrics_) Text("# EOF\n");
    return std::move(out_);
  }

 private:
  /// Generous, since pages that are never written cost nothing and growing costs a copy.
  [[nodiscard]] std::size_t LikelySize() const {
    constexpr std::size_t kLineSize = 128;
    std::size_t lines = 0;
    for (const Snapshot::Entry& entry : snapshot_.entries()) {
      lines += 2;
      for (const ClientMetric& series : entry.series) lines += 1 + series.histogram.bucket.size();
    }
    return lines * kLineSize;
  }

  void Text(const auto&... parts) { ((out_ += parts), ...); }

  void Escaped(std::string_view text, bool quotes) {
    const auto special = [quotes](char c) { return c == '\\' || c == '\n' || (quotes && c == '"'); };
    while (true) {
      const auto plain = static_cast<std::size_t>(std::ranges::find_if(text, special) - text.begin());
      Text(text.substr(0, plain));
      if (plain == text.size()) return;
      Text('\\', text[plain] == '\n' ? 'n' : text[plain]);
      text.remove_prefix(plain + 1);
    }
  }

  void Digits(auto... value_and_style) {
    std::array<char, 32> digits;
    out_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value_and_style...).ptr);
  }

  void Number(double value) {
    constexpr double kLargestExactInteger = 0x1p53;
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

  /// OpenMetrics drops `_total` from a counter's family name, which may leave the name of another family.
  [[nodiscard]] bool StemIsTaken(const Family& family) const {
    return family.stem() != family.name &&
           std::ranges::any_of(snapshot_.entries(), [stem = family.stem()](const Snapshot::Entry& other) {
             return other.family->name == stem;
           });
  }

  void Metadata(const Family& family) {
    const bool untyped = open_metrics_ && StemIsTaken(family);
    const std::string_view name = open_metrics_ && !untyped ? family.stem() : family.name;
    const Type type = family.type == Type::kInfo && !open_metrics_ ? Type::kGauge : family.type;
    Text("# HELP ", name, ' ');
    Escaped(family.help, open_metrics_);
    Text("\n# TYPE ", name, ' ', untyped ? "unknown" : kTypeNames.at(static_cast<std::size_t>(type)), '\n');
    if (open_metrics_ && !untyped && type != Type::kInfo && !family.unit().empty()) {
      Text("# UNIT ", name, ' ', family.unit(), '\n');
    }
  }

  /// Leaves the braces open, and returns whether there are any.
  bool NameAndLabels(const Family& family, std::string_view suffix, const ClientMetric& series) {
    Text(family.name, suffix);
    char separator = '{';
    for (const auto& [name, value] : series.label) {
      Text(std::exchange(separator, ','), name, "=\"");
      Escaped(value, true);
      Text('"');
    }
    return !series.label.empty();
  }

  void Sample(const Family& family, std::string_view suffix, const ClientMetric& series, double value) {
    if (NameAndLabels(family, suffix, series)) Text('}');
    Text(' ');
    Number(value);
    Text('\n');
  }

  void Bucket(const Family& family, const ClientMetric& series, double bound, std::uint64_t count) {
    Text(NameAndLabels(family, "_bucket", series) ? ',' : '{');
    Text("le=\"");
    Number(bound);
    // OpenMetrics wants 1.0. The same in both formats keeps a series the same when a scraper changes format.
    if (std::isfinite(bound) && bound == std::trunc(bound)) Text(".0");
    Text("\"} ");
    Digits(count);
    Text('\n');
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
      case Type::kSummary:
        return CountAndSum(family, series, series.summary);
      case Type::kHistogram:
        for (const ClientMetric::Bucket& bucket : series.histogram.bucket) {
          if (std::isfinite(bucket.upper_bound)) Bucket(family, series, bucket.upper_bound, bucket.cumulative_count);
        }
        Bucket(family, series, HUGE_VAL, series.histogram.sample_count);
        return CountAndSum(family, series, series.histogram);
    }
  }

  const Snapshot& snapshot_;
  const bool open_metrics_;
  std::string out_;
};

}  // namespace

std::string Encode(const Snapshot& snapshot, Format format) { return Writer(snapshot, format).Write(); }

}  // namespace jvm_exporter
