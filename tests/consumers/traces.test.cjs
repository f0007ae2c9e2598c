// tickproc reads the traces and profiles that Chromium and Node write today.
const assert = require('assert/strict');
const fs = require('fs');
const { test } = require('node:test');
const { gzipSync } = require('zlib');
const { launchChromium } = require('./packages.cjs');
const { read, run, scratch, tickproc } = require('./support.cjs');

// The source of a function that keeps its thread busy, and of a call to it.
const spinning = (name) =>
  `function ${name}() {\n  for (const end = Date.now() + 400; Date.now() < end; ) for (let i = 0; i < 1e4; i++);\n}\n${name}();`;

const totalMs = (report, name) => Number(new RegExp(`([\\d.]+) +[\\d.]+% +${name} `).exec(report)?.[1]);

// Being scheduled late can cost a thread samples at either end of its 400 ms, or stretch the last.
function checkSpun(report, ...names) {
  for (const name of names) assert.ok(totalMs(report, name) > 200 && totalMs(report, name) < 700, `${name} in\n${report}`);
}

test("Chromium's trace of a page and its worker", async () => {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await browser.startTracing(page, {
      path: scratch('trace.json'),
      categories: ['devtools.timeline', 'blink.user_timing', 'v8.execute', 'disabled-by-default-v8.cpu_profiler'],
    });
    await page.evaluate(async ([onPage, inWorker]) => {
      const worker = new Worker(URL.createObjectURL(new Blob([`onmessage = () => {${inWorker}; postMessage(0)}; postMessage(0)`])));
      const reply = () => new Promise((done) => (worker.onmessage = done));
      await reply();
      const start = performance.now();
      (0, eval)(`${onPage}\n//# sourceURL=page.js`);
      performance.measure('my measure', { start });
      worker.postMessage(0);
      await reply();
    }, [spinning('onPage'), spinning('inWorker')]);
    await browser.stopTracing();
  } finally {
    await browser.close();
  }

  const report = tickproc('--top=50', 'trace.json');
  checkSpun(report, 'onPage', 'inWorker');
  assert.match(report, /CrRendererMain \d+ \(Renderer \d+\)/);
  assert.doesNotMatch(tickproc('--top=50', '--thread=Worker', 'trace.json'), /onPage/);
  assert.match(tickproc('--annotate=page.js', 'trace.json'), /^ +[1-9]\d* +2$/m);
  assert.match(tickproc('--format=firefox', 'trace.json'), /my measure/);

  // As older versions of DevTools save it, and gzipped as newer ones do.
  fs.writeFileSync(scratch('array'), gzipSync(JSON.stringify(JSON.parse(read('trace.json')).traceEvents, null, 1)));
  assert.equal(tickproc('--format=folded', 'array'), tickproc('--format=folded', 'trace.json'));
});

test("Node's trace", () => {
  fs.writeFileSync(scratch('traced.js'), `setTimeout(() => {\n${spinning('traced')}\nsetTimeout(() => {}, 300);\n}, 100);`);
  run(process.execPath, '--trace-event-categories=node,disabled-by-default-v8.cpu_profiler',
    '--trace-event-file-pattern=node_trace.log', '--cpu-prof', '--cpu-prof-name=traced.cpuprofile', 'traced.js');
  checkSpun(tickproc('node_trace.log'), 'traced');
  checkSpun(tickproc('traced.cpuprofile'), 'traced');
});

test("the profiles of Node's workers", () => {
  fs.writeFileSync(scratch('workers.js'), `const { Worker, isMainThread } = require('worker_threads');
    if (isMainThread) [1, 2].map(() => new Worker(__filename));\n${spinning('spin')}`);
  run(process.execPath, '--cpu-prof', '--cpu-prof-dir=workers', 'workers.js');
  const files = fs.readdirSync(scratch('workers')).map((name) => `workers/${name}`);
  const { tickvm: merged } = JSON.parse(tickproc('--format=cpuprofile', ...files));
  assert.deepEqual(merged.threads.map(({ name }) => name).sort(), ['main', 'worker 1', 'worker 2']);
  const spans = files.map((file) => JSON.parse(read(file)));
  const whole = Math.max(...spans.map((span) => span.endTime)) - Math.min(...spans.map((span) => span.startTime));
  assert.equal(merged.duration, whole);
});
