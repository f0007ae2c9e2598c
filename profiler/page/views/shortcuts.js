// The keys that work anywhere on the page, and the dialog that lists all keys.
import { byId } from './dom.js';

/** @import { State, Update } from '../model/state.js' */

/** @param {() => State} state @param {Update} update */
export function listenForShortcuts(state, update) {
  const help = byId('help', HTMLDialogElement);
  byId('show-help').onclick = () => help.showModal();
  help.onclick = () => help.close();

  /** Undoes one thing that narrows the view, the most local first. */
  const stepOut = () => {
    const { view, zoom, window, search, range } = state();
    if (view === 'chart' ? window : zoom) update({ zoom: null, window: null });
    else if (search) update({ search: '' });
    else if (range) update({ range: null });
  };
  /** @type {Record<string, () => void>} */
  const actions = {
    Escape: stepOut,
    '/': () => {
      byId('search').focus();
      byId('search', HTMLInputElement).select();
    },
    '?': () => help.showModal(),
  };
  addEventListener('keydown', (event) => {
    const isTaken = event.defaultPrevented || help.open || event.target === byId('search') || event.ctrlKey || event.metaKey;
    if (isTaken || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}
