// Keeps the state in the address, so that it survives a reload, Back and Forward, and can be shared.
import { decodeState, encodeState } from './model/state.js';

/** @import { State } from './model/state.js' */

/** Browsers refuse a page that changes its address many times a second, as dragging would. */
const REWRITE_PAUSE_MS = 120;

export class Address {
  #profile;
  #timer = 0;
  /** @type {string | null} What is still to be written into the current step. */
  #unwritten = null;

  /** @param {import('./model/profile.js').Profile} profile @param {(state: State) => void} onNavigate */
  constructor(profile, onNavigate) {
    this.#profile = profile;
    const navigated = () => {
      this.#unwritten = null;
      onNavigate(this.read());
    };
    addEventListener('popstate', navigated);
    addEventListener('pageshow', ({ persisted }) => persisted && navigated());
    addEventListener('beforeunload', () => this.#flush());
  }

  read() {
    return decodeState(location.hash.slice(1), this.#profile);
  }

  /** @param {State} state @param {boolean} isNewStep */
  write(state, isNewStep) {
    const text = encodeState(state);
    if (isNewStep) {
      this.#flush();
      if (text !== location.hash.slice(1)) history.pushState(null, '', `#${text}`);
    } else {
      this.#unwritten = text;
      if (!this.#timer) this.#flushAndPause();
    }
  }

  #flushAndPause() {
    this.#timer = this.#unwritten === null ? 0 : setTimeout(() => this.#flushAndPause(), REWRITE_PAUSE_MS);
    this.#flush();
  }

  #flush() {
    if (this.#unwritten !== null) history.replaceState(null, '', `#${this.#unwritten}`);
    this.#unwritten = null;
  }
}
