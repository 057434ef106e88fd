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
  },
  {
    alert: "JvmGcDeathSpiral",
    expr: "(jvm:jvm_gc_pause_seconds:rate1m or jvm:jvm_gc_pause_seconds:rate5m) > 0.5",
    for: "15s",
    severity: "critical",
    summary: `GC pauses take ${percentage} of the time, and little work gets done.`,
    description: suspect(ofRecent("heap_growth")),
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
  },
  {
    alert: "JvmStalled",
    expr: "jvm_stalled_seconds > 5",
    severity: "critical",
    summary: `the JVM has been stopped for ${duration}, and still is.`,
    description: suspect(of("stall")),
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
  },
  {
    alert: "JvmSlowSafepoints",
    expr: "rate(jvm_safepoint_sync_seconds_total[5m]) > 0.02",
    severity: "warning",
    summary: `waiting for threads to reach safepoints takes ${percentage} of the time.`,
    description: suspect(ofRecent("stall")),
  },
];
