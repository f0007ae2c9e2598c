// node:querystring
"use strict";

const escape = (text) => encodeURIComponent(text);
const unescape = (text) => binding("url").decode(`${text}`);

function parse(text, separator, equals, { maxKeys = 1000, decodeURIComponent: decode = unescape } = {}) {
  const result = Object.create(null);
  for (const pair of typeof text === "string" ? text.split(separator || "&", maxKeys || undefined) : []) {
    if (pair === "") continue;
    const [first, ...rest] = pair.replaceAll("+", "%20").split(equals || "=");
    const [name, value] = [decode(first), decode(rest.join(equals || "="))];
    if (Array.isArray(result[name])) result[name].push(value);
    else result[name] = name in result ? [result[name], value] : value;
  }
  return result;
}

function stringify(object, separator, equals, { encodeURIComponent: encode = escape } = {}) {
  const textOf = (value) => (["string", "bigint", "boolean"].includes(typeof value) || Number.isFinite(value) ? `${value}` : "");
  return Object.entries(typeof object === "object" ? object ?? {} : {})
    .flatMap(([name, values]) => [values].flat().map((value) => encode(name) + (equals || "=") + encode(textOf(value))))
    .join(separator || "&");
}

module.exports = { decode: parse, encode: stringify, escape, parse, stringify, unescape };
