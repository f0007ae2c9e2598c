// URL. It keeps the URL's text and where each part lies in it; url/url.cc does the parsing.
"use strict";

const native = binding("url");
const { defineWebInterface, inspectAs } = require("internal/define");

// The order of UrlPart, and room for UrlOffsets.
const PARTS = ["protocol", "username", "password", "host", "hostname", "port", "pathname", "search", "hash"];
const offsets = new Int32Array(8);
const PARSED = Symbol("parsed");

const parse = (text, base) => native.parse(`${text}`, base === undefined ? base : `${base}`, offsets);

function invalidUrl(input, base) {
  const properties = base === undefined ? { input: `${input}` } : { input: `${input}`, base: `${base}` };
  return require("internal/errors").plainError(TypeError, "ERR_INVALID_URL", "Invalid URL", properties);
}

class URL {
  #href = "";
  #protocolEnd = 0;
  #usernameEnd = 0;
  #hostStart = 0;
  #hostEnd = 0;
  #portEnd = 0;
  #pathStart = 0;
  #queryStart = 0;
  #fragmentStart = 0;
  #params;

  constructor(input, base = undefined) {
    const href = base === PARSED ? input : parse(input, base);
    if (href === undefined) throw invalidUrl(input, base);
    this.#take(href);
  }

  static parse(input, base) {
    const href = parse(input, base);
    return href === undefined ? null : new URL(href, PARSED);
  }

  static canParse(input, base) {
    return parse(input, base) !== undefined;
  }

  #take(href) {
    this.#href = href;
    this.#protocolEnd = offsets[0];
    this.#usernameEnd = offsets[1];
    this.#hostStart = offsets[2];
    this.#hostEnd = offsets[3];
    this.#portEnd = offsets[4];
    this.#pathStart = offsets[5];
    this.#queryStart = offsets[6];
    this.#fragmentStart = offsets[7];
  }

  #change(part, value) {
    this.#take(native.change(this.#href, PARTS.indexOf(part), `${value}`, offsets) ?? parse(this.#href));
  }

  #refreshParams() {
    if (this.#params) require("internal/web/search_params").refill(this.#params, this.search);
  }

  get href() { return this.#href; }
  get protocol() { return this.#href.slice(0, this.#protocolEnd); }
  get username() { return this.#href.slice(this.#protocolEnd + 2, this.#usernameEnd); }
  get password() { return this.#href.slice(this.#usernameEnd + 1, this.#hostStart - 1); }
  get host() { return this.#href.slice(this.#hostStart, this.#portEnd); }
  get hostname() { return this.#href.slice(this.#hostStart, this.#hostEnd); }
  get port() { return this.#href.slice(this.#hostEnd + 1, this.#portEnd); }
  get pathname() { return this.#href.slice(this.#pathStart, this.#queryStart); }
  get search() { return this.#fragmentStart - this.#queryStart > 1 ? this.#href.slice(this.#queryStart, this.#fragmentStart) : ""; }
  get hash() { return this.#href.length - this.#fragmentStart > 1 ? this.#href.slice(this.#fragmentStart) : ""; }

  get origin() {
    const { protocol } = this;
    if (protocol === "blob:" && /^https?:/.test(this.pathname)) return URL.parse(this.pathname)?.origin ?? "null";
    return ["https:", "http:", "wss:", "ws:", "ftp:"].includes(protocol) ? `${protocol}//${this.host}` : "null";
  }

  get searchParams() {
    return (this.#params ??= require("internal/web/search_params").linkedTo(this.search, (query) => this.#change("search", query)));
  }

  set href(value) {
    this.#take(new URL(value).#href);
    this.#refreshParams();
  }

  set search(value) {
    this.#change("search", value);
    this.#refreshParams();
  }

  set protocol(value) { this.#change("protocol", value); }
  set username(value) { this.#change("username", value); }
  set password(value) { this.#change("password", value); }
  set host(value) { this.#change("host", value); }
  set hostname(value) { this.#change("hostname", value); }
  set port(value) { this.#change("port", value); }
  set pathname(value) { this.#change("pathname", value); }
  set hash(value) { this.#change("hash", value); }

  toString() { return this.#href; }
  toJSON() { return this.#href; }
}

defineWebInterface(URL);
inspectAs(URL, ["href", "origin", ...PARTS.slice(0, -1), "searchParams", "hash"]);

module.exports = { URL };
