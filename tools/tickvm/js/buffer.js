// node:buffer
"use strict";

const native = binding("bytes");
const { NAMES, UTF8, UTF16, HEX, BASE64, encodingOf, findEncoding } = require("internal/buffer/encodings");
const { INSPECT, defineAbsent, defineHidden, defineLazily } = require("internal/define");
const { checkInteger, checkNumber, checkString, checkView } = require("internal/validate");
const errors = () => require("internal/errors");

const kMaxLength = 2 ** 32 - 2;
const kStringMaxLength = 2 ** 30 - 1;

const Buffer = /** @type {any} */ (function (value, encodingOrOffset, length) {
  return typeof value === "number" ? Buffer.alloc(value) : from(value, encodingOrOffset, length);
});

// What every Buffer really is. `Buffer` itself must be callable without `new`.
class Bytes extends Uint8Array {}
Buffer.prototype = Bytes.prototype;
defineHidden(Bytes.prototype, "constructor", Buffer);
Object.setPrototypeOf(Buffer, Uint8Array);
Object.defineProperty(Buffer, Symbol.species, { value: Bytes, configurable: true });

// Small buffers share a larger one, which is much quicker than giving each its own memory.
let pool = new Uint8Array(0);
let poolMemory;
let poolUsed = 0;

function reserve(size) {
  if (poolUsed + size < pool.length) return;
  pool = new Uint8Array(Buffer.poolSize);
  poolMemory = pool.buffer;
  poolUsed = 0;
}

function takeFromPool(size) {
  const bytes = new Bytes(poolMemory, poolUsed, size);
  poolUsed = (poolUsed + size + 7) & ~7;
  return bytes;
}

function allocate(size) {
  if (size >= Buffer.poolSize >>> 1) return new Bytes(size);
  reserve(size);
  return takeFromPool(size);
}

function checkSize(size) {
  if (!(checkNumber(size, "size") >= 0 && size <= kMaxLength)) throw errors().outOfRange("size", `>= 0 && <= ${kMaxLength}`, size);
  return Math.trunc(size);
}

function checkBytes(value, name) {
  if (value instanceof Uint8Array) return value;
  throw errors().invalidType(name, "an instance of Buffer or Uint8Array", value);
}

// For Base64 and hex, this assumes that every character is a digit.
function encodedLength(text, encoding) {
  if (encoding === UTF8) return native.utf8Length(text);
  if (encoding >= BASE64) return Math.floor(((text.length - (text.endsWith("==") ? 2 : text.endsWith("=") ? 1 : 0)) * 3) / 4);
  return encoding === UTF16 ? 2 * text.length : encoding === HEX ? text.length >>> 1 : text.length;
}

function fromString(text, encoding) {
  const most = 3 * text.length;
  if (most < Buffer.poolSize >>> 1) {
    reserve(most);
    return takeFromPool(native.write(pool, text, poolUsed, poolUsed + most, encoding));
  }
  const bytes = new Bytes(encodedLength(text, encoding));
  const size = native.write(bytes, text, 0, bytes.length, encoding);
  return size === bytes.length ? bytes : bytes.subarray(0, size);
}

function fromElements(elements) {
  const bytes = allocate(elements.length > 0 ? Math.trunc(elements.length) : 0);
  if (bytes.length > 0) bytes.set(elements);
  return bytes;
}

const outOfBounds = (name) => errors().codedError(RangeError, "ERR_BUFFER_OUT_OF_BOUNDS", `"${name}" is outside of buffer bounds`);

/** @returns {any} */
function from(value, encodingOrOffset, length) {
  if (typeof value === "string") return fromString(value, typeof encodingOrOffset === "string" && encodingOrOffset ? encodingOf(encodingOrOffset) : UTF8);
  if (value instanceof ArrayBuffer) {
    const offset = +encodingOrOffset || 0;
    if (offset > value.byteLength) throw outOfBounds("offset");
    if (length > value.byteLength - offset) throw outOfBounds("length");
    return new Bytes(value, offset, length === undefined ? undefined : Math.max(+length || 0, 0));
  }
  if (typeof value === "object" && value !== null) {
    const inner = value.valueOf?.() ?? value;
    if (inner !== value && (typeof inner === "string" || typeof inner === "object")) return from(inner, encodingOrOffset, length);
    if (value.length !== undefined || value.buffer instanceof ArrayBuffer) return fromElements(value);
    if (value.type === "Buffer" && Array.isArray(value.data)) return fromElements(value.data);
    const text = value[Symbol.toPrimitive]?.("string");
    if (typeof text === "string") return from(text, encodingOrOffset);
  }
  throw errors().invalidType("first argument", "of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object", value);
}

