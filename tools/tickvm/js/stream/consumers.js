// node:stream/consumers
"use strict";

const { Buffer } = require("buffer");

const buffer = async (stream) => Buffer.concat((await Array.fromAsync(stream)).map((chunk) => Buffer.from(chunk)));
const bytes = async (stream) => new Uint8Array(await buffer(stream));
const text = async (stream) => new (require("internal/web/encoding").TextDecoder)().decode(await buffer(stream));

module.exports = {
  buffer, bytes, text,
  arrayBuffer: async (stream) => (await bytes(stream)).buffer,
  json: async (stream) => JSON.parse(await text(stream)),
};
