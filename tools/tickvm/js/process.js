// node:process
"use strict";

const shell = binding("shell");
const system = binding("system");
const EventEmitter = require("events");
const { INSPECT, defineAbsent, defineHidden, defineLazily } = require("internal/define");
const errors = () => require("internal/errors");
const validate = () => require("internal/validate");
const checked = (result, call, ...paths) =>
  result < 0 ? require("internal/system_errors").throwSystemError(result, call, ...paths) : result;

// Packages choose their code by this version, so it is that of the Node which this library follows.
const NODE_VERSION = "26.0.0";

const Process = function process() {};
Object.setPrototypeOf(Process.prototype, EventEmitter.prototype);
const process = new Process();
EventEmitter.call(process);
defineHidden(process, Symbol.toStringTag, "process");
module.exports = process;

function newEnvironment() {
  const store = (target, name, value) => {
    system.setVariable(`${name}`, (target[name] = `${value}`));
    return true;
  };
  // It prints as the plain object that it seems to be.
  const variables = defineHidden(system.variables(), INSPECT, () => ({ ...variables }));
  return new Proxy(variables, {
    set: store,
    defineProperty: (target, name, { value }) => store(target, name, value),
    deleteProperty(target, name) {
      if (typeof name === "string") system.setVariable(name, undefined);
      return delete target[name];
    },
  });
}

function hrtime(earlier) {
  const [seconds, nanoseconds] = system.monotonicTime();
  if (earlier === undefined) return [seconds, nanoseconds];
  if (!Array.isArray(earlier)) throw errors().invalidType("time", "an instance of Array", earlier);
  const borrow = nanoseconds < earlier[1] ? 1 : 0;
  return [seconds - earlier[0] - borrow, nanoseconds - earlier[1] + borrow * 1e9];
}
hrtime.bigint = () => {
  const [seconds, nanoseconds] = system.monotonicTime();
  return BigInt(seconds) * 1000000000n + BigInt(nanoseconds);
};

function memoryUsage() {
  const heapUsed = system.heapBytes();
  return { rss: system.residentBytes(), heapTotal: heapUsed, heapUsed, external: 0, arrayBuffers: 0 };
}
memoryUsage.rss = () => system.residentBytes();

let exitCode;
Object.defineProperty(process, "exitCode", {
  enumerable: true,
  get: () => exitCode,
  set(code) {
    const isNumeral = typeof code === "string" && code !== "" && !Number.isNaN(Number(code));
    exitCode = code === undefined || code === null ? undefined : validate().checkInteger(isNumeral ? Number(code) : code, "code");
  },
});

let directory;
Object.assign(process, {
  title: "tickvm",
  version: "v" + NODE_VERSION,
  versions: { node: NODE_VERSION, tickvm: shell.version },
  release: { name: "node" },
  arch: system.architecture,
  platform: "linux",
  pid: system.getpid(),
  ppid: system.getppid(),
  argv: [system.executablePath(), ...shell.arguments],
  argv0: shell.command,
  execArgv: shell.options,
  execPath: system.executablePath(),
  features: { inspector: false, require_module: true, tls: false, typescript: false },
  config: { target_defaults: {}, variables: {} },
  sourceMapsEnabled: false,
  _exiting: false,
  hrtime,
  memoryUsage,
  getuid: system.getuid,
  geteuid: system.geteuid,
  getgid: system.getgid,
  getegid: system.getegid,
  uptime: () => binding("loop").now() / 1000,
  cwd: () => (directory ??= checked(system.cwd(), "uv_cwd")),
  chdir(path) {
    checked(system.chdir(validate().checkString(path, "directory")), "chdir", directory ?? system.cwd(), path);
    directory = undefined;
  },
  umask: (mask) => system.umask(typeof mask === "string" ? parseInt(mask, 8) : mask),
  cpuUsage(earlier) {
    const { userCPUTime, systemCPUTime } = system.resourceUsage();
    return { user: userCPUTime - (earlier?.user ?? 0), system: systemCPUTime - (earlier?.system ?? 0) };
  },
  resourceUsage: system.resourceUsage,
  availableMemory: () => require("os").freemem(),
  constrainedMemory: () => 0,
  exit(code) {
    if (code !== undefined) process.exitCode = code;
    require("internal/process/ending").emitExit();
    process.reallyExit(process.exitCode ?? 0);
  },
  reallyExit: shell.exit,
  abort: () => process.kill(process.pid, "SIGABRT"),
  kill(pid, signal = "SIGTERM") {
    checked(system.kill(validate().checkInteger(Number(pid), "pid"), require("internal/process/signals").numberOf(signal)), "kill");
    return true;
  },
  emitWarning: (...args) => require("internal/process/warnings").emitWarning(...args),
  getBuiltinModule(name) {
    const { isBuiltin, loadBuiltin } = require("internal/modules/builtins");
    return isBuiltin(validate().checkString(name, "id")) ? loadBuiltin(name) : undefined;
  },
  setSourceMapsEnabled() {},
  openStdin: () => process.stdin.resume(),
});

defineLazily(process, {
  env: newEnvironment,
  nextTick: () => require("internal/loop").nextTick,
  stdin: () => require("internal/process/stdio").newInput(),
  stdout: () => require("internal/process/stdio").newOutput(1),
  stderr: () => require("internal/process/stdio").newOutput(2),
  mainModule: () => require("internal/modules/cjs").Module._main,
  allowedNodeEnvironmentFlags: () => new Set(),
});
defineAbsent(process, "process", "binding dlopen execve loadEnvFile setuid setgid setUncaughtExceptionCaptureCallback");

const watchIfSignal = (isAdding) => (type) => {
  if (typeof type === "string" && type.startsWith("SIG")) {
    require("internal/process/signals").watch(type, isAdding || process.listenerCount(type) > 0);
  }
};
process.on("removeListener", watchIfSignal(false));
process.on("newListener", watchIfSignal(true));
