// The global `crypto`.
"use strict";

const { fillRandomly } = binding("hashes");
const { HEX } = require("internal/buffer/encodings");
const refuse = (message, name) => new (require("internal/web/dom_exception").DOMException)(message, name);

function getRandomValues(array) {
  if (binding("types").kindOf(array) !== "TypedArray" || array[Symbol.toStringTag].startsWith("Float")) {
    throw refuse("The data argument must be an integer-type TypedArray", "TypeMismatchError");
  }
  if (array.byteLength > 65536) throw refuse("The requested length exceeds 65,536 bytes", "QuotaExceededError");
  fillRandomly(array);
  return array;
}

function randomUUID() {
  const bytes = getRandomValues(new Uint8Array(16));
  bytes[6] = (bytes[6] & 0x0f) | 0x40; // Version 4.
  bytes[8] = (bytes[8] & 0x3f) | 0x80; // The variant of RFC 9562.
  return binding("bytes").read(bytes, 0, 16, HEX).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

async function digest(algorithm, data) {
  const hash = require("crypto").createHash(algorithm.name ?? algorithm);
  return new Uint8Array(hash.update(data instanceof ArrayBuffer ? new Uint8Array(data) : data).digest()).buffer;
}

const subtle = require("internal/define").defineAbsent({ digest }, "crypto.subtle",
  "decrypt deriveBits deriveKey encrypt exportKey generateKey importKey sign unwrapKey verify wrapKey");

module.exports = { crypto: { getRandomValues, randomUUID, subtle } };
