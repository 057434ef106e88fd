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
  /** From `suspect` or `lastEnding`. */
  description?: string;
  /** Its section of docs/runbook.md. `check` and `act` follow the words "Check" and "Do". */
  runbook: { means: string; check?: string; act: string };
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

/** A template that quotes `found` of the first series that `query` gives for this JVM, or else says "unknown". */
function lookUp(query: string, found: string): string {
  const format = query.replaceAll("JVM", "job=%[1]q,instance=%[2]q");
  return `{{ with printf "${format}" $labels.job $labels.instance | query }}${found}{{ else }}unknown{{ end }}`;
}

const label = (name: string): string => `{{ . | first | label "${name}" }}`;

/** The series of the top suspect of a type of incident, if its text matches. */
export function of(type: string, text?: string): string {
  return `jvm_incident_suspect_info{JVM,type='${type}'${text === undefined ? "" : `,suspect=~'${text}'`}}`;
}

/** The same, for an alert that need not come with such an incident. */
export function ofRecent(type: string): string {
  return `(${of(type)} and on () time() - jvm_incident_last_timestamp_seconds{JVM,type='${type}'} < 3600)`;
}

/** The latest crossing may be of any pool. Only the wording of its suspect tells which. */
export const ofCrossing = {
  heap: of("crossing", ".* allocated.*|.* the heap"),
  metaspace: of("crossing", "classes loaded by .*"),
  direct: of("crossing", ".* direct buffers.*"),
};

/**
 * Quotes the first of these that there is. It is looked up and not joined, so that an alert fires without one, and stays
 * the same alert when one comes.
 */
export function suspect(...series: string[]): string {
  return `Suspect: ${lookUp(series.join(" or on () "), label("suspect"))}.`;
}

export const lastEnding = `How the last run ended: ${lookUp("jvm_previous_exit_info{JVM}", `${label("reason")} (${label("certainty")})`)}.`;

const jvm =
  "{{ $labels.instance }}{{ with $labels.pid }} ({{ $labels.app }}, pid {{ . }}){{ end }}" +
  "{{ with $labels.file }} ({{ . }}){{ end }}";
const runbook = '{{ or $externalLabels.jvm_runbook "file:///usr/share/jvm_exporter/docs/runbook.md" }}';

/** The rule as the runbook has it. */
export function section(rule: Rule): string {
  if ("record" in rule) return "";
  const { means, check, act } = rule.runbook;
  const steps = `${check === undefined ? "" : `**Check** ${check}\n`}**Do** ${act}`;
  return `\n### ${rule.alert}\n\n*${rule.severity}*: ${means}\n\n${steps}\n`;
}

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
      description: rule.description,
      runbook: `docs/runbook.md${anchor}`,
      runbook_url: runbook + anchor,
    },
  };
}
