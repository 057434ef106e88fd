// Recent pauses as a chart: time across, and duration up on a logarithmic scale.

import {bytes, clock, duration, element, key, note, section} from './elements.js';

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [1160, 170, 52, 1130, 16, 148];
const COLOURS = 4;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function shape(tag, attributes, ...children) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** @param {import('./data.js').Collection} pause */
function describe({time, gc, cause, pause_seconds: seconds, heap_before_bytes: before, heap_after_bytes: after}) {
  const heap = after === undefined ? '' : `\nHeap ${bytes(before)} → ${bytes(after)}`;
  return `${clock(time)}: ${duration(seconds)}\n${gc}${cause ? `, ${cause}` : ''}${heap}`;
}

/**
 * @param {import('./data.js').Jvm} jvm
 * @param {import('./data.js').History} history
 */
export function pauses(jvm, {now, events}) {
  const all = events.filter((event) => event.type === 'collection').filter((event) => 'pause_seconds' in event);
  const first = all[0];
  if (first === undefined) {
    const polled = jvm.identity.has('pid');
    return section('GC pauses', note(polled ? 'Timing each pause needs the agent.' : 'None so far.'));
  }
  // A log that has ended is charted up to its end. Before the oldest event, nothing is known.
  const end = jvm.identity.has('file') ? events.at(-1)?.time ?? now : now;
  const span = Math.max(30, end - first.time);
  const lengths = all.map((pause) => pause.pause_seconds ?? 0);
  const [lowest, highest] = [-4, Math.max(-1, Math.ceil(Math.log10(Math.max(...lengths))))];
  /** @param {number} time */
  const x = (time) => RIGHT - (RIGHT - LEFT) * Math.min(1, (end - time) / span);
  /** @param {number} power */
  const y = (power) => BOTTOM - (BOTTOM - TOP) * Math.max(0, (power - lowest) / (highest - lowest));

  const chart = shape('svg', {'viewBox': `0 0 ${WIDTH} ${HEIGHT}`, 'role': 'img', 'aria-label': 'Recent GC pauses'});
  for (let power = lowest; power <= highest; power++) {
    chart.append(shape('line', {class: 'rule', x1: LEFT, x2: RIGHT, y1: y(power), y2: y(power)}),
        shape('text', {'x': LEFT - 8, 'y': y(power) + 4, 'text-anchor': 'end'}, duration(Number(`1e${power}`))));
  }
  for (let step = 0; step <= 6; step++) {
    const time = end - span * step / 6;
    chart.append(shape('text', {'x': x(time), 'y': HEIGHT - 5, 'text-anchor': 'middle'}, clock(time)));
  }
  const collectors = [...new Set(all.map((pause) => pause.gc))].sort().reverse();
  /** @param {string} gc */
  const colour = (gc) => `series-${collectors.indexOf(gc) % COLOURS}`;
  for (const pause of all) {
    const [cx, cy] = [x(pause.time), y(Math.log10(pause.pause_seconds ?? 0))];
    chart.append(shape('g', {class: `pause ${colour(pause.gc)}`}, shape('title', {}, describe(pause)),
        shape('line', {x1: cx, x2: cx, y1: BOTTOM, y2: cy}), shape('circle', {cx, cy, r: 2.5})));
  }
  const legend = collectors.map((gc) => key(`swatch ${colour(gc)}`, gc));
  const crossings = events.filter((event) => event.type === 'crossing').filter(({time}) => time >= end - span);
  for (const {time, threshold} of crossings) {
    chart.append(shape('path', {class: 'crossing', d: `M${x(time)} 11l-5 -9h10z`}, shape('title', {}, threshold)));
  }
  if (crossings.length > 0) legend.push(element('span', '', element('span', 'warn', '▼ '), 'crossing'));
  const total = lengths.reduce((sum, seconds) => sum + seconds);
  legend.push(element('span', '', `${all.length} shown, ${duration(total)} in all`));
  return section('GC pauses', chart, {legend});
}
