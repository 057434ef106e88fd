// What the charts share: a frame with time across, drawn at the size at which it is shown, so that its text is legible.

import {clock} from './elements.js';

const [HEIGHT, LEFT, TOP] = [130, 56, 14];
export const BOTTOM = 110;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function shape(tag, attributes, ...children) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * @param {string} title
 * @param {{end: number, span: number, half: boolean}} extent
 * @param {string[]} levels the labels of the rules, from the bottom up
 */
export function frame(title, {end, span, half}, levels) {
  const page = document.getElementById('view')?.clientWidth ?? 0;
  const width = Math.max(240, (half && matchMedia('(min-width: 1000px)').matches ? (page - 12) / 2 : page) - 30);
  const right = width - 6;
  /** @param {number} time */
  const x = (time) => Number((right - (right - LEFT) * Math.max(0, Math.min(1, (end - time) / span))).toFixed(1));
  /** @param {number} share of the height */
  const y = (share) => Number((BOTTOM - (BOTTOM - TOP) * Math.max(0, Math.min(1, share))).toFixed(1));
  const chart = shape('svg', {'viewBox': `0 0 ${width} ${HEIGHT}`, 'role': 'img', 'aria-label': title});
  levels.forEach((label, i) => {
    const level = y(i / (levels.length - 1));
    chart.append(shape('line', {class: 'rule', x1: LEFT, x2: right, y1: level, y2: level}),
        shape('text', {'x': LEFT - 6, 'y': level + 4, 'text-anchor': 'end'}, label));
  });
  const steps = Math.max(1, Math.floor(width / 170));
  for (let step = 0; step <= steps; step++) {
    const time = end - span * step / steps;
    const anchor = step === 0 ? 'end' : step === steps ? 'start' : 'middle';
    chart.append(shape('text', {'x': x(time), 'y': HEIGHT - 4, 'text-anchor': anchor}, clock(time)));
  }
  return {chart, x, y};
}
