#include "hooks/source/trouble.h"

#include <map>

#include "metrics/heap/threshold_warnings.h"
#include "metrics/jvm/subject.h"
#include "metrics/model/feed_health.h"

namespace jvm_exporter {

std::vector<std::string> DescribeTrouble(const JvmMetrics& metrics) {
  std::map<std::string, std::string> sources_by_reason;
  for (const prometheus::ClientMetric& failure : ValuesOf(metrics).Find(family::kSourceFailure)) {
    std::string& sources = sources_by_reason[failure.label[1].value];
    sources.append(sources.empty() ? "" : ", ").append(failure.label[0].value);
  }
  std::string failing;
  for (const auto& [reason, sources] : sources_by_reason) {
    failing.append(failing.empty() ? "" : "; ").append(reason).append(" (").append(sources).append(")");
  }
  std::vector<std::string> lines = ThresholdWarnings(metrics.heap());
  if (!failing.empty()) lines.insert(lines.begin(), "some collectors are failing: " + failing);
  return lines;
}

}  // namespace jvm_exporter
