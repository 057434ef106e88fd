// What is wrong with a JVM, its headline numbers, and the state of the exporter's sources.

import {ago, bytes, count, duration, element, note, percent, section} from './elements.js';
import {tested} from './memory.js';

/** @typedef {import('./data.js').Jvm} Jvm */
/** @typedef {{tone: 'good' | 'warn' | 'bad' | 'quiet', text: string}} Finding */

/**
 * @param {Jvm} jvm
 * @returns {Finding}
 */
export function state(jvm) {
  const stalled = jvm.value('jvm_stalled_seconds');
  if (stalled === undefined) return {tone: 'quiet', text: 'Stalls not watched'};
  return stalled > 0 ? {tone: 'bad', text: `Stalled for ${duration(stalled)}`} : {tone: 'good', text: 'Running'};
}

/** @type {[string, Finding['tone'], (series: import('./data.js').Series) => string][]} */
const SYMPTOMS = [
  ['jvm_stalled_seconds', 'bad', () => 'No Java code is running: the JVM is in a pause, or waiting for a safepoint.'],
  ['jvm_resource_exhausted_total', 'bad', ({labels, value}) => `Out of memory (${labels.resource}): ${value} so far.`],
  ['jvm_threads_deadlocked', 'bad', ({value}) => `${value} threads are deadlocked.`],
  ['jvm_memory_threshold_exceeded', 'bad',
    ({labels}) => `${labels.pool} is above its threshold ${labels.threshold}, tested ${tested(labels.kind)}.`],
  ['jvm_exporter_collector_failure_info', 'warn', ({labels}) => `Cannot read ${labels.collector}: ${labels.reason}`],
];

/**
 * Worst first.
 * @param {Jvm} jvm
 * @returns {Finding[]}
 */
export const findings = (jvm) => SYMPTOMS.flatMap(([name, tone, describe]) =>
  jvm.all(name).filter(({value}) => value > 0).map((series) => ({tone, text: describe(series)})));

/** @param {Jvm} jvm */
export function longestPause(jvm) {
  const each = jvm.all('jvm_gc_recent_longest_pause_seconds').map(({value}) => value);
  if (each.length === 0) return duration(undefined);
  return Math.max(...each) > 0 ? duration(Math.max(...each)) : 'none';
}

/** @param {Jvm} jvm */
export function tiles(jvm) {
  const [used, max] = ['used', 'max'].map((what) => jvm.value(`jvm_memory_${what}_bytes`, {area: 'heap'}));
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
  return element('div', 'tiles',
      ...all.map(([title, value, detail]) => element('div', 'tile', note(title), element('b', '', value), note(detail))));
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
