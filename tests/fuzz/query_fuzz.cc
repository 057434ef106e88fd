#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "exporter/http/query.h"
#include "metrics/catalog/gc.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jvm_exporter;
  const Query query({reinterpret_cast<const char*>(data), size});
  Snapshot all;
  all.NewSeries(family::kGcPause, {"Copy"});
  all.Add(family::kGcAllocated, {}, 1);
  // However often a family is named, it comes once.
  const Snapshot kept = query.Filter(all);
  for (const Snapshot::Entry& entry : kept.entries()) {
    if (entry.series.size() != 1) std::abort();
  }
  static_cast<void>(query.Selects(all.Find(family::kGcPause).front().label));
  return 0;
}
