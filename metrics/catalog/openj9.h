#pragma once

#include <array>

#include "metrics/model/family.h"

namespace jvm_exporter::family {

inline constexpr Family kSafepointIdleTime{
    "jvm_safepoint_idle_seconds_total",
    Type::kCounter,
    {},
    "Mean time that a halted thread waited for the others to stop, summed over GC pauses."};
inline constexpr Family kSafepointHaltedThreads{"jvm_safepoint_halted_threads_total",
                                                Type::kCounter,
                                                {},
                                                "Running threads that had to be halted, summed over GC pauses."};
inline constexpr Family kGcAllocationFailureBytes{"jvm_gc_allocation_failure_bytes_total",
                                                  Type::kCounter,
                                                  {},
                                                  "Bytes requested by allocations that forced a collection."};
inline constexpr Family kGcUnsatisfiedAllocations{
    "jvm_gc_unsatisfied_allocations_total", Type::kCounter, {}, "Allocations that still failed after a collection."};
inline constexpr Family kGcPhaseTime{"jvm_gc_phase_seconds_total",
                                     Type::kCounter,
                                     {"phase"},
                                     "Time in each phase of a pause, such as mark, sweep or compact."};
inline constexpr Family kGcConcurrentPhaseTime{"jvm_gc_concurrent_phase_seconds_total",
                                               Type::kCounter,
                                               {"phase"},
                                               "Time in each phase that runs beside the application."};
inline constexpr Family kGcThreadStallTime{
    "jvm_gc_thread_stall_seconds_total",
    Type::kCounter,
    {"gc"},
    "Time that GC threads waited for work or for each other, summed over threads."};
inline constexpr Family kGcActiveThreads{
    "jvm_gc_active_threads", Type::kGauge, {"gc"}, "GC threads that took part in the last collection."};
inline constexpr Family kGcConcurrentCycles{
    "jvm_gc_concurrent_cycles_total", Type::kCounter, {}, "Concurrent marking cycles begun."};
inline constexpr Family kGcConcurrentAborts{
    "jvm_gc_concurrent_aborts_total", Type::kCounter, {}, "Concurrent cycles whose marking was thrown away."};
inline constexpr Family kGcConcurrentHalts{"jvm_gc_concurrent_halts_total",
                                           Type::kCounter,
                                           {},
                                           "Concurrent cycles whose marking had to be finished in a pause."};
inline constexpr Family kGcPercolations{
    "jvm_gc_percolations_total", Type::kCounter, {}, "Scavenges that gave way to a global collection."};
inline constexpr Family kGcHeapResizes{
    "jvm_gc_heap_resizes_total", Type::kCounter, {"space", "action"}, "Times that a part of the heap was resized."};
inline constexpr Family kGcHeapResizeBytes{"jvm_gc_heap_resize_bytes_total",
                                           Type::kCounter,
                                           {"space", "action"},
                                           "Bytes by which a part of the heap was resized."};
inline constexpr Family kGcThreadCpuTime{"jvm_gc_thread_cpu_seconds_total",
                                         Type::kCounter,
                                         {"role"},
                                         "CPU time of collections, on the main GC thread or on the workers."};
inline constexpr Family kGcThreadsCurrent{
    "jvm_gc_threads_current", Type::kGauge, {}, "GC worker threads in use, as the JVM reports it."};
inline constexpr Family kGcThreadsMax{
    "jvm_gc_threads_max", Type::kGauge, {}, "Most GC worker threads that the JVM may use."};
inline constexpr Family kNativeCategoryBytes{"jvm_native_memory_category_bytes",
                                             Type::kGauge,
                                             {"category"},
                                             "Native memory allocated in a category, without its subcategories."};
inline constexpr Family kNativeCategoryAllocations{"jvm_native_memory_category_allocations",
                                                   Type::kGauge,
                                                   {"category"},
                                                   "Live native allocations in a category, without its subcategories."};
inline constexpr Family kVerboseGcMalformed{"jvm_exporter_verbose_gc_malformed_stanzas_total",
                                            Type::kCounter,
                                            {},
                                            "Stanzas of verbose GC output that were skipped as broken."};
inline constexpr Family kVerboseGcDropped{"jvm_exporter_verbose_gc_dropped_bytes_total",
                                          Type::kCounter,
                                          {},
                                          "Verbose GC output lost because the agent's buffer was full."};

inline constexpr std::array kOpenJ9Families = {
    &kSafepointIdleTime,  &kSafepointHaltedThreads, &kGcAllocationFailureBytes,  &kGcUnsatisfiedAllocations,
    &kGcPhaseTime,        &kGcConcurrentPhaseTime,  &kGcThreadStallTime,         &kGcActiveThreads,
    &kGcConcurrentCycles, &kGcConcurrentAborts,     &kGcConcurrentHalts,         &kGcPercolations,
    &kGcHeapResizes,      &kGcHeapResizeBytes,      &kGcThreadCpuTime,           &kGcThreadsCurrent,
    &kGcThreadsMax,       &kNativeCategoryBytes,    &kNativeCategoryAllocations, &kVerboseGcMalformed,
    &kVerboseGcDropped};

}  // namespace jvm_exporter::family
