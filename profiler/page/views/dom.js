// Finding and making elements. Text from a profile only ever goes in as text.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id @param {new () => T} [type] @returns {T}
 */
export function byId(id, type) {
  const node = document.getElementById(id);
  if (!(node instanceof (type ?? HTMLElement))) throw new Error(`page.html lacks #${id}`);
  return /** @type {T} */ (node);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/** @param {string} color One of page.css. */
export function swatch(color) {
  const node = element('i', 'swatch');
  node.style.background = `var(--${color})`;
  return node;
}

/** An item's name and place, and whether it came or went. @param {import('../model/scene.js').Scene} scene @param {number} item */
export function itemLabel({ items, comparison }, item) {
  const fate = comparison?.fateOf(item);
  return [
    ...(fate ? [element('b', `badge ${fate}`, fate), ' '] : []),
    element('span', 'name', items.nameOf(item)), ' ', element('span', 'faint', items.placeOf(item)),
  ];
}

/** Whether page.css gives the element room at this width. @param {HTMLElement} node */
export const isShown = (node) => node.offsetParent !== null;

/** The height that page.css gives to the rows of an element. @param {HTMLElement} node */
export const rowHeightIn = (node) => parseFloat(getComputedStyle(node).getPropertyValue('--row'));

/**
 * Runs an action for each key that has one. The browser keeps those pressed with Ctrl, Alt or Meta.
 * @param {HTMLElement} target @param {Record<string, (event: KeyboardEvent) => void>} actions
 */
export function onKeys(target, actions) {
  target.addEventListener('keydown', (event) => {
    if (event.target !== target || event.ctrlKey || event.altKey || event.metaKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key](event);
  });
}
