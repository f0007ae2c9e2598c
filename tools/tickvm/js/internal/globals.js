// The small globals that belong to no module.
"use strict";

const { checkFunction, checkString } = require("internal/validate");

function queueMicrotask(callback) {
  binding("loop").enqueueJob(checkFunction(callback, "callback"));
}

const writeFile = (path, text) => require("fs").writeFileSync(checkString(path, "path"), checkString(text, "text"));

async function fetch() {
  throw require("internal/errors").unavailable("fetch");
}

class Navigator {
  get hardwareConcurrency() {
    return require("os").availableParallelism();
  }

  get language() {
    return globalThis.Intl?.DateTimeFormat().resolvedOptions().locale ?? "en-US";
  }

  get languages() {
    return [this.language];
  }

  get platform() {
    return `linux ${require("os").machine()}`;
  }

  get userAgent() {
    return `Node.js/${parseInt(require("process").versions.node)}`;
  }
}

const { readFile } = binding("shell");

module.exports = require("internal/define").defineAbsent({ fetch, navigator: new Navigator(), queueMicrotask, readFile, writeFile },
  "", "Headers Request Response FormData WritableStream TransformStream");
