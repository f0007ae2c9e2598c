// Usage: node commands_test.cjs TICKVM TICKPROC
// Heap snapshots as users of the two commands meet them.
const assert = require('assert/strict');
const { spawn, spawnSync } = require('child_process');
const { once } = require('events');
const fs = require('fs');
const os = require('os');
const path = require('path');
const { test } = require('node:test');
const zlib = require('zlib');

const [TICKVM, TICKPROC] = process.argv.slice(2).map((command) => path.resolve(command));
const ROOT = path.join(__dirname, '../..');

// Runs commands in a folder that lasts as long as the test.
function workspace(context) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'tickvm-'));
  context.after(() => fs.rmSync(cwd, { recursive: true }));
  const attempt = (command, args, input) => spawnSync(command, args, { cwd, input, encoding: 'utf8', maxBuffer: 1 << 28 });
  const run = (command, ...args) => {
    const { status, stdout, stderr } = attempt(command, args);
    assert.equal(status, 0, stderr);
    return stdout;
  };
  // Resolves once the script has printed something.
  const start = async (...args) => {
    const child = spawn(TICKVM, args, { cwd });
    context.after(() => child.kill('SIGKILL'));
    let errors = '';
    child.stderr.on('data', (text) => (errors += text));
    await once(child.stdout, 'data');
    const said = async (pattern) => {
      while (!pattern.test(errors)) await once(child.stderr, 'data');
      return pattern.exec(errors)[1];
    };
    return { child, said };
  };
  return { attempt, run, start, file: (name) => path.join(cwd, name), files: () => fs.readdirSync(cwd).sort() };
}

const HOLD = 'globalThis.held = new class Held { list = new Array(100000).fill(0) };';
const HELD_ROW = / 1 {2}Held\n +global\.held {2}@/;