function find(buffer, wanted, given, name, isForward) {
  if (typeof given === "string") return find(buffer, wanted, undefined, given, isForward);
  let start = Number.isNaN(+given) ? (isForward ? 0 : buffer.length) : Math.trunc(given);
  if (start < 0) start += buffer.length;
  if (start < 0 && !isForward) return -1;
  start = Math.min(Math.max(start, 0), buffer.length);
  if (typeof wanted === "number") return native.findByte(buffer, wanted & 255, start, isForward);
  if (typeof wanted !== "string" && !(wanted instanceof Uint8Array)) {
    throw errors().invalidType("value", "one of type number or string or an instance of Buffer or Uint8Array", wanted);
  }
  const encoding = encodingOf(name);
  return native.find(buffer, typeof wanted === "string" ? fromString(wanted, encoding) : wanted, start, isForward, encoding === UTF16 ? 2 : 1);
}

function clampIndex(given, length, fallback) {
  const index = given === undefined ? fallback : Math.trunc(given) || 0;
  return index < 0 ? Math.max(index + length, 0) : Math.min(index, length);
}

function swapper(size) {
  return function () {
    if (this.length % size !== 0) throw errors().plainError(RangeError, "ERR_INVALID_BUFFER_SIZE", `Buffer size must be a multiple of ${8 * size}-bits`);
    for (let i = 0; i < this.length; i += size) {
      for (let low = i, high = i + size - 1; low < high; low++, high--) [this[low], this[high]] = [this[high], this[low]];
    }
    return this;
  };
}

Object.assign(Buffer, {
  poolSize: 65536,
  from,
  of: (...elements) => fromElements(elements),
  alloc: (size, fill, encoding) => (fill === undefined ? new Bytes(checkSize(size)) : Buffer.alloc(size).fill(fill, 0, size, encoding)),
  allocUnsafe: (size) => allocate(checkSize(size)),
  allocUnsafeSlow: (size) => new Bytes(checkSize(size)),
  copyBytesFrom: (view, offset = 0, length = Infinity) => fromElements(checkView(view.subarray(offset, offset + length), "view")),
  isBuffer: (value) => value instanceof Buffer,
  isEncoding: (name) => typeof name === "string" && findEncoding(name) !== undefined,
  compare: (first, second) => native.compare(checkBytes(first, "buf1"), checkBytes(second, "buf2")),
  byteLength(value, encoding) {
    if (typeof value === "string") return encodedLength(value, findEncoding(encoding) ?? UTF8);
    if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return value.byteLength;
    throw errors().invalidType("string", "of type string or an instance of Buffer or ArrayBuffer", value);
  },
  concat(list, length) {
    if (!Array.isArray(list)) throw errors().invalidType("list", "an instance of Array", list);
    let total = 0;
    for (let i = 0; i < list.length; i++) total += (list[i] instanceof Uint8Array ? list[i] : checkBytes(list[i], `list[${i}]`)).length;
    const joined = allocate(length === undefined || list.length === 0 ? total : checkInteger(length, "length", 0));
    let size = 0;
    for (const part of list) {
      const fitting = size + part.length <= joined.length ? part : part.subarray(0, joined.length - size);
      joined.set(fitting, size);
      size += fitting.length;
    }
    return joined;
  },
});

