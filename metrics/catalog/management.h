#pragma once

#include <array>

#include "metrics/model/family.h"

namespace jvm_exporter::family {

inline constexpr Family kBufferPoolUsed{
    "jvm_buffer_pool_used_bytes", Type::kGauge, {"pool"}, "Memory that the pool's buffers take, alignment included."};
inline constexpr Family kBufferPoolCapacity{
    "jvm_buffer_pool_capacity_bytes", Type::kGauge, {"pool"}, "Summed capacity of the pool's buffers."};
inline constexpr Family kBufferPoolBuffers{
    "jvm_buffer_pool_used_buffers", Type::kGauge, {"pool"}, "Buffers in the pool."};
inline constexpr Family kBufferPoolMax{"jvm_buffer_pool_max_bytes",
                                       Type::kGauge,
                                       {"pool"},
                                       "Limit on the capacity of direct buffers: MaxDirectMemorySize."};
inline constexpr Family kPendingFinalization{
    "jvm_memory_objects_pending_finalization", Type::kGauge, {}, "Objects queued for the finalizer thread."};

inline constexpr Family kThreadsState{"jvm_threads_state", Type::kGauge, {"state"}, "Platform threads in each state."};
inline constexpr Family kThreadsDeadlocked{"jvm_threads_deadlocked",
                                           Type::kGauge,
                                           {},
                                           "Platform threads deadlocked on monitors or java.util.concurrent locks."};
inline constexpr Family kThreadsDeadlockedMonitor{
    "jvm_threads_deadlocked_monitor", Type::kGauge, {}, "Platform threads deadlocked on monitors alone."};

inline constexpr Family kVirtualThreadsMounted{
    "jvm_virtual_threads_mounted", Type::kGauge, {}, "Virtual threads on a carrier, as the scheduler estimates them."};
inline constexpr Family kVirtualThreadsQueued{
    "jvm_virtual_threads_queued", Type::kGauge, {}, "Virtual threads that could run and wait for a carrier."};
inline constexpr Family kSchedulerParallelism{
    "jvm_virtual_thread_scheduler_parallelism", Type::kGauge, {}, "Carriers that the scheduler aims to keep running."};
inline constexpr Family kSchedulerCarriers{"jvm_virtual_thread_scheduler_carriers",
                                           Type::kGauge,
                                           {},
                                           "Platform threads that the scheduler has, busy or idle."};

inline constexpr Family kThreadGroupThreads{
    "jvm_thread_group_threads", Type::kGauge, {"group"}, "Live platform threads, grouped by name."};
inline constexpr Family kThreadGroupCpu{"jvm_thread_group_cpu_seconds_total",
                                        Type::kCounter,
                                        {"group"},
                                        "CPU time of the group's threads, each up to its last sample."};
inline constexpr Family kThreadGroupAllocated{"jvm_thread_group_allocated_bytes_total",
                                              Type::kCounter,
                                              {"group"},
                                              "Heap allocated by the group's threads, each up to its last sample."};

inline constexpr Family kVmInfo{"jvm_vm_info", Type::kInfo, {"name", "vendor", "version"}, "The virtual machine."};
inline constexpr Family kOsInfo{
    "jvm_os_info", Type::kInfo, {"name", "version", "arch"}, "The operating system, as the JVM names it."};
inline constexpr Family kAvailableProcessors{
    "jvm_available_processors", Type::kGauge, {}, "Processors that the JVM may use, given affinity and CPU quota."};
inline constexpr Family kSystemPropertyInfo{
    "jvm_system_property_info", Type::kInfo, {"name", "value"}, "A system property that the configuration lists."};
inline constexpr Family kEnvironmentVariableInfo{"jvm_environment_variable_info",
                                                 Type::kInfo,
                                                 {"name", "value"},
                                                 "An environment variable that the configuration lists."};
inline constexpr Family kModuleInfo{"jvm_module_info",
                                    Type::kInfo,
                                    {"name", "version"},
                                    "A module of the boot layer; other stands for those past the cap."};
inline constexpr Family kNativeLibraryInfo{
    "jvm_native_library_info", Type::kInfo, {"path"}, "A loaded shared library; other stands for those past the cap."};

inline constexpr std::array kManagementFamilies = {&kBufferPoolUsed,
                                                   &kBufferPoolCapacity,
                                                   &kBufferPoolBuffers,
                                                   &kBufferPoolMax,
                                                   &kPendingFinalization,
                                                   &kThreadsState,
                                                   &kThreadsDeadlocked,
                                                   &kThreadsDeadlockedMonitor,
                                                   &kVirtualThreadsMounted,
                                                   &kVirtualThreadsQueued,
                                                   &kSchedulerParallelism,
                                                   &kSchedulerCarriers,
                                                   &kThreadGroupThreads,
                                                   &kThreadGroupCpu,
                                                   &kThreadGroupAllocated,
                                                   &kVmInfo,
                                                   &kOsInfo,
                                                   &kAvailableProcessors,
                                                   &kSystemPropertyInfo,
                                                   &kEnvironmentVariableInfo,
                                                   &kModuleInfo,
                                                   &kNativeLibraryInfo};

}  // namespace jvm_exporter::family
