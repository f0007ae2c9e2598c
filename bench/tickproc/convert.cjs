// Usage: node bench/tickproc/convert.cjs [LOG]
//
// Times each conversion of a tick log beside its text report, and then how long Chromium takes to
// draw the page of a million samples. The default LOG is a new one of over 100 MB: Node running the
// TypeScript compiler. Takes about a minute. $NODE and $BUILD are as for run.cjs.
const { execFileSync } = require('child_process');
const fs = require('fs');
const path = require('path');
const { pathToFileURL } = require('url');
const { launchChromium } = require('../../tests/consumers/packages.cjs');
const { home, printRow, record, tickproc } = require('./support.cjs');

const RUNS = 5;
const LOG_BYTES = 100e6;
const PAGE_SAMPLES = 1e6;

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
const megabytes = (file) => (fs.statSync(file).size / 1e6).toFixed(1);
const write = (output, ...args) => execFileSync(tickproc, [`--output=${output}`, ...args], { stdio: 'pipe' });

function recordLargeLog() {
  for (let seconds = 25; ; seconds *= 2) {
    const log = record('convert.log', seconds, 50);
    if (fs.statSync(log).size >= LOG_BYTES) return log;
  }
}

function secondsToWrite(output, ...args) {
  return median(Array.from({ length: RUNS }, () => {
    fs.rmSync(output, { force: true });
    const start = performance.now();
    write(output, ...args);
    return (performance.now() - start) / 1000;
  }));
}

// From the start of navigation until the first frame has been painted.
async function timePage(file) {
  const browser = await launchChromium();
  const times = [];
  let summary;
  while (times.length < RUNS) {
    const page = await browser.newPage();
    await page.goto(pathToFileURL(file).href);
    times.push(await page.evaluate(() =>
      new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now() / 1000))))));
    summary = await page.textContent('#summary');
    await page.close();
  }
  await browser.close();
  console.log(`\nA page of ${megabytes(file)} MB (${summary}) opens in ${median(times).toFixed(2)} s.`);
}

fs.mkdirSync(home, { recursive: true });
const log = process.argv[2] ?? recordLargeLog();
const output = path.join(home, 'converted');
const reportSeconds = secondsToWrite(output, log);
const ticks = Number(/\((\d+) ticks/.exec(fs.readFileSync(output, 'utf8'))[1]);
const printResult = (name, seconds) =>
  printRow(name, seconds.toFixed(3), `${(seconds / reportSeconds).toFixed(2)}x`, megabytes(output));

console.log(`A log of ${megabytes(log)} MB, with ${ticks} ticks\n`);
printRow('output', 'seconds', 'of report', 'MB');
printResult('report', reportSeconds);
for (const format of ['cpuprofile', 'pprof', 'firefox', 'folded', 'html']) {
  printResult(format, secondsToWrite(output, `--format=${format}`, log));
}

const merged = path.join(home, 'million.html');
write(merged, ...Array(Math.ceil(PAGE_SAMPLES / ticks)).fill(log));
timePage(merged);
