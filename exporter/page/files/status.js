// Polls the exporter, and shows either one JVM or, in host mode, a list to choose from.

import {Jvm, readHistory, readMetrics} from './data.js';
import {bytes, clock, count, duration, element, note, percent, section, table} from './elements.js';
import {findings, sources, state, tiles} from './health.js';
import {crossings, pools, thresholds} from './memory.js';
import {pauses} from './pauses.js';

/** @typedef {{name: string, about: string, state: import('./health.js').Finding, body: Node[]}} View */

/** @type {(prefix: string, names: string, suffix?: string) => string[]} */
const named = (prefix, names, suffix = '') => names.split(' ').map((name) => prefix + name + suffix);

/** Only these are fetched, since a host with hundreds of JVMs has megabytes of metrics. */
const FAMILIES = [
  ...named('jvm_', 'stalled_seconds runtime_info process_info resource_exhausted_total'),
  ...named('jvm_memory_', 'used committed max', '_bytes'),
  ...named('jvm_memory_pool_', 'used committed max peak_used collection_used', '_bytes'),
  ...named('jvm_memory_threshold_', 'bytes exceeded exact crossings_total last_crossing_timestamp_seconds'),
  ...named('jvm_buffer_pool_', 'used max', '_bytes'),
  ...named('jvm_container_memory_', 'unreclaimable limit', '_bytes'),
  ...named('jvm_gc_', 'live_data_bytes recent_longest_pause_seconds'),
  ...named('jvm_threads_', 'current peak deadlocked'),
  ...named('process_', 'start_time_seconds resident_memory_bytes open_fds max_fds'),
  ...named('jvm_exporter_', 'build_info collector_success collector_age_seconds collector_failure_info'),
];

/** @type {(text: string, fragment: string) => HTMLElement} */
const link = (text, fragment) => Object.assign(element('a', '', text), {href: `#${fragment}`});

/** @param {Jvm} jvm */
function banners(jvm) {
  const each = findings(jvm).map(({tone, text}) => element('p', `finding ${tone}`, text));
  return each.length === 0 ? [] : [element('div', 'findings', ...each)];
}

/**
 * @param {Jvm} jvm
 * @returns {Promise<View>}
 */
async function oneJvm(jvm) {
  const history = await readHistory(jvm);
  const runtime = jvm.all('jvm_runtime_info')[0]?.labels;
  const started = jvm.value('process_start_time_seconds');
  return {
    name: jvm.name ?? location.host,
    about: [runtime && `${runtime.runtime} ${runtime.version}`, started && `up ${duration(history.now - started)}`]
        .filter(Boolean).join(' · '),
    state: state(jvm),
    body: [
      ...(jvm.name === null ? [] : [link('← All JVMs', '')]), ...banners(jvm), tiles(jvm), pools(jvm),
      pauses(jvm, history), thresholds(jvm, history.now), crossings(history), sources(jvm),
    ],
  };
}

/**
 * Those in trouble come first.
 * @param {Jvm[]} jvms
 * @param {Jvm} exporter
 * @returns {View}
 */
function allJvms(jvms, exporter) {
  const ranked = jvms.map((jvm) => ({jvm, name: jvm.name ?? '', worst: findings(jvm)[0]}));
  const rank = (/** @type {typeof ranked[0]} */ {worst}) => (worst ? Number(worst.tone !== 'bad') : 2);
  ranked.sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name, undefined, {numeric: true}));
  const rows = ranked.map(({jvm, name, worst}) => {
    const [used, max] = ['used', 'max'].map((what) => jvm.value(`jvm_memory_${what}_bytes`, {area: 'heap'}));
    return [
      link(name, jvm.identity.toString()), element('span', worst?.tone ?? 'quiet', worst?.text ?? 'None seen'),
      bytes(used), percent(used, max), count(jvm.value('jvm_threads_current')),
      bytes(jvm.value('process_resident_memory_bytes')),
    ];
  });
  const troubled = ranked.flatMap(({worst}) => worst ?? []);
  const total = `${jvms.length} JVM${jvms.length === 1 ? '' : 's'}`;
  return {
    name: location.host,
    about: 'Host mode',
    state: troubled[0] ? {tone: troubled[0].tone, text: `${troubled.length} of ${total} to check`} :
                         {tone: jvms.length > 0 ? 'good' : 'quiet', text: total},
    body: [...banners(exporter), section('JVMs', rows.length === 0 ? note('None has been found.') :
      table(['JVM', 'Trouble'], ['Heap', 'Of max', 'Threads', 'Resident'], rows))],
  };
}

/** @returns {Promise<View>} */
async function read() {
  const jvms = await readMetrics(FAMILIES);
  const own = jvms.get('') ?? new Jvm(new URLSearchParams());
  jvms.delete('');
  const isAgent = jvms.size === 0 && [...own.families.keys()].some((name) => !name.startsWith('jvm_exporter_'));
  const chosen = isAgent ? own : jvms.get(location.hash.slice(1));
  const view = chosen ? await oneJvm(chosen) : allJvms([...jvms.values()], own);
  if (!chosen && location.hash) view.body.unshift(element('p', 'finding warn', 'That JVM is no longer here.'));
  const version = own.all('jvm_exporter_build_info')[0]?.labels.version;
  view.about = [view.about, `jvm_exporter ${version}`].filter(Boolean).join(' · ');
  return view;
}

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {import('./health.js').Finding} finding */
function showState({tone, text}) {
  Object.assign(byId('state'), {className: `pill ${tone}`, textContent: text});
  document.title = `${text} · ${byId('name').textContent}`;
}

let lastAnswer = 0;

async function refresh() {
  const fragment = location.hash;
  let failure = '';
  try {
    const view = await read();
    if (fragment !== location.hash) return;
    byId('name').textContent = view.name;
    showState(view.state);
    // Replacing the text would undo a selection that someone is about to copy.
    const copying = getSelection()?.isCollapsed === false;
    byId('about').textContent = view.about + (copying ? ' · held while text is selected' : '');
    if (!copying) byId('view').replaceChildren(...view.body);
    lastAnswer = Date.now() / 1000;
  } catch (error) {
    failure = `The exporter does not answer (${error instanceof Error ? error.message : String(error)}).`;
    if (lastAnswer) failure += ` What follows is from ${clock(lastAnswer)}.`;
    showState({tone: 'bad', text: 'Unreachable'});
  }
  Object.assign(byId('outage'), {hidden: !failure, textContent: failure});
  byId('view').className = failure ? 'stale' : '';
}

/** A page that nobody sees asks for nothing, and a slow answer lengthens the wait. */
async function poll() {
  const start = performance.now();
  if (!document.hidden) await refresh();
  setTimeout(poll, Math.min(15000, Math.max(2000, 10 * (performance.now() - start))));
}

addEventListener('hashchange', refresh);
void poll();
