#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "exporter/config/config.h"
#include "exporter/config/setting.h"

// The parts of the file that have keys of their own. Each reader throws ConfigError.

namespace jvm_exporter {

/// In the order of the enumerators, and spelt as in Prometheus's exporter-toolkit.
inline constexpr std::array<std::string_view, 5> kClientAuthNames = {"NoClientCert", "RequestClientCert",
                                                                     "RequireAnyClientCert", "VerifyClientCertIfGiven",
                                                                     "RequireAndVerifyClientCert"};
inline constexpr std::array<std::string_view, 2> kTlsVersionNames = {"TLS12", "TLS13"};

std::vector<ThresholdSpec> ReadThresholds(const Setting& section);
TlsConfig ReadTls(const Setting& section);
std::map<std::string, std::string> ReadUsers(const Setting& section);
HostConfig ReadHost(const Setting& section);

/// Changes what the section names in `all`, which has an entry for each of `sources`.
void ReadCollectors(const Setting& section, std::span<const SourceSpec> sources, AllSourceSettings& all);

}  // namespace jvm_exporter
