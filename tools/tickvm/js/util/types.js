// node:util/types
"use strict";

const { kindOf } = binding("types");

const KINDS = {
  ArgumentsObject: ["Arguments"], ArrayBuffer: ["ArrayBuffer"], AnyArrayBuffer: ["ArrayBuffer"], BigIntObject: ["BigInt"],
  BooleanObject: ["Boolean"], NumberObject: ["Number"], StringObject: ["String"], SymbolObject: ["Symbol"],
  BoxedPrimitive: ["BigInt", "Boolean", "Number", "String", "Symbol"], Date: ["Date"], GeneratorObject: ["Generator", "AsyncGenerator"],
  Map: ["Map"], MapIterator: ["Map Iterator"], Set: ["Set"], SetIterator: ["Set Iterator"], ModuleNamespaceObject: ["Module"],
  NativeError: ["Error"], Promise: ["Promise"], Proxy: ["Proxy"], RegExp: ["RegExp"], WeakMap: ["WeakMap"], WeakSet: ["WeakSet"],
  DataView: ["DataView"], TypedArray: ["TypedArray"], ArrayBufferView: ["DataView", "TypedArray"],
  // No value here is one of these.
  SharedArrayBuffer: [], External: [], CryptoKey: [],
};

/** @type {Record<string, (value: any) => boolean>} */
const types = {};
for (const [name, kinds] of Object.entries(KINDS)) types["is" + name] = (value) => kinds.includes(kindOf(value));

const typedArrayName = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag).get;
for (const name of "Uint8 Uint8Clamped Uint16 Uint32 Int8 Int16 Int32 Float16 Float32 Float64 BigInt64 BigUint64".split(" ")) {
  types[`is${name}Array`] = (value) => typedArrayName.call(value) === name + "Array";
}

types.isKeyObject = (value) => value instanceof require("crypto").KeyObject;

const tagOf = (value) => (typeof value === "function" ? value[Symbol.toStringTag] : undefined);
types.isAsyncFunction = (value) => ["AsyncFunction", "AsyncGeneratorFunction"].includes(tagOf(value));
types.isGeneratorFunction = (value) => ["GeneratorFunction", "AsyncGeneratorFunction"].includes(tagOf(value));

module.exports = types;
