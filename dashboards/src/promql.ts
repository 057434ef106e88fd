// Expressions that both dashboards use. Each takes label matchers, and gives one series for each JVM that they match.

const oldPools = 'pool=~".* Old Gen(eration)?|Tenured Gen|ZHeap|Shenandoah|tenured(-SOA)?|balanced-old|JavaHeap"';

export function rate(selector: string): string {
  return `rate(${selector}[$__rate_interval])`;
}

/** The highest value within each step, so that a wide time range hides no peak. */
export function highest(selector: string): string {
  return `max_over_time(${selector}[$__rate_interval])`;
}

/** The rise of a counter over the dashboard's time range, with what it had counted before its first scrape in it. */
export function countInRange(selector: string): string {
  const appeared = `min_over_time(${selector}[$__range]) unless ${selector} offset $__range`;
  return `round(increase(${selector}[$__range]) + ((${appeared}) or ${selector} * 0))`;
}

export function heapUsedRatio(jvms: string): string {
  return `jvm_memory_used_bytes{${jvms}, area="heap"} / (jvm_memory_max_bytes > 0)`;
}

export function liveDataRatio(jvms: string): string {
  const max = `jvm_memory_pool_max_bytes{${jvms}, ${oldPools}} > 0`;
  return `jvm_gc_live_data_bytes{${jvms}} / ignoring (pool) (${max})`;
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
