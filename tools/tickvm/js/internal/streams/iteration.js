// Between readable streams and iterators.
"use strict";

const Readable = require("internal/streams/readable");
const { finished } = require("internal/streams/finished");

async function* iterate(stream, options) {
  let wake = () => {};
  let outcome;
  const onReadable = () => wake();
  stream.on("readable", onReadable);
  const stopWatching = finished(stream, { writable: false }, (error) => {
    outcome = { error };
    wake();
  });
  try {
    for (;;) {
      const chunk = stream.destroyed ? null : stream.read();
      if (chunk !== null) yield chunk;
      else if (outcome?.error) throw outcome.error;
      else if (outcome) return;
      else await new Promise((resolve) => (wake = () => resolve(undefined)));
    }
  } finally {
    if (!outcome && options?.destroyOnReturn !== false) {
      stream.destroy();
    } else {
      stream.off("readable", onReadable);
      stopWatching();
    }
  }
}

function from(given, options) {
  const iterable = typeof given === "string" || given instanceof require("buffer").Buffer ? [given] : given;
  const isAsync = Boolean(iterable?.[Symbol.asyncIterator]);
  if (!isAsync && !iterable?.[Symbol.iterator]) throw require("internal/errors").invalidType("iterable", "an instance of Iterable", given);
  const iterator = iterable[isAsync ? Symbol.asyncIterator : Symbol.iterator]();
  let isPulling = false;
  async function pull() {
    isPulling = true;
    for (let wantsMore = true; wantsMore; ) {
      const { value, done } = isAsync ? await iterator.next() : iterator.next();
      const chunk = done ? null : typeof value?.then === "function" ? await value : value;
      if (chunk === null && !done) throw require("internal/streams/base").fail(TypeError, "ERR_STREAM_NULL_VALUES", "May not write null values to stream");
      wantsMore = stream.push(chunk);
    }
    isPulling = false;
  }
  const stream = new Readable({
    objectMode: true, highWaterMark: 1, ...options,
    read: () => isPulling || pull().catch((error) => stream.destroy(error)),
    destroy: (error, done) => void (async () => iterator.return?.())().then(() => done(error), done),
  });
  return stream;
}

const asStream = (generate) => (...args) => from(generate(...args));

const operators = {
  map: asStream(async function* (stream, change) {
    for await (const chunk of stream) yield change(chunk);
  }),
  filter: asStream(async function* (stream, test) {
    for await (const chunk of stream) if (await test(chunk)) yield chunk;
  }),
  flatMap: asStream(async function* (stream, expand) {
    for await (const chunk of stream) yield* await expand(chunk);
  }),
  drop: (stream, count) => operators.filter(stream, () => count-- <= 0),
  take: asStream(async function* (stream, count) {
    for await (const chunk of stream) {
      if (count-- > 0) yield chunk;
      if (count <= 0) return;
    }
  }),
  async forEach(stream, visit) {
    for await (const chunk of stream) await visit(chunk);
  },
  toArray: (stream) => Array.fromAsync(stream),
  async reduce(stream, combine, ...result) {
    for await (const chunk of stream) result[0] = result.length > 0 ? await combine(result[0], chunk) : chunk;
    return result[0];
  },
  find: async (stream, test) => (await operators.toArray(operators.take(operators.filter(stream, test), 1)))[0],
  some: async (stream, test) => (await operators.find(stream, test)) !== undefined,
  every: async (stream, test) => !(await operators.some(stream, async (chunk) => !(await test(chunk)))),
};

module.exports = { from, iterate, operators };
