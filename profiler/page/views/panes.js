// The lower half of the page: its tabs, and the bar that resizes it. How many panes fit side by
// side is for page.css to say.
import { byId, isShown, onKeys } from './dom.js';

/** @type {import('../model/state.js').State['pane'][]} */
const PANE_NAMES = ['functions', 'calls', 'source'];
const KEY_RESIZE = 40;

export class Panes {
  /** @param {import('../model/state.js').Update} update @param {() => void} redraw */
  constructor(update, redraw) {
    for (const pane of PANE_NAMES) byId(`tab-${pane}`).onclick = () => update({ pane }, 'same step');

    const bar = byId('legend-bar'), panes = byId('panes');
    /** @param {number} height */
    const resize = (height) => {
      panes.style.height = `${Math.max(0, height)}px`;
      redraw();
    };
    bar.onpointerdown = ({ pointerId }) => bar.setPointerCapture(pointerId);
    bar.onpointermove = ({ pointerId, clientY }) => {
      if (bar.hasPointerCapture(pointerId)) resize(innerHeight - clientY - bar.offsetHeight / 2);
    };
    onKeys(bar, {
      ArrowUp: () => resize(panes.offsetHeight + KEY_RESIZE),
      ArrowDown: () => resize(panes.offsetHeight - KEY_RESIZE),
    });
  }

  /** @param {import('../model/scene.js').Scene} scene */
  show({ state }) {
    byId('panes').dataset.pane = state.pane;
    byId('tab-functions').textContent = `${state.group}s`;
    for (const pane of PANE_NAMES) byId(`tab-${pane}`).ariaPressed = String(isShown(byId(pane)));
  }
}
