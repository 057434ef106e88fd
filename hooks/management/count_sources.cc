// Class, thread and compiler counts from the MXBeans. None of these methods allocates.

#include <cstdint>
#include <span>

#include "hooks/jvm/agent_thread.h"
#include "hooks/jvm/beans.h"
#include "hooks/management/sources.h"
#include "hooks/openj9/extensions.h"
#include "metrics/catalog/runtime.h"

namespace jvm_exporter {
namespace {

enum class Returns : std::uint8_t { kInt, kLong, kMilliseconds };

struct BeanMetric {
  const char* method;
  Returns returns;
  const Family& family;
  /// What OpenJ9, unlike HotSpot, counts of the exporter's own.
  int AgentThreads::* ours = nullptr;
};

constexpr BeanMetric kClassMetrics[] = {
    {"getLoadedClassCount", Returns::kInt, family::kClassesCurrent},
    {"getTotalLoadedClassCount", Returns::kLong, family::kClassesLoaded},
    {"getUnloadedClassCount", Returns::kLong, family::kClassesUnloaded},
};

constexpr BeanMetric kThreadMetrics[] = {
    {"getThreadCount", Returns::kInt, family::kThreadsCurrent, &AgentThreads::live},
    {"getDaemonThreadCount", Returns::kInt, family::kThreadsDaemon, &AgentThreads::live},
    {"getPeakThreadCount", Returns::kInt, family::kThreadsPeak, &AgentThreads::live},
    {"getTotalStartedThreadCount", Returns::kLong, family::kThreadsStarted, &AgentThreads::started},
};

constexpr BeanMetric kCompilationMetrics[] = {
    {"getTotalCompilationTime", Returns::kMilliseconds, family::kCompilationTime}};

class BeanCounts final : public Source {
 public:
  BeanCounts(Jni& jni, jobject bean, std::span<const BeanMetric> metrics)
      : jni_(jni), bean_(bean), metrics_(metrics), is_openj9_(IsOpenJ9(jni.jvmti())) {}

  void Read(Snapshot& out) override {
    for (const BeanMetric& metric : metrics_) {
      const jlong value = metric.returns == Returns::kInt ? jni_.Call<jint>(bean_, metric.method, "()I")
                                                          : jni_.Call<jlong>(bean_, metric.method, "()J");
      if (value < 0) continue;
      const jlong ours = is_openj9_ && metric.ours != nullptr ? CountAgentThreads().*metric.ours : 0;
      out.Add(metric.family, {},
              static_cast<double>(value - ours) / (metric.returns == Returns::kMilliseconds ? 1e3 : 1));
    }
  }

 private:
  Jni& jni_;
  jobject bean_;
  std::span<const BeanMetric> metrics_;
  bool is_openj9_;
};

std::unique_ptr<Source> Make(const JvmContext& context, const char* kind, std::span<const BeanMetric> metrics) {
  jobject bean = context.beans.Get(kind);
  return bean != nullptr ? std::make_unique<BeanCounts>(context.jni, bean, metrics) : nullptr;
}

}  // namespace

std::unique_ptr<Source> MakeBeanClassCounts(const JvmContext& context) {
  return Make(context, "ClassLoading", kClassMetrics);
}

std::unique_ptr<Source> MakeBeanThreadCounts(const JvmContext& context) {
  return Make(context, "Thread", kThreadMetrics);
}

std::unique_ptr<Source> MakeBeanCompilationTime(const JvmContext& context) {
  return Make(context, "Compilation", kCompilationMetrics);
}

}  // namespace jvm_exporter
