import { oldPools } from "../promql.js";
import { lines, of, ofCrossing, ofRecent, percentage, rose, suspect, type Rule } from "./rule.js";

const live = "pool:jvm_gc_live_data:ratio";
export const liveOfHeap = "pool:jvm_gc_live_data:heap_ratio";
const held = "pool:jvm_memory_held:heap_ratio";
const heapMax = 'jvm_memory_max_bytes{area="heap"} > 0';
const used = (pools: string): string => `jvm_memory_pool_used_bytes{${pools}}`;
const hourlyLow = (offset = ""): string => `min_over_time(${held}[1h]${offset})`;

export const heap: Rule[] = [
  {
    record: live,
    why: "The share of the old pool that its last collection could not free.",
    expr: lines(
      "jvm_gc_live_data_bytes / ignoring (pool) group_right ()",
      `(jvm_memory_pool_max_bytes{${oldPools}} > 0)`,
    ),
  },
  {
    record: liveOfHeap,
    why: "The same, as a share of the whole heap.",
    expr: lines(`${live} * jvm_memory_pool_max_bytes / ignoring (pool, area) group_left () (${heapMax})`, `or ${live}`),
  },
  {
    record: held,
    why: `The share of the heap that has outlived a collection of any kind. It includes old garbage, but unlike live data it is
      as new as the last pause. Where there are no survivor spaces it is live data.`,
    expr: lines(
      `(${used(oldPools)} + ignoring (pool) group_left () sum without (pool) (`,
      `  ${used('pool=~".*Survivor Space"')} or jvm_memory_pool_collection_used_bytes{pool=~".*Eden Space"}`,
      `)) / ignoring (pool, area) group_left () (${heapMax})`,
      `or ${liveOfHeap}`,
    ),
  },
  {
    alert: "JvmMemoryThresholdCrossed",
    why: `The timestamp catches a crossing from before the first scrape; the counter, one on a machine with a slow clock.
      Dead classes can fill Metaspace before they are unloaded, so its default counts only if it lasts.`,
    expr: lines(
      'time() - (jvm_memory_threshold_last_crossing_timestamp_seconds{threshold!="metaspace"} > 0) < 600',
      `or ${rose('jvm_memory_threshold_crossings_total{threshold!="metaspace"}', "10m")}`,
      'or jvm_memory_threshold_exceeded == 1 unless min_over_time(jvm_memory_threshold_exceeded{threshold="metaspace"}[1m]) == 0',
    ),
    severity: "warning",
    summary: "{{ $labels.pool }} crossed the threshold {{ $labels.threshold }}.",
    description: [
      `{{ if match "Metaspace|Class Space" $labels.pool }}${suspect(ofCrossing.metaspace)}`,
      `{{ else if eq $labels.pool "direct" }}${suspect(ofCrossing.direct)}`,
      '{{ else if match "(?i)code|container" $labels.pool }}Suspect: unknown.',
      `{{ else }}${suspect(ofCrossing.heap)}{{ end }}`,
    ].join(""),
    runbook: {
      means:
        "A pool is above a threshold, or crossed one in the last 10 minutes, however briefly. Metaspace must stay above for a minute. Drilled: within 40 s.",
      check: "`/events` for each crossing.",
      act: "find the job that ran then. For `collection_usage`, follow `JvmHeapFullAfterGc`.",
    },
  },
  {
    alert: "JvmHeapFullAfterGc",
    why: `An old pool that is only a part of the heap is healthy until it is nearly all full. G1 can free old regions long
      before it measures live data again, so present usage has to agree.`,
    expr: lines(
      `${live} > 0.9 and (${liveOfHeap} > 0.9 or ${live} > 0.98)`,
      "unless jvm_memory_pool_used_bytes / jvm_memory_pool_max_bytes <= 0.9",
    ),
    for: "2m",
    severity: "critical",
    summary: `{{ $labels.pool }} is ${percentage} full after collection.`,
    description: suspect(ofCrossing.heap, ofRecent("heap_growth")),
    runbook: {
      means:
        "For 2 minutes, live data has filled over 90% of the heap or 98% of the old pool. In a fast leak it may come too late.",
      check: "live data over days: a ramp is a leak, and a plateau a small heap.",
      act: "take traffic away, save `jcmd PID GC.heap_dump FILE`, and restart. Fix the leak or raise `-Xmx`.",
    },
  },
  {
    alert: "JvmHeapFillingFast",
    why: `Until 70% this cannot be told from a warm-up. It must be rising now and have risen before, which rules out a
      step; live data that has grown too rules out old garbage. Once it fires, any rise keeps it so.`,
    expr: lines(
      `${held} > 0.71`,
      `and ${held} + 300 * deriv(${held}[2m]) > 1`,
      `and ${held} - ${held} offset 45s > 0.03`,
      `and ${held} offset 2m - min_over_time(${held}[4m] offset 2m) > 0.08`,
      `and ${liveOfHeap} > 0.5`,
      `unless ${liveOfHeap} - ${liveOfHeap} offset 4m < 0.1`,
      `or ${held} > ${held} offset 3m + 0.02`,
      '  and ignoring (alertname, alertstate, severity) ALERTS{alertname="JvmHeapFillingFast"}',
    ),
    severity: "critical",
    summary: `${percentage} of the heap is held, and at this rate it is full within 5 minutes.`,
    description: suspect(of("heap_growth")),
    runbook: {
      means:
        "Over 71% of the heap is held, and at this rate it is full within 5 minutes. Drilled with a leak of 10: over 2 minutes early.",
      check: "whether a cache is still loading: a slow warm-up can raise it.",
      act: "as for `JvmHeapFullAfterGc`, while a dump still works.",
    },
  },
  {
    alert: "JvmHeapLeak",
    why: "The same over hours, on the lowest value of each.",
    expr: lines(
      `${liveOfHeap} > 0.5 and ${held} > 0.71`,
      `and ${held} + 10 * (${held} - ${held} offset 30m) > 1`,
      `and ${held} + 6 * (${hourlyLow()} - ${hourlyLow(" offset 1h")}) > 1`,
      `and ${hourlyLow()} > ${hourlyLow(" offset 1h")} + 0.01`,
      `and ${hourlyLow(" offset 1h")} > ${hourlyLow(" offset 2h")} + 0.01`,
      `unless ${liveOfHeap} - ${liveOfHeap} offset 1h < 0.02`,
    ),
    for: "5m",
    severity: "warning",
    summary: "live data in {{ $labels.pool }} keeps growing, and will fill it within 6 hours.",
    description: suspect(of("heap_growth")),
    runbook: {
      means:
        "Over 71% of the heap is held, and it will be full within 6 hours. It needs two hours of history. Replayed: over an hour early.",
      check: "the suspect, and whether it began with a release.",
      act: "plan a restart.",
    },
  },
  {
    alert: "JvmOutOfMemory",
    why: `A counter that is above 0 at its first scrape shows no increase. So a JVM that is young, or whose last error is,
      is judged by its total.`,
    expr: lines(
      rose("jvm_resource_exhausted_total", "10m"),
      "or jvm_resource_exhausted_total > 0 and ignoring (resource) time() - process_start_time_seconds < 600",
      "or (jvm_resource_exhausted_total > 0 unless jvm_resource_exhausted_total offset 10m)",
      '  and ignoring (resource, type) time() - jvm_incident_last_timestamp_seconds{type="out_of_memory"} < 600',
    ),
    severity: "critical",
    summary: "OutOfMemoryError ({{ $labels.resource }}).",
    description: suspect(of("out_of_memory")),
    runbook: {
      means: "The JVM threw an `OutOfMemoryError` in the last 10 minutes. Drilled: within 40 s.",
      check:
        "the label `resource`. For `heap` with little live data, one request asked for too much; for `threads`, see `jvm_container_tasks_limit` and `ulimit -u`.",
      act: "restart, and add `-XX:+HeapDumpOnOutOfMemoryError`.",
    },
  },
];
