// Who calls the selected item and what it calls, summed over all the paths that it is on.
import { formatCount, formatShare } from '../model/format.js';
import { Memo } from '../model/scene.js';
import { byId, element, isShown, itemLabel } from './dom.js';

/**
 * @import { Scene } from '../model/scene.js'
 * @import { Costs, Selection } from '../model/selection.js'
 */

const MOST_CALLS = 200;

export class CallsPane {
  #pane = byId('calls');
  #memo = new Memo();
  #reveal;

  /** @param {(item: number) => void} reveal */
  constructor(reveal) {
    this.#reveal = reveal;
    byId('calls-scroll').addEventListener('keydown', (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step) return;
      event.preventDefault();
      const rows = [...this.#pane.querySelectorAll('button')];
      rows[rows.findIndex((row) => row === event.target) + step]?.focus();
    });
  }

  /** @param {Scene} scene */
  show(scene) {
    if (isShown(this.#pane)) this.#memo.get('filled', [scene.selection, scene.selected], () => this.#fill(scene));
  }

  /** @param {Scene} scene */
  #fill(scene) {
    const { selected, selection, comparison, measure } = scene;
    const scroller = byId('calls-scroll');
    // The button that has the focus is about to go, and the keyboard should keep its place.
    if (scroller.contains(document.activeElement)) scroller.focus();
    scroller.scrollTop = 0;
    byId('calls-title').replaceChildren(...(selected < 0 ? ['Callers and callees'] : itemLabel(scene, selected)));
    const runs = comparison ? [selection, comparison.after, comparison.before] : [selection];
    const run = runs.find(({ byItem }) => byItem.total.ticks[selected]);
    if (!run) {
      scroller.replaceChildren(element('p', 'empty', 'No samples.'));
      return;
    }
    const which = !comparison ? '' : run === comparison.before ? ' in the earlier run' : ' in the later run';
    const self = `self ${measure.format(run.byItem.self.weight[selected])}`;
    scroller.replaceChildren(
      this.#makeList(scene, run, 'callers', [`Callers${which}`], run.callersOf(selected)),
      this.#makeList(scene, run, 'callees', [`Callees${which} `, element('span', 'faint', self)], run.calleesOf(selected)));
  }

  /** @param {Scene} scene @param {Selection} run @param {string} id @param {(Node | string)[]} heading @param {Costs} costs */
  #makeList(scene, run, id, heading, { weight }) {
    const whole = run.byItem.total.weight[scene.selected];
    const items = [...weight.keys()].filter((item) => weight[item]).sort((a, b) => weight[b] - weight[a]);
    const rows = items.slice(0, MOST_CALLS).map((item) => {
      const share = element('span', 'number', formatShare(weight[item], whole));
      share.style.setProperty('--fill', `${(100 * weight[item]) / whole}%`);
      const row = element('button', 'call',
        element('span', 'number', scene.measure.format(weight[item])), share, element('span', 'item', ...itemLabel(scene, item)));
      row.tabIndex = -1;
      row.title = `${scene.items.nameOf(item)}\n${scene.items.placeOf(item, 'url')}`;
      row.onclick = () => this.#reveal(item);
      return row;
    });
    const list = element('section', '', element('h3', '', ...heading), ...rows);
    list.id = id;
    if (!rows.length) list.append(element('p', 'faint', 'None'));
    if (items.length > rows.length) list.append(element('p', 'faint', `and ${formatCount(items.length - rows.length)} lighter ones`));
    return list;
  }
}
