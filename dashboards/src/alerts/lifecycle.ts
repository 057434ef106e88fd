// JVMs that restart or die, and the exporter's own health.

import { duration, lastEnding, lines, type Rule } from "./rule.js";

const started = 'process_start_time_seconds{pid!=""}';
const age = "app:jvm_process_age_seconds:max";
/** How many JVMs of the app have ended within the window, of those that `also` lets through. */
const ended = (window: string, also = ""): string =>
  `count without (pid) (last_over_time(${started}[${window}])${also} unless process_start_time_seconds)`;
const isService = `max_over_time(${age}[6h]) > 1800`;

export const lifecycle: Rule[] = [
  {
    record: age,
    why: "In host mode every run has a new pid. An app is taken for a service, not a tool, if one has lasted 30 minutes.",
    expr: `max without (pid) (time() - ${started} and jvm_threads_current)`,
  },
  {
    alert: "JvmRestarted",
    expr: lines(
      'process_start_time_seconds{pid=""} > min_over_time(process_start_time_seconds[10m]) and jvm_threads_current',
      `or ${started} > time() - 600 and jvm_threads_current`,
      `  and ignoring (pid) ${ended("15m", " < time() - 1800")}`,
    ),
    severity: "info",
    summary: "restarted.",
    description: lastEnding,
    runbook: {
      means: "The JVM restarted in the last 10 minutes.",
      act: "as for `JvmRestartLoop`, unless it was deployed.",
    },
  },
  {
    alert: "JvmEndedBadly",
    why: "It needs no scrape of the run that ended, and so also tells of one that was over before its first.",
    expr: lines(
      'jvm_previous_exit_info{reason=~"out_of_memory|crash|killed"}',
      "and ignoring (reason, certainty) time() - process_start_time_seconds < 600",
    ),
    severity: "warning",
    summary: "restarted after its last run ended badly.",
    description: lastEnding,
    runbook: {
      means: "The [last words](last-words.md) of the run before say that it crashed, ran out of memory or was killed.",
      check: "the report.",
      act: "follow its last incident. If a deploy killed it, lengthen the grace period.",
    },
  },
  {
    alert: "JvmRestartLoop",
    why: `In host mode the alert is on a young JVM of a service that has had three others start and end. It does without
      changes(), which in VictoriaMetrics also counts a series' first sample.`,
    expr: lines(
      'resets((-process_start_time_seconds{pid=""})[30m:15s]) >= 3 and last_over_time(jvm_threads_current[30m])',
      `or ${started} > time() - 1800 and jvm_threads_current and ignoring (pid) ${isService}`,
      `  and ignoring (pid) ${ended("30m", " > time() - 1800")} >= 3`,
    ),
    severity: "critical",
    summary: "restarted at least 3 times in 30 minutes.",
    description: lastEnding,
    runbook: {
      means: "The JVM restarted 3 times in 30 minutes. Only runs that were scraped under one `instance` count.",
      check: "the description, or the exit status: 137 is SIGKILL, 134 a crash, and 3 `-XX:+ExitOnOutOfMemoryError`.",
      act: "roll back, or follow the alert before each restart.",
    },
  },
  {
    alert: "JvmGone",
    why: "Host mode goes on answering when a JVM has died. An agent from /targets has a pid too, but its port may pass to another application.",
    expr: lines(
      `max_over_time(${age}[1h]) > 1800`,
      "unless count without (pid) (process_start_time_seconds)",
      'and on (job, instance) up{pid=""} == 1',
    ),
    for: "2m",
    severity: "critical",
    summary: "no JVM of {{ $labels.app }} is running any more.",
    runbook: {
      means: "In host mode, an `app` that ran for 30 minutes has had no JVM for 2.",
      act: "start it, or [exclude](host.md) it if it is a job.",
    },
  },
  {
    alert: "JvmExporterDown",
    why: `A target is ours if it has answered lately, if this alert already has it, or if its job's name says so. But a pod
      that has never answered may only be starting.`,
    expr: lines(
      "up == 0 and on (job, instance) (",
      '  last_over_time(jvm_exporter_build_info[1h]) or ALERTS{alertname="JvmExporterDown"}',
      '  or up{job=~"jvm|.*jvm[-_]exporter.*", pod=""}',
      ")",
    ),
    for: "2m",
    severity: "critical",
    summary: "the exporter does not answer.",
    runbook: {
      means: "Scrapes have failed for 2 minutes, so the process is probably gone. Drilled: within 160 s.",
      check: "its stderr for a busy port or a bad configuration.",
      act: "start it, free the port, or mend the file.",
    },
  },
  {
    alert: "JvmExporterStale",
    why: "Other sources have periods of their own, some of them long.",
    expr: 'jvm_exporter_collector_age_seconds{collector=~"memory|perfdata"} > 60',
    for: "5m",
    severity: "warning",
    summary: `memory pools were last sampled ${duration} ago.`,
    runbook: {
      means:
        "The memory pools have not been sampled for over a minute, as in a stall or a full heap. Pauses are still counted.",
      act: "follow `JvmStalled` or `JvmHeapFullAfterGc`.",
    },
  },
  {
    alert: "JvmExporterCollectorFailing",
    expr: "jvm_exporter_collector_success == 0",
    for: "15m",
    severity: "info",
    summary: "the source {{ $labels.collector }} is failing.",
    runbook: {
      means: "A source has been failing for 15 minutes, so alerts on its metrics cannot fire.",
      check: "`jvm_exporter_collector_failure_info`.",
      act: "remove the cause, or switch the source off.",
    },
  },
];
