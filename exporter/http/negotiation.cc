#include "exporter/http/negotiation.h"

#include <algorithm>
#include <charconv>
#include <initializer_list>
#include <optional>

#include "exporter/format/protobuf_encoder.h"
#include "exporter/format/text_encoder.h"
#include "exporter/http/tokens.h"

namespace jvm_exporter {
namespace {

constexpr std::string_view kProtobufType = "application/vnd.google.protobuf",
                           kOpenMetricsType = "application/openmetrics-text";

/// One item of an Accept or Accept-Encoding header.
struct Preference {
  std::string_view name;
  std::string_view version, proto, encoding;
  double quality = 1;
};

Preference ParsePreference(std::string_view item) {
  Preference preference{.name = TakeToken(item, ';')};
  while (!item.empty()) {
    std::string_view parameter = TakeToken(item, ';');
    const std::string_view key = TakeToken(parameter, '=');
    std::string_view value = TakeToken(parameter, ';');
    if (value.size() >= 2 && value.front() == '"' && value.back() == '"') value = value.substr(1, value.size() - 2);
    if (IsToken(key, "version")) preference.version = value;
    if (IsToken(key, "proto")) preference.proto = value;
    if (IsToken(key, "encoding")) preference.encoding = value;
    if (IsToken(key, "q")) std::from_chars(value.begin(), value.end(), preference.quality, std::chars_format::fixed);
  }
  return preference;
}

/// The quality that a header gives to the first of `names` that it mentions, in a version that we write; or else 0.
double Quality(std::string_view header, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    std::optional<double> best;
    for (std::string_view rest = header; !rest.empty();) {
      const Preference item = ParsePreference(TakeToken(rest, ','));
      // Older Prometheus servers ask for OpenMetrics 0.0.1, and read 1.0.0.
      const bool known_version = item.version.empty() || item.version.starts_with("0.") || item.version == "1.0.0";
      const bool known_message =
          name != kProtobufType || (item.proto == "io.prometheus.client.MetricFamily" && item.encoding == "delimited");
      if (IsToken(item.name, name) && known_version && known_message) best = std::max(best.value_or(0), item.quality);
    }
    if (best) return *best;
  }
  return 0;
}

}  // namespace

const Format& ChooseFormat(std::string_view accept, bool native_histograms) {
  const double protobuf = Quality(accept, {kProtobufType}), open_metrics = Quality(accept, {kOpenMetricsType});
  const double text = Quality(accept, {"text/plain", "text/*", "*/*"});
  if (protobuf > 0 && protobuf >= std::max(open_metrics, text)) return native_histograms ? kNativeProtobuf : kProtobuf;
  return open_metrics > 0 && open_metrics >= text ? kOpenMetrics : kPrometheusText;
}

bool AsksForMetrics(std::string_view accept) {
  return std::max({Quality(accept, {kProtobufType}), Quality(accept, {kOpenMetricsType}),
                   Quality(accept, {"text/plain"})}) > Quality(accept, {"text/html"});
}

bool AcceptsGzip(std::string_view accept_encoding) { return Quality(accept_encoding, {"gzip", "*"}) > 0; }

}  // namespace jvm_exporter
