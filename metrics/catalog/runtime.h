#pragma once

#include <array>

#include "metrics/model/family.h"

namespace jvm_exporter::family {

inline constexpr Family kRuntimeInfo{
    "jvm_runtime_info", Type::kInfo, {"runtime", "vendor", "version"}, "The Java runtime."};
inline constexpr Family kApplicationInfo{
    "jvm_application_info", Type::kInfo, {"app"}, "In the agent, who answers: the main class, or the name of the jar."};
inline constexpr Family kStalled{
    "jvm_stalled_seconds", Type::kGauge, {}, "How long the JVM has been stopped right now; 0 while it runs."};
inline constexpr Family kStallDuration{
    "jvm_stall_duration_seconds",
    Type::kHistogram,
    {},
    "Finished stops of the whole JVM, the wait for threads included; those under 0.35 s can be missed."};
inline constexpr Family kRecentLongestStall{
    "jvm_recent_longest_stall_seconds", Type::kGauge, {}, "Longest stop that ended in the last one to two minutes."};
inline constexpr Family kLastIncident{
    "jvm_incident_last_timestamp_seconds",
    Type::kGauge,
    {"type"},
    "Unix time of the last incident of each type that /events has; absent until there is one."};
inline constexpr Family kIncidentSuspect{
    "jvm_incident_suspect_info",
    Type::kInfo,
    {"type", "suspect"},
    "The top suspect of the latest incident of each type; absent if that is unknown."};
inline constexpr Family kPreviousExit{
    "jvm_previous_exit_info",
    Type::kInfo,
    {"reason", "certainty"},
    "How the last run with this state_dir ended: exit, signal, out_of_memory, crash or killed; certain or inferred."};
inline constexpr Family kDescheduled{
    "jvm_descheduled_seconds_total",
    Type::kCounter,
    {},
    "Time that the kernel kept a waking thread from running, as under CPU throttling or SIGSTOP."};
inline constexpr Family kSafepoints{"jvm_safepoints_total", Type::kCounter, {}, "Safepoints begun."};
inline constexpr Family kSafepointSyncTime{
    "jvm_safepoint_sync_seconds_total", Type::kCounter, {}, "Time spent waiting for threads to reach safepoints."};
inline constexpr Family kSafepointTime{
    "jvm_safepoint_seconds_total", Type::kCounter, {}, "Time spent in safepoints, the wait for threads included."};
inline constexpr Family kResourceExhausted{"jvm_resource_exhausted_total",
                                           Type::kCounter,
                                           {"resource"},
                                           "OutOfMemoryErrors, by what ran out: heap, metaspace, threads or other."};
inline constexpr Family kCompilationTime{
    "jvm_compilation_time_seconds_total", Type::kCounter, {}, "Time spent compiling, summed over compiler threads."};
inline constexpr Family kClassesCurrent{"jvm_classes_currently_loaded", Type::kGauge, {}, "Classes loaded now."};
inline constexpr Family kClassesLoaded{
    "jvm_classes_loaded_total", Type::kCounter, {}, "Classes loaded since the JVM started."};
inline constexpr Family kClassesUnloaded{
    "jvm_classes_unloaded_total", Type::kCounter, {}, "Classes unloaded since the JVM started."};
inline constexpr Family kThreadsCurrent{"jvm_threads_current", Type::kGauge, {}, "Live platform threads."};
inline constexpr Family kThreadsDaemon{"jvm_threads_daemon", Type::kGauge, {}, "Live daemon threads."};
inline constexpr Family kThreadsPeak{
    "jvm_threads_peak", Type::kGauge, {}, "Most live threads at once, as the JVM records it."};
inline constexpr Family kThreadsStarted{
    "jvm_threads_started_total", Type::kCounter, {}, "Threads started since the JVM started."};

inline constexpr std::array kRuntimeFamilies = {
    &kRuntimeInfo,       &kApplicationInfo, &kStalled,        &kStallDuration, &kRecentLongestStall, &kLastIncident,
    &kIncidentSuspect,   &kPreviousExit,    &kDescheduled,    &kSafepoints,    &kSafepointSyncTime,  &kSafepointTime,
    &kResourceExhausted, &kCompilationTime, &kClassesCurrent, &kClassesLoaded, &kClassesUnloaded,    &kThreadsCurrent,
    &kThreadsDaemon,     &kThreadsPeak,     &kThreadsStarted};

}  // namespace jvm_exporter::family
