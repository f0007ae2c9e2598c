// node:crypto: its hashes and random values.
"use strict";

const native = binding("hashes");
const { Buffer } = require("buffer");
const { crypto: webcrypto } = require("internal/web/crypto");
const { defineAbsent } = require("internal/define");
const { checkInteger, checkString, checkStringOrView, checkView } = require("internal/validate");
const errors = () => require("internal/errors");

const toBytes = (data, name, encoding) => (typeof checkStringOrView(data, name) === "string" ? Buffer.from(data, encoding) : checkView(data, name));
const encoded = (bytes, encoding) => (encoding && encoding !== "buffer" ? bytes.toString(encoding) : bytes);
const algorithms = new Map();

function algorithmOf(name) {
  if (!algorithms.has(name)) algorithms.set(name, native.describe(checkString(name, "algorithm")));
  if (algorithms.get(name) === undefined) throw new Error("Digest method not supported");
  return algorithms.get(name);
}

class Hash {
  #name;
  #size;
  #state;

  constructor(name, options, state = undefined) {
    const { size, isExtendable } = algorithmOf(name);
    this.#name = name;
    this.#size = isExtendable ? options?.outputLength ?? size : size;
    this.#state = state ?? native.start(name);
  }

  #open() {
    if (this.#state === null) throw errors().codedError(Error, "ERR_CRYPTO_HASH_FINALIZED", "Digest already called");
    return this.#state;
  }

  update(data, encoding) {
    native.update(this.#open(), typeof data === "string" && !encoding ? data : toBytes(data, "data", encoding));
    return this;
  }

  copy(options) {
    return new Hash(this.#name, options, native.copy(this.#open()));
  }

  digest(encoding) {
    const bytes = Buffer.allocUnsafe(this.#size);
    native.finish(this.#open(), bytes, algorithmOf(this.#name).isExtendable);
    this.#state = null;
    return encoded(bytes, encoding);
  }
}

// Only a secret key, which is what HMAC takes.
class KeyObject {
  #bytes;

  constructor(bytes) {
    this.#bytes = Buffer.from(bytes);
  }

  get type() {
    return "secret";
  }

  get symmetricKeySize() {
    return this.#bytes.length;
  }

  export(options) {
    return options?.format === "jwk" ? { kty: "oct", k: this.#bytes.toString("base64url") } : Buffer.from(this.#bytes);
  }
}

// RFC 2104.
class Hmac {
  #inner;
  #outer;

  constructor(name, key) {
    const { blockSize } = algorithmOf(name);
    const given = key instanceof KeyObject ? key.export() : toBytes(key, "key");
    const block = new Uint8Array(blockSize);
    block.set(given.length > blockSize ? new Hash(name).update(given).digest() : given);
    this.#inner = new Hash(name).update(block.map((byte) => byte ^ 0x36));
    this.#outer = new Hash(name).update(block.map((byte) => byte ^ 0x5c));
  }

  update(data, encoding) {
    this.#inner.update(data, encoding);
    return this;
  }

  digest(encoding) {
    return this.#outer.update(this.#inner.digest()).digest(encoding);
  }
}

function randomFillSync(buffer, offset = 0, size = undefined) {
  const bytes = buffer instanceof ArrayBuffer ? new Uint8Array(buffer) : checkView(buffer, "buf");
  const unit = buffer.BYTES_PER_ELEMENT ?? 1;
  const start = checkInteger(offset * unit, "offset", 0, bytes.length);
  native.fillRandomly(bytes.subarray(start, size === undefined ? undefined : start + checkInteger(size * unit, "size", 0, bytes.length - start)));
  return buffer;
}

function randomInt(...bounds) {
  const [min, max] = bounds.length === 1 ? [0, bounds[0]] : bounds;
  const range = checkInteger(checkInteger(max, "max") - checkInteger(min, "min"), "max - min", 1, 2 ** 48 - 1);
  // A draw past the last whole multiple of the range would favour small results.
  for (;;) {
    const draw = randomFillSync(Buffer.allocUnsafe(6)).readUIntBE(0, 6);
    if (draw < 2 ** 48 - (2 ** 48 % range)) return min + (draw % range);
  }
}

const withOptionalCallback = (make) => (...args) => {
  if (typeof args.at(-1) !== "function") return make(...args);
  return void require("internal/loop").post(args.pop().bind(undefined, null, make(...args)));
};

function timingSafeEqual(first, second) {
  const [a, b] = [checkView(first, "buf1"), checkView(second, "buf2")];
  if (a.length !== b.length) throw errors().plainError(RangeError, "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", "Input buffers must have the same byte length");
  return a.reduce((difference, byte, i) => difference | (byte ^ b[i]), 0) === 0;
}

const KNOWN_HASHES = "blake2b512 blake2s256 md5 ripemd160 sha1 sha224 sha256 sha3-224 sha3-256 sha3-384 sha3-512 sha384 sha512 sha512-224 sha512-256 shake128 shake256 sm3";

module.exports = defineAbsent({
  Hash, Hmac, KeyObject, randomFillSync, timingSafeEqual, webcrypto, ...webcrypto,
  createHash: (name, options) => new Hash(name, options),
  createHmac: (name, key) => new Hmac(name, key),
  createSecretKey: (key, encoding) => new KeyObject(toBytes(key, "key", encoding)),
  hash: (name, data, encoding = "hex") => new Hash(name).update(data).digest(encoding),
  getHashes: () => KNOWN_HASHES.split(" ").filter((name) => native.describe(name)),
  getFips: () => 0,
  randomBytes: withOptionalCallback((size) => randomFillSync(Buffer.allocUnsafeSlow(size))),
  randomFill: withOptionalCallback(randomFillSync),
  randomInt: withOptionalCallback(randomInt),
}, "crypto", `constants createCipheriv createDecipheriv createDiffieHellman createECDH createPrivateKey createPublicKey
  createSign createVerify generateKey generateKeyPair generateKeyPairSync getCiphers getCurves hkdf hkdfSync pbkdf2 pbkdf2Sync
  privateDecrypt privateEncrypt publicDecrypt publicEncrypt scrypt scryptSync sign verify X509Certificate`);
