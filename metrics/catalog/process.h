#pragma once

#include <array>

#include "metrics/model/family.h"

namespace jvm_exporter::family {

inline constexpr Family kProcessCpu{
    "process_cpu_seconds_total", Type::kCounter, {}, "User and system CPU time of the process."};
inline constexpr Family kProcessCpuByMode{
    "process_cpu_mode_seconds_total", Type::kCounter, {"mode"}, "CPU time of the process: user or system."};
inline constexpr Family kProcessStartTime{
    "process_start_time_seconds", Type::kGauge, {}, "Unix time at which the process started."};
inline constexpr Family kProcessOpenFds{"process_open_fds", Type::kGauge, {}, "Open file descriptors."};
inline constexpr Family kProcessMaxFds{"process_max_fds", Type::kGauge, {}, "Most file descriptors that may be open."};
inline constexpr Family kProcessVirtualMemory{
    "process_virtual_memory_bytes", Type::kGauge, {}, "Size of the address space."};
inline constexpr Family kProcessResidentMemory{
    "process_resident_memory_bytes", Type::kGauge, {}, "Bytes of the process in RAM."};
inline constexpr Family kProcessSwap{"process_swap_bytes", Type::kGauge, {}, "Bytes of the process in swap."};
inline constexpr Family kProcessThreads{
    "process_threads", Type::kGauge, {}, "Threads of the operating system, the JVM's own included."};
inline constexpr Family kProcessContextSwitches{
    "process_context_switches_total", Type::kCounter, {"kind"}, "Context switches: voluntary or involuntary."};

inline constexpr Family kContainerMemoryLimit{
    "jvm_container_memory_limit_bytes", Type::kGauge, {}, "Memory limit of the cgroup; absent if none."};
inline constexpr Family kContainerMemoryUsage{
    "jvm_container_memory_usage_bytes", Type::kGauge, {}, "Memory charged to the cgroup, page cache included."};
inline constexpr Family kContainerMemoryUnreclaimable{
    "jvm_container_memory_unreclaimable_bytes",
    Type::kGauge,
    {},
    "Memory of the cgroup without reclaimable page cache and slabs: what container thresholds test."};
inline constexpr Family kContainerCpuLimit{
    "jvm_container_cpu_limit_cores", Type::kGauge, {}, "CPU quota of the cgroup; absent if none."};
inline constexpr Family kContainerCpuPeriods{
    "jvm_container_cpu_periods_total", Type::kCounter, {}, "Quota periods in which the cgroup ran."};
inline constexpr Family kContainerCpuThrottledPeriods{
    "jvm_container_cpu_throttled_periods_total", Type::kCounter, {}, "Periods in which it used up its quota."};
inline constexpr Family kContainerCpuThrottledTime{
    "jvm_container_cpu_throttled_seconds_total", Type::kCounter, {}, "Time throttled, summed over processors."};
inline constexpr Family kContainerTaskLimit{
    "jvm_container_tasks_limit", Type::kGauge, {}, "Most threads that the cgroup may have; absent if no limit."};
inline constexpr Family kContainerTasks{
    "jvm_container_tasks", Type::kGauge, {}, "Threads that count towards that limit."};

inline constexpr Family kCpuByRole{"jvm_cpu_role_seconds_total",
                                   Type::kCounter,
                                   {"role"},
                                   "CPU time of gc, compiler, vm, application and exporter threads."};

inline constexpr Family kMachineInfo{
    "jvm_machine_info", Type::kInfo, {"cpu_model", "clock_source"}, "The machine's processor, and the kernel's clock."};
inline constexpr Family kMachineSockets{"jvm_machine_cpu_sockets", Type::kGauge, {}, "Processor sockets."};
inline constexpr Family kMachineCores{"jvm_machine_cpu_cores", Type::kGauge, {}, "Physical cores."};
inline constexpr Family kMachineHardwareThreads{"jvm_machine_cpu_threads", Type::kGauge, {}, "Hardware threads."};
inline constexpr Family kMachineCpu{
    "jvm_machine_cpu_seconds_total", Type::kCounter, {"mode"}, "Time of all processors: user, system, idle or steal."};
inline constexpr Family kMachineLoad{"jvm_machine_load_average",
                                     Type::kGauge,
                                     {},
                                     "Tasks that are runnable or wait for a disk, averaged over a minute."};
inline constexpr Family kMachineMemory{"jvm_machine_memory_bytes", Type::kGauge, {}, "Physical memory."};
inline constexpr Family kMachineMemoryUsed{
    "jvm_machine_memory_used_bytes", Type::kGauge, {}, "Physical memory that cannot be had without swapping."};

inline constexpr std::array kProcessFamilies = {&kProcessCpu,
                                                &kProcessCpuByMode,
                                                &kProcessStartTime,
                                                &kProcessOpenFds,
                                                &kProcessMaxFds,
                                                &kProcessVirtualMemory,
                                                &kProcessResidentMemory,
                                                &kProcessSwap,
                                                &kProcessThreads,
                                                &kProcessContextSwitches,
                                                &kContainerMemoryLimit,
                                                &kContainerMemoryUsage,
                                                &kContainerMemoryUnreclaimable,
                                                &kContainerCpuLimit,
                                                &kContainerCpuPeriods,
                                                &kContainerCpuThrottledPeriods,
                                                &kContainerCpuThrottledTime,
                                                &kContainerTaskLimit,
                                                &kContainerTasks,
                                                &kCpuByRole,
                                                &kMachineInfo,
                                                &kMachineSockets,
                                                &kMachineCores,
                                                &kMachineHardwareThreads,
                                                &kMachineCpu,
                                                &kMachineLoad,
                                                &kMachineMemory,
                                                &kMachineMemoryUsed};

}  // namespace jvm_exporter::family
