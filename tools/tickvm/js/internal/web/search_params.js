// URLSearchParams
"use strict";

const native = binding("url");
const { INSPECT, defineHidden, defineWebInterface } = require("internal/define");

const toText = (value) => `${value}`.toWellFormed();
const parse = (query) => native.parseForm(query[0] === "?" ? query.slice(1) : query);
const NEEDS_ESCAPE = /[^\w*.-]/;
const encode = (text) => (NEEDS_ESCAPE.test(text) ? native.encodeForm(text) : text);
let link;

class URLSearchParams {
  // Each name and then its value.
  #list = [];
  #onChange;

  static {
    link = (params, query, onChange = params.#onChange) => {
      params.#list = parse(query);
      params.#onChange = onChange;
      return params;
    };
  }

  constructor(init = undefined) {
    if (init === undefined) return;
    if (Object(init) !== init) {
      this.#list = parse(`${init}`);
      return;
    }
    for (const given of init[Symbol.iterator] ? init : Object.entries(init)) {
      const pair = Object(given) === given ? [...given] : [];
      if (pair.length !== 2) {
        throw require("internal/errors").codedError(TypeError, "ERR_INVALID_TUPLE", "Each query pair must be an iterable [name, value] tuple");
      }
      this.#list.push(toText(pair[0]), toText(pair[1]));
    }
  }

  #find(name, value, from = 0) {
    const list = this.#list;
    for (let i = from; i < list.length; i += 2) if (list[i] === name && (value === undefined || list[i + 1] === value)) return i;
    return -1;
  }

  #replace(list) {
    this.#list = list;
    this.#onChange?.(this.toString());
  }

  #without(isRemoved) {
    return this.#list.filter((_, i) => !isRemoved(i & ~1));
  }

  get size() {
    return this.#list.length / 2;
  }

  append(name, value) {
    this.#list.push(toText(name), toText(value));
    this.#replace(this.#list);
  }

  delete(name, value = undefined) {
    this.#replace(this.#without((i) => this.#list[i] === toText(name) && (value === undefined || this.#list[i + 1] === toText(value))));
  }

  get(name) {
    const at = this.#find(toText(name));
    return at < 0 ? null : this.#list[at + 1];
  }

  getAll(name) {
    const wanted = toText(name);
    return this.#list.filter((_, i) => i % 2 === 1 && this.#list[i - 1] === wanted);
  }

  has(name, value = undefined) {
    return this.#find(toText(name), value === undefined ? value : toText(value)) >= 0;
  }

  set(name, value) {
    const at = this.#find(toText(name));
    if (at < 0) return this.append(name, value);
    this.#list[at + 1] = toText(value);
    return this.#replace(this.#without((i) => i > at && this.#list[i] === this.#list[at]));
  }

  sort() {
    this.#replace([...this.entries()].sort(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0)).flat());
  }

  *entries() {
    for (let i = 0; i < this.#list.length; i += 2) yield [this.#list[i], this.#list[i + 1]];
  }

  *keys() {
    for (const [name] of this.entries()) yield name;
  }

  *values() {
    for (const [, value] of this.entries()) yield value;
  }

  forEach(visit, receiver = undefined) {
    for (const [name, value] of this.entries()) visit.call(receiver, value, name, this);
  }

  toString() {
    let query = "";
    for (let i = 0; i < this.#list.length; i++) query += (i === 0 ? "" : i % 2 ? "=" : "&") + encode(this.#list[i]);
    return query;
  }

  [INSPECT](depth, options, inspect) {
    const pairs = [...this.entries()].map((pair) => pair.map((text) => inspect(text, options)).join(" => "));
    return pairs.length > 0 ? `URLSearchParams { ${pairs.join(", ")} }` : "URLSearchParams {}";
  }
}

defineWebInterface(URLSearchParams);
defineHidden(URLSearchParams.prototype, Symbol.iterator, URLSearchParams.prototype.entries);

module.exports = { URLSearchParams, linkedTo: (query, onChange) => link(new URLSearchParams(), query, onChange), refill: link };
