// Reads the exporter's routes.

/** @typedef {Record<string, string>} Labels */
/** @typedef {{labels: Labels, value: number}} Series */
/**
 * @typedef {{kind: string, suspect: string, stack?: string[], bytes?: number, grown_bytes?: number, loaders?: number,
 *     classes?: number, threads?: number, added?: number, cores?: number, doing?: string}} Suspect
 * @typedef {{type: string, sequence: number, time: number, count?: number, last_time?: number, evidence?: Suspect[],
 *     threshold?: string, pool?: string, used_bytes?: number, limit_bytes?: number, max_bytes?: number,
 *     duration_seconds?: number, resource?: string, threads?: number, added?: number, cores?: number,
 *     limit_cores?: number, gc?: string, cause?: string, pause_seconds?: number, heap_before_bytes?: number,
 *     heap_after_bytes?: number}} Entry
 * @typedef {{pid: number, host: string, time: number, reason?: string, certainty?: string, because?: string,
 *     stalled_seconds?: number, stalled_by?: string}} Run
 * @typedef {{now: number, events: Entry[], jvm?: Run, previous?: Entry[], previous_jvm?: Run}} Events
 * @typedef {{time: number, heap_used_bytes?: number, live_data_bytes?: number, stalled_seconds?: number,
 *     recent_longest_stall_seconds?: number, recent_longest_pause_seconds?: number,
 *     threads?: number, paused_seconds_total?: number, cpu_seconds_total?: number}} Moment
 * @typedef {Record<'beans' | 'rules', {name: string, seconds: number}[]>} Costs
 */

/** The series of one JVM, or of the exporter itself if it has no identity. */
export class Jvm {
  /** @type {Map<string, Series[]>} */
  families = new Map();
  /**
   * Oldest first; the last is the present.
   * @type {Moment[]}
   */
  moments = [];

  /** @param {URLSearchParams} identity */
  constructor(identity) {
    this.identity = identity;
  }

  /**
   * @param {string} name
   * @param {Labels} [labels] those that a series must have among its own
   */
  all(name, labels = {}) {
    const wanted = Object.entries(labels);
    return (this.families.get(name) ?? []).filter((series) => wanted.every(([k, v]) => series.labels[k] === v));
  }

  /**
   * Undefined for a series that is absent, and for the -1 of an undefined max.
   * @param {string} name
   * @param {Labels} [labels]
   */
  value(name, labels) {
    const value = this.all(name, labels)[0]?.value;
    return value === -1 ? undefined : value;
  }

  /** @type {(name: string, label: string, labels?: Labels) => string | undefined} */
  label = (name, label, labels) => this.all(name, labels)[0]?.labels[label];

  /** By the exporter's clock, which the browser's may differ from. */
  get now() {
    return this.moments.at(-1)?.time ?? Date.now() / 1000;
  }

  get name() {
    const pid = this.identity.get('pid');
    if (pid !== null) return `${this.identity.get('app') ?? 'JVM'} (pid ${pid})`;
    return this.identity.get('file') ?? this.label('jvm_application_info', 'app') ?? location.host;
  }
}

/** The exporter has answered, but not with what was asked for. */
export class Refusal extends Error {
  /** @param {number} status */
  constructor(status) {
    super(`HTTP ${status}`);
    this.status = status;
  }
}

/**
 * @param {string} path relative, so that the page works under a proxy's prefix
 * @param {number} [patience] in milliseconds
 */
export async function get(path, patience = 15000) {
  // fetch refuses a base with a password in it, which the page's own address may have.
  const url = new URL(path, location.origin + location.pathname);
  const response = await fetch(url, {signal: AbortSignal.timeout(patience), headers: {'X-Requested-With': 'fetch'}});
  if (!response.ok) throw new Refusal(response.status);
  return response;
}

/**
 * The labels that host mode adds to tell one JVM from another. An agent's have none.
 * @param {Labels} labels
 */
function identityOf({app, file, pid}) {
  const identity = new URLSearchParams();
  for (const [name, value] of (pid ?? file) === undefined ? [] : Object.entries({app, file, pid})) {
    if (value !== undefined) identity.set(name, value);
  }
  return identity;
}

/**
 * @param {string[]} families only the exporter's own, or the request would start a pass over the MBeans
 * @param {string} span the query for /history
 * @returns {Promise<Map<string, Jvm>>} by identity, as a query string
 */
export async function readJvms(families, span) {
  const text = await (await get(`metrics?${families.map((name) => `name[]=${name}`).join('&')}`)).text();
  /** @type {Map<string, Jvm>} */
  const jvms = new Map();
  for (const line of text.split('\n')) {
    const [, name, labelText = '', value] = /^(\w+)(?:\{(.*)\})? (\S+)$/s.exec(line) ?? [];
    if (name === undefined) continue;
    /** @type {Labels} */
    const labels = {};
    for (const [, key = '', escaped = ''] of labelText.matchAll(/(\w+)="((?:[^"\\]|\\.)*)"/g)) {
      labels[key] = escaped.replace(/\\(.)/g, (_, /** @type {string} */ c) => (c === 'n' ? '\n' : c));
    }
    const identity = identityOf(labels);
    const jvm = jvms.get(identity.toString()) ?? new Jvm(identity);
    jvms.set(identity.toString(), jvm);
    if (!jvm.families.has(name)) jvm.families.set(name, []);
    jvm.families.get(name)?.push({labels, value: Number(value)});
  }
  const query = jvms.get('')?.families.has('jvm_application_info') ? '' : span;
  /** @type {{jvms: {labels: Labels, moments: Moment[]}[]}} */
  const history = await (await get(`history?${query}`)).json();
  for (const {labels, moments} of history.jvms) {
    const jvm = jvms.get(identityOf(labels).toString());
    if (jvm) jvm.moments = moments;
  }
  return jvms;
}

/** @type {(jvm: Jvm) => Promise<Events>} */
export const readEvents = async (jvm) => (await get(`events?${jvm.identity.toString()}`)).json();

/** @type {() => Promise<Costs>} */
export const readCosts = async () => (await get('debug/costs')).json();
