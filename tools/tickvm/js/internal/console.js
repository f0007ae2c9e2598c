// The methods of a console. Plain text is printed without loading anything more.
"use strict";

const shell = binding("shell");
const formatter = () => require("internal/util/format");
const warn = (message) => require("process").emitWarning(message);

const printsAsItsString = (value) =>
  typeof value === "string" || typeof value === "boolean" || value === undefined || value === null ||
  (typeof value === "number" && !Object.is(value, -0));

function formatDuration(milliseconds) {
  if (milliseconds < 1000) return `${Number(milliseconds.toFixed(3))}ms`;
  if (milliseconds < 60000) return `${(milliseconds / 1000).toFixed(3)}s`;
  const clock = new Date(milliseconds).toISOString();
  const hours = Math.floor(milliseconds / 3600000);
  return hours > 0 ? `${hours}:${clock.slice(14, 23)} (h:mm:ss.mmm)` : `${Number(clock.slice(14, 16))}${clock.slice(16, 23)} (m:ss.mmm)`;
}

// Gives `self` its methods. `out` and `err` each have `write(text)` and `hasColors()`.
function addMethods(self, out, err, { inspectOptions = undefined, groupIndentation = 2 } = {}) {
  const counts = new Map();
  const timers = new Map();
  let margin = "";

  const optionsFor = (sink) => ({ colors: sink.hasColors(), ...inspectOptions });
  function format(sink, values) {
    const first = values[0];
    if (values.length === 1 && typeof first === "string") return first;
    const isPlain = values.every(printsAsItsString) && !(typeof first === "string" && first.includes("%"));
    if (isPlain && !inspectOptions && !sink.hasColors()) return values.map(String).join(" ");
    return formatter().formatWithOptions(optionsFor(sink), ...values);
  }
  const print = (sink, text) => void sink.write((margin ? margin + text.replaceAll("\n", "\n" + margin) : text) + "\n");

  function reportTime(method, label, values) {
    if (!timers.has(label)) return warn(`No such label '${label}' for console.${method}()`);
    return self.log("%s: %s", label, formatDuration(binding("loop").now() - timers.get(label)), ...values);
  }
  function group(...values) {
    if (values.length > 0) self.log(...values);
    margin += " ".repeat(groupIndentation);
  }

  return Object.assign(self, {
    log: (...values) => print(out, format(out, values)),
    info: (...values) => print(out, format(out, values)),
    debug: (...values) => print(out, format(out, values)),
    dirxml: (...values) => print(out, format(out, values)),
    warn: (...values) => print(err, format(err, values)),
    error: (...values) => print(err, format(err, values)),
    dir: (value, options) =>
      print(out, require("internal/util/inspect").inspect(value, { customInspect: false, ...optionsFor(out), ...options })),
    table: (data, keys) => self.log(Object(data) === data ? require("internal/util/table").table(data, keys) : data),
    trace: function trace(...values) {
      const holder = { name: "Trace", message: format(err, values), stack: "" };
      Error.captureStackTrace(holder, trace);
      self.error(holder.stack);
    },
    assert(condition, ...values) {
      if (condition) return;
      if (typeof values[0] === "string") self.warn(`Assertion failed: ${values[0]}`, ...values.slice(1));
      else self.warn("Assertion failed", ...values);
    },
    count(label = "default") {
      counts.set(`${label}`, (counts.get(`${label}`) ?? 0) + 1);
      self.log(`${label}: ${counts.get(`${label}`)}`);
    },
    countReset(label = "default") {
      if (!counts.delete(`${label}`)) warn(`Count for '${label}' does not exist`);
    },
    group,
    groupCollapsed: group,
    groupEnd() {
      margin = margin.slice(groupIndentation);
    },
    time(label = "default") {
      if (timers.has(`${label}`)) warn(`Label '${label}' already exists for console.time()`);
      else timers.set(`${label}`, binding("loop").now());
    },
    timeLog: (label = "default", ...values) => reportTime("timeLog", `${label}`, values),
    timeEnd(label = "default") {
      reportTime("timeEnd", `${label}`, []);
      timers.delete(`${label}`);
    },
    timeStamp(label = "default") {
      const time = binding("loop").now();
      binding("loop").addMarker(`${label}`, time, time);
    },
    clear() {
      if (out.hasColors()) out.write("\x1b[1;1H\x1b[0J");
    },
  });
}

// Once a script has touched process.stdout, it may have replaced its `write`.
let usesProcessStreams = false;

function standardSink(descriptor, name) {
  let hasColors;
  return {
    write: (text) => (usesProcessStreams ? require("process")[name].write(text) : shell.write(descriptor, text)),
    hasColors: () => (hasColors ??= shell.mayHaveColors(descriptor) && require("internal/colors").hasColors(require("process")[name])),
  };
}

module.exports = { addMethods, standardSink, useProcessStreams: () => void (usesProcessStreams = true) };
