// Brings what is on the screen up to date by changing only what differs, so that scrolling, focus, selections, open
// details and clicks all survive a refresh.

/**
 * An element's `data-key`, or else its place among the others of its tag.
 * @param {Node[]} nodes
 * @returns {Map<string, Node>}
 */
function byKey(nodes) {
  /** @type {Map<string, number>} */
  const seen = new Map();
  return new Map(nodes.map((node) => {
    const key = `${node.nodeName} ${node instanceof Element ? node.getAttribute('data-key') : null}`;
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return [`${seen.get(key)} ${key}`, node];
  }));
}

/**
 * @param {Node} shown
 * @param {Node} wanted
 * @returns {boolean} whether any text was held back, because it is selected
 */
function update(shown, wanted) {
  if (shown.isEqualNode(wanted)) return false;
  if (!(shown instanceof Element && wanted instanceof Element)) {
    const selection = getSelection();
    if (selection?.isCollapsed === false && selection.containsNode(shown, true)) return true;
    shown.nodeValue = wanted.nodeValue;
    return false;
  }
  for (const name of new Set([...shown.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (name === 'open' || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    // The page's policy forbids setting that attribute.
    else if (name === 'style' && shown instanceof HTMLElement) shown.style.cssText = value;
    else shown.setAttribute(name, value);
  }
  return patch(shown, [...wanted.childNodes]);
}

/**
 * @param {Element} parent
 * @param {Node[]} children what it is to have
 * @returns {boolean} as for update
 */
export function patch(parent, children) {
  const [shown, wanted] = [byKey([...parent.childNodes]), byKey(children)];
  for (const [key, node] of shown) {
    if (!wanted.has(key)) parent.removeChild(node);
  }
  let held = false;
  let next = parent.firstChild;
  for (const [key, node] of wanted) {
    const known = shown.get(key);
    if (known && update(known, node)) held = true;
    // Moving an element takes its focus away, so the others are moved past it instead.
    if (known && (known === next || known.contains(document.activeElement))) next = known.nextSibling;
    else parent.insertBefore(known ?? node, next);
  }
  return held;
}
