#pragma once

#include <array>

#include "metrics/model/family.h"

namespace jvm_exporter::family {

inline constexpr Family kGcCollection{
    "jvm_gc_collection_seconds", Type::kSummary, {"gc"}, "Collections and their time, as the JVM counts them."};
inline constexpr Family kGcPause{
    "jvm_gc_pause_seconds", Type::kHistogram, {"gc"}, "Stop-the-world pauses; concurrent work is not in it."};
inline constexpr Family kGcRecentLongestPause{
    "jvm_gc_recent_longest_pause_seconds", Type::kGauge, {"gc"}, "Longest pause in the last one to two minutes."};
inline constexpr Family kGcCausePauses{
    "jvm_gc_cause_pauses_total", Type::kCounter, {"gc", "cause"}, "Pauses, by their cause."};
inline constexpr Family kGcCauseTime{
    "jvm_gc_cause_pause_seconds_total", Type::kCounter, {"gc", "cause"}, "Time in pauses, by their cause."};
inline constexpr Family kGcLastCollection{
    "jvm_gc_last_collection_timestamp_seconds", Type::kGauge, {"gc"}, "Unix time at which the last collection ended."};
inline constexpr Family kGcAllocated{
    "jvm_gc_allocated_bytes_total", Type::kCounter, {}, "Bytes allocated in the heap."};
inline constexpr Family kGcPromoted{"jvm_gc_promoted_bytes_total",
                                    Type::kCounter,
                                    {"gc"},
                                    "Net growth of the old pool in young pauses, apart from humongous objects."};
inline constexpr Family kGcFreed{"jvm_gc_freed_bytes_total",
                                 Type::kCounter,
                                 {"gc"},
                                 "Bytes freed from the heap; gc is all where that happens outside pauses."};
inline constexpr Family kGcLiveData{"jvm_gc_live_data_bytes",
                                    Type::kGauge,
                                    {},
                                    "Bytes left in the old pool by its last collection; never more than are in use."};
inline constexpr Family kGcAllocationFailures{"jvm_gc_allocation_failures_total",
                                              Type::kCounter,
                                              {},
                                              "Stop-the-world collections forced by a failed allocation."};
inline constexpr Family kGcCompactions{
    "jvm_gc_compactions_total", Type::kCounter, {}, "Stop-the-world collections that compacted the whole heap."};

inline constexpr std::array kGcFamilies = {&kGcCollection, &kGcPause,          &kGcRecentLongestPause, &kGcCausePauses,
                                           &kGcCauseTime,  &kGcLastCollection, &kGcAllocated,          &kGcPromoted,
                                           &kGcFreed,      &kGcLiveData,       &kGcAllocationFailures, &kGcCompactions};

}  // namespace jvm_exporter::family
