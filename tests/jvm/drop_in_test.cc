#include <gmock/gmock.h>

#include "tests/support/jvm.h"

namespace jvm_exporter::test {
namespace {

struct PeerFamily {
  std::string name;
  std::string type;
  std::set<std::string> labels{};
};

/// Every jvm_* and process_* family of jmx_exporter 1.6.0, from its scrapes of JDK 8, 17 and 25.
std::vector<PeerFamily> PeerFamilies() {
  return {
      {"jvm_buffer_pool_capacity_bytes", "gauge", {"pool"}},
      {"jvm_buffer_pool_used_buffers", "gauge", {"pool"}},
      {"jvm_buffer_pool_used_bytes", "gauge", {"pool"}},
      {"jvm_classes_currently_loaded", "gauge"},
      {"jvm_classes_loaded_total", "counter"},
      {"jvm_classes_unloaded_total", "counter"},
      {"jvm_compilation_time_seconds_total", "counter"},
      {"jvm_gc_collection_seconds", "summary", {"gc"}},
      {"jvm_memory_committed_bytes", "gauge", {"area"}},
      {"jvm_memory_init_bytes", "gauge", {"area"}},
      {"jvm_memory_max_bytes", "gauge", {"area"}},
      {"jvm_memory_objects_pending_finalization", "gauge"},
      {"jvm_memory_pool_allocated_bytes_total", "counter", {"pool"}},
      {"jvm_memory_pool_collection_committed_bytes", "gauge", {"pool"}},
      {"jvm_memory_pool_collection_init_bytes", "gauge", {"pool"}},
      {"jvm_memory_pool_collection_max_bytes", "gauge", {"pool"}},
      {"jvm_memory_pool_collection_used_bytes", "gauge", {"pool"}},
      {"jvm_memory_pool_committed_bytes", "gauge", {"pool"}},
      {"jvm_memory_pool_init_bytes", "gauge", {"pool"}},
      {"jvm_memory_pool_max_bytes", "gauge", {"pool"}},
      {"jvm_memory_pool_used_bytes", "gauge", {"pool"}},
      {"jvm_memory_used_bytes", "gauge", {"area"}},
      {"jvm_native_memory_committed_bytes", "gauge", {"pool"}},
      {"jvm_native_memory_reserved_bytes", "gauge", {"pool"}},
      {"jvm_runtime_info", "gauge", {"runtime", "vendor", "version"}},
      {"jvm_threads_current", "gauge"},
      {"jvm_threads_daemon", "gauge"},
      {"jvm_threads_deadlocked", "gauge"},
      {"jvm_threads_deadlocked_monitor", "gauge"},
      {"jvm_threads_peak", "gauge"},
      {"jvm_threads_started_total", "counter"},
      {"jvm_threads_state", "gauge", {"state"}},
      {"process_cpu_seconds_total", "counter"},
      {"process_max_fds", "gauge"},
      {"process_open_fds", "gauge"},
      {"process_resident_memory_bytes", "gauge"},
      {"process_start_time_seconds", "gauge"},
      {"process_virtual_memory_bytes", "gauge"},
  };
}

Strings SampleNames(const PeerFamily& family) {
  return family.type == "summary" ? Strings{family.name + "_count", family.name + "_sum"} : Strings{family.name};
}

class DropIn : public testing::TestWithParam<Runtime> {};
INSTANTIATE_ON(DropIn, Runtimes({Gc::kG1}, {8, 17, 25}));

TEST_P(DropIn, HasEveryFamilyOfJmxExporterWithItsTypeAndLabels) {
  Jvm jvm(GetParam(), {.flags = {"-XX:NativeMemoryTracking=summary"}});
  jvm.Run("Heap.churn 100");
  jvm.Run("Heap.gc 1");
  for (const PeerFamily& family : PeerFamilies()) {
    for (const std::string& name : SampleNames(family)) {
      const Scrape scrape = jvm.ScrapeUntil(name, [&](const Scrape& now) { return now.Has(name); });
      EXPECT_THAT(scrape.text(), testing::HasSubstr("# TYPE " + family.name + " " + family.type + "\n"));
      for (const Series& series : scrape.Select(name)) {
        std::set<std::string> labels;
        for (const auto& label : series.labels) labels.insert(label.first);
        EXPECT_EQ(labels, family.labels) << name;
      }
    }
  }
  const Scrape scrape = jvm.Scrape();
  EXPECT_THAT(scrape.ValuesOf("jvm_memory_used_bytes", "area"), testing::ElementsAre("heap", "nonheap"));
  EXPECT_EQ(scrape.Value("jvm_memory_pool_max_bytes", {{"pool", "Metaspace"}}), -1);
  EXPECT_FALSE(scrape.Has("jvm_memory_pool_collection_used_bytes", {{"pool", "Metaspace"}}));
  EXPECT_FALSE(scrape.Has("jvm_memory_pool_used_bytes", {{"pool", "direct"}}));
  EXPECT_TRUE(scrape.Has("jvm_native_memory_committed_bytes", {{"pool", "Total"}}));
  EXPECT_LT(scrape.all().size(), 500);
}

}  // namespace
}  // namespace jvm_exporter::test
