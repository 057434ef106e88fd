// Threads, descriptors and CPU.

import { lines, of, ofRecent, percentage, suspect, type Rule } from "./rule.js";

/** The half-hourly low has risen by more than this, twice running. */
function creeps(series: string, by: number): string[] {
  const low = (offset: string): string => `min_over_time(${series}[30m]${offset})`;
  return [
    `and ${low("")} > ${low(" offset 30m")} + ${String(by)}`,
    `and ${low(" offset 30m")} > ${low(" offset 1h")} + ${String(by)}`,
  ];
}

/** It has risen by more than 400 in each of the last two minutes. */
function surges(series: string): string[] {
  return [`and ${series} - ${series} offset 1m > 400`, `and ${series} offset 1m - ${series} offset 2m > 400`];
}

/** Programs of every kind export process_*. */
const ofJvms = "and jvm_threads_current";

export const resources: Rule[] = [
  {
    alert: "JvmDeadlock",
    expr: "jvm_threads_deadlocked > 0",
    for: "1m",
    severity: "critical",
    summary: "{{ $value }} threads are deadlocked.",
    description: suspect(of("deadlock")),
    runbook: {
      means: "Threads have been waiting for each other's locks for a minute. Drilled: within 110 s.",
      check: "the report, which has each lock, owner and line.",
      act: "restart, and fix the order of the locks.",
    },
  },
  {
    alert: "JvmThreadLeak",
    expr: lines("jvm_threads_current > 500", ...creeps("jvm_threads_current", 25)),
    for: "30m",
    severity: "warning",
    summary: "{{ $value }} threads, and the number keeps growing.",
    description: suspect(of("thread_growth")),
    runbook: {
      means: "There are over 500 threads, and their low has been rising for 90 minutes.",
      check: "the suspect, and `jvm_thread_group_threads`.",
      act: "look for an executor that is never closed, or an unbounded pool.",
    },
  },
  {
    alert: "JvmThreadSurge",
    expr: lines("jvm_threads_current", ...surges("jvm_threads_current")),
    severity: "warning",
    summary: "{{ $value }} threads, and over 400 more each minute.",
    description: suspect(of("thread_growth")),
    runbook: {
      means: "Threads grew by over 400 in each of the last two minutes. Drilled: within 140 s.",
      act: "as for `JvmThreadLeak`.",
    },
  },
  {
    alert: "JvmFileDescriptorLeak",
    why: "Programs of every kind export process_*: jvm_threads_current keeps each rule on those to JVMs.",
    expr: lines(
      "process_open_fds",
      "and predict_linear(process_open_fds[90m], 6 * 3600) > process_max_fds",
      ...creeps("process_open_fds", 10),
      ofJvms,
    ),
    for: "15m",
    severity: "warning",
    summary: "{{ $value }} open file descriptors, which at this rate run out within 6 hours.",
    runbook: {
      means: "Open descriptors have been rising for 75 minutes, and will run out within 6 hours.",
      check: "`ls -l /proc/PID/fd`, and `ss -tanp` for `CLOSE-WAIT`.",
      act: "close them in the code.",
    },
  },
  {
    alert: "JvmFileDescriptorSurge",
    expr: lines("process_open_fds", ...surges("process_open_fds"), ofJvms),
    severity: "warning",
    summary: "{{ $value }} open file descriptors, and over 400 more each minute.",
    runbook: {
      means: "Descriptors grew by over 400 in each of the last two minutes.",
      act: "as for `JvmFileDescriptorLeak`.",
    },
  },
  {
    alert: "JvmFileDescriptorsNearLimit",
    expr: `process_open_fds / (process_max_fds > 0) > 0.9 ${ofJvms}`,
    for: "1m",
    severity: "critical",
    summary: `${percentage} of the file descriptors are in use.`,
    runbook: {
      means: "Over 90% of the descriptors are in use. At the limit, the agent cannot answer either.",
      act: "raise it with `prlimit --pid PID --nofile=N`, and follow `JvmFileDescriptorLeak`.",
    },
  },
  {
    alert: "JvmCpuPinned",
    why: "The JVM rounds a quota up to whole processors. Host mode has only the quota.",
    expr: lines(
      "rate(process_cpu_seconds_total[2m])",
      "  / (jvm_container_cpu_limit_cores < jvm_available_processors or jvm_available_processors or jvm_container_cpu_limit_cores)",
      "> 0.8",
    ),
    for: "2m",
    severity: "warning",
    summary: `it uses ${percentage} of the CPU that it may have.`,
    description: suspect(of("cpu_pinned")),
    runbook: {
      means: "The JVM has used over 80% of its processors or quota for 4 minutes. Drilled: within 5.",
      check: "`jvm_cpu_role_seconds_total`.",
      act: "profile the suspect's threads, or add CPU.",
    },
  },
  {
    alert: "JvmCpuThrottled",
    expr: "rate(jvm_container_cpu_throttled_periods_total[2m]) / rate(jvm_container_cpu_periods_total[2m]) > 0.5",
    for: "3m",
    severity: "warning",
    summary: `the container uses up its CPU quota in ${percentage} of its periods.`,
    description: suspect(ofRecent("cpu_pinned")),
    runbook: {
      means: "The container has used up its quota in over half of its periods for 3 minutes. Drilled: within 4.",
      act: "raise the quota, or lower `-XX:ActiveProcessorCount`.",
    },
  },
];
