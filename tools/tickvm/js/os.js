// node:os
"use strict";

const system = binding("system");
const { readText } = binding("modules");
const { defineAbsent, defineLazily } = require("internal/define");
const env = () => require("process").env;

function cpus() {
  const info = readText("/proc/cpuinfo") ?? "";
  const model = /^model name\s*: (.*)/m.exec(info)?.[1] ?? "unknown";
  const speed = Math.trunc(Number(/^cpu MHz\s*: (.*)/m.exec(info)?.[1] ?? 0));
  return Array.from((readText("/proc/stat") ?? "").matchAll(/^cpu\d+ (.*)/gm), ([, ticks]) => {
    const [user, nice, sys, idle, , irq] = ticks.split(" ").map((count) => Number(count) * 10);
    return { model, speed, times: { user, nice, sys, idle, irq } };
  });
}

const userInfo = () => require("internal/fs/arguments").check(system.user(), "uv_os_get_passwd");

const os = {
  EOL: "\n", devNull: "/dev/null", cpus, userInfo,
  arch: () => system.architecture,
  platform: () => "linux",
  endianness: () => "LE",
  freemem: () => Number(/^MemAvailable: *(\d+)/m.exec(readText("/proc/meminfo"))?.[1] ?? 0) * 1024,
  homedir: () => env().HOME ?? userInfo().homedir,
  tmpdir: () => (env().TMPDIR || env().TMP || env().TEMP || "/tmp").replace(/(.)\/$/, "$1"),
};
for (const name of "availableParallelism hostname loadavg machine release totalmem type uptime version".split(" ")) {
  os[name] = () => system.machine()[name];
}
defineLazily(os, { constants: () => require("internal/os_constants") });

module.exports = defineAbsent(os, "os", "getPriority setPriority networkInterfaces");
