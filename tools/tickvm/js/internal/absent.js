// Stands in for what Node has and this command lacks. Packages often import such a thing and never
// use it, so only its use fails, with an error that names it.
"use strict";

const { defineLazily } = require("internal/define");
const { unavailable } = require("internal/errors");

// It can be kept, extended, bound and promisified. It cannot be called or constructed.
function standIn(name) {
  const refuse = function () {
    throw unavailable(name);
  };
  return Object.defineProperty(refuse, "name", { value: name.slice(name.lastIndexOf(".") + 1) });
}

// Objects that hold only functions in Node.
const NAMESPACES = new Set(["promises", "ucs2", "console", "Network", "NetworkResources", "DOMStorage", "promiseHooks", "mock", "snapshot", "assert"]);
// Objects that hold data. A stand-in would pass for an answer, so reading an entry fails at once.
const RECORDS = new Set(["constants", "globalAgent", "rootCertificates"]);

function memberStandIn(name, member) {
  if (!NAMESPACES.has(member) && !RECORDS.has(member)) return standIn(name);
  const entryOf = (key) => (RECORDS.has(member) ? standIn(`${name}.${key}`)() : standIn(`${name}.${key}`));
  const get = (_, key) => (typeof key === "string" ? entryOf(key) : undefined);
  return new Proxy({}, RECORDS.has(member) ? { get, has: standIn(name), ownKeys: standIn(name) } : { get });
}

// What is true of a process that can start no other.
const FACTS = {
  cluster: { isPrimary: true, isMaster: true, isWorker: false, workers: {}, settings: {} },
  domain: { active: null },
  v8: { startupSnapshot: { isBuildingSnapshot: () => false } },
};

const modules = new Map();

function absentModule(name) {
  if (!modules.has(name)) {
    const exports = name === "test" ? standIn("node:test") : {};
    for (const key of require("internal/absent_names")[name]?.split(/\s+/) ?? []) {
      defineLazily(exports, { [key]: () => memberStandIn(`node:${name}.${key}`, key) });
    }
    Object.assign(exports, require("internal/absent_data")[name]?.());
    modules.set(name, Object.assign(exports, name === "stream/web" ? require("internal/web/streams") : FACTS[name]));
  }
  return modules.get(name);
}

module.exports = { absentModule, standIn };
