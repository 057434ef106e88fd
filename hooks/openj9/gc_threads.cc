#include "hooks/openj9/gc_threads.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <string_view>

#include "hooks/jvm/jdk_internals.h"
#include "metrics/catalog/openj9.h"
#include "metrics/heap/records.h"

namespace jvm_exporter {
namespace {

struct CpuGetters {
  const char* main;
  const char* workers;
};

constexpr auto kCpuGetters = std::to_array<CpuGetters>({
    {"getGCMainThreadCpuUsed", "getGCWorkerThreadsCpuUsed"},
    {"getGCMasterThreadCpuUsed", "getGCSlaveThreadsCpuUsed"},  // Before OpenJ9 0.22.
});
constexpr const char* kCurrentGetter = "getCurrentGCThreads";
constexpr const char* kMaxGetter = "getMaximumGCThreads";

class GcThreads final : public Source {
 public:
  GcThreads(const Jni& jni, jobject bean, jclass type, const CpuGetters& cpu)
      : jni_(jni),
        bean_(bean),
        cpu_{{{"main", jni.Method(type, cpu.main, "()J")}, {"worker", jni.Method(type, cpu.workers, "()J")}}},
        current_(jni.Method(type, kCurrentGetter, "()I")),
        max_(jni.Method(type, kMaxGetter, "()I")) {}

  void Read(Snapshot& out) override {
    for (Cpu& cpu : cpu_) {
      // The JVM sums over the threads that are alive, so its total falls when one ends.
      const jlong now = jni_.Call<jlong>(bean_, cpu.getter);
      cpu.total += std::chrono::milliseconds(std::max<jlong>(now - cpu.last, 0));
      cpu.last = now;
      out.Add(family::kGcThreadCpuTime, {cpu.role}, Seconds(cpu.total));
    }
    out.Add(family::kGcThreadsCurrent, {}, jni_.Call<jint>(bean_, current_));
    out.Add(family::kGcThreadsMax, {}, jni_.Call<jint>(bean_, max_));
  }

 private:
  struct Cpu {
    std::string_view role;
    jmethodID getter;
    jlong last = 0;
    std::chrono::milliseconds total{};
  };

  const Jni& jni_;
  jobject bean_;
  std::array<Cpu, 2> cpu_;
  jmethodID current_;
  jmethodID max_;
};

}  // namespace

std::unique_ptr<Source> ReadGcThreads(const Jni& jni, jobject bean) {
  jclass type = jni.env()->GetObjectClass(bean);
  const auto has = [&](const char* getter, const char* signature) {
    return FindMethod(jni, type, getter, signature) != nullptr;
  };
  if (!has(kCurrentGetter, "()I") || !has(kMaxGetter, "()I")) return nullptr;
  for (const CpuGetters& getters : kCpuGetters) {
    if (has(getters.main, "()J") && has(getters.workers, "()J"))
      return std::make_unique<GcThreads>(jni, bean, type, getters);
  }
  return nullptr;
}

}  // namespace jvm_exporter
