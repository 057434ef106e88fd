// Puts a whole view together: one JVM, or in host mode the list to choose from.

import {Jvm, readCosts, readEvents, readJvms} from './data.js';
import {charts} from './charts.js';
import {duration, element, keyed, link} from './elements.js';
import {health} from './health.js';
import {allJvms} from './host.js';
import {pools, thresholds} from './memory.js';
import {banners, collector, heapInWords, jdk, sources, tiles, user} from './overview.js';
import {pauses} from './pauses.js';
import {rules} from './rules.js';
import {timeline} from './timeline.js';

/** @typedef {{name: string, about: string[], verdict: import('./health.js').Finding, body: Node[], isList: boolean}} View */

/** @type {(prefix: string, names: string, suffix?: string) => string[]} */
const named = (prefix, names, suffix = '') => names.split(' ').map((name) => prefix + name + suffix);

/** Only these are fetched, since a host with hundreds of JVMs has megabytes of metrics. */
const FAMILIES = [
  ...named('jvm_', 'stalled_seconds resource_exhausted_total incident_last_timestamp_seconds'),
  ...named('jvm_', 'application runtime process incident_suspect previous_exit', '_info'),
  ...named('jvm_memory_', 'used committed max', '_bytes'),
  ...named('jvm_memory_pool_', 'used committed max peak_used collection_used last_pause_used', '_bytes'),
  ...named('jvm_memory_threshold_', 'bytes exceeded exact crossings_total last_crossing_timestamp_seconds'),
  ...named('jvm_buffer_pool_', 'used max', '_bytes'),
  ...named('jvm_container_memory_', 'unreclaimable limit', '_bytes'),
  ...named('jvm_gc_', 'live_data_bytes recent_longest_pause_seconds'),
  ...named('jvm_threads_', 'current peak deadlocked'),
  ...named('process_', 'start_time_seconds resident_memory_bytes open_fds max_fds'),
  ...named('jvm_exporter_', 'build_info collector_success collector_age_seconds collector_failure_info mbean_failure_info'),
  ...named('jmx_', 'exporter_build_info scrape_duration_seconds'),
];

/**
 * @param {Jvm} jvm
 * @returns {Promise<() => View>}
 */
async function oneJvm(jvm) {
  const events = await readEvents(jvm);
  const costs = jvm.families.has('jmx_exporter_build_info') ? await readCosts() : undefined;
  const started = jvm.value('process_start_time_seconds');
  const about = [
    events.jvm && `pid ${events.jvm.pid} on ${events.jvm.host}`, user(jvm), jdk(jvm) && `JDK ${jdk(jvm)}`, collector(jvm),
    started && `up ${duration(Math.max(1, Math.round(events.now - started)))}`,
  ].flatMap((fact) => fact || []);
  const {verdict, findings} = health(jvm);
  return () => ({
    name: jvm.name, about, verdict, isList: false,
    body: [
      ...(jvm.identity.toString() ? [link('← All JVMs', '')] : []),
      keyed('words', element('div', 'findings', ...banners(findings), keyed('heap', element('p', 'summary', heapInWords(jvm))))),
      timeline(events), ...charts(jvm, events), tiles(jvm), pools(jvm), pauses(jvm, events), thresholds(jvm, events.now),
      ...(costs ? [rules(jvm, costs)] : []), sources(jvm),
    ],
  });
}

/**
 * Fetches what the address names. The result can be drawn again, for another width or filter.
 * @param {string} chosen a JVM's identity; empty for none
 * @returns {Promise<(filter: string) => View>}
 */
export async function read(chosen) {
  const jvms = await readJvms(FAMILIES, chosen || 'seconds=330');
  const own = jvms.get('') ?? new Jvm(new URLSearchParams());
  jvms.delete('');
  const jvm = own.families.has('jvm_application_info') ? own : jvms.get(chosen);
  const drawOne = jvm && await oneJvm(jvm);
  const {version, ...labels} = own.all('jvm_exporter_build_info')[0]?.labels ?? {};
  const more = [...Object.entries(labels).map(([name, value]) => `${name}=${value}`), `jvm_exporter ${version}`];
  return (filter) => {
    const view = drawOne?.() ?? {name: location.host, about: ['Host mode'], isList: true, ...allJvms([...jvms.values()], own, filter)};
    const gone = !jvm && chosen ? [keyed('gone', element('p', 'finding warn', 'That JVM is no longer here.'))] : [];
    return {...view, about: [...view.about, ...more], body: [...gone, ...view.body]};
  };
}
