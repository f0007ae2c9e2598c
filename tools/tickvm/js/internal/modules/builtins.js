// The names of Node's built-in modules, and what each stands for here.
"use strict";

const PRESENT = `assert assert/strict async_hooks buffer console constants crypto diagnostics_channel events fs
  fs/promises module os path path/posix path/win32 perf_hooks process querystring readline stream
  stream/consumers stream/promises string_decoder sys timers timers/promises tty url util util/types v8 vm
  worker_threads`.split(/\s+/);
const ABSENT = `_http_agent _http_client _http_common _http_incoming _http_outgoing _http_server _tls_common _tls_wrap
  child_process cluster dgram dns dns/promises domain http http2 https inspector inspector/promises net punycode repl
  readline/promises stream/web tls trace_events wasi zlib`.split(/\s+/);
// A package may have one of these names, so they need their prefix.
const PREFIXED = ["node:sea", "node:sqlite", "node:test", "node:test/reporters"];

const builtinModules = [...[...PRESENT, ...ABSENT].sort(), ...PREFIXED];
const present = new Set(PRESENT);
const requests = new Set([...builtinModules, ...[...PRESENT, ...ABSENT].map((name) => "node:" + name)]);

const isBuiltin = (request) => requests.has(request);

function loadBuiltin(request) {
  if (!isBuiltin(request)) {
    throw require("internal/errors").codedError(Error, "ERR_UNKNOWN_BUILTIN_MODULE", `No such built-in module: ${request}`);
  }
  const name = request.startsWith("node:") ? request.slice(5) : request;
  return present.has(name) ? require(name) : require("internal/absent").absentModule(name);
}

// Code that is given with -e can name a module without loading it.
function exposeAsGlobals() {
  const { defineVisible } = require("internal/define");
  for (const name of [...PRESENT, ...ABSENT]) {
    if (name.includes("/") || name.startsWith("_") || name === "module" || (name in globalThis && name !== "crypto")) continue;
    const set = (value) => void defineVisible(globalThis, name, value);
    Object.defineProperty(globalThis, name, { configurable: true, get: () => loadBuiltin(name), set });
  }
}

module.exports = { builtinModules, exposeAsGlobals, isBuiltin, loadBuiltin };
