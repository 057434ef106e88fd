#pragma once

#include <string>

#include "exporter/agent/all_sources.h"
#include "exporter/config/schema.h"
#include "hooks/host/host.h"

namespace jvm_exporter::test {

inline Config ParseConfig(const std::string& text, const std::string& file = "/etc/jvm/a.yaml") {
  static const Schema schema(AllSources());
  return schema.Parse(text, file);
}

inline Host::Settings HostSettings(const std::string& text = "") {
  const Config config = ParseConfig(text);
  return {config.host, config.AllThresholds(), config.sources};
}

}  // namespace jvm_exporter::test
