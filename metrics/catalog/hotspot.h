#pragma once

#include <array>

#include "metrics/model/family.h"

namespace jvm_exporter::family {

inline constexpr Family kGcConfig{
    "jvm_gc_config_info",
    Type::kInfo,
    {"gc", "explicit_gc", "dynamic_threads", "compressed_oops", "tlab"},
    "The collector; what System.gc() does (full, concurrent, ignored); TLABs (resizing, fixed, off)."};
inline constexpr Family kGcConfigThreads{
    "jvm_gc_config_threads", Type::kGauge, {"kind"}, "Most GC threads: parallel or concurrent."};
inline constexpr Family kGcConfigPauseTarget{
    "jvm_gc_config_pause_target_seconds", Type::kGauge, {}, "MaxGCPauseMillis; absent if there is no target."};
inline constexpr Family kGcConfigTimeRatio{
    "jvm_gc_config_time_ratio", Type::kGauge, {}, "GCTimeRatio: the goal for application time over GC time."};
inline constexpr Family kGcConfigTenuring{
    "jvm_gc_config_tenuring_threshold", Type::kGauge, {"bound"}, "The initial and max tenuring threshold."};
inline constexpr Family kGcConfigYoung{
    "jvm_gc_config_young_bytes", Type::kGauge, {"bound"}, "NewSize (initial) and MaxNewSize (max)."};
inline constexpr Family kGcConfigNewRatio{
    "jvm_gc_config_new_ratio", Type::kGauge, {}, "NewRatio: the old generation's size over the young's."};
inline constexpr Family kGcConfigSurvivorRatio{
    "jvm_gc_config_survivor_ratio", Type::kGauge, {}, "SurvivorRatio: eden's size over one survivor space's."};
inline constexpr Family kGcConfigHeap{
    "jvm_gc_config_heap_bytes", Type::kGauge, {"bound"}, "The min (not on JDK 8 and 11), initial and max heap size."};
inline constexpr Family kGcConfigAlignment{
    "jvm_gc_config_object_alignment_bytes", Type::kGauge, {}, "Objects take a multiple of this size."};
inline constexpr Family kGcConfigRegion{"jvm_gc_config_region_bytes", Type::kGauge, {}, "The size of a G1 region."};
inline constexpr Family kGcConfigTlabMin{
    "jvm_gc_config_tlab_min_bytes", Type::kGauge, {}, "The smallest thread-local allocation buffer (TLAB)."};
inline constexpr Family kGcConfigTlabWaste{"jvm_gc_config_tlab_refill_waste_ratio",
                                           Type::kGauge,
                                           {},
                                           "The share of a TLAB that a refill may discard, at first."};

inline constexpr Family kGcTenuringThreshold{
    "jvm_gc_tenuring_threshold", Type::kGauge, {}, "The age at which objects are now promoted."};
inline constexpr Family kGcRegions{
    "jvm_gc_regions", Type::kGauge, {"type"}, "G1's regions in use: eden, survivor, old or humongous."};
inline constexpr Family kTlabRefills{
    "jvm_gc_last_tlab_refills", Type::kGauge, {}, "TLABs handed out between the last two collections."};
inline constexpr Family kTlabSlowAllocations{"jvm_gc_last_tlab_slow_allocations",
                                             Type::kGauge,
                                             {},
                                             "Allocations outside TLABs between the last two collections."};
inline constexpr Family kTlabWaste{"jvm_gc_last_tlab_waste_bytes",
                                   Type::kGauge,
                                   {"at"},
                                   "TLAB space discarded between the last two collections: at gc or at refill."};

inline constexpr Family kCompilations{
    "jvm_compilations_total", Type::kCounter, {"kind"}, "Methods compiled: standard, or osr (on-stack replacement)."};
inline constexpr Family kCompilationBailouts{
    "jvm_compilation_bailouts_total", Type::kCounter, {}, "Compilations that the compiler gave up."};
inline constexpr Family kCompilationInvalidations{"jvm_compilation_invalidations_total",
                                                  Type::kCounter,
                                                  {},
                                                  "Compilations whose result was out of date when they ended."};
inline constexpr Family kCompilationBytecode{
    "jvm_compilation_bytecode_bytes_total", Type::kCounter, {"kind"}, "Bytecode compiled, inlined methods included."};
inline constexpr Family kCompilationCode{
    "jvm_compilation_code_bytes_total", Type::kCounter, {}, "Machine instructions produced."};
inline constexpr Family kCompilationOutput{
    "jvm_compilation_output_bytes_total", Type::kCounter, {}, "Compiled methods produced, with their metadata."};
inline constexpr Family kCompilerConfig{
    "jvm_compiler_config_info",
    Type::kInfo,
    {"mode", "code_cache_flushing", "method_flushing"},
    "Which compilers run (tiered, c1, c2, interpreter), and whether code is reclaimed."};
inline constexpr Family kCompilerThreads{"jvm_compiler_config_threads", Type::kGauge, {}, "Most compiler threads."};
inline constexpr Family kCodeCacheLimit{
    "jvm_compiler_config_code_cache_bytes", Type::kGauge, {}, "ReservedCodeCacheSize."};
inline constexpr Family kCodeCacheSweepThreshold{"jvm_compiler_config_sweep_threshold_ratio",
                                                 Type::kGauge,
                                                 {},
                                                 "The share of the code cache whose turnover starts a sweep."};

inline constexpr Family kCodeCacheReserved{
    "jvm_code_cache_reserved_bytes", Type::kGauge, {"pool"}, "The size of the code heap."};
inline constexpr Family kCodeCacheUsed{
    "jvm_code_cache_used_bytes", Type::kGauge, {"pool"}, "Bytes in use in the code heap."};
inline constexpr Family kCodeCacheFree{
    "jvm_code_cache_free_bytes", Type::kGauge, {"pool"}, "Bytes left in the code heap."};
inline constexpr Family kCodeCacheBlobs{
    "jvm_code_cache_blobs", Type::kGauge, {}, "Entries of every kind in the code cache."};
inline constexpr Family kCodeCacheMethods{
    "jvm_code_cache_methods", Type::kGauge, {}, "Compiled methods in the code cache."};
inline constexpr Family kCodeCacheAdapters{
    "jvm_code_cache_adapters", Type::kGauge, {}, "Adapters between interpreted and compiled code."};
inline constexpr Family kCodeCacheFull{
    "jvm_code_cache_full_total", Type::kCounter, {}, "Times that a code heap was full."};
inline constexpr Family kCompilationEnabled{"jvm_compilation_enabled",
                                            Type::kGauge,
                                            {},
                                            "0 while a full code cache has stopped the compilers; absent under -Xint."};
inline constexpr Family kCompilationStops{"jvm_compilation_stops_total",
                                          Type::kCounter,
                                          {},
                                          "Times that the compilers had to wait for a full code cache to be swept."};

inline constexpr Family kMonitorContentions{
    "jvm_monitor_contentions_total", Type::kCounter, {}, "Times that a thread had to queue for a monitor."};
inline constexpr Family kMonitorInflations{"jvm_monitor_inflations_total",
                                           Type::kCounter,
                                           {},
                                           "Locks that became full monitors, through contention or wait()."};

inline constexpr Family kNativeReserved{"jvm_native_memory_reserved_bytes",
                                        Type::kGauge,
                                        {"pool"},
                                        "Address space reserved, by native memory tracking's categories."};
inline constexpr Family kNativeCommitted{"jvm_native_memory_committed_bytes",
                                         Type::kGauge,
                                         {"pool"},
                                         "Memory committed, by native memory tracking's categories."};

inline constexpr Family kClassLoaders{"jvm_class_loaders", Type::kGauge, {"type"}, "Class loaders, by their class."};
inline constexpr Family kClassLoaderClasses{"jvm_class_loader_classes",
                                            Type::kGauge,
                                            {"type"},
                                            "Classes that loaders of this type hold, hidden ones included."};
inline constexpr Family kClassLoaderMetaspace{
    "jvm_class_loader_metaspace_bytes", Type::kGauge, {"type"}, "Metaspace given to loaders of this type."};
inline constexpr Family kClassInstances{
    "jvm_class_instances", Type::kGauge, {"class"}, "Objects in the heap, unreachable ones included."};
inline constexpr Family kClassInstanceBytes{
    "jvm_class_instance_bytes", Type::kGauge, {"class"}, "The size of those objects."};
inline constexpr Family kFlag{
    "jvm_flag_info", Type::kInfo, {"name", "value"}, "A -XX flag that the configuration names."};

inline constexpr std::array kHotSpotFamilies = {&kGcConfig,
                                                &kGcConfigThreads,
                                                &kGcConfigPauseTarget,
                                                &kGcConfigTimeRatio,
                                                &kGcConfigTenuring,
                                                &kGcConfigYoung,
                                                &kGcConfigNewRatio,
                                                &kGcConfigSurvivorRatio,
                                                &kGcConfigHeap,
                                                &kGcConfigAlignment,
                                                &kGcConfigRegion,
                                                &kGcConfigTlabMin,
                                                &kGcConfigTlabWaste,
                                                &kGcTenuringThreshold,
                                                &kGcRegions,
                                                &kTlabRefills,
                                                &kTlabSlowAllocations,
                                                &kTlabWaste,
                                                &kCompilations,
                                                &kCompilationBailouts,
                                                &kCompilationInvalidations,
                                                &kCompilationBytecode,
                                                &kCompilationCode,
                                                &kCompilationOutput,
                                                &kCompilerConfig,
                                                &kCompilerThreads,
                                                &kCodeCacheLimit,
                                                &kCodeCacheSweepThreshold,
                                                &kCodeCacheReserved,
                                                &kCodeCacheUsed,
                                                &kCodeCacheFree,
                                                &kCodeCacheBlobs,
                                                &kCodeCacheMethods,
                                                &kCodeCacheAdapters,
                                                &kCodeCacheFull,
                                                &kCompilationEnabled,
                                                &kCompilationStops,
                                                &kMonitorContentions,
                                                &kMonitorInflations,
                                                &kNativeReserved,
                                                &kNativeCommitted,
                                                &kClassLoaders,
                                                &kClassLoaderClasses,
                                                &kClassLoaderMetaspace,
                                                &kClassInstances,
                                                &kClassInstanceBytes,
                                                &kFlag};

}  // namespace jvm_exporter::family
