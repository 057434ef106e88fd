// The kinds of panel, each styled once.

import * as common from "@grafana/grafana-foundation-sdk/common";
import * as dashboard from "@grafana/grafana-foundation-sdk/dashboard";
import * as heatmap from "@grafana/grafana-foundation-sdk/heatmap";
import * as prometheus from "@grafana/grafana-foundation-sdk/prometheus";
import * as stat from "@grafana/grafana-foundation-sdk/stat";
import type * as table from "@grafana/grafana-foundation-sdk/table";
import * as timeseries from "@grafana/grafana-foundation-sdk/timeseries";

export type Panel = stat.PanelBuilder | timeseries.PanelBuilder | heatmap.PanelBuilder | table.PanelBuilder;

/** Grafana's ids: bytes and binBps are in powers of 1024, and percentunit shows 1 as 100%. */
export type Unit = "bytes" | "binBps" | "s" | "percentunit" | "short" | "ops";

/** The values from which a number turns orange and red. */
export interface Levels {
  warning?: number;
  critical?: number;
}

export const datasource: common.DataSourceRef = { type: "prometheus", uid: "${datasource}" };

export function refId(index: number): string {
  return String.fromCharCode("A".charCodeAt(0) + index);
}

export function query(expression: string, index = 0): prometheus.DataqueryBuilder {
  return new prometheus.DataqueryBuilder().datasource(datasource).refId(refId(index)).expr(expression);
}

export function colors(levels: Levels, normal: string): dashboard.ThresholdsConfigBuilder {
  const steps: dashboard.Threshold[] = [{ value: null, color: normal }];
  if (levels.warning !== undefined) steps.push({ value: levels.warning, color: "orange" });
  if (levels.critical !== undefined) steps.push({ value: levels.critical, color: "red" });
  return new dashboard.ThresholdsConfigBuilder().mode(dashboard.ThresholdsMode.Absolute).steps(steps);
}

/** Shows words in place of the values 0, 1 and so on. */
export function words(...texts: string[]): dashboard.ValueMapping[] {
  const options = Object.fromEntries(texts.map((text, index) => [index, { text, index }]));
  return [{ type: dashboard.MappingType.ValueToText, options }];
}

export function number(
  title: string,
  about: string,
  unit: Unit,
  expression: string,
  levels?: Levels,
): stat.PanelBuilder {
  return new stat.PanelBuilder()
    .title(title)
    .description(about)
    .datasource(datasource)
    .height(4)
    .unit(unit)
    .noValue("n/a")
    .withTarget(query(expression).instant())
    .reduceOptions(new common.ReduceDataOptionsBuilder().calcs(["lastNotNull"]))
    .graphMode(common.BigValueGraphMode.None)
    .colorMode(levels ? common.BigValueColorMode.Value : common.BigValueColorMode.None)
    .thresholds(colors(levels ?? {}, "green"));
}

export interface Curve {
  legend: string;
  expression: string;
  /** Draws it as a dashed line of this colour with nothing filled below, as suits a limit. */
  dashed?: string;
}

export function graph(title: string, about: string, unit: Unit, curves: Curve[]): timeseries.PanelBuilder {
  const legend = new common.VizLegendOptionsBuilder()
    .showLegend(true)
    .displayMode(common.LegendDisplayMode.List)
    .placement(common.LegendPlacement.Bottom);
  const tooltip = new common.VizTooltipOptionsBuilder()
    .mode(common.TooltipDisplayMode.Multi)
    .sort(common.SortOrder.Descending);
  const panel = new timeseries.PanelBuilder()
    .title(title)
    .description(about)
    .datasource(datasource)
    .height(8)
    .unit(unit)
    .min(0)
    .colorScheme(new dashboard.FieldColorBuilder().mode(dashboard.FieldColorModeId.PaletteClassic))
    .lineWidth(1)
    .fillOpacity(10)
    .showPoints(common.VisibilityMode.Never)
    .legend(legend)
    .tooltip(tooltip);
  // Grafana draws a line of zeros on an axis up to 100, which as a ratio reads 10000%.
  if (unit === "percentunit") panel.axisSoftMax(0.01);
  curves.forEach((curve, index) => {
    panel.withTarget(query(curve.expression, index).range().legendFormat(curve.legend));
    if (curve.dashed === undefined) return;
    panel.overrideByQuery(refId(index), [
      { id: "custom.lineStyle", value: { fill: "dash", dash: [10, 10] } },
      { id: "custom.fillOpacity", value: 0 },
      { id: "color", value: { mode: dashboard.FieldColorModeId.Fixed, fixedColor: curve.dashed } },
    ]);
  });
  return panel;
}

export function stacked(panel: timeseries.PanelBuilder): timeseries.PanelBuilder {
  return panel.stacking(new common.StackingConfigBuilder().mode(common.StackingMode.Normal)).fillOpacity(40);
}

/** `buckets` gives one cumulative series for each `le`, a bound in seconds. */
export function durationHeatMap(title: string, about: string, buckets: string): heatmap.PanelBuilder {
  const color = new heatmap.HeatmapColorOptionsBuilder()
    .mode(heatmap.HeatmapColorMode.Scheme)
    .scheme("Spectral")
    .steps(64);
  return new heatmap.PanelBuilder()
    .title(title)
    .description(about)
    .datasource(datasource)
    .height(8)
    .maxDataPoints(120)
    .withTarget(query(buckets).range().format(prometheus.PromQueryFormat.Heatmap).legendFormat("{{le}}"))
    .calculate(false)
    .color(color)
    .cellGap(1)
    .cellValues(new heatmap.CellValuesBuilder().unit("short"))
    .filterValues(new heatmap.FilterValueRangeBuilder().le(1e-9))
    .rowsFrame(new heatmap.RowsHeatmapOptionsBuilder().layout(common.HeatmapCellLayout.Le).value("Pauses a minute"))
    .yAxis(new heatmap.YAxisConfigBuilder().unit("s").axisPlacement(common.AxisPlacement.Left))
    .tooltip(new heatmap.HeatmapTooltipBuilder().mode(common.TooltipDisplayMode.Single))
    .showLegend();
}
