// Who a JVM is, its headline numbers, and the state of the exporter's sources.

import {ago, bytes, count, duration, element, keyed, note, percent, section} from './elements.js';

/** @typedef {import('./data.js').Jvm} Jvm */

/** By the name of a pool, which host mode has too. */
const COLLECTORS = Object.entries({
  G1: /^G1 /, Parallel: /^PS /, CMS: /^CMS /, Serial: /^Tenured Gen/, ZGC: /^Z(Heap|GC)/, Shenandoah: /^Shenandoah/,
  Epsilon: /^Epsilon/, gencon: /^nursery/, balanced: /^balanced/,
});

/** @param {Jvm} jvm */
export function collector(jvm) {
  const pools = ['max', 'committed'].flatMap((what) => jvm.all(`jvm_memory_pool_${what}_bytes`));
  return COLLECTORS.find(([, pattern]) => pools.some(({labels}) => pattern.test(labels.pool ?? '')))?.[0];
}

/** @param {Jvm} jvm */
export const jdk = (jvm) => jvm.label('jvm_runtime_info', 'version')?.replace(/^(\d[\d._]*)[+-].*/s, '$1');

/** @param {Jvm} jvm */
export const user = (jvm) => jvm.label('jvm_process_info', 'user');

/**
 * What is in use now; or, where host mode cannot tell that, what was at the last pause.
 * @param {Jvm} jvm
 */
export function heap(jvm) {
  const [used, max] = ['used', 'max'].map((what) => jvm.value(`jvm_memory_${what}_bytes`, {area: 'heap'}));
  const atPause = jvm.all('jvm_memory_pool_last_pause_used_bytes').filter(({labels}) => !/Metaspace|Class Space/.test(labels.pool ?? ''));
  if (used !== undefined || atPause.length === 0) return {used, max, isOld: false};
  return {used: atPause.reduce((sum, {value}) => sum + value, 0), max, isOld: true};
}

/** @param {Jvm} jvm */
export function heapInWords(jvm) {
  const {used, max, isOld} = heap(jvm);
  if (used === undefined) return 'How full the heap is cannot be told.';
  const start = isOld ? 'At the last pause the heap was' : 'The heap is';
  if (max === undefined) return `${start} at ${bytes(used)}.`;
  const live = jvm.value('jvm_gc_live_data_bytes');
  const rest = live === undefined ? 'Some of that may be garbage.' :
    `The last collection of the old pool left ${bytes(live)}, or ${percent(live, max)} of the heap.`;
  return `${start} ${percent(used, max)} full: ${bytes(used)} of ${bytes(max)}. ${rest}`;
}

/** @param {import('./health.js').Finding[]} findings */
export const banners = (findings) => findings.map(({tone, text, suspect}) =>
  element('p', `finding ${tone}`, text, ...(suspect ? [element('span', 'blame', ` Suspect: ${suspect}`)] : [])));

/** @param {Jvm} jvm */
function longestPause(jvm) {
  const each = jvm.all('jvm_gc_recent_longest_pause_seconds').map(({value}) => value);
  if (each.length === 0) return duration(undefined);
  return Math.max(...each) > 0 ? duration(Math.max(...each)) : 'none';
}

/** @param {Jvm} jvm */
export function tiles(jvm) {
  const {used, max} = heap(jvm);
  const [live, threads, resident, descriptors] = [
    'jvm_gc_live_data_bytes', 'jvm_threads_current', 'process_resident_memory_bytes', 'process_open_fds',
  ].map((name) => jvm.value(name));
  /** @type {[string, string, string][]} */
  const all = [
    ['Heap', bytes(used), max === undefined ? 'in use' : `${percent(used, max)} of ${bytes(max)}`],
    ['Live data', bytes(live), live === undefined ? 'not known yet' : 'left in the old pool'],
    ['Longest pause', longestPause(jvm), 'in the last 1–2 min'],
    ['Threads', count(threads), `peak ${count(jvm.value('jvm_threads_peak'))}`],
    ['Resident memory', bytes(resident), 'whole process'],
    ['Descriptors', count(descriptors), `of ${count(jvm.value('process_max_fds'))}`],
  ];
  return keyed('tiles', element('div', 'tiles',
      ...all.map(([title, value, detail]) => element('div', 'tile', note(title), element('b', '', value), note(detail)))));
}

/** @param {Jvm} jvm */
export function sources(jvm) {
  const each = jvm.all('jvm_exporter_collector_success').map(({labels, value}) => {
    const age = jvm.value('jvm_exporter_collector_age_seconds', labels) ?? 0;
    return element('span', '', value ? element('span', 'good', '✓ ') : element('span', 'warn', '✗ '),
        labels.collector ?? '', element('span', 'quiet', age >= 2 ? ` ${ago(age)}` : ''));
  });
  return section('Collector health', each.length === 0 ? note('None has reported.') : element('div', 'sources', ...each));
}
