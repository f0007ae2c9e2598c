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

// The hottest methods. The JIT inlines no call and folds no captured variable, so each size and
// order is written out, and makes no call in the usual case.
function integerMethods(isSigned) {
  const [min8, min16, min32] = isSigned ? [-0x80, -0x8000, -0x80000000] : [0, 0, 0];
  const [max8, max16, max32] = isSigned ? [0x7f, 0x7fff, 0x7fffffff] : [0xff, 0xffff, 0xffffffff];
  return {
    readInt8(offset = 0) {
      if ((offset | 0) !== offset || offset < 0 || offset + 1 > this.length) checkOffset(this, offset, 1);
      const bits = this[offset];
      return isSigned ? (bits << 24) >> 24 : bits;
    },
    writeInt8(given, offset = 0) {
      const value = +given;
      if (value < min8 || value > max8) checkRange(value, min8, max8);
      if ((offset | 0) !== offset || offset < 0 || offset + 1 > this.length) checkOffset(this, offset, 1);
      this[offset] = value;
      return offset + 1;
    },
    readInt16LE(offset = 0) {
      if ((offset | 0) !== offset || offset < 0 || offset + 2 > this.length) checkOffset(this, offset, 2);
      const bits = this[offset] | (this[offset + 1] << 8);
      return isSigned ? (bits << 16) >> 16 : bits;
    },
    writeInt16LE(given, offset = 0) {
      const value = +given;
      if (value < min16 || value > max16) checkRange(value, min16, max16);
      if ((offset | 0) !== offset || offset < 0 || offset + 2 > this.length) checkOffset(this, offset, 2);
      this[offset] = value;
      this[offset + 1] = value >> 8;
      return offset + 2;
    },
    readInt16BE(offset = 0) {
      if ((offset | 0) !== offset || offset < 0 || offset + 2 > this.length) checkOffset(this, offset, 2);
      const bits = this[offset + 1] | (this[offset] << 8);
      return isSigned ? (bits << 16) >> 16 : bits;
    },
    writeInt16BE(given, offset = 0) {
      const value = +given;
      if (value < min16 || value > max16) checkRange(value, min16, max16);
      if ((offset | 0) !== offset || offset < 0 || offset + 2 > this.length) checkOffset(this, offset, 2);
      this[offset + 1] = value;
      this[offset] = value >> 8;
      return offset + 2;
    },
    readInt32LE(offset = 0) {
      if ((offset | 0) !== offset || offset < 0 || offset + 4 > this.length) checkOffset(this, offset, 4);
      const bits = this[offset] | (this[offset + 1] << 8) | (this[offset + 2] << 16) | (this[offset + 3] << 24);
      return isSigned ? bits : bits >>> 0;
    },
    writeInt32LE(given, offset = 0) {
      const value = +given;
      if (value < min32 || value > max32) checkRange(value, min32, max32);
      if ((offset | 0) !== offset || offset < 0 || offset + 4 > this.length) checkOffset(this, offset, 4);
      this[offset] = value;
      this[offset + 1] = value >> 8;
      this[offset + 2] = value >> 16;
      this[offset + 3] = value >> 24;
      return offset + 4;
    },
    readInt32BE(offset = 0) {
      if ((offset | 0) !== offset || offset < 0 || offset + 4 > this.length) checkOffset(this, offset, 4);
      const bits = this[offset + 3] | (this[offset + 2] << 8) | (this[offset + 1] << 16) | (this[offset] << 24);
      return isSigned ? bits : bits >>> 0;
    },
    writeInt32BE(given, offset = 0) {
      const value = +given;
      if (value < min32 || value > max32) checkRange(value, min32, max32);
      if ((offset | 0) !== offset || offset < 0 || offset + 4 > this.length) checkOffset(this, offset, 4);
      this[offset + 3] = value;
      this[offset + 2] = value >> 8;
      this[offset + 1] = value >> 16;
      this[offset] = value >> 24;
      return offset + 4;
    },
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

const methods = integerMethods(true);
for (const [signedName, method] of Object.entries(integerMethods(false))) {
  const name = signedName.replace("Int", "UInt");
  methods[name] = Object.defineProperty(method, "name", { value: name });
}
for (const order of ["LE", "BE"]) {
  for (const isSigned of [false, true]) addAnySize(methods, order, isSigned);
  addWide(methods, order, "Float", new Float32Array(1));
  addWide(methods, order, "Double", new Float64Array(1));
  addWide(methods, order, "BigInt64", new BigInt64Array(1), -(2n ** 63n), 2n ** 63n - 1n);
  addWide(methods, order, "BigUInt64", new BigUint64Array(1), 0n, 2n ** 64n - 1n);
}
for (const name of Object.keys(methods)) methods[name.replace("UInt", "Uint")] = methods[name];

module.exports = methods;
