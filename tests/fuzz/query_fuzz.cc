#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "exporter/http/query.h"
#include "metrics/catalog/gc.h"
#include "tests/support/fixed_subject.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jvm_exporter;
  const Query query({reinterpret_cast<const char*>(data), size});
  Snapshot all;
  all.NewSeries(family::kGcPause, {"Copy"});
  all.Add(family::kGcAllocated, {}, 1);
  // However often a family is named, it comes once.
  const std::string text = test::Encode(all, kPrometheusText, {.names = query.names()});
  for (const char* sample : {"\njvm_gc_pause_seconds_count", "\njvm_gc_allocated_bytes_total"}) {
    if (text.find(sample) != text.rfind(sample)) std::abort();
  }
  static_cast<void>(query.Selects(all.Find(family::kGcPause).front().label));
  return 0;
}
