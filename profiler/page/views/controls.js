// The toolbar and the search box. They hold no state: each is set from the scene.
import { formatSpan } from '../model/format.js';
import { byId, element, onKeys } from './dom.js';

/** @import { Grouping, State, Update } from '../model/state.js' */

/** A label such as a request's id can have any number. The address can name the others. */
const MOST_LABEL_VALUES = 500;

export class Controls {
  #search = byId('search', HTMLInputElement);
  #inverted = byId('inverted', HTMLInputElement);
  #idle = byId('idle', HTMLInputElement);
  #group = byId('group', HTMLSelectElement);
  #thread = byId('thread', HTMLSelectElement);
  #labelMenus;

  /** @param {import('../model/profile.js').Profile} profile @param {Update} update @param {(step: 1 | -1) => void} nextMatch */
  constructor(profile, update, nextMatch) {
    const { threads } = profile.data;
    byId('views').hidden = !profile.hasTimeline;
    byId('runs').hidden = !profile.isComparison;
    byId('measures').hidden = profile.measures.length < 2;
    byId('idle-label').hidden = !profile.hasIdle;
    this.#thread.hidden = profile.isComparison || threads.length < 2;
    threads.forEach((name, index) => this.#thread.append(new Option(name, String(index))));
    this.#labelMenus = profile.labelValues().map(({ key, values }) => {
      const menu = element('select', '', new Option(`Any ${key}`, ''),
        ...values.slice(0, MOST_LABEL_VALUES).map((value) => new Option(`${key}=${value}`, `${key}=${value}`)));
      menu.ariaLabel = `Label ${key}`;
      menu.onchange = () => update({ labels: this.#labelMenus.map(({ menu }) => menu.value).filter(Boolean) });
      return { key, menu };
    });
    byId('labels').append(...this.#labelMenus.map(({ menu }) => menu));

    /** @type {Record<string, Partial<State>>} */
    const buttons = {
      'view-graph': { view: 'graph' },
      'view-chart': { view: 'chart' },
      'run-before': { run: 'before' },
      'run-after': { run: 'after' },
      'reset-range': { range: null, window: null },
      'reset-zoom': { zoom: null, window: null },
    };
    profile.data.heap?.kinds.forEach((kind, index) => { buttons[`measure-${kind}`] = { measure: profile.measures[index].id }; });
    for (const [id, changes] of Object.entries(buttons)) byId(id).onclick = () => update(changes);
    this.#inverted.onchange = () => update({ inverted: this.#inverted.checked, zoom: null });
    this.#idle.onchange = () => update({ idle: this.#idle.checked });
    this.#thread.onchange = () => update({ thread: Number(this.#thread.value) });
    this.#group.onchange = () => update({ group: /** @type {Grouping} */ (this.#group.value), zoom: null, selected: -1 });
    this.#search.oninput = () => update({ search: this.#search.value }, 'same step');
    onKeys(this.#search, {
      Enter: ({ shiftKey }) => nextMatch(shiftKey ? -1 : 1),
      Escape: () => byId('flame').focus(),
    });
  }

  /** @param {import('../model/scene.js').Scene} scene */
  show(scene) {
    const { state } = scene;
    const isChart = state.view === 'chart';
    for (const button of [...byId('views').children, ...byId('runs').children]) {
      button.ariaPressed = String(button.id === `view-${state.view}` || button.id === `run-${state.run}`);
    }
    scene.profile.data.heap?.kinds.forEach((kind, index) => {
      byId(`measure-${kind}`).ariaPressed = String(scene.profile.measures[index] === scene.measure);
    });
    this.#inverted.checked = state.inverted && !isChart;
    this.#inverted.disabled = isChart;
    this.#idle.checked = state.idle;
    this.#thread.value = String(state.thread);
    this.#group.value = state.group;
    if (this.#search.value !== state.search) this.#search.value = state.search;
    for (const { key, menu } of this.#labelMenus) {
      const label = state.labels.find((candidate) => candidate.startsWith(`${key}=`)) ?? '';
      menu.value = label;
      if (menu.selectedIndex < 0) menu.append(new Option(label, label, false, true));
    }
    byId('reset-zoom').hidden = isChart ? !state.window : !scene.zoomed.parent;
    byId('reset-range').hidden = !state.range;
    byId('reset-range').textContent = state.range ? formatSpan(state.range) : '';
  }
}
