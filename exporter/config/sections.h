#pragma once

#include <span>
#include <string>
#include <vector>

#include "exporter/config/config.h"
#include "exporter/config/declaration.h"
#include "hooks/source/source_spec.h"

// The parts of the file that have keys of their own. Each is declared in the file of its name.

namespace jvm_exporter {

// security_keys.cc
Declared<std::string> PemPath();
Declared<TlsConfig> TlsKeys();
Declared<Users> UserKeys();

// label_keys.cc
Declared<std::map<std::string, std::string>> LabelKeys();

// push_keys.cc
Declared<PushConfig> PushKeys();
/// jmx_exporter's `openTelemetry`, which is written back as `push`.
Declared<PushConfig> OpenTelemetryKeys();

// http_server_keys.cc
Declared<std::string> MetricsPath();
/// jmx_exporter's `httpServer`.
Declared<WebConfig> HttpServerKeys();
/// For the whole file, once it has been read: of two keys for TLS, passwords or pushing, one would be lost.
void RefuseBothSpellings(const Setting& root, const Config& config);

// mbean_keys.cc
/// jmx_exporter's other keys, which stand at the top of the file.
std::vector<Declared<Config>> MBeanKeys();

// rule_keys.cc
Declared<std::vector<Rule>> RuleList();
Declared<std::vector<Customizer>> CustomizerList();

// threshold_keys.cc
Declared<std::vector<ThresholdSpec>> ThresholdList();
/// Written out as a user's own they would apply to every pool that they match, and warn. So they are a comment.
std::string DefaultThresholdsComment();

// source_keys.cc
Declared<AllSourceSettings> SourceKeys(std::span<const SourceSpec> sources);

}  // namespace jvm_exporter
