#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "hooks/openj9/verbose_gc_reader.h"
#include "metrics/catalog/openj9.h"
#include "metrics/catalog/runtime.h"

namespace jvm_exporter {
namespace {

std::vector<double> CountsOf(std::string_view text, std::size_t piece) {
  JvmMetrics metrics(DefaultThresholds());
  VerboseGcReader reader(metrics);
  for (std::size_t at = 0; at < text.size(); at += piece) reader.Read(text.substr(at, piece));
  reader.Interrupt();
  Snapshot snapshot;
  metrics.AddTo(snapshot);
  std::vector<double> counts;
  for (const Family* counter : {&family::kSafepoints, &family::kSafepointTime, &family::kVerboseGcMalformed}) {
    for (const auto& series : snapshot.Find(*counter)) counts.push_back(series.counter.value);
  }
  return counts;
}

}  // namespace
}  // namespace jvm_exporter

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  // Where the text is cut must make no difference.
  if (jvm_exporter::CountsOf(text, size) != jvm_exporter::CountsOf(text, 1 + size % 61)) std::abort();
  return 0;
}
