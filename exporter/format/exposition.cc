#include "exporter/format/exposition.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>
#include <string_view>
#include <utility>

namespace jvm_exporter {
namespace {

using prometheus::ClientMetric;

/// By Type.
constexpr auto kTypeNames = std::to_array<std::string_view>({"counter", "gauge", "info", "summary", "histogram"});

class Writer {
 public:
  Writer(std::string& out, bool open_metrics) : out_(out), open_metrics_(open_metrics) {}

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

  void Metadata(const Family& family, bool untyped) {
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

 private:
  std::string& out_;
  const bool open_metrics_;
};

}  // namespace

void Encoder::Add(const Snapshot& part) {
  // A part has each family once, so only those of earlier parts are searched.
  const std::size_t earlier = families_.size();
  if (earlier == 0) families_.reserve(part.entries().size() + 1);
  for (const auto& [family, all_series] : part.entries()) {
    const std::span searched = std::span(families_).first(earlier);
    const auto known = std::ranges::find(searched, family, &Lines::family);
    Lines& lines = known != searched.end() ? *known : families_.emplace_back(Lines{family, {}});
    constexpr std::size_t kLineSize = 128;
    if (lines.text.empty()) lines.text.reserve(all_series.size() * kLineSize);
    Writer writer(lines.text, open_metrics_);
    for (const ClientMetric& series : all_series) writer.Series(*family, series);
  }
}

std::string Encoder::Finish() && {
  constexpr std::size_t kMetadataSize = 300;
  std::size_t size = 0;
  for (const Lines& lines : families_) size += kMetadataSize + lines.text.size();
  std::string out;
  out.reserve(size);
  for (const Lines& lines : families_) {
    // OpenMetrics drops `_total` from a counter's family name, which may leave the name of another family.
    const std::string_view stem = lines.family->stem();
    const auto has_that_name = [stem](const Lines& other) { return other.family->name == stem; };
    const bool stem_is_taken =
        open_metrics_ && stem != lines.family->name && std::ranges::any_of(families_, has_that_name);
    Writer(out, open_metrics_).Metadata(*lines.family, stem_is_taken);
    out += lines.text;
  }
  if (open_metrics_) out += "# EOF\n";
  return out;
}

std::string Encode(const Snapshot& snapshot, Format format) {
  Encoder encoder(format);
  encoder.Add(snapshot);
  return std::move(encoder).Finish();
}

}  // namespace jvm_exporter
