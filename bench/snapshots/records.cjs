// Usage: ENGINE records.cjs COUNT FILE
// Makes COUNT small records, writes a heap snapshot, and prints what that took as JSON.
const fs = require('node:fs');
const { writeHeapSnapshot } = require('node:v8');

class Record {
  constructor(id) {
    this.id = id;
    this.name = `record-${id}`;
    this.tags = [id % 7, id % 11];
  }
}

const megabytesOf = (field) => Number(new RegExp(`${field}:\\s*(\\d+)`).exec(fs.readFileSync('/proc/self/status', 'utf8'))[1]) * 1024 / 1e6;
const cpuSeconds = () => Object.values(process.cpuUsage()).reduce((a, b) => a + b) / 1e6;

globalThis.records = Array.from({ length: Number(process.argv[2]) }, (_, id) => new Record(id));
// Starts the record of the peak afresh.
fs.writeFileSync('/proc/self/clear_refs', '5');
const before = { megabytes: megabytesOf('VmRSS'), cpu: cpuSeconds(), time: performance.now() };
writeHeapSnapshot(process.argv[3]);
console.log(JSON.stringify({
  seconds: (performance.now() - before.time) / 1000,
  cpuSeconds: cpuSeconds() - before.cpu,
  megabytesBefore: before.megabytes,
  megabytes: megabytesOf('VmHWM'),
}));
