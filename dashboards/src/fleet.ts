// Which JVMs are in trouble, with a link to each.

import type * as dashboard from "@grafana/grafana-foundation-sdk/dashboard";

import { allByDefault, annotations, fleetUid, jvmUid, labelVariable, layOut, link, newDashboard } from "./frame.js";
import { graph, number, words, type Panel, type Unit } from "./panels.js";
import * as promql from "./promql.js";
import { labelTable } from "./table.js";

const jvms = 'job=~"$job", instance=~"$instance"';
const identity = ["job", "instance", "app", "pid", "file"];

const running = promql.present(jvms);
const firing = `ALERTS{${jvms}, alertname=~"Jvm.+", alertstate="firing"}`;
const exporters = `up{${jvms}} and on (job, instance) last_over_time(jvm_exporter_build_info{${jvms}}[$__range])`;
const exceeded = `sum without (threshold, pool, kind) (jvm_memory_threshold_exceeded{${jvms}})`;
const crossed = promql.countInRange(`jvm_memory_threshold_crossings_total{${jvms}}`);
const cpu = promql.ofJvms(promql.rate(`process_cpu_seconds_total{${jvms}}`), jvms);

/** `source` is where Grafana finds the labels: in a table's row, or on a graph's series. */
function linkToJvm(source: "__data.fields" | "__field.labels"): dashboard.DashboardLinkBuilder {
  const parameters = ["job", "instance", "pid", "file"].map(
    (label) => `&var-${label}=\${${source}.${label}:percentencode}`,
  );
  return link("Open this JVM", jvmUid, "&${__url_time_range}" + parameters.join(""));
}

const linkOnInstance = [{ id: "links", value: [linkToJvm("__data.fields").build()] }];

const totals = [
  number("JVMs", "JVMs that report now.", "short", `count(${running})`),
  number(
    "Alerts firing",
    "From the rules in alerts.yaml; 0 if they are not loaded.",
    "short",
    `count(${firing}) or vector(0)`,
    { critical: 1 },
  ),
  number("Exporters down", "Answered within the time range, and do not now.", "short", `sum(1 - ${exporters})`, {
    critical: 1,
  }),
  number(
    "Stalled now",
    "JVMs that have been stopped for over a second.",
    "short",
    `sum(jvm_stalled_seconds{${jvms}} > bool 1)`,
    { critical: 1 },
  ),
  number(
    "Above a threshold",
    "JVMs with a pool above one of its thresholds now.",
    "short",
    `sum(${exceeded} > bool 0)`,
    { warning: 1 },
  ),
  number(
    "Out of memory",
    "OutOfMemoryErrors within the time range, or before the first scrape in it.",
    "short",
    `sum(${promql.outOfMemoryErrors(jvms)})`,
    { critical: 1 },
  ),
];

const alertsOfEach = `count by (${identity.join(", ")}) (${firing})`;

const everyJvm = labelTable(
  "JVMs",
  "Those with most alerts come first. Click an instance to open it. Crossings and OOMs are counted over the time range.",
  identity,
  [
    {
      title: "Alerts",
      unit: "short",
      levels: { critical: 1 },
      expression: `${alertsOfEach} or on (${identity.join(", ")}) ${running} * 0`,
    },
    {
      title: "Stalled",
      unit: "s",
      levels: { warning: 1, critical: 5 },
      mappings: words("no"),
      expression: `jvm_stalled_seconds{${jvms}}`,
    },
    { title: "Heap", unit: "percentunit", expression: promql.heapUsedRatio(jvms) },
    {
      title: "Live data",
      unit: "percentunit",
      levels: { warning: 0.85, critical: 0.9 },
      expression: promql.liveDataRatio(jvms),
    },
    {
      title: "In pauses",
      unit: "percentunit",
      levels: { warning: 0.1, critical: 0.5 },
      expression: promql.pauseRatio(jvms),
    },
    { title: "Max pause", unit: "s", levels: { warning: 2 }, expression: promql.longestPause(jvms) },
    {
      title: "Crossings",
      unit: "short",
      levels: { warning: 1 },
      expression: `sum without (threshold, pool, kind) (${crossed})`,
    },
    { title: "OOMs", unit: "short", levels: { critical: 1 }, expression: promql.outOfMemoryErrors(jvms) },
    { title: "Threads", unit: "short", expression: `jvm_threads_current{${jvms}}` },
    { title: "Uptime", unit: "s", expression: promql.uptime(jvms) },
  ],
)
  .height(12)
  .overrideByName("instance", linkOnInstance);

const alerts = labelTable(
  "Alerts firing",
  "docs/runbook.md has a section for each. Count is how many pools, thresholds or collectors have the alert.",
  ["alertname", "severity", ...identity],
  [{ title: "Count", unit: "short", expression: `count by (alertname, severity, ${identity.join(", ")}) (${firing})` }],
).overrideByName("instance", linkOnInstance);

function worst(title: string, about: string, unit: Unit, expression: string): Panel {
  return graph(title, `${about} Click a line to open its JVM.`, unit, [
    { legend: "{{instance}} {{app}} {{pid}}{{file}}", expression: `topk(10, ${expression})` },
  ])
    .fillOpacity(0)
    .dataLinks([linkToJvm("__field.labels")]);
}

export const fleet = layOut(
  newDashboard(fleetUid, "JVM fleet", "Which JVMs are in trouble.")
    .withVariable(allByDefault(labelVariable("job", "Job", "jvm_exporter_build_info")))
    .withVariable(
      allByDefault(labelVariable("instance", "Instance", 'jvm_exporter_build_info{job=~"$job"}')).allValue(".+"),
    )
    .annotations(annotations(jvms)),
  [
    totals,
    [everyJvm],
    [alerts],
    "The highest ten at each moment",
    [
      worst(
        "Live data",
        "The share of the heap that the last collection of the old pool left in it.",
        "percentunit",
        promql.liveDataRatio(jvms),
      ),
      worst("Time in GC pauses", "Concurrent work is not in it.", "percentunit", promql.pauseRatio(jvms)),
    ],
    [
      worst("Longest pause", "Within the last one to two minutes.", "s", promql.longestPause(jvms)),
      worst("CPU", "100% is one core.", "percentunit", cpu),
    ],
  ],
);
