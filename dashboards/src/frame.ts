// What surrounds the panels: variables, annotations, links and layout.

/* eslint-disable @typescript-eslint/no-deprecated -- The successor of this schema needs Grafana 12 or later. */

import * as dashboard from "@grafana/grafana-foundation-sdk/dashboard";

import { datasource, type Panel } from "./panels.js";
import { ofJvms } from "./promql.js";

export const fleetUid = "jvm-exporter-fleet";
export const jvmUid = "jvm-exporter-jvm";

export function newDashboard(uid: string, title: string, description: string): dashboard.DashboardBuilder {
  return new dashboard.DashboardBuilder(title)
    .uid(uid)
    .description(description)
    .tags(["jvm", "jvm_exporter"])
    .time({ from: "now-1h", to: "now" })
    .refresh("30s")
    .tooltip(dashboard.DashboardCursorSync.Crosshair)
    .withVariable(new dashboard.DatasourceVariableBuilder("datasource").label("Data source").type("prometheus"));
}

/** A variable with the values that the label of the same name has. */
export function labelVariable(name: string, title: string, selector: string): dashboard.QueryVariableBuilder {
  return variable(name, title, `label_values(${selector}, ${name})`);
}

/** The same, in the result of an expression. */
export function resultVariable(name: string, title: string, expression: string): dashboard.QueryVariableBuilder {
  return variable(name, title, `query_result(group by (${name}) (${expression}))`).regex(`/${name}="([^"]+)"/`);
}

function variable(name: string, title: string, query: string): dashboard.QueryVariableBuilder {
  return new dashboard.QueryVariableBuilder(name)
    .label(title)
    .datasource(datasource)
    .query(query)
    .definition(query)
    .refresh(dashboard.VariableRefresh.OnTimeRangeChanged)
    .sort(dashboard.VariableSort.AlphabeticalAsc);
}

export function allByDefault(builder: dashboard.QueryVariableBuilder): dashboard.QueryVariableBuilder {
  return builder.multi(true).includeAll(true).current({ text: "All", value: "$__all" });
}

const incident = (type: string) => (jvms: string) => `jvm_incident_last_timestamp_seconds{${jvms}, type="${type}"}`;

const incidents = [
  {
    name: "Threshold crossings",
    color: "orange",
    title: "{{pool}} crossed {{threshold}}",
    time: (jvms: string) => `jvm_memory_threshold_last_crossing_timestamp_seconds{${jvms}}`,
  },
  { name: "Stalls", color: "purple", title: "Stopped for a second or more", time: incident("stall") },
  { name: "OutOfMemoryErrors", color: "red", title: "OutOfMemoryError", time: incident("out_of_memory") },
  { name: "Deadlocks", color: "dark-red", title: "Deadlock", time: incident("deadlock") },
  {
    name: "Growth and CPU",
    color: "yellow",
    title: "{{type}}",
    time: (jvms: string) => `jvm_incident_last_timestamp_seconds{${jvms}, type=~".*_growth|cpu_pinned"}`,
  },
  {
    name: "Starts",
    color: "blue",
    title: "Started",
    time: (jvms: string) => ofJvms(`process_start_time_seconds{${jvms}}`, jvms),
  },
];

/** They mark the moment of each incident as the exporter recorded it, not the scrape that brought the news. */
export function annotations(jvms: string): dashboard.AnnotationQueryBuilder[] {
  return incidents.map(({ name, color, title, time }) =>
    new dashboard.AnnotationQueryBuilder()
      .name(name)
      .datasource(datasource)
      .iconColor(color)
      .expr(`((${time(jvms)}) > 0) * 1000`)
      .useValueForTime(true)
      .step("15s")
      .titleFormat(title)
      .textFormat("{{instance}}")
      .tagKeys("app,pid,file"),
  );
}

export function link(title: string, uid: string, parameters = ""): dashboard.DashboardLinkBuilder {
  return new dashboard.DashboardLinkBuilder(title)
    .type(dashboard.DashboardLinkType.Link)
    .icon("dashboard")
    .url(`/d/${uid}?\${datasource:queryparam}${parameters}`);
}

/** A row's title, or panels that share one line equally. */
export type Line = string | Panel[];

export function layOut(builder: dashboard.DashboardBuilder, lines: Line[]): dashboard.Dashboard {
  let id = 0;
  for (const line of lines) {
    if (typeof line === "string") {
      builder.withRow(new dashboard.RowBuilder(line).id(++id));
      continue;
    }
    const width = 24 / line.length;
    if (!Number.isInteger(width)) throw new Error(`${String(line.length)} panels cannot share Grafana's 24 columns`);
    for (const panel of line) builder.withPanel(panel.id(++id).span(width));
  }
  const built = builder.build();
  // The SDK's default tucks these away in a menu.
  for (const control of [...(built.links ?? []), ...(built.annotations.list ?? [])]) delete control.placement;
  return built;
}
