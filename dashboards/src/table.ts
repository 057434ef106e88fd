import * as common from "@grafana/grafana-foundation-sdk/common";
import type * as dashboard from "@grafana/grafana-foundation-sdk/dashboard";
import * as prometheus from "@grafana/grafana-foundation-sdk/prometheus";
import * as table from "@grafana/grafana-foundation-sdk/table";

import { colors, datasource, query, refId, type Levels, type Unit } from "./panels.js";

export interface Column {
  title: string;
  unit: Unit;
  expression: string;
  levels?: Levels;
  mappings?: dashboard.ValueMapping[];
}

function style(column: Column): dashboard.DynamicConfigValue[] {
  const properties: dashboard.DynamicConfigValue[] = [
    { id: "unit", value: column.unit },
    { id: "custom.minWidth", value: 90 },
  ];
  if (column.mappings) properties.push({ id: "mappings", value: column.mappings });
  if (column.levels) {
    properties.push(
      { id: "thresholds", value: colors(column.levels, "transparent").build() },
      { id: "custom.cellOptions", value: { type: "color-background", mode: "basic" } },
    );
  }
  return properties;
}

/**
 * A table with a row for each combination of `labels`, which are its first columns, sorted by `columns[0]`, highest
 * first. Grafana joins on a single field, so each query gets the label `row`, made of them all. Only the first query
 * keeps the labels themselves, and so the others are held to its rows.
 */
export function labelTable(title: string, about: string, labels: string[], columns: Column[]): table.PanelBuilder {
  const panel = new table.PanelBuilder().title(title).description(about).datasource(datasource).height(8);
  const names = new Map(labels.map((label) => [label, label]));
  const quoted = labels.map((label) => `"${label}"`).join(", ");
  const rows = (column: Column): string => `label_join(${column.expression}, "row", "/", ${quoted})`;
  columns.forEach((column, index) => {
    const expression =
      index === 0
        ? `max by (${["row", ...labels].join(", ")}) (${rows(column)})`
        : `max by (row) (${rows(column)}) and on (row) ${rows(columns[0] ?? column)}`;
    panel.withTarget(query(expression, index).instant().format(prometheus.PromQueryFormat.Table));
    panel.overrideByName(column.title, style(column));
    names.set(columns.length === 1 ? "Value" : `Value #${refId(index)}`, column.title);
  });
  const fields = [...names.keys()];
  const indexByName = Object.fromEntries(fields.map((field, index) => [field, index]));
  return panel
    .showHeader(true)
    .cellHeight(common.TableCellHeight.Sm)
    .sortBy(
      columns.slice(0, 1).map((first) => new common.TableSortByFieldStateBuilder().displayName(first.title).desc(true)),
    )
    .transformations([
      { id: "joinByField", options: { byField: "row", mode: "outer" } },
      { id: "filterFieldsByName", options: { include: { names: fields } } },
      { id: "organize", options: { indexByName, renameByName: Object.fromEntries(names) } },
    ]);
}
