// node:string_decoder
"use strict";

const { Buffer } = require("buffer");
const { NAMES, UTF8, UTF16, BASE64, encodingOf } = require("internal/buffer/encodings");
const { checkView } = require("internal/validate");

const HELD = Symbol("held");

// How many bytes at the end begin a character, or a group of digits, that is not complete.
function countIncomplete(bytes, encoding) {
  const { length } = bytes;
  if (encoding >= BASE64) return length % 3;
  if (encoding === UTF16) return (length % 2) + ((bytes[length - (length % 2) - 1] & 0xfc) === 0xd8 ? 2 : 0);
  for (let count = 1; encoding === UTF8 && count <= Math.min(3, length); count++) {
    const byte = bytes[length - count];
    if ((byte & 0xc0) !== 0x80) return byte < 0xf8 && count < Math.clz32(~byte << 24) ? count : 0;
  }
  return 0;
}

const StringDecoder = /** @type {any} */ (function (encoding) {
  this.encoding = NAMES[encodingOf(encoding || undefined)];
  this[HELD] = null;
});

StringDecoder.prototype.write = function (chunk) {
  if (typeof chunk === "string") return chunk;
  const bytes = this[HELD] ? Buffer.concat([this[HELD], checkView(chunk, "buf")]) : checkView(chunk, "buf");
  const end = bytes.length - countIncomplete(bytes, encodingOf(this.encoding));
  this[HELD] = end < bytes.length ? Buffer.from(bytes.subarray(end)) : null;
  return Buffer.prototype.toString.call(bytes, this.encoding, 0, end);
};

StringDecoder.prototype.end = function (chunk) {
  const text = (chunk === undefined ? "" : this.write(chunk)) + (this[HELD]?.toString(this.encoding) ?? "");
  this[HELD] = null;
  return text;
};

module.exports = { StringDecoder };
