// Host mode's list of JVMs.

import {bytes, count, element, link, note, percent, section, table} from './elements.js';
import {health} from './health.js';
import {banners, collector, heap, jdk, user} from './overview.js';

/** @typedef {import('./data.js').Jvm} Jvm */

const RANKS = {bad: 0, warn: 1, quiet: 2, good: 2};

/**
 * Those in trouble come first.
 * @param {Jvm[]} jvms
 * @param {Jvm} exporter
 * @param {string} filter words that a row must all have
 * @returns {{verdict: import('./health.js').Finding, body: Node[]}}
 */
export function allJvms(jvms, exporter, filter) {
  const ranked = jvms.map((jvm) => ({jvm, ...health(jvm)}));
  ranked.sort((a, b) => RANKS[a.verdict.tone] - RANKS[b.verdict.tone] || a.jvm.name.localeCompare(b.jvm.name, undefined, {numeric: true}));
  const words = filter.toLowerCase().split(/\s+/);
  const shown = ranked.flatMap(({jvm, verdict}) => {
    const facts = [jdk(jvm), collector(jvm), user(jvm)].map((fact) => fact ?? '–');
    const text = [jvm.name, verdict.text, ...facts].join(' ').toLowerCase();
    if (!words.every((word) => text.includes(word))) return [];
    const {used, max} = heap(jvm);
    const cells = [
      link(jvm.name, jvm.identity.toString()), element('span', verdict.tone, verdict.text), ...facts, bytes(used),
      percent(used, max), count(jvm.value('jvm_threads_current')), bytes(jvm.value('process_resident_memory_bytes')),
    ];
    return [{key: jvm.identity.toString(), cells}];
  });
  const list = shown.length === 0 ? note(jvms.length === 0 ? 'None has been found.' : 'None matches the filter.') :
    table(['JVM', 'Trouble', 'JDK', 'Collector', 'User'], ['Heap', 'Of max', 'Threads', 'Resident'],
        shown.map(({cells}) => cells), shown.map(({key}) => key));
  const troubled = ranked.flatMap(({findings}) => findings[0] ?? []);
  const total = `${jvms.length} JVM${jvms.length === 1 ? '' : 's'}`;
  return {
    verdict: troubled[0] ? {...troubled[0], badge: `${troubled.length} of ${total} to check`} :
                           {tone: jvms.length > 0 ? 'good' : 'quiet', badge: total, text: ''},
    body: [...banners(health(exporter).findings), section('JVMs', list)],
  };
}
