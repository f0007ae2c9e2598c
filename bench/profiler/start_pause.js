// Prints the milliseconds that starting a profile takes, with 50,000 compiled functions and a heap
// of about 170 MB.
const source = Array.from({ length: 50000 }, (_, i) => `function f${i}(x) { return x + ${i}; }`);
const functions = (0, eval)(`[${source}]`);
for (const f of functions) f(1);
const heap = Array.from({ length: 2000000 }, (_, i) => ({ a: i, b: [i], c: null }));

let start = () => console.profile();
if (process.versions?.v8) {
  const session = new (require('inspector').Session)();
  session.connect();
  session.post('Profiler.enable');
  start = () => session.post('Profiler.start');
}
const before = performance.now();
start();
console.log(performance.now() - before, functions.length, heap.length);