test('the steps of "Finding a leak" print what it shows', (context) => {
  const { run } = workspace(context);
  const manual = fs.readFileSync(path.join(ROOT, 'docs/finding-a-leak.md'), 'utf8');
  const steps = [...manual.matchAll(/^\$ (\S+) (.*)\n((?:(?!\$ |```).*\n)*)/gm)];
  assert.ok(steps.length >= 3);
  // Sizes and ids change with the engine, but not the classes or their paths.
  const shape = (text) => text.replace(/\d[\d,.]*/g, '0').replace(/ +/g, ' ').replace(/\n (?=global)/g, ' ').split('\n');
  for (const [, command, args, shown] of steps) {
    const words = args.split(' ').map((word) => (word.startsWith('samples/') ? path.join(ROOT, word) : word));
    const printed = run({ tickvm: TICKVM, tickproc: TICKPROC }[command], ...words);
    for (const row of shape(shown)) assert.ok(shape(printed).includes(row), `${row}\n${printed}`);
  }
  assert.match(run(TICKPROC, '--compare', 'before.heapsnapshot', 'after.heapsnapshot'), /\+10,000 +\+[\d,]+ {2}Session\n/);
});

test('a file is private, even in place of one that was not, and is named as in Node', (context) => {
  const { run, file } = workspace(context);
  fs.writeFileSync(file('old'), '', { mode: 0o644 });
  const name = run(TICKVM, '-p', 'v8.writeHeapSnapshot("old"), v8.writeHeapSnapshot()').trim();
  assert.match(name, /^Heap\.\d{8}\.\d{6}\.\d+\.0\.001\.heapsnapshot$/);
  for (const written of ['old', name]) assert.equal(fs.statSync(file(written)).mode & 0o777, 0o600);
  assert.match(run(TICKVM, '-p', 'try { v8.writeHeapSnapshot("no/such") } catch (e) { e.message }'), /cannot write no\/such/);
});

test('tickproc reads gzip and standard input, and refuses what is cut or makes no sense', (context) => {
  const { attempt, run, file } = workspace(context);
  run(TICKVM, '-e', `${HOLD} v8.writeHeapSnapshot("a")`);
  const text = fs.readFileSync(file('a'));
  const zipped = zlib.gzipSync(text);
  assert.match(attempt(TICKPROC, ['-'], zipped).stdout, HELD_ROW);
  for (const whole of [text, zipped]) {
    fs.writeFileSync(file('cut'), whole.subarray(0, whole.length >> 1));
    const { status, stdout, stderr } = attempt(TICKPROC, ['cut']);
    assert.deepEqual([status, stdout], [1, '']);
    assert.match(stderr, /cut: the heap snapshot is cut short/);
  }
  assert.match(attempt(TICKPROC, ['--bottom-up', 'a']).stderr, /a is a heap snapshot/);
  assert.match(run(TICKPROC, '--compare', 'a', 'a'), /No class grew/);
});

test('a comparison lists what shrank, and a path goes through the program and not its JIT code', (context) => {
  const { run } = workspace(context);
  run(TICKVM, '-e', `(() => {
    let cache = [];
    class Item { constructor() { this.room = new Array(100).fill(0); } }
    function add() { cache.push(new Item()); }
    for (let i = 0; i < 20000; i++) add();
    v8.writeHeapSnapshot("full");
    cache = null;
    v8.writeHeapSnapshot("empty");
  })()`);
  assert.match(run(TICKPROC, '--compare', 'full', 'empty'), /class that shrank\n[^]*-20,000 .* Item\n/);
  assert.doesNotMatch(run(TICKPROC, '--top=4', 'full'), /<shared>|compiled code/);
});

test('the page has strings and keys only if asked, and is then private', (context) => {
  const { run, file } = workspace(context);
  run(TICKVM, '-e', `${HOLD} held["hidden" + "key"] = "password".repeat(1e5).toUpperCase(); v8.writeHeapSnapshot("a")`);
  run(TICKPROC, '--output=plain.html', 'a');
  run(TICKPROC, '--output=full.html', '--show-strings', 'a');
  const found = (page) => ['Held', 'hiddenkey', 'PASSWORD'].filter((word) => fs.readFileSync(file(page), 'utf8').includes(word));
  assert.deepEqual(found('plain.html'), ['Held']);
  assert.deepEqual(found('full.html'), ['Held', 'hiddenkey', 'PASSWORD']);
  assert.equal(fs.statSync(file('full.html')).mode & 0o777, 0o600);
});

test("tickproc reads Node's snapshots", (context) => {
  const { run } = workspace(context);
  run(process.execPath, '-e', `${HOLD} v8.writeHeapSnapshot("a")`);
  assert.match(run(TICKPROC, 'a'), HELD_ROW);
});

for (const [state, rest] of [['busy', 'for (;;);'], ['waiting', 'setTimeout(() => {}, 1e6);']]) {
  test(`a signal gets a snapshot of a script that is ${state}, which goes on`, async (context) => {
    const { run, start } = workspace(context);
    const { child, said } = await start('--heapsnapshot-signal=SIGUSR2', '--cpu-prof', '-e', `${HOLD} console.log(); ${rest}`);
    for (const pattern of [/wrote (\S+001\.heapsnapshot)\n/, /wrote (\S+002\.heapsnapshot)\n/]) {
      child.kill('SIGUSR2');
      assert.match(run(TICKPROC, await said(pattern)), HELD_ROW);
    }
  });
}

test('snapshots come as the heap fills, and the last when it is full', (context) => {
  const { attempt, run, files } = workspace(context);
  const { stderr } = attempt(TICKVM, ['--max-heap-size=64', '--heapsnapshot-near-heap-limit=2', '-e',
    'class Page { data = new Array(1000).fill(0) }; globalThis.pages = []; for (;;) pages.push(new Page)']);
  assert.match(stderr, /Out of memory/);
  assert.equal(files().length, 2);
  assert.match(run(TICKPROC, '--compare', ...files()), /Page\n +global\.pages\[\d+\] /);
});

test('the port gives a snapshot only if that is allowed', async (context) => {
  const { attempt, start } = workspace(context);
  const ask = async (...flags) => {
    const { said } = await start('--inspect=0', ...flags, '-e', `${HOLD} console.log(); setTimeout(() => {}, 1e6);`);
    return fetch(`http://${await said(/ws:\/\/(.*?)\//)}/debug/heapsnapshot`);
  };
  assert.equal((await ask()).status, 403);
  const answer = await ask('--inspect-allow-heapsnapshot');
  assert.match(attempt(TICKPROC, ['-'], await answer.text()).stdout, HELD_ROW);
});
