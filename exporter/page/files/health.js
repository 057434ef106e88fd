// Decides what is wrong with a JVM, for the badge, the words and the list of a host alike. The limits and tones are
// those of the shipped alerts: `bad` is critical there. The page does not wait as they do, and predicts nothing.

import {ago, bytes, duration, percent} from './elements.js';
import {collector, heap} from './overview.js';

/** @typedef {import('./data.js').Jvm} Jvm */
/** @typedef {{tone: 'good' | 'warn' | 'bad' | 'quiet', badge: string, text: string, suspect?: string}} Finding */

/** For how many seconds an alert tells of something that has happened. */
const [LATELY, LONG_STOP_LATELY] = [600, 300];
/** Any other kind of incident is a warning for a while, under its own name unless it has a better one here. */
const JUDGED_APART = ['stall', 'out_of_memory', 'deadlock', 'crossing'];
/** @type {Record<string, string>} */
const BADGES = {
  heap_growth: 'Heap filling', metaspace_growth: 'Metaspace filling', thread_growth: 'Threads growing', cpu_pinned: 'CPU pinned',
};
const OLD_POOL = /^(.* Old Gen(eration)?|Tenured Gen|ZHeap|Shenandoah|tenured(-SOA)?|balanced-old|JavaHeap)$/;

/** @param {string | undefined} kind */
export const tested = (kind) => (kind === 'collection_usage' ? 'after GC' : 'at any time');

/**
 * The share of time in GC pauses over at least `seconds`; or, in a younger JVM, over all its life if that is `least`.
 * @type {(jvm: Jvm, seconds: number, least: number) => number}
 */
function pausedShare({moments, now}, seconds, least) {
  const known = moments.filter((moment) => moment.paused_seconds_total !== undefined);
  const from = known.filter(({time}) => time <= now - seconds).at(-1) ?? known[0];
  if (!from || now - from.time < least) return 0;
  return Math.min(1, ((known.at(-1)?.paused_seconds_total ?? 0) - (from.paused_seconds_total ?? 0)) / (now - from.time));
}

/** @type {(jvm: Jvm, gauge: 'recent_longest_stall_seconds' | 'recent_longest_pause_seconds') => number} */
const longest = ({moments, now}, gauge) =>
  Math.max(0, ...moments.filter(({time}) => time > now - LONG_STOP_LATELY).map((moment) => moment[gauge] ?? 0));

/** @type {(jvm: Jvm, type: string) => string | undefined} */
const suspectOf = (jvm, type) => jvm.label('jvm_incident_suspect_info', 'suspect', {type});

/** @type {(jvm: Jvm, type: string) => number | undefined} */
function since(jvm, type) {
  const time = jvm.value('jvm_incident_last_timestamp_seconds', {type});
  return time === undefined ? undefined : jvm.now - time;
}

/**
 * @param {Jvm} jvm
 * @returns {Generator<Finding>}
 */
function* stops(jvm) {
  const suspect = suspectOf(jvm, 'stall');
  const stalled = jvm.value('jvm_stalled_seconds') ?? 0;
  const stop = longest(jvm, 'recent_longest_stall_seconds');
  const pause = longest(jvm, 'recent_longest_pause_seconds');
  if (stalled > 0) {
    const text = 'No Java code is running: the JVM is in a pause, or waiting for a safepoint.';
    yield {tone: stalled > 5 ? 'bad' : 'warn', badge: `Stalled for ${duration(stalled)}`, text, suspect};
  } else if (stop > 5) {
    yield {tone: 'warn', badge: 'Was stalled', text: `The JVM was stopped for ${duration(stop)} in the last minutes.`, suspect};
  } else if (pause > 2) {
    yield {tone: 'warn', badge: 'Long pause', text: `A GC pause took ${duration(pause)} in the last minutes.`};
  }
  const [lately, lasting] = [pausedShare(jvm, 15, 3), pausedShare(jvm, 270, 120)];
  if (lately > 0.5) yield {tone: 'bad', badge: 'Stuck in GC', text: `${percent(lately, 1)} of the time goes on GC pauses.`};
  else if (lasting > 0.1) yield {tone: 'warn', badge: 'Much GC', text: `${percent(lasting, 1)} of the last minutes went on GC pauses.`};
}

/**
 * @param {Jvm} jvm
 * @returns {Generator<Finding>}
 */
