// node:url, with the legacy `parse`, `format` and `resolve`.
"use strict";

const native = binding("url");
const { URL } = require("internal/web/url");
const { URLSearchParams } = require("internal/web/search_params");
const { fileURLToPath, pathToFileURL } = require("internal/file_url");
const { checkString } = require("internal/validate");

const SLASHED = /^(https?|wss?|ftp|gopher|file):$/;

const Url = /** @type {any} */ (function () {
  for (const key of "protocol slashes auth host port hostname hash search query pathname path href".split(" ")) this[key] = null;
});
Url.prototype.format = function () {
  return format(this);
};

function parse(given, parsesQuery, slashesDenoteHost) {
  const url = new Url();
  const text = checkString(given, "url").trim().replace(/^[^?#]*/, (start) => start.replaceAll("\\", "/"));
  const protocol = /^[a-z\d.+-]+:/i.exec(text)?.[0].toLowerCase() ?? null;
  let rest = text.slice(protocol?.length ?? 0);
  const slashes = rest.startsWith("//") && Boolean(protocol || slashesDenoteHost || /^\/\/[^@/]+@[^@/]/.test(rest));
  if (protocol !== "javascript:" && (slashes || (protocol && !SLASHED.test(protocol)))) {
    const [all, auth, name, port] = /^(?:([^/?#]*)@)?(\[[^\]/]*\]|[^/?#: ]*)(?::(\d*))?/.exec((rest = rest.slice(slashes ? 2 : 0)));
    const host = /^[ -~]*$/.test(name) ? name.toLowerCase() : native.toAscii(name) ?? "";
    Object.assign(url, { auth: auth === undefined ? null : decodeURIComponent(auth), port: port || null, hostname: host.replace(/^\[|\]$/g, ""), host: host + (port ? ":" + port : "") });
    rest = rest.slice(all.length);
  }
  const escaped = rest.replace(/[\t\n\r "'<>\\^`{|}]/g, (letter) => "%" + letter.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0"));
  const [, path, search = null, hash = null] = /^([^?#]*)(\?[^#]*)?(#.*)?$/s.exec(escaped);
  const pathname = path || (SLASHED.test(protocol) && url.hostname ? "/" : null);
  const query = parsesQuery ? require("querystring").parse(search?.slice(1)) : search?.slice(1) ?? null;
  Object.assign(url, { protocol, slashes: slashes || null, hash, search, query, pathname, path: (pathname ?? "") + (search ?? "") || null });
  url.href = format(url);
  return url;
}

function format(url, options) {
  if (url instanceof URL) {
    const copy = new URL(url);
    if (options?.auth === false) copy.username = copy.password = "";
    if (options?.search === false) copy.search = "";
    if (options?.fragment === false) copy.hash = "";
    return options?.unicode ? copy.href.replace(copy.hostname, native.toUnicode(copy.hostname)) : copy.href;
  }
  if (typeof url === "string") return parse(url).href;
  const marked = (mark, text) => (text && !text.startsWith(mark) ? mark + text : text || "");
  const protocol = url.protocol ? url.protocol.replace(/:?$/, ":") : "";
  const name = url.host || (url.hostname ? (url.hostname.includes(":") ? `[${url.hostname}]` : url.hostname) + (url.port ? ":" + url.port : "") : "");
  const host = (name && url.auth ? encodeURIComponent(url.auth).replace(/%3A/g, ":") + "@" : "") + name;
  const hasSlashes = url.slashes || (SLASHED.test(protocol) && (host || protocol === "file:"));
  const path = (url.pathname || "").replace(/[#?]/g, encodeURIComponent);
  const search = url.search || (typeof url.query === "object" ? require("querystring").stringify(url.query) : "");
  return protocol + (hasSlashes ? "//" + host + marked("/", path) : host + path) + marked("?", search.replaceAll("#", "%23")) + marked("#", url.hash);
}

function resolve(from, to) {
  // A base that is itself relative is put under a made-up root, which is taken off again.
  const resolved = new URL(to, new URL(from, "resolve://"));
  if (resolved.protocol !== "resolve:") return resolved.href;
  const rest = resolved.href.slice("resolve:".length + (resolved.host ? 0 : 2));
  return from.startsWith("/") || to.startsWith("/") ? rest : rest.replace(/^\//, "");
}

module.exports = require("internal/define").defineAbsent({
  URL, URLSearchParams, Url, fileURLToPath, format, parse, pathToFileURL, resolve,
  domainToASCII: (domain) => native.toAscii(`${domain}`) ?? "",
  domainToUnicode: (domain) => native.toUnicode(native.toAscii(`${domain}`) ?? ""),
}, "url", "URLPattern resolveObject urlToHttpOptions");
