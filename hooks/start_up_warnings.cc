#include "hooks/start_up_warnings.h"

#include <map>
#include <string>

#include "hooks/warn.h"
#include "metrics/catalog/exporter.h"
#include "metrics/threshold_warnings.h"

namespace jvm_exporter {

void WarnOfStartUpTrouble(const JvmMetrics& metrics) {
  Snapshot snapshot;
  metrics.CollectInto(snapshot);
  std::map<std::string, std::string> sources_by_reason;
  for (const prometheus::ClientMetric& failure : snapshot.Find(family::kCollectorFailure)) {
    std::string& sources = sources_by_reason[failure.label[1].value];
    sources.append(sources.empty() ? "" : ", ").append(failure.label[0].value);
  }
  std::string trouble;
  for (const auto& [reason, sources] : sources_by_reason) {
    trouble.append(trouble.empty() ? "" : "; ").append(reason).append(" (").append(sources).append(")");
  }
  if (!trouble.empty()) Warn("some collectors are failing: " + trouble);
  for (const std::string& warning : ThresholdWarnings(metrics.heap())) Warn(warning);
}

}  // namespace jvm_exporter
