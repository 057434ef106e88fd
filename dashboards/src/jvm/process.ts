import * as common from "@grafana/grafana-foundation-sdk/common";

import type { Line } from "../frame.js";
import { graph, stacked, type Curve, type Panel, type Unit } from "../panels.js";
import * as promql from "../promql.js";
import { level, limit, rate, series, thresholds } from "./curves.js";

/** Parts of a whole, from a source that is off until the user does what `how` says. */
function optIn(title: string, how: string, unit: Unit, parts: Curve): Panel {
  return stacked(graph(title, `${how}. Not in host mode.`, unit, [parts])).noValue(how);
}

export const runtime: Line[] = [
  "Threads and classes",
  [
    graph("Threads", "Platform threads.", "short", [
      level("live", "jvm_threads_current"),
      level("daemon", "jvm_threads_daemon"),
      level("deadlocked", "jvm_threads_deadlocked"),
      { ...level("peak", "jvm_threads_peak"), dashed: "purple" },
    ]),
    stacked(graph("Thread states", "Not in host mode.", "short", [level("{{state}}", "jvm_threads_state")])),
    graph("Classes", "Steady growth long after start-up is a class loader leak.", "short", [
      level("loaded", "jvm_classes_currently_loaded"),
    ]),
  ],
  "Compiler",
  [
    graph("Compiler time", "Summed over compiler threads: 100% is one thread, always busy.", "percentunit", [
      rate("compiling", "jvm_compilation_time_seconds_total"),
    ]),
    graph(
      "Compilations",
      "Many long after start-up mean that code is being thrown away and compiled again. Not in host mode.",
      "ops",
      [rate("{{kind}}", "jvm_compilations_total"), rate("bailouts", "jvm_compilation_bailouts_total")],
    ),
    graph(
      "Code cache",
      "All code heaps together. When it is full, the JVM stops compiling. Not in host mode.",
      "bytes",
      [
        {
          legend: "used",
          expression: `sum without (pool) (${series("jvm_memory_pool_used_bytes", promql.codeHeaps)})`,
        },
        thresholds('pool="code_cache"'),
      ],
    ),
  ],
];

export const container: Line[] = [
  "Process and container",
  [
    graph(
      "Memory of the process and its container",
      "The kernel kills the JVM when unreclaimable memory reaches the limit.",
      "bytes",
      [
        level("process resident", "process_resident_memory_bytes"),
        level("container, unreclaimable", "jvm_container_memory_unreclaimable_bytes"),
        level("container, with page cache", "jvm_container_memory_usage_bytes"),
        limit("limit", "jvm_container_memory_limit_bytes"),
        thresholds('pool="container"'),
      ],
    ),
    graph("CPU", "100% is one core.", "percentunit", [
      rate("process", "process_cpu_seconds_total"),
      rate("{{role}} threads", "jvm_cpu_role_seconds_total"),
      limit("container's quota", "jvm_container_cpu_limit_cores"),
    ]),
  ],
  [
    graph("CPU throttling", "The share of periods in which the container used up its CPU quota.", "percentunit", [
      {
        legend: "throttled",
        expression: `${promql.rate(series("jvm_container_cpu_throttled_periods_total"))} / ${promql.rate(series("jvm_container_cpu_periods_total"))}`,
      },
    ]).noValue("No CPU quota"),
    graph("File descriptors", "The scale is logarithmic, because the limit is often far away.", "short", [
      level("open", "process_open_fds"),
      limit("limit", "process_max_fds"),
    ])
      .min(1)
      .scaleDistribution(new common.ScaleDistributionConfigBuilder().type(common.ScaleDistribution.Log).log(10)),
    graph(
      "Age of samples",
      "Sampled values stand still while the JVM is stopped or its heap is full. Some sources have long periods.",
      "s",
      [
        {
          legend: "{{collector}}",
          expression: `${series("jvm_exporter_collector_age_seconds")} and ${promql.highest(series("jvm_exporter_collector_age_seconds"))} > 0`,
        },
      ],
    ).fillOpacity(0),
  ],
  "Opt-in",
  [
    optIn(
      "Native memory",
      "Set collectors: {native_memory: true}, and start the JVM with -XX:NativeMemoryTracking=summary",
      "bytes",
      level("{{pool}}", "jvm_native_memory_committed_bytes", 'pool!="Total"'),
    ),
    optIn(
      "CPU by thread group",
      "Set collectors: {thread_groups: true}",
      "percentunit",
      rate("{{group}}", "jvm_thread_group_cpu_seconds_total"),
    ),
  ],
];
