// Pools against their thresholds and peaks.

import {ago, bytes, count, element, key, note, percent, section, table} from './elements.js';
import {tested} from './health.js';

/** @typedef {import('./data.js').Jvm} Jvm */

/**
 * @param {Jvm} jvm
 * @param {string} pool as thresholds name it
 * @param {{used?: number, committed?: number, max?: number, peak?: number}} levels
 */
function bar(jvm, pool, {used, committed, max, peak}) {
  const limits = jvm.all('jvm_memory_threshold_bytes', {pool});
  // A pool with no max is not full when it reaches its peak. In the heap, it is drawn to the heap's scale.
  const inHeap = jvm.all('jvm_memory_pool_collection_used_bytes', {pool}).length > 0;
  const room = max ?? (inHeap ? jvm.value('jvm_memory_max_bytes', {area: 'heap'}) : undefined) ?? 2 * (committed ?? 0);
  const end = Math.max(1, ...[room, used, committed, peak].map((v) => v ?? 0), ...limits.map(({value}) => value));
  const node = element('div', max === undefined ? 'bar unbounded' : 'bar');
  /** @type {(classes: string, side: 'width' | 'left', value: number | undefined, title: string) => void} */
  const mark = (classes, side, value, title) => {
    if (value === undefined) return;
    const part = node.appendChild(element('i', classes));
    part.style[side] = `${100 * value / end}%`;
    part.title = `${title}: ${bytes(value)}`;
  };
  const tone = (/** @type {import('./data.js').Labels} */ labels) =>
    (jvm.all('jvm_memory_threshold_exceeded', labels).some(({value}) => value > 0) ? ' warn' : '');
  mark('committed', 'width', committed, 'Committed');
  mark(`used${tone({pool})}`, 'width', used, 'Used');
  mark('peak', 'left', peak, 'Peak');
  for (const {labels, value} of limits) {
    mark(`limit${tone(labels)}`, 'left', value, `${labels.threshold}, ${tested(labels.kind)}`);
  }
  return node;
}

/** @param {Jvm} jvm */
export function pools(jvm) {
  /** @type {(name: string, pool: string, levels: Parameters<typeof bar>[2], classes?: string) => (Node | string)[]} */
  const row = (name, pool, levels, classes = '') => [
    element('span', classes, name + (jvm.all('jvm_memory_pool_last_pause_used_bytes', {pool}).length > 0 ? ' *' : '')),
    bar(jvm, pool, levels), bytes(levels.used), percent(levels.used, levels.max),
    bytes(jvm.value('jvm_memory_pool_collection_used_bytes', {pool})), bytes(levels.peak), bytes(levels.max),
  ];
  /** @type {(prefix: string, labels: import('./data.js').Labels) => Parameters<typeof bar>[2]} */
  const levels = (prefix, labels) => ({
    used: jvm.value(`${prefix}_used_bytes`, labels) ?? jvm.value(`${prefix}_last_pause_used_bytes`, labels),
    committed: jvm.value(`${prefix}_committed_bytes`, labels),
    max: jvm.value(`${prefix}_max_bytes`, labels),
    peak: jvm.value(`${prefix}_peak_used_bytes`, labels),
  });

  // Host mode cannot always tell what is used, and the heap's pools are those that are collected.
  const names = [...new Set(['collection_used', 'used', 'committed'].flatMap((what) =>
    jvm.all(`jvm_memory_pool_${what}_bytes`).map(({labels}) => labels.pool ?? '')))];
  const rows = names.map((pool) => row(pool, pool, levels('jvm_memory_pool', {pool})));
  const heap = levels('jvm_memory', {area: 'heap'});
  if ((heap.used ?? heap.committed) !== undefined) rows.unshift(row('Heap', 'heap', heap, 'total'));
  const segments = names.filter((pool) => pool.startsWith('CodeHeap')).map((pool) => levels('jvm_memory_pool', {pool}));
  if (segments.length > 0) {
    const [used, committed, max] = /** @type {const} */ (['used', 'committed', 'max']).map((what) =>
      segments.reduce((sum, segment) => sum + (segment[what] ?? NaN), 0) || undefined);
    rows.push(row('Code cache', 'code_cache', {used, committed, max}, 'total'));
  }
  const direct = levels('jvm_buffer_pool', {pool: 'direct'});
  if (direct.used !== undefined) rows.push(row('Direct buffers', 'direct', direct));
  const container = {
    used: jvm.value('jvm_container_memory_unreclaimable_bytes'),
    max: jvm.value('jvm_container_memory_limit_bytes'),
  };
  if (container.max !== undefined) rows.push(row('Container', 'container', container, 'total'));

  const legend = [key('used', 'used'), key('committed', 'committed'), key('peak', 'peak'), key('limit', 'threshold')];
  if (jvm.families.has('jvm_memory_pool_last_pause_used_bytes')) legend.push(element('span', '', '* at the last pause'));
  return section('Memory', rows.length === 0 ? note('No pool has been read.') :
    table(['Pool', ''], ['Used', 'Of max', 'After GC', 'Peak', 'Max'], rows), {legend});
}

/**
 * @param {Jvm} jvm
 * @param {number} now
 */
export function thresholds(jvm, now) {
  const all = jvm.all('jvm_memory_threshold_bytes').map(({labels, value}) =>
    ({labels, value, last: jvm.value('jvm_memory_threshold_last_crossing_timestamp_seconds', labels) ?? 0}));
  const rows = all.sort((a, b) => b.last - a.last).map(({labels, value, last}) => {
    const exceeded = jvm.value('jvm_memory_threshold_exceeded', labels);
    const sampled = jvm.value('jvm_memory_threshold_exact', labels) === 0 ? ', sampled' : '';
    return [
      element('div', '', labels.threshold ?? '', note(`${labels.pool}, ${tested(labels.kind)}${sampled}`)),
      bytes(value),
      count(jvm.value('jvm_memory_threshold_crossings_total', labels)),
      exceeded ? element('b', 'warn', 'above now') : last ? ago(now - last) : 'never',
    ];
  });
  return section('Thresholds', rows.length === 0 ? note('None is in force.') :
    table(['Name'], ['Limit', 'Crossings', 'Last'], rows));
}
