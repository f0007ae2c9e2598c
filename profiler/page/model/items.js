// Items are what the bars and rows stand for: functions or, once grouped, files or packages.

/** @import { Profile } from './profile.js' */

/** The item of the empty stack. */
export const ROOT_ITEM = -1;

export class Items {
  /** @param {Profile} profile @param {import('./state.js').Grouping} grouping */
  constructor(profile, grouping) {
    this.profile = profile;
    this.grouping = grouping;
    this.groups = grouping === 'function' ? null : profile.data.groups[grouping];
    this.names = this.groups?.names ?? profile.data.functions.name;
    this.count = this.names.length;
  }

  /** @param {number} fn */
  ofFunction(fn) {
    return this.groups ? this.groups.ofFunction[fn] : fn;
  }

  /** @param {number} item */
  nameOf(item) {
    return item === ROOT_ITEM ? '(all)' : this.names[item];
  }

  /** A function's file and line, or nothing. @param {number} item @param {'name' | 'url'} form */
  placeOf(item, form = 'name') {
    if (this.groups || item === ROOT_ITEM) return '';
    const file = this.profile.scriptOf(item)[form];
    const line = this.profile.data.functions.line[item];
    return file && line ? `${file}:${line}` : file;
  }

  /** Marks the items whose name or place holds `text`. Null if that is blank. @param {string} text */
  search(text) {
    const term = text.trim().toLowerCase();
    if (!term) return null;
    return Uint8Array.from(this.names, (name, item) => Number(`${name} ${this.placeOf(item)}`.toLowerCase().includes(term)));
  }
}
