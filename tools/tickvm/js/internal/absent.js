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

// The members that are tables in Node. Reading an entry of one gives a stand-in for that entry.
const TABLES = new Set(["constants", "promises", "globalAgent", "ucs2"]);
// In these tables a stand-in would pass for an answer, so reading an entry fails at once.
const LOOKUPS = new Set(["STATUS_CODES", "METHODS", "rootCertificates"]);

function memberStandIn(name, member) {
  if (LOOKUPS.has(member)) return new Proxy({}, { get: standIn(name), has: standIn(name), ownKeys: standIn(name) });
  if (!TABLES.has(member)) return standIn(name);
  return new Proxy({}, { get: (_, key) => (typeof key === "string" ? standIn(`${name}.${key}`) : undefined) });
}

// What is true of a process that can start no other.
const FACTS = {
  cluster: { isPrimary: true, isMaster: true, isWorker: false },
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
    modules.set(name, Object.assign(exports, name === "stream/web" ? require("internal/web/streams") : FACTS[name]));
  }
  return modules.get(name);
}

module.exports = { absentModule, standIn };
