// A scrolling list of any length, of which only the rows in view are in the document.
import { rowHeightIn } from './dom.js';

const SPARE_ROWS = 8;

export class VirtualList {
  #pane;
  #body;
  #count = 0;
  /** @type {(index: number) => HTMLElement} */
  #makeRow = () => document.createElement('div');

  /** @param {HTMLElement} pane Scrolls. @param {HTMLElement} body Holds the rows, below any sticky heading. */
  constructor(pane, body) {
    this.#pane = pane;
    this.#body = body;
    pane.addEventListener('scroll', () => this.#draw());
  }

  get rowsInView() {
    return Math.max(1, Math.floor((this.#pane.clientHeight - this.#body.offsetTop) / rowHeightIn(this.#body)));
  }

  /** @param {number} count @param {(index: number) => HTMLElement} makeRow */
  show(count, makeRow) {
    this.#count = count;
    this.#makeRow = makeRow;
    this.#draw();
  }

  /** @param {number} index The row to put at the top. */
  scrollTo(index) {
    this.#pane.scrollTo(0, index * rowHeightIn(this.#body));
    this.#draw();
  }

  /** Scrolls as little as brings a row into view. @param {number} index */
  reveal(index) {
    const top = this.#pane.scrollTop / rowHeightIn(this.#body);
    this.scrollTo(Math.min(Math.max(top, index + 1 - this.rowsInView), index));
  }

  #draw() {
    const height = rowHeightIn(this.#body);
    const { style } = this.#body;
    style.height = `${this.#count * height}px`;
    const top = Math.floor(this.#pane.scrollTop / height);
    const first = Math.min(Math.max(0, top - SPARE_ROWS), Math.max(0, this.#count - this.rowsInView - 2 * SPARE_ROWS));
    const end = Math.min(this.#count, top + this.rowsInView + SPARE_ROWS);
    style.paddingTop = `${first * height}px`;
    this.#body.replaceChildren(...Array.from({ length: end - first }, (_, i) => this.#makeRow(first + i)));
  }
}
