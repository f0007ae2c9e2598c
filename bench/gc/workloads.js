// Keeps about 100 MB alive while it allocates. usage: workloads.js NAME

// In tickvm a record takes 200 bytes.
const RECORD_COUNT = 500_000;
const STEPS = 3_000_000;

function makeRecord(id) {
  return {id, name: 'record ' + id, tags: [id, id + 1, id + 2], position: {x: id, y: -id}};
}

let seed = 1;
function randomIndex() {
  seed = (Math.imul(seed, 1664525) + 1013904223) | 0;
  return (seed >>> 8) % RECORD_COUNT;
}

// Of every `period` new records, one replaces a live one.
function churnArray(period) {
  const records = Array.from({length: RECORD_COUNT}, (_, id) => makeRecord(id));
  for (let step = 0; step < STEPS; step++) {
    const record = makeRecord(step);
    if (step % period === 0) records[randomIndex()] = record;
  }
}

const workloads = {
  'few survive': () => churnArray(50),
  'all survive': () => churnArray(1),
  'a Map as a cache': () => {
    const cache = new Map();
    for (let step = 0; step < STEPS; step++) {
      cache.set(step, makeRecord(step));
      cache.delete(step - RECORD_COUNT);
    }
  },
};
workloads[process.argv[2]]();
