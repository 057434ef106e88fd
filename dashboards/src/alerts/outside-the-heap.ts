import { codeHeaps } from "../promql.js";
import { lines, of, ofCrossing, ofRecent, percentage, suspect, type Rule } from "./rule.js";

const metaspace = 'pool=~"Metaspace|Compressed Class Space"';
const metaspaceTaken = `jvm_memory_pool_committed_bytes{${metaspace}}`;
const direct = 'jvm_buffer_pool_capacity_bytes{pool="direct"}';
const container = "jvm_container_memory_unreclaimable_bytes";
const native = "jvm:jvm_container_memory_native:bytes";

/** Whether `level` reaches `limit` within `seconds`, at the rate that `growing` had in each of the last two minutes. */
function reaches(level: string, limit: string, seconds: number, growing = level): string[] {
  return ["", " offset 1m"].map(
    (offset) => `and ${level} + ${String(seconds)} * deriv(${growing}[1m]${offset}) > ${limit}`,
  );
}

export const outsideTheHeap: Rule[] = [
  {
    alert: "JvmMetaspaceNearLimit",
    why: `The limit applies to committed memory, which can stay high after classes have gone. The default threshold knows
      whether they have.`,
    expr: lines(
      `jvm_memory_pool_used_bytes{${metaspace}} / (jvm_memory_pool_max_bytes > 0) > 0.9`,
      `or ${metaspaceTaken} / (jvm_memory_pool_max_bytes > 0) > 0.9`,
      '  and ignoring (threshold, kind) jvm_memory_threshold_exceeded{threshold="metaspace"} == 1',
    ),
    for: "5m",
    severity: "warning",
    summary: `{{ $labels.pool }} is ${percentage} full.`,
    description: suspect(ofCrossing.metaspace, ofRecent("metaspace_growth")),
    runbook: {
      means: "Metaspace or the class space has been over 90% of its limit for 5 minutes.",
      check: "the suspect. Redeployments, proxies and scripts are the usual causes.",
      act: "fix the leak, or raise `-XX:MaxMetaspaceSize` if the number of classes is level.",
    },
  },
  {
    alert: "JvmMetaspaceFilling",
    why: "Where classes come and go, usage falls now and then.",
    expr: lines(
      `${metaspaceTaken} / (jvm_memory_pool_max_bytes > 0) > 0.6`,
      ...reaches(metaspaceTaken, "jvm_memory_pool_max_bytes", 180),
      `and jvm_memory_pool_used_bytes > 0.9 * max_over_time(jvm_memory_pool_used_bytes{${metaspace}}[10m])`,
      `and min_over_time(jvm_memory_pool_used_bytes{${metaspace}}[1m]) >= jvm_memory_pool_used_bytes offset 1m`,
    ),
    severity: "warning",
    summary: `{{ $labels.pool }} is ${percentage} full, and at this rate runs out within 3 minutes.`,
    description: suspect(of("metaspace_growth")),
    runbook: {
      means: "Over 60% is committed, and the rest will go within 3 minutes. Drilled: over a minute early.",
      check: "whether classes simply await their first unloading.",
      act: "as for `JvmMetaspaceNearLimit`.",
    },
  },
  {
    alert: "JvmDirectBuffersFilling",
    why: "A JVM that recycles its buffers also runs up to the limit, but has fallen from there before.",
    expr: lines(
      `${direct} / (jvm_buffer_pool_max_bytes > 0) > 0.6`,
      ...reaches(direct, "jvm_buffer_pool_max_bytes", 180),
      `and ${direct} >= max_over_time(${direct}[1h])`,
      `and min_over_time(${direct}[1m]) >= ${direct} offset 1m`,
    ),
    severity: "warning",
    summary: `direct buffers take ${percentage} of their limit, and at this rate run out within 3 minutes.`,
    runbook: {
      means:
        "Direct buffers take over 60% of their limit, and will reach it within 3 minutes. Drilled: over a minute early.",
      check: "whether `jcmd PID GC.run` frees them.",
      act: "release or pool them, or raise `-XX:MaxDirectMemorySize`. `-XX:+DisableExplicitGC` prevents their recycling.",
    },
  },
  {
    alert: "JvmCodeCacheNearLimit",
    why: "One code heap overflows into the next, so only their sum matters.",
    expr: lines(
      `sum without (pool) (jvm_memory_pool_used_bytes{${codeHeaps}})`,
      `/ sum without (pool) (jvm_memory_pool_max_bytes{${codeHeaps}} > 0) > 0.9`,
    ),
    for: "15m",
    severity: "warning",
    labels: { pool: "code_cache" },
    summary: `the code cache is ${percentage} full.`,
    runbook: {
      means:
        "The code cache has been over 90% full for 15 minutes. When it fills, the application slows down with no error.",
      check: "`jvm_compilation_enabled`.",
      act: "raise `-XX:ReservedCodeCacheSize`.",
    },
  },
  {
    record: native,
    why: "The container's memory less what the JVM's pools have touched: they grow at first, but have limits of their own.",
    expr: `${container} - sum without (pool) (jvm_memory_pool_peak_used_bytes)`,
  },
  {
    alert: "JvmContainerMemoryNearLimit",
    expr: `${container} / jvm_container_memory_limit_bytes > 0.95`,
    for: "5m",
    severity: "critical",
    labels: { pool: "container" },
    summary: `the container uses ${percentage} of its memory limit, at which the kernel kills it.`,
    runbook: {
      means:
        "For 5 minutes, unreclaimable memory has been over 95% of the container's limit, at which the kernel kills the JVM.",
      check:
        "buffers, threads, tmpfs files and other processes. `-XX:NativeMemoryTracking=summary` adds `jvm_native_memory_*`.",
      act: "raise the limit, or lower `-Xmx`.",
    },
  },
  {
    alert: "JvmContainerMemoryFilling",
    expr: lines(
      `${container} / jvm_container_memory_limit_bytes > 0.7`,
      ...reaches(container, "jvm_container_memory_limit_bytes", 300, native),
    ),
    severity: "critical",
    labels: { pool: "container" },
    summary: `the container uses ${percentage} of its memory limit, and native memory will fill it within 5 minutes.`,
    runbook: {
      means:
        "The container is over 70% full, and native memory will fill it within 5 minutes. Drilled: about 2 minutes early.",
      act: "as for `JvmContainerMemoryNearLimit`.",
    },
  },
];
