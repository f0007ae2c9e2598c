// node:stream/promises
"use strict";

const { finished, isStream, runPipeline } = require("internal/streams/finished");

const settling = (start) => new Promise((resolve, reject) => start((error, value) => (error ? reject(error) : resolve(value))));

module.exports = {
  finished: (stream, options) => settling((done) => finished(stream, options ?? {}, done)),
  pipeline(...stages) {
    const last = stages.at(-1);
    const hasOptions = typeof last === "object" && !isStream(last) && !last[Symbol.iterator] && !last[Symbol.asyncIterator];
    const options = hasOptions ? stages.pop() : {};
    return settling((done) => runPipeline(stages, options, done));
  },
};
