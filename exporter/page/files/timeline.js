// What has happened, the latest first, and what is to blame.

import {ago, bytes, clock, count, duration, element, keyed, note, section} from './elements.js';
import {WORDINGS} from './wordings.js';

/** @typedef {import('./data.js').Entry} Entry */

const SHOWN_AT_FIRST = 6;

/** @type {(name: string, value: unknown) => string} */
function shown(name, value) {
  if (typeof value !== 'number') return `${value}`;
  if (name.endsWith('bytes')) return bytes(value);
  if (name.endsWith('seconds')) return duration(value);
  return name.endsWith('cores') ? `${Number(value.toFixed(1))}` : count(value);
}

/** @type {Record<string, string>} */
const ENDINGS = {exit: 'exited', signal: 'was told to stop', out_of_memory: 'ran out of memory', crash: 'crashed', killed: 'was killed'};

/** @param {Entry} entry */
export function describe(entry) {
  const fields = new Map(Object.entries(entry));
  return WORDINGS[entry.type]?.replace(/^./, (first) => first.toUpperCase())
      .replace(/\{(\w+)\}/g, (_, name) => shown(name, fields.get(name))) ?? entry.type;
}

/** @param {Entry[]} entries */
export const incidentsIn = (entries) => entries.filter(({type}) => type !== 'collection');

/**
 * @param {import('./data.js').Suspect} suspect
 * @param {boolean} isOpen
 */
function evidence({kind, suspect, stack, ...facts}, isOpen) {
  const figures = [
    facts.bytes && `about ${bytes(facts.bytes)}`, facts.grown_bytes && `grown by ${bytes(facts.grown_bytes)}`,
    facts.loaders && `${count(facts.loaders)} loaders with ${count(facts.classes)} classes`,
    facts.added && `${count(facts.added)} of ${count(facts.threads)} threads are new`,
    facts.cores && `${facts.cores.toFixed(1)} cores`, facts.doing,
  ].filter(Boolean).map((figure) => ` · ${figure}`).join('');
  const words = [element('span', 'quiet', kind === 'victim' ? 'Victim: ' : 'Suspect: '), suspect, element('span', 'quiet', figures)];
  if (!stack) return keyed(suspect, element('p', 'suspect', ...words));
  const details = element('details', 'suspect', element('summary', '', ...words),
      element('div', 'stack', element('button', 'copy', 'Copy'), element('pre', '', stack.map((frame) => `at ${frame}`).join('\n'))));
  details.toggleAttribute('open', isOpen);
  return keyed(suspect, details);
}

/** @type {(key: string, time: number, now: number, ...content: Node[]) => HTMLElement} */
const line = (key, time, now, ...content) => keyed(key, element('li', '',
    element('div', 'when', element('b', '', clock(time)), ' ', element('span', 'quiet', ago(now - time))), element('div', '', ...content)));

/**
 * @param {Entry[]} entries
 * @param {number} now
 * @param {string} run
 */
function lines(entries, now, run) {
  const latestFirst = incidentsIn(entries).sort((a, b) => (b.last_time ?? b.time) - (a.last_time ?? a.time));
  return latestFirst.map((entry, i) => {
    const more = entry.last_time ? ` · ${count(entry.count)} times, the last at ${clock(entry.last_time)}` : '';
    return line(`${run} ${entry.sequence}`, entry.time - (entry.last_time ? 0 : entry.duration_seconds ?? 0), now,
        element('p', '', element('b', '', describe(entry)), element('span', 'quiet', more)),
        ...(entry.evidence ?? []).map((suspect, rank) => evidence(suspect, i === 0 && rank === 0)));
  });
}

/**
 * A storm of one kind hides no other: the latest of each kind is always among those shown.
 * @param {HTMLElement[]} all
 * @param {Entry[]} entries
 */
function folded(all, entries) {
  const kinds = new Map(incidentsIn(entries).map(({type, threshold, sequence}) => [`${type} ${threshold}`, `${sequence}`]));
  const latest = new Set(kinds.values());
  const isShown = (/** @type {HTMLElement} */ node, /** @type {number} */ i) =>
    i < SHOWN_AT_FIRST || latest.has(node.dataset.key?.split(' ')[1] ?? '');
  const rest = all.filter((node, i) => !isShown(node, i));
  const more = element('details', '', element('summary', 'quiet', `${rest.length} more like these`), element('ol', 'timeline', ...rest));
  return element('div', '', element('ol', 'timeline', ...all.filter(isShown)), ...(rest.length > 0 ? [more] : []));
}

/** @param {import('./data.js').Events} document */
export function timeline({now, events, jvm, previous = [], previous_jvm: before}) {
  const parts = [];
  if (jvm?.stalled_seconds) {
    parts.push(keyed('ongoing', element('ol', 'timeline', line('stall', now - jvm.stalled_seconds, now,
        element('p', '', element('b', 'bad', `The JVM has been stopped for ${duration(jvm.stalled_seconds)} so far`)),
        ...(jvm.stalled_by ? [evidence({kind: '', suspect: jvm.stalled_by}, false)] : [])))));
  }
  const own = lines(events, now, 'now');
  if (own.length > 0) parts.push(keyed('own', folded(own, events)));
  if (parts.length === 0) parts.push(note('None in this run.'));
  if (before) {
    const guess = before.certainty === 'certain' ? '' : ' probably';
    parts.push(keyed('end', element('ol', 'timeline', line('end', before.time, now,
        element('p', '', element('b', '', `The run before${guess} ${ENDINGS[before.reason ?? ''] ?? before.reason}`)),
        note(before.because ?? '')))), keyed('before', folded(lines(previous, now, 'before'), previous)));
  }
  return section('Incidents', element('div', '', ...parts));
}

/**
 * The clipboard's own API is not there over plain HTTP, where the page usually is.
 * @param {Event} click
 */
export function copyStack({target}) {
  if (!(target instanceof Element && target.matches('.copy') && target.nextSibling)) return;
  getSelection()?.selectAllChildren(target.nextSibling);
  document.execCommand('copy');
}
