// Buffer's methods that read and write numbers.
"use strict";

const { checkInteger, checkNumber } = require("internal/validate");
const errors = () => require("internal/errors");

function refuseOffset(offset, last) {
  if (!Number.isInteger(checkNumber(offset, "offset"))) throw errors().outOfRange("offset", "an integer", offset);
  if (last >= 0) throw errors().outOfRange("offset", `>= 0 and <= ${last}`, offset);
  throw errors().codedError(RangeError, "ERR_BUFFER_OUT_OF_BOUNDS", "Attempt to access memory outside buffer bounds");
}

function checkOffset(buffer, offset, size) {
  if (typeof offset !== "number" || buffer[offset] === undefined || buffer[offset + size - 1] === undefined) {
    refuseOffset(offset, buffer.length - size);
  }
}

function checkRange(value, min, max, suffix = "") {
  if (value < min || value > max) throw errors().outOfRange("value", `>= ${min}${suffix} and <= ${max}${suffix}`, value);
}

// `first` is where the lowest byte is, and `step` leads to the next. These are the hottest methods,
// so they make no call in the usual case.
function addIntegers(methods, order, size, isSigned) {
  const [first, step] = order === "BE" ? [size - 1, -1] : [0, 1];
  const name = `${isSigned ? "" : "U"}Int${8 * size}${order}`;
  const [min, max] = isSigned ? [-(2 ** (8 * size - 1)), 2 ** (8 * size - 1) - 1] : [0, 2 ** (8 * size) - 1];
  const unused = 32 - 8 * size;
  methods["read" + name] = function (offset = 0) {
    if (!((offset | 0) === offset && offset >= 0 && offset + size <= this.length)) checkOffset(this, offset, size);
    const at = offset + first;
    let bits = this[at];
    if (size > 1) bits |= this[at + step] << 8;
    if (size > 2) bits |= (this[at + 2 * step] << 16) | (this[at + 3 * step] << 24);
    return isSigned ? (bits << unused) >> unused : bits >>> 0;
  };
  methods["write" + name] = function (given, offset = 0) {
    const value = +given;
    if (value < min || value > max) checkRange(value, min, max);
    if (!((offset | 0) === offset && offset >= 0 && offset + size <= this.length)) checkOffset(this, offset, size);
    const at = offset + first;
    this[at] = value;
    if (size > 1) this[at + step] = value >> 8;
    if (size > 2) {
      this[at + 2 * step] = value >> 16;
      this[at + 3 * step] = value >> 24;
    }
    return offset + size;
  };
}

// Goes through a typed array of one element. Both supported CPUs are little-endian.
function addWide(methods, order, name, cell, min, max) {
  const bytes = new Uint8Array(cell.buffer);
  const size = bytes.length;
  const flip = order === "BE" ? size - 1 : 0;
  methods[`read${name}${order}`] = function (offset = 0) {
    checkOffset(this, offset, size);
    for (let i = 0; i < size; i++) bytes[i ^ flip] = this[offset + i];
    return cell[0];
  };
  methods[`write${name}${order}`] = function (value, offset = 0) {
    if (min !== undefined) checkRange(value, min, max, "n");
    checkOffset(this, offset, size);
    cell[0] = value;
    for (let i = 0; i < size; i++) this[offset + i] = bytes[i ^ flip];
    return offset + size;
  };
}

function addAnySize(methods, order, isSigned) {
  const name = `${isSigned ? "" : "U"}Int${order}`;
  const placeOf = (i, size) => (order === "BE" ? size - 1 - i : i);
  methods["read" + name] = function (offset, size) {
    checkOffset(this, offset, checkInteger(size, "byteLength", 1, 6));
    let value = 0;
    for (let i = size - 1; i >= 0; i--) value = value * 256 + this[offset + placeOf(i, size)];
    return isSigned && value >= 256 ** size / 2 ? value - 256 ** size : value;
  };
  methods["write" + name] = function (value, offset, size) {
    const span = 256 ** checkInteger(size, "byteLength", 1, 6);
    checkRange(+value, isSigned ? -span / 2 : 0, (isSigned ? span / 2 : span) - 1);
    checkOffset(this, offset, size);
    for (let i = 0; i < size; i++) this[offset + placeOf(i, size)] = Math.floor(Math.trunc(value) / 256 ** i);
    return offset + size;
  };
}

const methods = {};
for (const isSigned of [false, true]) addIntegers(methods, "", 1, isSigned);
for (const order of ["LE", "BE"]) {
  for (const isSigned of [false, true]) {
    for (const size of [2, 4]) addIntegers(methods, order, size, isSigned);
    addAnySize(methods, order, isSigned);
  }
  addWide(methods, order, "Float", new Float32Array(1));
  addWide(methods, order, "Double", new Float64Array(1));
  addWide(methods, order, "BigInt64", new BigInt64Array(1), -(2n ** 63n), 2n ** 63n - 1n);
  addWide(methods, order, "BigUInt64", new BigUint64Array(1), 0n, 2n ** 64n - 1n);
}
for (const name of Object.keys(methods)) methods[name.replace("UInt", "Uint")] = methods[name];

module.exports = methods;
