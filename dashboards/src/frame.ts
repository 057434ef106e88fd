// What surrounds the panels: variables, annotations, links and layout.

/* eslint-disable @typescript-eslint/no-deprecated -- The successor of this schema needs Grafana 12 or later. */

import * as dashboard from "@grafana/grafana-foundation-sdk/dashboard";

import { datasource, type Panel } from "./panels.js";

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
  const query = `label_values(${selector}, ${name})`;
  return new dashboard.QueryVariableBuilder(name)
    .label(title)
    .datasource(datasource)
    .query(query)
    .definition(query)
    .refresh(dashboard.VariableRefresh.OnTimeRangeChanged)
    .sort(dashboard.VariableSort.AlphabeticalAsc);
}

export function allByDefault(variable: dashboard.QueryVariableBuilder): dashboard.QueryVariableBuilder {
  return variable.multi(true).includeAll(true).current({ text: "All", value: "$__all" });
}

/** Marks the moment of each crossing as the exporter recorded it, not the scrape that brought the news. */
export function crossings(jvms: string, text: string): dashboard.AnnotationQueryBuilder {
  return new dashboard.AnnotationQueryBuilder()
    .name("Threshold crossings")
    .datasource(datasource)
    .iconColor("orange")
    .expr(`(jvm_memory_threshold_last_crossing_timestamp_seconds{${jvms}} > 0) * 1000`)
    .useValueForTime(true)
    .step("15s")
    .titleFormat("{{pool}} crossed {{threshold}}")
    .textFormat(text)
    .tagKeys("app,pid,file");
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
