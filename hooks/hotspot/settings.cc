// The settings of the collector and of the compilers, from their flags.

#include <algorithm>
#include <span>
#include <string_view>

#include "hooks/hotspot/sources.h"
#include "hooks/hotspot/vm_flags.h"
#include "metrics/catalog/hotspot.h"

namespace jvm_exporter {
namespace {

struct FlagMetric {
  std::string_view flag;
  const Family& family;
  /// The value of the family's one label, if it has one.
  std::string_view label{};
  /// How many of the flag's units make one of the family's.
  double units = 1;
};

constexpr FlagMetric kGcFlags[] = {
    {"ParallelGCThreads", family::kGcConfigThreads, "parallel"},
    {"ConcGCThreads", family::kGcConfigThreads, "concurrent"},
    {"MaxGCPauseMillis", family::kGcConfigPauseTarget, "", 1000},
    {"GCTimeRatio", family::kGcConfigTimeRatio},
    {"MinHeapSize", family::kGcConfigHeap, "min"},
    {"InitialHeapSize", family::kGcConfigHeap, "initial"},
    {"MaxHeapSize", family::kGcConfigHeap, "max"},
    {"ObjectAlignmentInBytes", family::kGcConfigAlignment},
    {"MinTLABSize", family::kGcConfigTlabMin},
};

constexpr FlagMetric kYoungFlags[] = {
    {"InitialTenuringThreshold", family::kGcConfigTenuring, "initial"},
    {"MaxTenuringThreshold", family::kGcConfigTenuring, "max"},
    {"NewSize", family::kGcConfigYoung, "initial"},
    {"MaxNewSize", family::kGcConfigYoung, "max"},
    {"NewRatio", family::kGcConfigNewRatio},
    {"SurvivorRatio", family::kGcConfigSurvivorRatio},
};

constexpr FlagMetric kG1Flags[] = {{"G1HeapRegionSize", family::kGcConfigRegion}};

constexpr FlagMetric kCompilerFlags[] = {
    {"CICompilerCount", family::kCompilerThreads},
    {"ReservedCodeCacheSize", family::kCodeCacheLimit},
    {"SweeperThreshold", family::kCodeCacheSweepThreshold, "", 100},
};

struct CollectorFlag {
  std::string_view flag, name;
  /// Whether kYoungFlags steer it.
  bool has_young_flags;
  /// What System.gc() does, without and with ExplicitGCInvokesConcurrent.
  std::string_view explicit_gc, explicit_gc_if_concurrent;
};

constexpr CollectorFlag kCollectors[] = {
    {"UseSerialGC", "Serial", true, "full", "full"},
    {"UseParallelGC", "Parallel", true, "full", "full"},
    {"UseConcMarkSweepGC", "CMS", true, "full", "concurrent"},
    {"UseParNewGC", "ParNew", true, "full", "full"},
    {"UseG1GC", "G1", true, "full", "concurrent"},
    {"UseZGC", "ZGC", false, "concurrent", "concurrent"},
    {"UseShenandoahGC", "Shenandoah", false, "full", "concurrent"},
    {"UseEpsilonGC", "Epsilon", false, "ignored", "ignored"},
};

void AddFlagMetrics(const VmFlags& flags, std::span<const FlagMetric> metrics, Snapshot& out) {
  // A flag near the largest value of its type means that there is no limit or goal.
  constexpr double kUnset = 0x1p62;
  for (const FlagMetric& metric : metrics) {
    const double value = flags.Number(metric.flag).value_or(kUnset);
    if (value >= kUnset) continue;
    if (metric.label.empty()) {
      out.Add(metric.family, {}, value / metric.units);
    } else {
      out.Add(metric.family, {metric.label}, value / metric.units);
    }
  }
}

CollectorFlag CollectorOf(const VmFlags& flags) {
  const auto* chosen = std::ranges::find_if(kCollectors, [&](const auto& known) { return flags.IsOn(known.flag); });
  if (chosen != std::end(kCollectors)) return *chosen;
  // On a small machine JDK 8, the last with ParNew's flag, runs Serial without setting any.
  return flags.Find("UseParNewGC") ? kCollectors[0] : CollectorFlag{};
}

void AddGcConfig(const VmFlags& flags, Snapshot& out) {
  const CollectorFlag gc = CollectorOf(flags);
  const std::string_view explicit_gc = flags.IsOn("DisableExplicitGC")             ? "ignored"
                                       : flags.IsOn("ExplicitGCInvokesConcurrent") ? gc.explicit_gc_if_concurrent
                                                                                   : gc.explicit_gc;
  const std::string_view tlab = !flags.IsOn("UseTLAB") ? "off" : flags.IsOn("ResizeTLAB") ? "resizing" : "fixed";
  out.Add(family::kGcConfig,
          {gc.name, explicit_gc, flags.Text("UseDynamicNumberOfGCThreads"), flags.Text("UseCompressedOops"), tlab}, 1);
  AddFlagMetrics(flags, kGcFlags, out);
  if (gc.has_young_flags) AddFlagMetrics(flags, kYoungFlags, out);
  if (gc.name == "G1") AddFlagMetrics(flags, kG1Flags, out);
  const double parts = flags.Number("TLABRefillWasteFraction").value_or(0);
  if (parts > 0) out.Add(family::kGcConfigTlabWaste, {}, 1 / parts);
}

std::string_view CompilerMode(const VmFlags& flags) {
  const double highest_tier = flags.Number("TieredStopAtLevel").value_or(4);
  const std::string mode = flags.Text("CompilationMode");
  if (!flags.IsOn("UseCompiler") || (flags.IsOn("TieredCompilation") && highest_tier == 0)) return "interpreter";
  if (!flags.IsOn("TieredCompilation") || mode.starts_with("high-only")) return "c2";
  return highest_tier < 4 || mode == "quick-only" || flags.IsOn("NeverActAsServerClassMachine") ? "c1" : "tiered";
}

void AddCompilerConfig(const VmFlags& flags, Snapshot& out) {
  out.Add(family::kCompilerConfig,
          {CompilerMode(flags), flags.Text("UseCodeCacheFlushing"), flags.Text("MethodFlushing")}, 1);
  AddFlagMetrics(flags, kCompilerFlags, out);
}

std::unique_ptr<Source> FromFlags(const SourceContext& context, void (*add)(const VmFlags&, Snapshot&)) {
  return SourceOf([add, hotspot = context.hotspot](Snapshot& out) { add(hotspot->flags(), out); }, Source::kOnce);
}

}  // namespace

std::unique_ptr<Source> MakeGcConfig(const SourceContext& context) { return FromFlags(context, AddGcConfig); }
std::unique_ptr<Source> MakeCompilerConfig(const SourceContext& context) {
  return FromFlags(context, AddCompilerConfig);
}

}  // namespace jvm_exporter
