#include "exporter/config/config_text.h"

#include <yaml-cpp/emitter.h>

#include <algorithm>

#include "exporter/config/sections.h"
#include "exporter/config/values.h"

namespace jvm_exporter {
namespace {

/// In quotes where YAML needs them.
std::string Scalar(const std::string& text) {
  YAML::Emitter out;
  out << YAML::Flow << YAML::BeginSeq << text << YAML::EndSeq;
  return {out.c_str() + 1, out.size() - 2};
}

std::string Switch(bool on) { return on ? "true" : "false"; }

std::string OptionText(std::int64_t count) { return std::to_string(count); }
std::string OptionText(std::chrono::seconds duration) { return DurationText(duration); }
std::string OptionText(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text += (text.empty() ? "" : ", ") + Scalar(item);
  return "[" + text + "]";
}

std::string WebText(const WebConfig& web) {
  std::string text = "listen: " + Scalar(web.listen.ToString()) + "\nlegacy_names: " + Switch(web.legacy_names) +
                     "\nready_stall_limit: " + DurationText(web.ready_stall_limit) + "\n";
  if (const auto& tls = web.tls) {
    text += "tls_server_config:\n  cert_file: " + Scalar(tls->cert_file) + "\n  key_file: " + Scalar(tls->key_file);
    if (!tls->client_ca_file.empty()) text += "\n  client_ca_file: " + Scalar(tls->client_ca_file);
    text.append("\n  client_auth_type: ").append(kClientAuthNames.at(static_cast<std::size_t>(tls->client_auth_type)));
    text.append("\n  min_version: ").append(kTlsVersionNames.at(static_cast<std::size_t>(tls->min_version))) += "\n";
  }
  if (!web.basic_auth_users.empty()) text += "basic_auth_users:\n";
  for (const auto& [user, hash] : web.basic_auth_users) text += "  " + Scalar(user) + ": <secret>\n";
  return text;
}

/// The defaults are a comment: as a user's own they would apply to every pool that they match, and warn.
std::string ThresholdsText(const std::vector<ThresholdSpec>& thresholds) {
  if (thresholds.empty()) return "thresholds: []\n";
  const bool defaults = std::ranges::all_of(thresholds, &ThresholdSpec::is_default);
  std::string text = defaults
                         ? "# No thresholds are set, so these defaults apply, each only where its pool has a max:\n"
                         : "thresholds:\n";
  for (const ThresholdSpec& spec : thresholds) {
    text += std::string(defaults ? "#" : "") + "  - {name: " + Scalar(spec.name) + ", pool: " + Scalar(spec.pool) +
            ", kind: " + std::string(KindName(spec.kind)) + ", above: " + LimitText(spec.above) + "}";
    const bool only_uncollected = defaults && spec.kind == ThresholdKind::kUsage && spec.pool == "old";
    text += only_uncollected ? "  (only if nothing collects the heap)\n" : "\n";
  }
  return text;
}

std::string CollectorsText(const AllSourceSettings& all) {
  std::string text = "collectors:\n";
  for (const auto& [name, settings] : all) {
    std::string value = Switch(settings.enabled);
    for (const auto& [key, option] : settings.options) {
      value += ", " + key + ": " + std::visit([](const auto& held) { return OptionText(held); }, option);
    }
    text += "  " + name + ": " + (settings.options.empty() ? value : "{enabled: " + value + "}") + "\n";
  }
  return text;
}

std::string HostText(const HostConfig& host) {
  return "host:\n  include_apps: " + OptionText(host.include_apps) +
         "\n  exclude_apps: " + OptionText(host.exclude_apps) + "\n  include_users: " + OptionText(host.include_users) +
         "\n  exclude_users: " + OptionText(host.exclude_users) +
         "\n  verbose_gc_logs: " + OptionText(host.verbose_gc_logs) +
         "\n  poll_interval: " + DurationText(host.poll_interval) + "\n";
}

}  // namespace

std::string ConfigText(const Config& config) {
  return WebText(config.web) + ThresholdsText(config.thresholds) + CollectorsText(config.collectors) +
         HostText(config.host);
}

}  // namespace jvm_exporter
