#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "exporter/format/encoder.h"
#include "metrics/jvm/subject.h"

namespace jvm_exporter {

struct ScrapeOptions {
  /// Repeats some families under the names of jmx_exporter 0.x.
  bool legacy_names = false;
  /// The families to keep; all, if there are none. A family answers to its name in either format, and to the name of
  /// any of its samples.
  std::set<std::string, std::less<>> names{};
  /// The exporter's own series, which belong to no JVM.
  const Scrapeable* own = nullptr;
  /// For every series but those of MBeans, which have them already.
  std::map<std::string, std::string> labels{};
};

/// The one way from what is known to the bytes of a scrape, for the agent, host mode and `dump`. It copies no series.
std::string AssembleScrape(const Subject& subject, const Format& format, const ScrapeOptions& options = {});
std::string AssembleScrape(const Subject& subject, Encoder& encoder, const ScrapeOptions& options);

}  // namespace jvm_exporter
