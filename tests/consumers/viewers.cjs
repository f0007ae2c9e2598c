// Each viewer as a function from a file to what it shows: the number of samples that are not
// idle, and the function that has the most of its own.
const assert = require('assert/strict');
const { spawn } = require('child_process');
const fs = require('fs');
const path = require('path');
const { setTimeout: sleep } = require('timers/promises');
const { pathToFileURL } = require('url');
const { launchChromium, packageFile } = require('./packages.cjs');
const { env, run, sum } = require('./support.cjs');

// `rows` are pairs of name and samples.
function summarize(rows) {
  const totals = new Map();
  for (const [name, samples] of rows) totals.set(name, (totals.get(name) ?? 0) + samples);
  totals.delete('(idle)');
  return { samples: sum([...totals.values()]), top: [...totals].sort((a, b) => b[1] - a[1])[0][0] };
}

async function readWithDevTools(profile) {
  // The model takes self time from hitCount and its chart from samples, and checks neither.
  const hits = new Map(profile.nodes.map((node) => [node.id, node.hitCount]));
  for (const id of profile.samples) hits.set(id, hits.get(id) - 1);
  assert.ok([...hits.values()].every((left) => left === 0), 'each hitCount equals its samples');
  assert.equal(profile.timeDeltas.length, profile.samples.length);
  assert.ok(profile.timeDeltas.every((delta) => Number.isInteger(delta) && delta >= 0));
  assert.ok(profile.startTime + sum(profile.timeDeltas) <= profile.endTime);

  const { CPUProfileDataModel } =
    await import(pathToFileURL(packageFile('@paulirish/trace_engine/models/cpu_profile/CPUProfileDataModel.js')));
  const model = new CPUProfileDataModel(profile);
  return summarize(model.samples.map((id) => [model.nodeById(id).functionName, 1]));
}

// Gives up after a minute.
async function retryWhile(mayYetWork, action) {
  for (const deadline = Date.now() + 60_000; ; ) {
    await sleep(300);
    try {
      return action();
    } catch (error) {
      if (!mayYetWork() || Date.now() > deadline) throw error;
    }
  }
}

// Calls `use` with a function that puts a query to the Firefox Profiler. Its `load` command gives
// the daemon only half a second to start, so the daemon is started here.
async function inFirefoxProfiler(file, use) {
  const cli = packageFile('@firefox-devtools/profiler-cli/dist/profiler-cli.js');
  const session = ['--session', path.basename(file).replaceAll('.', '-')];
  const daemon = spawn(process.execPath, [cli, '--daemon', file, ...session], { env, stdio: 'ignore' });
  const ask = (...args) => JSON.parse(run(process.execPath, cli, ...args, ...session, '--json'));
  try {
    await retryWhile(() => daemon.exitCode === null, () => ask('thread', 'list'));
    return use(ask);
  } finally {
    daemon.kill('SIGKILL');
  }
}

const pprof = (...args) => run('go', 'tool', 'pprof', '-sample_index=samples', ...args);

// Pairs of name and self samples.
function pprofTop(...args) {
  const rows = pprof('-top', '-nodefraction=0', '-nodecount=100000', ...args).matchAll(/^ *(\d+) +(?:\S+ +){4}(.*)$/gm);
  return Array.from(rows, ([, samples, name]) => [name, Number(samples)]);
}

// Opens our page, and fails if it throws or asks for anything but itself.
async function inPage(file, use) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, offline: true });
    const url = pathToFileURL(file).href;
    const faults = [];
    page.on('pageerror', (error) => faults.push(error));
    page.on('console', (message) => message.type() === 'warning' || faults.push(message.text()));
    page.on('request', (request) => request.url() === url || faults.push(request.url()));
    await page.goto(url);
    const result = await use(page);
    assert.deepEqual(faults, []);
    return result;
  } finally {
    await browser.close();
  }
}

const samplesOnPage = async (page) => Number((await page.textContent('#summary')).split(' ')[0].replaceAll(',', ''));
const functionsOnPage = (page) => page.locator('tbody .name').allTextContents();

const VIEWERS = {
  cpuprofile: (file) => readWithDevTools(JSON.parse(fs.readFileSync(file))),
  firefox: (file) => inFirefoxProfiler(file, (ask) => {
    const { categoryBreakdown, topFunctionsBySelf } = ask('thread', 'samples');
    return { samples: categoryBreakdown.totalSamples, top: topFunctionsBySelf[0].name.split('!').at(-1) };
  }),
  pprof: (file) => summarize(pprofTop(file)),
  folded: (file) => summarize(Array.from(fs.readFileSync(file, 'utf8').matchAll(/([^;\n]+?)(?: [^ ;]+:\d+)? (\d+)$/gm),
    ([, name, samples]) => [name, Number(samples)])),
  html: (file) => inPage(file, async (page) => ({ samples: await samplesOnPage(page), top: (await functionsOnPage(page))[0] })),
};

module.exports = { VIEWERS, functionsOnPage, inFirefoxProfiler, inPage, pprof, pprofTop, readWithDevTools, samplesOnPage };
