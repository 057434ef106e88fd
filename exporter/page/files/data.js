// Reads /metrics and /events.

/** @typedef {Record<string, string>} Labels */
/** @typedef {{labels: Labels, value: number}} Series */
/**
 * @typedef {{type: 'crossing', time: number, threshold: string, pool: string, kind: string, used_bytes: number,
 *     limit_bytes: number}} Crossing
 * @typedef {{type: 'collection', time: number, gc: string, cause?: string, pause_seconds?: number,
 *     heap_before_bytes?: number, heap_after_bytes?: number}} Collection
 * @typedef {{now: number, events: (Crossing | Collection)[]}} History
 */

/** The labels that host mode adds to tell one JVM from another. */
const IDENTITY = ['app', 'pid', 'file'];

/** The series of one JVM, or of the exporter itself if it has no identity. */
export class Jvm {
  /** @type {Map<string, Series[]>} */
  families = new Map();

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

  get name() {
    const pid = this.identity.get('pid');
    return pid === null ? this.identity.get('file') : `${this.identity.get('app') ?? 'JVM'} (pid ${pid})`;
  }
}

/** @param {string} path relative, so that the page works under a proxy's prefix */
async function get(path) {
  // fetch refuses a base with a password in it, which the page's own address may have.
  const url = new URL(path, location.origin + location.pathname);
  const response = await fetch(url, {signal: AbortSignal.timeout(15000)});
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response;
}

/**
 * @param {string[]} families
 * @returns {Promise<Map<string, Jvm>>} by identity, as a query string
 */
export async function readMetrics(families) {
  const text = await (await get(`metrics?${families.map((name) => `name[]=${name}`).join('&')}`)).text();
  /** @type {Map<string, Jvm>} */
  const jvms = new Map();
  for (const line of text.split('\n')) {
    const [, name, labelText = '', value] = /^(\w+)(?:\{(.*)\})? (\S+)$/s.exec(line) ?? [];
    if (name === undefined) continue;
    /** @type {Labels} */
    const labels = {};
    const identity = new URLSearchParams();
    for (const [, key = '', escaped = ''] of labelText.matchAll(/(\w+)="((?:[^"\\]|\\.)*)"/g)) {
      labels[key] = escaped.replace(/\\(.)/g, (_, /** @type {string} */ c) => (c === 'n' ? '\n' : c));
      if (IDENTITY.includes(key)) identity.set(key, labels[key]);
    }
    identity.sort();
    const jvm = jvms.get(identity.toString()) ?? new Jvm(identity);
    jvms.set(identity.toString(), jvm);
    if (!jvm.families.has(name)) jvm.families.set(name, []);
    jvm.families.get(name)?.push({labels, value: Number(value)});
  }
  return jvms;
}

/**
 * @param {Jvm} jvm
 * @returns {Promise<History>}
 */
export async function readHistory(jvm) {
  return (await get(`events?${jvm.identity.toString()}`)).json();
}
