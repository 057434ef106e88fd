#include "hooks/hotspot/perf_metrics.h"

#include <charconv>
#include <optional>

#include "metrics/catalog/runtime.h"

namespace jvm_exporter {
namespace {

constexpr PerfMetric kThreadMetrics[] = {
    {"java.threads.live", family::kThreadsCurrent},
    {"java.threads.daemon", family::kThreadsDaemon},
    {"java.threads.livePeak", family::kThreadsPeak},
    {"java.threads.started", family::kThreadsStarted},
};

constexpr PerfMetric kCompilationMetrics[] = {{"java.ci.totalTime", family::kCompilationTime, Unit::kTicks}};

constexpr PerfMetric kSafepointMetrics[] = {
    {"sun.rt.safepoints", family::kSafepoints},
    {"sun.rt.safepointSyncTime", family::kSafepointSyncTime, Unit::kTicks},
};

/// The JVM counts the classes that come from the CDS archive apart. Doubles, because a damaged file's sum may overflow.
std::optional<double> WithShared(const PerfData& perf, std::string_view own, std::string_view shared) {
  const std::optional<std::int64_t> count = perf.Long(own);
  if (!count) return std::nullopt;
  return static_cast<double>(*count) + static_cast<double>(perf.Long(shared).value_or(0));
}

}  // namespace

void AddPerfMetrics(const PerfData& perf, std::span<const PerfMetric> metrics, Snapshot& out) {
  for (const PerfMetric& metric : metrics) {
    // One optional<double> for both kinds would draw a false warning from GCC 12 at -Os.
    const auto add = [&](const auto& value) {
      if (!value) return;
      metric.label.empty() ? out.Add(metric.family, {}, *value) : out.Add(metric.family, {metric.label}, *value);
    };
    metric.unit == Unit::kTicks ? add(perf.Seconds(metric.counter)) : add(perf.Long(metric.counter));
  }
}

int JdkVersion(const PerfData& perf) {
  std::string_view text = perf.Text("java.property.java.vm.specification.version");
  if (text.starts_with("1.")) text.remove_prefix(2);
  int version = 0;
  std::from_chars(text.begin(), text.end(), version);
  return version;
}

void AddClassCounts(const PerfData& perf, Snapshot& out) {
  const auto unloaded = WithShared(perf, "java.cls.unloadedClasses", "java.cls.sharedUnloadedClasses");
  const auto loaded = WithShared(perf, "java.cls.loadedClasses", "java.cls.sharedLoadedClasses");
  if (!loaded || !unloaded) return;
  out.Add(family::kClassesCurrent, {}, *loaded - *unloaded);
  out.Add(family::kClassesLoaded, {}, *loaded);
  out.Add(family::kClassesUnloaded, {}, *unloaded);
}

void AddThreadCounts(const PerfData& perf, Snapshot& out) { AddPerfMetrics(perf, kThreadMetrics, out); }

void AddCompilationTime(const PerfData& perf, Snapshot& out) { AddPerfMetrics(perf, kCompilationMetrics, out); }

void AddSafepoints(const PerfData& perf, Snapshot& out) {
  AddPerfMetrics(perf, kSafepointMetrics, out);
  const std::optional<double> time = perf.Seconds("sun.rt.safepointTime");
  const std::optional<double> sync = perf.Seconds("sun.rt.safepointSyncTime");
  if (!time || !sync) return;
  // The counter stopped including the wait for threads in JDK 13.
  out.Add(family::kSafepointTime, {}, *time + (JdkVersion(perf) < 13 ? 0 : *sync));
}

}  // namespace jvm_exporter
