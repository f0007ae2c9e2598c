// The sortable table of functions, files or packages.
import { Memo } from '../model/scene.js';
import { byId, element, isShown, itemLabel, onKeys } from './dom.js';
import { columnsOf } from './table_columns.js';
import { VirtualList } from './virtual_list.js';

/**
 * @import { Scene } from '../model/scene.js'
 * @import { TableColumn } from './table_columns.js'
 */

const NAME_COLUMN = 'name';

export class FunctionTable {
  #pane = byId('functions');
  #list = new VirtualList(this.#pane, byId('function-rows'));
  #memo = new Memo();
  #scene;
  #reveal;
  #headings;
  /** @type {number[]} The items, in their order. */
  #rows = [];

  /** @param {Scene} scene @param {import('../model/state.js').Update} update @param {(item: number) => void} reveal */
  constructor(scene, update, reveal) {
    this.#scene = scene;
    this.#reveal = reveal;
    this.#headings = [...columnsOf(scene), { id: NAME_COLUMN, title: '' }].map(({ id, title }) => {
      const button = element('button', '', title);
      const [first, second] = id === NAME_COLUMN ? [id, `-${id}`] : [`-${id}`, id];
      button.onclick = () => update({ sort: this.#sort === first ? second : first }, 'same step');
      return { id, button, cell: element('th', id === NAME_COLUMN ? 'item' : 'number', button) };
    });
    byId('function-headings').append(...this.#headings.map(({ cell }) => cell));
    this.#pane.classList.toggle('comparison', scene.profile.isComparison);

    /** @param {(index: number) => number} next */
    const move = (next) => () => {
      const index = Math.min(Math.max(next(this.#rows.indexOf(this.#scene.selected)), 0), this.#rows.length - 1);
      if (index >= 0) update({ selected: this.#rows[index] }, 'same step');
    };
    onKeys(this.#pane, {
      ArrowDown: move((index) => index + 1),
      ArrowUp: move((index) => index - 1),
      PageDown: move((index) => index + this.#list.rowsInView),
      PageUp: move((index) => index - this.#list.rowsInView),
      Home: move(() => 0),
      End: move(() => Infinity),
      Enter: () => this.#scene.selected >= 0 && reveal(this.#scene.selected),
    });
  }

  /** @param {Scene} scene */
  show(scene) {
    const { selection, comparison, matches, selected, items } = (this.#scene = scene);
    if (!isShown(this.#pane)) return;
    const columns = columnsOf(scene);
    this.#rows = this.#memo.get('rows', [comparison ?? selection, matches, this.#sort], () => this.#sortedItems(columns));
    for (const { id, cell, button } of this.#headings) {
      cell.ariaSort = this.#sort === id ? 'ascending' : this.#sort === `-${id}` ? 'descending' : null;
      if (id === NAME_COLUMN) button.textContent = items.grouping;
    }
    byId('functions-empty').hidden = this.#rows.length > 0;
    byId('functions-empty').textContent = matches ? `No ${items.grouping} matches the search.` : 'No samples.';

    this.#list.show(this.#rows.length, (index) => this.#makeRow(this.#rows[index], columns));
    this.#memo.get('order', [this.#rows], () => this.#list.scrollTo(0));
    this.#memo.get('selected', [scene.state.selected], () => {
      if (scene.state.selected >= 0 && this.#rows.includes(selected)) this.#list.reveal(this.#rows.indexOf(selected));
    });
  }

  /** Empty for a comparison's own order, which is by each item's impact. */
  get #sort() {
    return this.#scene.state.sort || (this.#scene.comparison ? '' : '-self');
  }

  /** @param {TableColumn[]} columns */
  #sortedItems(columns) {
    const { items, matches, selection, comparison } = this.#scene;
    const runs = comparison ? [comparison.before, comparison.after] : [selection];
    const rows = [...items.names.keys()].filter((item) => (!matches || matches[item]) && runs.some((run) => run.byItem.total.ticks[item]));
    const id = this.#sort.replace(/^-/, '');
    const sign = id && id === this.#sort ? 1 : -1;
    if (id === NAME_COLUMN) {
      const { compare } = new Intl.Collator('en');
      return rows.sort((a, b) => sign * compare(items.names[a], items.names[b]));
    }
    const column = columns.find((candidate) => candidate.id === id);
    const values = new Float64Array(items.count);
    for (const item of rows) values[item] = column ? column.valueOf(item) : Math.abs(comparison?.impactOf(item) ?? 0);
    const { self, total } = runs[runs.length - 1].byItem;
    return rows.sort((a, b) => sign * (values[a] - values[b]) || self.weight[b] - self.weight[a] || total.weight[b] - total.weight[a]);
  }

  /** @param {number} item @param {TableColumn[]} columns */
  #makeRow(item, columns) {
    const { items, selected } = this.#scene;
    const cells = columns.map(({ textOf, classOf, fillOf }) => {
      const cell = element('td', `number ${classOf?.(item) ?? ''}`, textOf(item));
      if (fillOf) cell.style.setProperty('--fill', `${100 * fillOf(item)}%`);
      return cell;
    });
    const row = element('tr', item === selected ? 'selected' : '', ...cells, element('td', 'item', ...itemLabel(this.#scene, item)));
    row.title = `${items.nameOf(item)}\n${items.placeOf(item, 'url')}`;
    row.ariaCurrent = String(item === selected);
    row.onclick = () => this.#reveal(item);
    return row;
  }
}
