import { liveOfHeap } from "./heap.js";
import { duration, lines, of, ofRecent, percentage, suspect, type Rule } from "./rule.js";

function pauseShare(window: string): string[] {
  return [
    `sum without (gc) (rate(jvm_gc_pause_seconds_sum[${window}]))`,
    `or sum without (gc) (rate(jvm_gc_collection_seconds_sum{gc!~".*Cycles"}[${window}]))`,
  ];
}

const outrun = 'jvm_gc_cause_pauses_total{gc=~"(ZGC|Shenandoah).*", cause=~"Allocation (Stall|Failure.*)"}';
const outrunIn = (range: string): string => `sum without (gc, cause) (increase(${outrun}${range})) > 0`;
const cyclingIn = (range: string): string =>
  `sum without (gc) (rate(jvm_gc_collection_seconds_sum{gc="Shenandoah Cycles"}${range})) > 0.8`;

export const pauses: Rule[] = [
  {
    record: "jvm:jvm_gc_pause_seconds:rate5m",
    why: "The share of time spent in GC pauses. Without a pause histogram, as in host mode, it is the JVM's own count.",
    expr: lines(...pauseShare("5m")),
  },
  {
    record: "jvm:jvm_gc_pause_seconds:rate1m",
    why: "The same, where scrapes are frequent enough.",
    expr: lines(...pauseShare("1m")),
  },
  {
    alert: "JvmGcOverhead",
    expr: "jvm:jvm_gc_pause_seconds:rate5m > 0.1",
    for: "10m",
    severity: "warning",
    summary: `GC pauses take ${percentage} of the time.`,
    description: suspect(ofRecent("heap_growth")),
    runbook: {
      means: "GC pauses have taken over 10% of the time for 10 minutes.",
      check: "the allocation rate, live data, and pause time by cause.",
      act: "add heap, profile allocation, or remove calls of `System.gc()`.",
    },
  },
  {
    alert: "JvmGcDeathSpiral",
    expr: "(jvm:jvm_gc_pause_seconds:rate1m or jvm:jvm_gc_pause_seconds:rate5m) > 0.5",
    for: "15s",
    severity: "critical",
    summary: `GC pauses take ${percentage} of the time, and little work gets done.`,
    description: suspect(ofRecent("heap_growth")),
    runbook: {
      means: "GC pauses took over half of the last minute, and the JVM seldom recovers. Drilled: within 75 s.",
      check: "whether the old pool or Metaspace is full.",
      act: "as for `JvmHeapFullAfterGc`.",
    },
  },
  {
    alert: "JvmAllocationStalls",
    why: `ZGC and Shenandoah hold up the threads that allocate, and only the causes of their cycles tell. One burst is let go.
      Shenandoah can also slow them down with no such cause, and then runs one cycle after another.`,
    expr: lines(
      outrunIn("[45s]"),
      `and ${outrunIn("[45s] offset 45s")}`,
      `or ${cyclingIn("[45s]")}`,
      `and ${cyclingIn("[45s] offset 30s")}`,
      `and ignoring (pool) ${liveOfHeap} > 0.5`,
    ),
    severity: "critical",
    summary: "the collector cannot keep up, and threads stall when they allocate.",
    description: suspect(ofRecent("heap_growth")),
    runbook: {
      means:
        "ZGC or Shenandoah has not kept up for a minute, so threads wait when they allocate. Drilled: within 2 minutes.",
      check: "live data, and the collector's CPU.",
      act: "take traffic away. Add heap, or CPU and `-XX:ConcGCThreads`.",
    },
  },
  {
    alert: "JvmLongGcPause",
    why: "Where single pauses are not seen, as in host mode, their mean stands in for the longest.",
    expr: lines(
      "max_over_time(jvm_gc_recent_longest_pause_seconds[5m]) > 2",
      'or increase(jvm_gc_collection_seconds_sum{gc!~".*Cycles"}[5m]) / (increase(jvm_gc_collection_seconds_count[5m]) > 0) > 2',
      "  unless ignoring (gc) last_over_time(jvm_gc_recent_longest_pause_seconds[5m])",
    ),
    severity: "warning",
    summary: `{{ $labels.gc }} paused the application for ${duration}.`,
    runbook: {
      means: "A pause in the last 5 minutes took over 2 s. Host mode has only their mean.",
      check: "`/events` for its cause, and for swapping or CPU throttling.",
      act: "add heap or CPU, or move to G1 or ZGC.",
    },
  },
  {
    alert: "JvmStalled",
    expr: "jvm_stalled_seconds > 5",
    severity: "critical",
    summary: `the JVM has been stopped for ${duration}, and still is.`,
    description: suspect(of("stall")),
    runbook: {
      means: "The JVM has been stopped for over 5 s, and still is. `jcmd` will hang.",
      check: "the suspect, or `top -H -p PID`. If nothing is busy, look for swapping or a blocked disk.",
      act: "take traffic away. Only `kill -9` ends a stalled JVM.",
    },
  },
  {
    alert: "JvmLongStall",
    why: "Host mode has the time in all safepoints between two scrapes, of which each but one is allowed 0.1 s.",
    expr: lines(
      "max_over_time(jvm_recent_longest_stall_seconds[5m]) > 5",
      "or max_over_time(",
      '  (idelta(jvm_safepoint_seconds_total{pid!=""}[2m]) - 0.1 * (idelta(jvm_safepoints_total[2m]) > 0) + 0.1)[5m:15s]',
      ") > 5",
    ),
    severity: "warning",
    summary: `the JVM was stopped for ${duration}.`,
    description: suspect(of("stall")),
    runbook: {
      means: "A stop of over 5 s ended in the last 5 minutes. Drilled: within 40 s.",
      check: "the suspect. `jvm_descheduled_seconds_total` jumps if the process was stopped from outside.",
      act: "follow `JvmLongGcPause` or `JvmSlowSafepoints`.",
    },
  },
  {
    alert: "JvmSlowSafepoints",
    expr: "rate(jvm_safepoint_sync_seconds_total[5m]) > 0.02",
    severity: "warning",
    summary: `waiting for threads to reach safepoints takes ${percentage} of the time.`,
    description: suspect(ofRecent("stall")),
    runbook: {
      means: "Waiting for threads to reach safepoints took over 2% of 5 minutes. The GC log's pauses leave that out.",
      check: "the suspect, throttling and swapping.",
      act: "add `-XX:+UseCountedLoopSafepoints`, and split huge array copies.",
    },
  },
];
