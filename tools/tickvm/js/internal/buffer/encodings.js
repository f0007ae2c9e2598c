// The names of Buffer's encodings. text/encodings.h has the same numbers.
"use strict";

const NAMES = ["utf8", "latin1", "ascii", "utf16le", "hex", "base64", "base64url"];
const NUMBERS = new Map([["utf-8", 0], ["binary", 1], ["utf-16le", 3], ["ucs2", 3], ["ucs-2", 3]]);
NAMES.forEach((name, i) => NUMBERS.set(name, i));

const findEncoding = (name) => (name === undefined ? 0 : NUMBERS.get(name) ?? NUMBERS.get(`${name}`.toLowerCase()));

function encodingOf(name) {
  const number = findEncoding(name);
  if (number === undefined) throw require("internal/errors").unknownEncoding(name);
  return number;
}

module.exports = { NAMES, UTF8: 0, LATIN1: 1, UTF16: 3, HEX: 4, BASE64: 5, encodingOf, findEncoding };
