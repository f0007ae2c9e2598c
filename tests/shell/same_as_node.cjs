// Runs each script under node/ and requires the output that Node 26 gives, which is kept beside it.
//
//   node tests/shell/same_as_node.cjs TICKVM [FLAG...]
//   NODE_26 tests/shell/same_as_node.cjs --record       after changing a script
"use strict";
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const test = require("node:test");

const [command, ...flags] = process.argv.slice(2);
const folder = path.join(__dirname, "node");
const scripts = [...fs.readdirSync(folder).filter((name) => /\.m?js$/.test(name)), "modules/main.mjs"];

for (const name of scripts) {
  const script = path.join(folder, name);
  const expected = script.replace(/\.m?js$/, ".expected");
  if (command === "--record") {
    assert.match(process.version, /^v26\./);
    fs.writeFileSync(expected, execFileSync(process.execPath, ["--no-warnings", script]));
  } else {
    test(name, () => assert.equal(execFileSync(command, [...flags, script], { encoding: "utf8" }), fs.readFileSync(expected, "utf8")));
  }
}