function* incidents(jvm) {
  const ranOut = since(jvm, 'out_of_memory');
  const resources = jvm.all('jvm_resource_exhausted_total').filter(({value}) => value > 0);
  if (resources.length > 0 && (ranOut ?? 0) < LATELY) {
    const each = resources.map(({labels, value}) => `${labels.resource}: ${value}`).join(', ');
    const text = `OutOfMemoryError${ranOut === undefined ? '' : ` ${ago(ranOut)}`} (${each} so far).`;
    yield {tone: 'bad', badge: 'Out of memory', text, suspect: suspectOf(jvm, 'out_of_memory')};
  }
  const deadlocked = jvm.value('jvm_threads_deadlocked');
  if (deadlocked) {
    yield {tone: 'bad', badge: 'Deadlock', text: `${deadlocked} threads are deadlocked.`, suspect: suspectOf(jvm, 'deadlock')};
  }
  for (const {labels: {type = ''}} of jvm.all('jvm_incident_last_timestamp_seconds')) {
    if (JUDGED_APART.includes(type)) continue;
    const badge = BADGES[type] ?? type.charAt(0).toUpperCase() + type.slice(1).replaceAll('_', ' ');
    const seconds = since(jvm, type) ?? LATELY;
    if (seconds < LATELY) yield {tone: 'warn', badge, text: `${badge}, seen ${ago(seconds)}.`, suspect: suspectOf(jvm, type)};
  }
  const ending = jvm.label('jvm_previous_exit_info', 'reason') ?? '';
  if (/^(out_of_memory|crash|killed)$/.test(ending) && jvm.now - (jvm.value('process_start_time_seconds') ?? 0) < LATELY) {
    yield {tone: 'warn', badge: 'Restarted', text: `The run before ended badly: ${ending.replaceAll('_', ' ')}.`};
  }
}

/**
 * @param {Jvm} jvm
 * @returns {Generator<Finding>}
 */
function* limits(jvm) {
  /** @type {[Finding['tone'], string, string, number | undefined, number | undefined, number][]} */
  const levels = [
    ['bad', 'Container full', 'The container uses', jvm.value('jvm_container_memory_unreclaimable_bytes'),
      jvm.value('jvm_container_memory_limit_bytes'), 0.95],
    ['bad', 'Out of descriptors', 'Open descriptors are at', jvm.value('process_open_fds'), jvm.value('process_max_fds'), 0.9],
  ];
  const whole = heap(jvm);
  // Host mode cannot tell their live data. A healthy Shenandoah collects by 85%, and ZGC mostly well before 90%.
  const share = {ZGC: 0.9, Shenandoah: 0.87}[jvm.identity.has('pid') ? collector(jvm) ?? '' : ''];
  if (share) levels.push(['bad', 'Heap full', whole.isOld ? 'At the last pause the heap was at' : 'The heap is at', whole.used, whole.max, share]);
  for (const {labels: {pool = ''}, value: max} of jvm.all('jvm_memory_pool_max_bytes')) {
    const used = jvm.value('jvm_memory_pool_used_bytes', {pool});
    const atPause = jvm.value('jvm_memory_pool_last_pause_used_bytes', {pool});
    const live = jvm.value('jvm_gc_live_data_bytes');
    if (/^(Metaspace|Compressed Class Space)$/.test(pool)) {
      levels.push(['warn', 'Metaspace full', `${pool} is at`, used ?? atPause, max, 0.9]);
    } else if (OLD_POOL.test(pool) && (used ?? max) > 0.9 * max) {
      // A full old pool beside a large young one still leaves room.
      const most = Math.min(0.98, 0.9 * Math.max(max, whole.max ?? max) / max);
      levels.push(['bad', 'Heap full', `After GC ${pool} is still at`, live, max, most]);
    }
  }
  for (const [tone, badge, words, used = 0, max = 0, most] of levels) {
    if (max > 0 && used > most * max) yield {tone, badge, text: `${words} ${percent(used, max)} of its limit.`};
  }
}

/**
 * @param {Jvm} jvm
 * @returns {Generator<Finding>}
 */
function* thresholds(jvm) {
  const crossed = since(jvm, 'crossing');
  for (const {labels, value} of jvm.all('jvm_memory_threshold_exceeded')) {
    const seconds = jvm.now - (jvm.value('jvm_memory_threshold_last_crossing_timestamp_seconds', labels) ?? 0);
    if (!value && (seconds >= LATELY || labels.threshold === 'metaspace')) continue;
    const limit = `its threshold ${labels.threshold} (${bytes(jvm.value('jvm_memory_threshold_bytes', labels))})`;
    yield {
      tone: 'warn',
      badge: value ? 'Above a threshold' : 'Crossed a threshold',
      text: `${labels.pool} ${value ? `is above ${limit}, tested ${tested(labels.kind)}` : `crossed ${limit} ${ago(seconds)}`}.`,
      // The suspect is that of the latest crossing, which may be another threshold's.
      suspect: Math.abs(seconds - (crossed ?? Infinity)) < 0.01 ? suspectOf(jvm, 'crossing') : undefined,
    };
  }
}

/**
 * @param {Jvm} jvm
 * @returns {{verdict: Finding, findings: Finding[]}} the verdict is the first finding, and the worst are first
 */
export function health(jvm) {
  const findings = [stops, incidents, limits, thresholds].flatMap((look) => [...look(jvm)]);
  for (const {labels} of jvm.all('jvm_exporter_collector_failure_info')) {
    findings.push({tone: 'warn', badge: 'Partly unread', text: `Cannot read ${labels.collector}: ${labels.reason}`});
  }
  findings.sort((a, b) => Number(b.tone === 'bad') - Number(a.tone === 'bad'));
  /** @type {Finding} */
  const well = jvm.value('jvm_stalled_seconds') === undefined ?
    {tone: 'quiet', badge: 'Stalls not watched', text: 'None seen'} : {tone: 'good', badge: 'Running', text: 'None seen'};
  return {verdict: findings[0] ?? well, findings};
}
