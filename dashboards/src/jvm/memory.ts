import type { Line } from "../frame.js";
import { durationHeatMap, graph, stacked, words } from "../panels.js";
import * as promql from "../promql.js";
import { labelTable } from "../table.js";
import { level, limit, one, rate, series, thresholds } from "./curves.js";

const heap = 'area="heap"';
const pool = 'pool=~"$pool"';

export const memory: Line[] = [
  "Memory",
  [
    graph(
      "Heap",
      "Live data is what the last collection of the old pool left in it. A leak is a rise in that line.",
      "bytes",
      [
        level("used", "jvm_memory_used_bytes", heap),
        level("committed", "jvm_memory_committed_bytes", heap),
        level("live data", "jvm_gc_live_data_bytes"),
        limit("max", "jvm_memory_max_bytes", heap),
        thresholds('pool="heap"'),
      ],
    ),
    labelTable(
      "Thresholds",
      "Crossings are counted over the time range. Where a pool is sampled, a brief one can be missed.",
      ["threshold", "pool", "kind"],
      [
        {
          title: "Above now",
          unit: "short",
          levels: { warning: 1 },
          mappings: words("no", "yes"),
          expression: series("jvm_memory_threshold_exceeded"),
        },
        {
          title: "Crossings",
          unit: "short",
          levels: { warning: 1 },
          expression: promql.countInRange(series("jvm_memory_threshold_crossings_total")),
        },
        { title: "Limit", unit: "bytes", expression: series("jvm_memory_threshold_bytes") },
        {
          title: "Seen",
          unit: "short",
          mappings: words("sampled", "exactly"),
          expression: series("jvm_memory_threshold_exact"),
        },
      ],
    ),
  ],
  "Pools",
  [
    graph("$pool", "The peak includes what happened between scrapes, and is held for one to two minutes.", "bytes", [
      level("used", "jvm_memory_pool_used_bytes", pool),
      level("used at the last pause", "jvm_memory_pool_last_pause_used_bytes", pool),
      {
        legend: "peak",
        expression: promql.highest(series("jvm_memory_pool_recent_peak_used_bytes", pool)),
        dashed: "purple",
      },
      level("after collection", "jvm_memory_pool_collection_used_bytes", pool),
      limit("max", "jvm_memory_pool_max_bytes", pool),
      thresholds(pool),
    ])
      .repeat("pool")
      .repeatDirection("h")
      .maxPerRow(4),
  ],
];

export const collection: Line[] = [
  "Pauses and stalls",
  [
    durationHeatMap(
      "GC pauses",
      "Every stop-the-world pause, by its length. Not in host mode.",
      `sum without (gc) (${promql.rate(series("jvm_gc_pause_seconds_bucket"))}) * 60`,
    ),
    graph(
      "Stalls and longest pauses",
      "A stall is a stop of any cause. The longest is held for one to two minutes. Not in host mode.",
      "s",
      [
        { legend: "stalled", expression: promql.highest(series("jvm_stalled_seconds")) },
        { legend: "longest stall", expression: promql.highest(series("jvm_recent_longest_stall_seconds")) },
        { legend: "{{gc}}", expression: promql.highest(series("jvm_gc_recent_longest_pause_seconds")) },
      ],
    ),
  ],
  [
    graph(
      "Time stopped",
      "Safepoints include GC pauses and the wait for threads. Descheduled is time that the kernel withheld, as under CPU throttling.",
      "percentunit",
      [
        { legend: "GC pauses", expression: promql.pauseRatio(one) },
        rate("all safepoints", "jvm_safepoint_seconds_total"),
        rate("waiting for threads", "jvm_safepoint_sync_seconds_total"),
        rate("descheduled", "jvm_descheduled_seconds_total"),
      ],
    ),
    stacked(
      graph("Pause time by cause", "Not in host mode.", "percentunit", [
        rate("{{gc}}: {{cause}}", "jvm_gc_cause_pause_seconds_total"),
      ]),
    ),
  ],
  "Allocation",
  [
    graph("Allocation", "Promoted is the growth of the old pool in young pauses.", "binBps", [
      rate("allocated", "jvm_gc_allocated_bytes_total"),
      { legend: "promoted", expression: `sum without (gc) (${promql.rate(series("jvm_gc_promoted_bytes_total"))})` },
    ]),
    graph("Collections", "As the JVM counts them.", "ops", [rate("{{gc}}", "jvm_gc_collection_seconds_count")]),
    graph("Buffers", "Direct and mapped byte buffers, which are outside the heap. Not in host mode.", "bytes", [
      level("{{pool}}", "jvm_buffer_pool_used_bytes"),
      thresholds('pool="direct"'),
    ]),
  ],
];
