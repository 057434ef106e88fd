// Keeps the screen up to date, and says so when it cannot.

import {Refusal, get} from './data.js';
import {clock} from './elements.js';
import {patch} from './patch.js';
import {copyStack} from './timeline.js';
import {read} from './views.js';

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const filter = /** @type {HTMLInputElement} */ (byId('filter'));

/** @type {Awaited<ReturnType<typeof read>> | undefined} */
let draw;
/** @type {unknown} why the last refresh failed */
let failure;
let [isSilent, isPressed] = [false, false];
/** When the exporter last answered anything, and when it gave what is shown. */
let [heard, shown] = [Date.now() / 1000, 0];

/** @type {(id: string, text: string) => void} */
const write = (id, text) => void patch(byId(id), [document.createTextNode(text)]);

/** @returns {[string, string] | undefined} the badge and the words */
function outage() {
  if (failure instanceof Refusal && !isSilent) {
    if ([401, 403].includes(failure.status)) return ['Login refused', 'The login was refused. Reload the page to log in again.'];
    return ['Unreachable', `The exporter answers with an error (${failure.message}).`];
  }
  if (isSilent) return ['No answer', `No answer from the exporter since ${clock(heard)}: its process may be stopped, or gone.`];
  return failure ? ['No answer', `The figures cannot be read (${failure}).`] : undefined;
}

function show() {
  // What is under a button that is down must not move before it is up.
  if (isPressed) return;
  const view = draw?.(filter.value);
  const held = patch(byId('view'), view?.body ?? []);
  filter.hidden = !view?.isList;
  write('name', view?.name ?? 'jvm_exporter');
  write('about', [...view?.about ?? [], ...(held ? ['selected text is held'] : [])].join(' · '));
  const [badge = view?.verdict.badge ?? 'Loading', words] = outage() ?? [];
  Object.assign(byId('state'), {className: `pill ${words ? 'bad' : view?.verdict.tone ?? 'quiet'}`, textContent: badge});
  document.title = `${badge} · ${view?.name ?? 'jvm_exporter'}`;
  write('outage', words ? words + (view ? ` What follows is from ${clock(shown)}.` : '') : '');
  byId('outage').hidden = !words;
  byId('view').className = words ? 'stale' : '';
}

let latest = 0;

async function refresh() {
  const mine = ++latest;
  try {
    const fresh = await read(location.hash.slice(1));
    if (mine !== latest) return;
    [draw, failure, isSilent] = [fresh, undefined, false];
    heard = shown = Date.now() / 1000;
  } catch (error) {
    if (mine !== latest) return;
    failure = error;
  }
  show();
}

/** A page that nobody sees asks for nothing, and a slow answer lengthens the wait. */
async function poll() {
  const start = performance.now();
  if (!document.hidden) await refresh();
  setTimeout(poll, Math.min(15000, Math.max(2000, 10 * (performance.now() - start))));
}

/** The figures of a large host take seconds, so a cheaper question tells whether anyone is there. */
async function listen() {
  if (!document.hidden) {
    const wasSilent = isSilent;
    isSilent = await get('-/healthy', 2500).then(() => false, (error) => !(error instanceof Refusal));
    if (!isSilent) heard = Date.now() / 1000;
    if (isSilent && !wasSilent) show();
    if (wasSilent && !isSilent) void refresh();
  }
  setTimeout(listen, 1000);
}

addEventListener('hashchange', () => {
  getSelection()?.removeAllRanges();
  [draw, isPressed] = [undefined, false];
  show();
  void refresh();
});
addEventListener('pointerdown', ({button}) => {
  isPressed = button === 0;
});
for (const type of ['pointerup', 'pointercancel', 'blur']) {
  addEventListener(type, () => setTimeout(() => {
    isPressed = false;
    show();
  }));
}
addEventListener('click', copyStack);
addEventListener('resize', show);
filter.addEventListener('input', show);
document.addEventListener('visibilitychange', () => document.hidden || refresh());
void poll();
void listen();
