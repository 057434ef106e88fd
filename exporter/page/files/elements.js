// Builds the page's elements. Strings only ever become text nodes, so nothing from the JVM is read as markup.

/** @typedef {Node | string} Content */

/**
 * @param {string} tag
 * @param {string} classes
 * @param {Content[]} children
 */
export function element(tag, classes, ...children) {
  const node = document.createElement(tag);
  if (classes) node.className = classes;
  node.append(...children);
  return node;
}

/**
 * Says which element of the last refresh this one stands for, where its place may change.
 * @param {string} key
 * @param {HTMLElement} node
 */
export function keyed(key, node) {
  node.dataset.key = key;
  return node;
}

/** @type {(text: string, fragment: string) => HTMLElement} */
export const link = (text, fragment) => Object.assign(element('a', '', text), {href: `#${fragment}`});

/**
 * @param {string} title
 * @param {Content} body
 * @param {{legend?: Content[], half?: boolean}} [options]
 */
export function section(title, body, {legend = [], half = false} = {}) {
  const heading = element('div', 'heading', element('h2', '', title), element('div', 'legend', ...legend));
  return keyed(title, element('section', half ? 'half' : '', heading, body));
}

/**
 * One entry of a legend.
 * @param {string} classes
 * @param {string} text
 */
export const key = (classes, text) => element('span', '', element('i', classes), text);

/** @param {string} text */
export const note = (text) => element('p', 'quiet', text);

/**
 * @param {string[]} words headings of the columns that come first
 * @param {string[]} numbers headings of the rest, which are aligned to the right
 * @param {Content[][]} rows
 * @param {string[]} [keys] one for each row
 */
export function table(words, numbers, rows, keys = []) {
  const headings = [...words, ...numbers];
  /** @type {(tag: string, cells: Content[]) => HTMLElement} */
  const row = (tag, cells) => element('tr', '', ...cells.map((cell, i) => {
    const node = element(tag, i < words.length ? '' : 'number', cell);
    // On a narrow screen each cell has its heading beside it.
    if (tag === 'td' && i > 0 && headings[i]) node.dataset.heading = headings[i];
    return node;
  }));
  return element('table', '', row('th', headings), ...rows.map((cells, i) => keyed(keys[i] ?? '', row('td', cells))));
}

const UNKNOWN = '–';

/**
 * @param {[number, string][]} units largest first
 * @returns {(value: number | undefined) => string}
 */
const inUnits = (units) => (value) => {
  if (value === undefined) return UNKNOWN;
  const [size, unit] = units.find(([least]) => value >= least) ?? units.at(-1) ?? [1, ''];
  return `${value / size >= 100 ? Math.round(value / size) : Number((value / size).toFixed(1))} ${unit}`;
};

export const bytes = inUnits([[2 ** 40, 'TiB'], [2 ** 30, 'GiB'], [2 ** 20, 'MiB'], [2 ** 10, 'KiB'], [1, 'B']]);
export const duration = inUnits([[86400, 'd'], [3600, 'h'], [60, 'min'], [1, 's'], [1e-3, 'ms'], [1e-6, 'µs']]);

/** @param {number | undefined} value */
export const count = (value) => value?.toLocaleString() ?? UNKNOWN;

/** @type {(part: number | undefined, whole: number | undefined) => string} */
export const percent = (part, whole) => (part === undefined || !whole ? UNKNOWN : `${Math.round(100 * part / whole)}%`);

/** @param {number} seconds */
export const ago = (seconds) => `${duration(seconds < 60 ? Math.max(1, Math.round(seconds)) : 60 * Math.floor(seconds / 60))} ago`;

/**
 * The time of day, after the date if that is not today's.
 * @param {number} time in Unix seconds
 */
export function clock(time) {
  const date = new Date(time * 1000);
  const day = date.toDateString() === new Date().toDateString() ? '' : `${date.toLocaleDateString(undefined, {month: 'short', day: 'numeric'})} `;
  return day + date.toLocaleTimeString(undefined, {hourCycle: 'h23'});
}
