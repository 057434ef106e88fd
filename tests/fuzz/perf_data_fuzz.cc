#include <cstdint>
#include <stdexcept>

#include "exporter/agent/all_sources.h"
#include "hooks/host/app_name.h"
#include "hooks/host/perf_report.h"
#include "hooks/hotspot/perf_heap.h"
#include "hooks/source/source_spec.h"
#include "tests/support/editable_perf_data.h"
#include "tests/support/fixed_subject.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jvm_exporter;
  static const AllSourceSettings settings = DefaultSettings(AllSources());
  try {
    test::EditablePerfData file({reinterpret_cast<const char*>(data), size});
    const PerfData& perf = file.perf();
    AppFromPerfData(perf);
    test::Encode(ReportOnce(perf, settings));

    HeapModel model(DefaultThresholds(), 4);
    PerfHeap heap(perf, RulesOf(perf), model);
    // The file changes between polls, so that collections are seen to end.
    for (const int counter : {0, 1, 2}) {
      file.Add(CollectorCounter(counter, "invocations"), 2);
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
