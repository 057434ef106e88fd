// Generated from metrics/incidents/event.h by build/tests/write_docs.

/** @type {Record<string, string>} */
export const WORDINGS = {
  crossing: "{pool} crossed the threshold {threshold}: {used_bytes}, above {limit_bytes}",
  stall: "the JVM was stopped for {duration_seconds}",
  out_of_memory: "OutOfMemoryError ({resource})",
  deadlock: "{threads} threads are deadlocked",
  thread_growth: "threads grew by {added} to {threads}",
  heap_growth: "the heap is filling: {used_bytes} of {max_bytes}",
  metaspace_growth: "Metaspace is filling: {used_bytes} of {max_bytes}",
  cpu_pinned: "the CPU is pinned: {cores} of {limit_cores} cores",
};
