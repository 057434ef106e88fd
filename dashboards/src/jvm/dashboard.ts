// One JVM in depth.

import {
  allByDefault,
  annotations,
  fleetUid,
  jvmUid,
  labelVariable,
  layOut,
  link,
  newDashboard,
  resultVariable,
} from "../frame.js";
import { number, words } from "../panels.js";
import * as promql from "../promql.js";
import { one, series } from "./curves.js";
import { collection, memory } from "./memory.js";
import { container, runtime } from "./process.js";

const summary = [
  number(
    "State",
    "How long the JVM has been stopped right now. Host mode cannot tell.",
    "s",
    series("jvm_stalled_seconds"),
    { warning: 0.1, critical: 5 },
  ).mappings(words("Running")),
  number("Uptime", "Since the process started.", "s", promql.uptime(one)),
  number(
    "Heap used",
    "Garbage included: healthy collectors fill the heap before they collect it.",
    "percentunit",
    promql.heapUsedRatio(one),
  ),
  number(
    "Live data",
    "The share of the heap that the last collection of the old pool left in it; n/a before the first.",
    "percentunit",
    promql.liveDataRatio(one),
    { warning: 0.85, critical: 0.9 },
  ),
  number("In pauses", "The share of time in GC pauses.", "percentunit", promql.pauseRatio(one), {
    warning: 0.1,
    critical: 0.5,
  }),
  number("Longest pause", "Within the last few minutes.", "s", promql.longestPause(one), { warning: 2 }),
  number(
    "Out of memory",
    "OutOfMemoryErrors within the time range, or before the first scrape in it.",
    "short",
    promql.outOfMemoryErrors(one),
    { critical: 1 },
  ),
  number(
    "Failing sources",
    "The status page of the exporter gives the reason for each.",
    "short",
    `sum(1 - ${series("jvm_exporter_collector_success")})`,
    { warning: 1 },
  ),
];

const behindInstance = (label: string): string =>
  `last_over_time(jvm_exporter_collector_success{job="$job", instance="$instance", ${label}!=""}[$__range])`;
// A JVM that is known by its log has no pid, and Grafana offers no empty value. This pattern matches one, and sorts first.
const pids = `${behindInstance("pid")} or label_replace(${behindInstance("file")}, "pid", "(OpenJ9 log)?", "pid", "")`;
const withPid = 'jvm_exporter_collector_success{job="$job", instance="$instance", pid=~"$pid"}';
const pools = series("", '__name__=~"jvm_memory_pool_(last_pause_)?used_bytes"');

export const jvm = layOut(
  newDashboard(jvmUid, "JVM in depth", "One JVM: memory, pauses, threads, compiler and container.")
    .withVariable(labelVariable("job", "Job", "jvm_exporter_build_info"))
    .withVariable(labelVariable("instance", "Instance", 'jvm_exporter_build_info{job="$job"}'))
    .withVariable(resultVariable("pid", "PID (host mode)", pids))
    .withVariable(labelVariable("file", "OpenJ9 log (host mode)", withPid))
    .withVariable(allByDefault(labelVariable("pool", "Pools", pools)))
    .annotations(annotations(one))
    .link(link("JVM fleet", fleetUid).keepTime(true)),
  [summary, ...memory, ...collection, ...runtime, ...container],
);
