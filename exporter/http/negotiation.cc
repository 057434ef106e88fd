#include "exporter/http/negotiation.h"

#include <charconv>
#include <initializer_list>
#include <optional>

#include "exporter/format/text_encoder.h"
#include "exporter/http/tokens.h"

namespace jvm_exporter {
namespace {

/// One item of an Accept or Accept-Encoding header.
struct Preference {
  std::string_view name;
  std::string_view version;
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
      if (IsToken(item.name, name) && known_version) best = std::max(best.value_or(0), item.quality);
    }
    if (best) return *best;
  }
  return 0;
}

}  // namespace

const Format& ChooseFormat(std::string_view accept) {
  const double open_metrics = Quality(accept, {"application/openmetrics-text"});
  const bool preferred = open_metrics > 0 && open_metrics >= Quality(accept, {"text/plain", "text/*", "*/*"});
  return preferred ? kOpenMetrics : kPrometheusText;
}

bool AcceptsGzip(std::string_view accept_encoding) { return Quality(accept_encoding, {"gzip", "*"}) > 0; }

}  // namespace jvm_exporter
