#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "exporter/format/exposition.h"
#include "hooks/host/app_name.h"
#include "hooks/host/perf_report.h"
#include "hooks/hotspot/perf_heap.h"
#include "hooks/source_spec.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jvm_exporter;
  static const AllSourceSettings settings = DefaultSourceSettings();
  std::vector<std::uint64_t> words(size / sizeof(std::uint64_t));
  const std::span bytes = std::as_writable_bytes(std::span(words));
  if (bytes.empty()) return 0;
  std::memcpy(bytes.data(), data, bytes.size());
  try {
    const PerfData perf(bytes);
    AppFromPerfData(perf);
    Encode(ReportOnce(perf, settings));

    HeapModel model(DefaultThresholds(), 4);
    PerfHeap heap(perf, model);
    // The file changes between polls, so that collections are seen to end.
    for (const int counter : {0, 1, 2}) {
      if (const auto count = perf.FindLong(CollectorCounter(counter, "invocations"))) {
        words.at((count->Text().data() - reinterpret_cast<const char*>(words.data())) / sizeof(words[0])) += 2;
      }
      const PoolSample sample = heap.Sample(perf);
      model.Observe(sample);
      heap.ObserveCollections(perf, sample);
    }
    Snapshot polled;
    AddPolledHeap(model, polled);
  } catch (const std::runtime_error&) {
    return 0;
  }
  return 0;
}
