// The one shape that every alerting rule has.

export type Severity = "critical" | "warning" | "info";

export interface Alert {
  alert: string;
  /** Why the rule is as it is, where that is not plain. It becomes a comment. */
  why?: string;
  expr: string;
  for?: string;
  severity: Severity;
  labels?: Record<string, string>;
  /** What follows the JVM's name. */
  summary: string;
}

export interface Recording {
  record: string;
  why: string;
  expr: string;
}

export type Rule = Alert | Recording;

export const percentage = "{{ $value | humanizePercentage }}";
export const duration = "{{ $value | humanizeDuration }}";

/** One clause a line. */
export function lines(...clauses: string[]): string {
  return clauses.join("\n") + "\n";
}

/** Whether a counter rose. VictoriaMetrics takes a new series' first value for an increase, so it must have moved too. */
export function rose(counter: string, window: string): string {
  const range = `${counter}[${window}]`;
  return `increase(${range}) > 0 and max_over_time(${range}) > min_over_time(${range})`;
}

const jvm =
  "{{ $labels.instance }}{{ with $labels.pid }} ({{ $labels.app }}, pid {{ . }}){{ end }}" +
  "{{ with $labels.file }} ({{ . }}){{ end }}";
const runbook = '{{ or $externalLabels.jvm_runbook "file:///usr/share/jvm_exporter/docs/runbook.md" }}';

/** The rule as Prometheus has it. */
export function spelledOut(rule: Rule): object {
  if ("record" in rule) return { record: rule.record, expr: rule.expr };
  const anchor = `#${rule.alert.toLowerCase()}`;
  return {
    alert: rule.alert,
    expr: rule.expr,
    for: rule.for,
    labels: { severity: rule.severity, ...rule.labels },
    annotations: {
      summary: `${jvm}: ${rule.summary}`,
      runbook: `docs/runbook.md${anchor}`,
      runbook_url: runbook + anchor,
    },
  };
}
