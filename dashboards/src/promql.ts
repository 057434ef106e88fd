// Expressions that both dashboards use. Each takes label matchers, and gives one series for each JVM that they match.

export const codeHeaps = 'pool=~"Code ?Cache|CodeHeap .*|JIT code cache"';
export const oldPools =
  'pool=~".* Old Gen(eration)?|Tenured Gen|ZHeap|Shenandoah|tenured(-SOA)?|balanced-old|JavaHeap"';

export function rate(selector: string): string {
  return `rate(${selector}[$__rate_interval])`;
}

/** The highest value within each step, so that a wide time range hides no peak. */
export function highest(selector: string): string {
  return `max_over_time(${selector}[$__rate_interval])`;
}

/**
 * The rise of a running JVM's counter over the dashboard's time range, with what it had counted before its first scrape
 * in it. Across restarts it is a lower bound: the highest run, and the present one. It does without increase(), which
 * Prometheus and VictoriaMetrics work out differently.
 */
export function countInRange(selector: string): string {
  const most = `max_over_time(${selector}[$__range])`;
  const zero = `0 * ${selector}`;
  const sinceRestart = `(1 * ${selector} < ${most}) or ${zero}`;
  return `(clamp_min(${most} - ((1 * ${selector} offset $__range) or ${zero}), 0) + (${sinceRestart}))`;
}

export function heapUsedRatio(jvms: string): string {
  return `jvm_memory_used_bytes{${jvms}, area="heap"} / (jvm_memory_max_bytes > 0)`;
}

export function liveDataRatio(jvms: string): string {
  return `jvm_gc_live_data_bytes{${jvms}} / ignoring (area) (jvm_memory_max_bytes{${jvms}, area="heap"} > 0)`;
}

/** Host mode has no pause histogram; there it is the time that the JVM counts, but for concurrent cycles. */
export function pauseRatio(jvms: string): string {
  const seen = rate(`jvm_gc_pause_seconds_sum{${jvms}}`);
  const counted = rate(`jvm_gc_collection_seconds_sum{${jvms}, gc!~".*Cycles"}`);
  return `sum without (gc) (${seen}) or sum without (gc) (${counted})`;
}

export function longestPause(jvms: string): string {
  return `max without (gc) (${highest(`jvm_gc_recent_longest_pause_seconds{${jvms}}`)})`;
}

export function outOfMemoryErrors(jvms: string): string {
  return `sum without (resource) (${countInRange(`jvm_resource_exhausted_total{${jvms}}`)})`;
}

/** 1 for each JVM that an exporter reports on, even if it can read little of it. */
export function present(jvms: string): string {
  return `group without (collector) (jvm_exporter_collector_success{${jvms}})`;
}

/** Other programs in the same job export process_* too. */
export function ofJvms(expression: string, jvms: string): string {
  return `${expression} and ${present(jvms)}`;
}

export function uptime(jvms: string): string {
  return ofJvms(`time() - process_start_time_seconds{${jvms}}`, jvms);
}
