// The latest pauses one by one: time across, and duration up on a logarithmic scale.

import {bytes, clock, duration, element, key, note, section} from './elements.js';
import {BOTTOM, frame, shape} from './plot.js';

const COLOURS = 4;
const TITLE = 'The latest GC pauses';

/** @param {import('./data.js').Entry} pause */
function describe({time, gc, cause, pause_seconds: seconds, heap_before_bytes: before, heap_after_bytes: after}) {
  const heap = after === undefined ? '' : `\nHeap ${bytes(before)} → ${bytes(after)}`;
  return `${clock(time)}: ${duration(seconds)}\n${gc}${cause ? `, ${cause}` : ''}${heap}`;
}

/**
 * @param {import('./data.js').Jvm} jvm
 * @param {import('./data.js').Events} document
 */
export function pauses(jvm, {now, events}) {
  const all = events.filter((event) => 'pause_seconds' in event);
  const first = all[0];
  if (first === undefined) return section(TITLE, note(jvm.identity.has('pid') ? 'Timing each pause needs the agent.' : 'None so far.'));
  // A log that has ended is charted up to its end. Before the oldest event, nothing is known.
  const end = jvm.identity.has('file') ? events.at(-1)?.time ?? now : now;
  const lengths = all.map((pause) => pause.pause_seconds ?? 0);
  const [lowest, highest] = [-4, Math.max(-1, Math.ceil(Math.log10(Math.max(...lengths))))];
  const {chart, x, y} = frame(TITLE, {end, span: Math.max(30, end - first.time), half: false},
      Array.from({length: highest - lowest + 1}, (_, i) => duration(Number(`1e${lowest + i}`))));
  const collectors = [...new Set(all.map(({gc = ''}) => gc))].sort().reverse();
  const colour = (gc = '') => `series-${collectors.indexOf(gc) % COLOURS}`;
  for (const pause of all) {
    const [cx, cy] = [x(pause.time), y((Math.log10(pause.pause_seconds ?? 0) - lowest) / (highest - lowest))];
    chart.append(shape('g', {class: `pause ${colour(pause.gc)}`}, shape('title', {}, describe(pause)),
        shape('line', {x1: cx, x2: cx, y1: BOTTOM, y2: cy}), shape('circle', {cx, cy, r: 2.5})));
  }
  const total = lengths.reduce((sum, seconds) => sum + seconds);
  const legend = [...collectors.map((gc) => key(`swatch ${colour(gc)}`, gc)), element('span', '', `${all.length} shown, ${duration(total)} in all`)];
  return section(TITLE, chart, {legend});
}
