// The last hour, from the exporter's own history, with the incidents marked.

import {bytes, clock, count, element, key, note, section} from './elements.js';
import {BOTTOM, frame, shape} from './plot.js';
import {describe, incidentsIn} from './timeline.js';

/** @typedef {import('./data.js').Moment} Moment */
/** @typedef {{name: string, points: [number, number | undefined][]}} Curve */

/** @type {(moments: Moment[], field: keyof Moment) => Curve['points']} */
const levels = (moments, field) => moments.map((moment) => [moment.time, moment[field]]);

/**
 * A step for each interval. The present may be too soon after the last record to give a rate of its own.
 * @type {(moments: Moment[], field: keyof Moment) => Curve['points']}
 */
function rates(moments, field) {
  const spaced = moments.filter(({time}, i) => i === 0 || (moments[i + 1]?.time ?? Infinity) - time > 3);
  return spaced.flatMap((moment, i) => {
    const before = spaced[i - 1];
    const [from, to] = [before?.[field], moment[field]];
    if (!before) return [];
    const rate = from === undefined || to === undefined ? undefined : Math.max(0, to - from) / (moment.time - before.time);
    return /** @type {Curve['points']} */ ([[before.time, rate], [moment.time, rate]]);
  });
}

/**
 * The least of 1, 2, 4 and 10 times a power of ten that is enough, so that its half is round too.
 * @param {number} most
 */
function roundUp(most) {
  const power = 10 ** Math.floor(Math.log10(most));
  return power * ([1, 2, 4].find((factor) => factor * power >= most) ?? 10);
}

/**
 * @param {import('./data.js').Jvm} jvm
 * @param {import('./data.js').Events} document
 */
export function charts(jvm, {events, jvm: run}) {
  const {moments, now} = jvm;
  const extent = {end: now, span: Math.max(30, now - (moments[0]?.time ?? now)), half: true};
  const incidents = incidentsIn(events).flatMap((entry) =>
    (entry.last_time ? [entry, {...entry, time: entry.last_time}] : [entry])).filter(({time}) => time >= now - extent.span);
  const stops = incidents.filter(({type}) => type === 'stall');
  if (run?.stalled_seconds) stops.push({type: 'stall', sequence: 0, time: now, duration_seconds: run.stalled_seconds});

  /** @type {(title: string, curves: Curve[], top: (most: number) => number, write: (value: number) => string) => HTMLElement} */
  const draw = (title, curves, top, write) => {
    const values = curves.flatMap(({points}) => points.flatMap(([, value]) => value ?? []));
    if (values.length === 0) return section(title, note('Not known.'), {half: true});
    const most = top(Math.max(...values));
    const {chart, x, y} = frame(title, extent, [0, most / 2, most].map(write));
    for (const {time, duration_seconds: seconds = 0} of stops) {
      const left = x(time - seconds);
      chart.append(shape('rect', {class: 'stop', x: left, width: Math.max(2, x(time) - left), y: y(1), height: BOTTOM - y(1)}));
    }
    curves.forEach(({points}, i) => {
      // Each stretch begins with a line of no length, so that a lone point shows.
      const d = points.map(([time, value], at) =>
        (value === undefined ? '' : `${points[at - 1]?.[1] === undefined ? 'M' : 'L'}${x(time)} ${y(value / most)}h0`)).join('');
      chart.append(shape('path', {class: `curve series-${i}`, d}));
    });
    for (const entry of incidents) {
      chart.append(shape('path', {class: 'incident', d: `M${x(entry.time)} 11l-5 -9h10z`},
          shape('title', {}, `${clock(entry.time)}: ${describe(entry)}`)));
    }
    const legend = curves.map(({name}, i) => key(`swatch series-${i}`, name));
    if (stops.length > 0) legend.push(key('stop', 'stalled'));
    if (incidents.length > 0) legend.push(element('span', '', element('span', 'warn', '▼ '), 'incident'));
    return section(title, chart, {legend, half: true});
  };

  const max = jvm.value('jvm_memory_max_bytes', {area: 'heap'});
  return moments.length === 0 ? [] : [
    draw('Heap', [{name: 'used', points: levels(moments, 'heap_used_bytes')}, {name: 'live data', points: levels(moments, 'live_data_bytes')}],
        (most) => Math.max(1, most, max ?? 0), bytes),
    draw('Pauses and stalls', [{name: 'time in GC pauses', points: rates(moments, 'paused_seconds_total')}],
        (most) => Math.min(1, roundUp(Math.max(0.02, most))), (share) => `${Math.round(100 * share)}%`),
    draw('CPU', [{name: 'cores in use', points: rates(moments, 'cpu_seconds_total')}], (most) => roundUp(Math.max(0.1, most)), count),
    draw('Threads', [{name: 'live', points: levels(moments, 'threads')}], (most) => roundUp(Math.max(10, most)), count),
  ];
}
