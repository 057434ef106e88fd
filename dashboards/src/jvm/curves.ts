// Series of the JVM that the variables select.

import type { Curve } from "../panels.js";
import * as promql from "../promql.js";

// Under an agent there is no label pid or file: those variables are then empty, and so match.
export const one = 'job="$job", instance="$instance", pid=~"$pid", file="$file"';

export function series(name: string, matchers?: string): string {
  return `${name}{${one}${matchers === undefined ? "" : `, ${matchers}`}}`;
}

export function level(legend: string, name: string, matchers?: string): Curve {
  return { legend, expression: series(name, matchers) };
}

export function rate(legend: string, name: string): Curve {
  return { legend, expression: promql.rate(series(name)) };
}

/** An undefined limit is -1, and is not drawn. */
export function limit(legend: string, name: string, matchers?: string): Curve {
  return { legend, expression: `${series(name, matchers)} > 0`, dashed: "red" };
}

export function thresholds(pool: string): Curve {
  return { ...level("threshold {{threshold}}", "jvm_memory_threshold_bytes", pool), dashed: "orange" };
}
