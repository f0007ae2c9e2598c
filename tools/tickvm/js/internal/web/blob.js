// Blob and File.
"use strict";

const { Buffer } = require("buffer");
const { defineWebInterface, inspectAs } = require("internal/define");
const { checkView } = require("internal/validate");

class Blob {
  #bytes;
  #type;

  constructor(parts = [], options = undefined) {
    this.#bytes = Buffer.concat(Array.from(parts, (part) => {
      if (part instanceof Blob) return part.#bytes;
      if (part instanceof ArrayBuffer) return new Uint8Array(part);
      return ArrayBuffer.isView(part) ? checkView(part, "part") : Buffer.from(`${part}`);
    }));
    const type = `${options?.type ?? ""}`;
    this.#type = /^[ -~]*$/.test(type) ? type.toLowerCase() : "";
  }

  get size() {
    return this.#bytes.length;
  }

  get type() {
    return this.#type;
  }

  slice(start, end, type) {
    return new Blob([this.#bytes.subarray(start, end)], { type });
  }

  async bytes() {
    return new Uint8Array(this.#bytes);
  }

  async arrayBuffer() {
    return new Uint8Array(this.#bytes).buffer;
  }

  async text() {
    return new (require("internal/web/encoding").TextDecoder)().decode(this.#bytes);
  }

  stream() {
    return require("internal/web/streams").ReadableStream.from(this.size > 0 ? [new Uint8Array(this.#bytes)] : []);
  }
}

class File extends Blob {
  #name;
  #lastModified;

  constructor(parts, name, options = undefined) {
    super(parts, options);
    this.#name = `${name}`.toWellFormed();
    this.#lastModified = Number(options?.lastModified ?? Date.now());
  }

  get name() {
    return this.#name;
  }

  get lastModified() {
    return this.#lastModified;
  }
}

[Blob, File].forEach(defineWebInterface);
inspectAs(Blob, ["size", "type"]);
inspectAs(File, ["size", "type", "name", "lastModified"]);

module.exports = { Blob, File };