Object.assign(Bytes.prototype, require("internal/buffer/numbers"), {
  toString(encoding, start, end) {
    if (start === undefined && end === undefined) return native.readAll(this, encodingOf(encoding));
    return native.read(this, start > 0 ? +start : 0, end === undefined || end > this.length ? this.length : end > 0 ? +end : 0, encodingOf(encoding));
  },
  write(text, offset = 0, length = this.length, encoding = undefined) {
    if (typeof offset === "string") return this.write(text, 0, this.length, offset);
    if (typeof length === "string") return this.write(text, offset, this.length, length);
    const end = checkInteger(offset, "offset", 0, this.length) + checkInteger(length, "length", 0, this.length);
    return native.write(this, checkString(text, "argument"), offset, end, encodingOf(encoding || undefined));
  },
  subarray(start, end) {
    const first = clampIndex(start, this.length, 0);
    return new Bytes(this.buffer, this.byteOffset + first, Math.max(clampIndex(end, this.length, this.length) - first, 0));
  },
  slice(start, end) {
    return this.subarray(start, end);
  },
  copy(target, targetStart = 0, sourceStart = 0, sourceEnd = this.length) {
    if (targetStart < 0) throw errors().outOfRange("targetStart", ">= 0", targetStart);
    if (sourceStart < 0 || sourceStart > this.length) throw errors().outOfRange("sourceStart", `>= 0 && <= ${this.length}`, sourceStart);
    if (sourceEnd < 0) throw errors().outOfRange("sourceEnd", ">= 0", sourceEnd);
    return native.copy(this, +sourceStart, Math.min(sourceEnd, this.length), checkView(target, "target"), +targetStart);
  },
  fill(value, offset = 0, end = this.length, encoding = undefined) {
    if (typeof offset === "string") return this.fill(value, 0, this.length, offset);
    if (typeof end === "string") return this.fill(value, offset, this.length, end);
    const range = new Uint8Array(this.buffer, this.byteOffset, checkInteger(end, "end", 0, this.length)).subarray(checkInteger(offset, "offset", 0));
    if (value === "" || (typeof value !== "string" && !ArrayBuffer.isView(value))) {
      range.fill(value & 255);
      return this;
    }
    const pattern = typeof value === "string" ? from(value, encoding) : checkView(value, "value");
    if (pattern.length === 0 && range.length > 0) throw errors().invalidValue("value", value);
    for (let size = native.copy(pattern, 0, pattern.length, range, 0); size < range.length; size *= 2) range.copyWithin(size, 0, size);
    return this;
  },
  equals(other) {
    return checkBytes(other, "otherBuffer").length === this.length && native.compare(this, other) === 0;
  },
  compare(target, ...ranges) {
    checkBytes(target, "target");
    return ranges.length === 0 ? native.compare(this, target) : native.compare(this.subarray(ranges[2], ranges[3]), target.subarray(ranges[0], ranges[1]));
  },
  indexOf(value, start, encoding) {
    return find(this, value, start, encoding, true);
  },
  lastIndexOf(value, start, encoding) {
    return find(this, value, start, encoding, false);
  },
  includes(value, start, encoding) {
    return find(this, value, start, encoding, true) >= 0;
  },
  toJSON() {
    return { type: "Buffer", data: Array.from(this) };
  },
  [INSPECT]() {
    const hidden = this.length - module.exports.INSPECT_MAX_BYTES;
    const shown = this.toString("hex", 0, module.exports.INSPECT_MAX_BYTES).replace(/..(?!$)/g, "$& ");
    return `<Buffer ${shown}${hidden > 0 ? ` ... ${hidden} more byte${hidden > 1 ? "s" : ""}` : ""}>`;
  },
  swap16: swapper(2), swap32: swapper(4), swap64: swapper(8),
});
Object.assign(Bytes.prototype, { toLocaleString: Bytes.prototype.toString, inspect: Bytes.prototype[INSPECT] });
NAMES.forEach((name, encoding) => {
  const stem = encoding === UTF16 ? "ucs2" : name;
  Bytes.prototype[stem + "Slice"] = function (start = 0, end = this.length) {
    return native.read(this, start, end, encoding);
  };
  Bytes.prototype[stem + "Write"] = function (text, offset = 0, length = this.length) {
    return native.write(this, text, offset, offset + length, encoding);
  };
});

const invalidCharacter = (message) => new (require("internal/web/dom_exception").DOMException)(message, "InvalidCharacterError");

function btoa(data) {
  if (/[\u0100-\uffff]/.test(`${data}`)) throw invalidCharacter("Invalid character");
  return from(`${data}`, "latin1").toString("base64");
}

function atob(data) {
  let digits = `${data}`.replace(/[\t\n\f\r ]/g, "");
  if (digits.length % 4 === 0 && digits.endsWith("=")) digits = digits.slice(0, digits.endsWith("==") ? -2 : -1);
  if (/[^A-Za-z0-9+/]/.test(digits)) throw invalidCharacter("Invalid character");
  if (digits.length % 4 === 1) throw invalidCharacter("The string to be decoded is not correctly encoded.");
  return from(digits, "base64").toString("latin1");
}

module.exports = {
  Buffer, atob, btoa, kMaxLength, kStringMaxLength,
  isAscii: (bytes) => native.isAscii(bytes), isUtf8: (bytes) => native.isUtf8(bytes),
  constants: { MAX_LENGTH: kMaxLength, MAX_STRING_LENGTH: kStringMaxLength }, INSPECT_MAX_BYTES: 50,
};
defineAbsent(module.exports, "buffer", "resolveObjectURL transcode");
defineLazily(module.exports, { Blob: () => require("internal/web/blob").Blob, File: () => require("internal/web/blob").File });
