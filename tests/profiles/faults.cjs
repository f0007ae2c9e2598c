// Things go wrong around a profiled script. It goes on, its result is unchanged, and whatever is
// lost is reported.
// Usage: node faults.cjs TICKVM
const assert = require('assert/strict');
const { execFileSync, spawn, spawnSync } = require('child_process');
const { once } = require('events');
const fs = require('fs');
const os = require('os');
const path = require('path');
const test = require('node:test');
const { setTimeout: sleep } = require('timers/promises');

const tickvm = path.resolve(process.argv[2]);
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'tickvm-faults-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true }));

// It waits for its input between two halves of work, in stacks that keep changing at the root.
const SCRIPT = path.join(scratch, 'script.js');
fs.writeFileSync(SCRIPT, `
  function work() { let h = 0; for (let i = 0; i < 1e5; i++) h = (h + 3) & 0xffff; return h; }
  function left(n) { return n ? left(n - 1) : work(); }
  function right(n) { return n ? right(n - 1) : work(); }
  function half() { let sum = 0; for (let i = 0; i < 200; i++) sum += left(1000) + right(1000); return sum; }
  if (process.argv[2] === 'console') console.profile();
  const first = half();
  console.log("ready");
  readFile("go");
  console.log(first + half());`);
const OUTPUT = `ready\n${800 * (300000 & 0xffff)}\n`;
const PROFILE = ['--cpu-prof', '--cpu-prof-name=p.cpuprofile', '--cpu-prof-interval=100'];
const LOG = ['--prof', '--logfile=pipe', '--prof-sampling-interval=100'];

// Runs the script in a new folder, with `before` it and `midway` between its halves.
async function run(flags, { args = [], before = () => {}, midway = () => {}, atEnd = () => {} } = {}) {
  process.chdir(fs.mkdtempSync(`${scratch}/`));
  execFileSync('mkfifo', ['go', 'pipe']);
  before();
  const child = spawn(tickvm, [...flags, SCRIPT, ...args]);
  const result = { out: '', err: '' };
  child.stdout.on('data', (text) => { if ((result.out += text) === OUTPUT) atEnd(); });
  child.stderr.on('data', (text) => { result.err += text; });
  const closed = once(child, 'close');
  const go = await fs.promises.open('go', 'w');
  await midway(child);
  await go.close();
  [result.status, result.signal] = await closed;
  return result;
}

function assertProfiled(file = 'p.cpuprofile') {
  const { nodes } = JSON.parse(fs.readFileSync(file, 'utf8'));
  assert.ok(nodes.some((node) => node.callFrame.functionName === 'work' && node.hitCount > 0));
}

function assertReported({ out, err, status }, message) {
  assert.deepEqual([out, status], [OUTPUT, 1]);
  assert.match(err, message);
}

const limit = (child, what) => execFileSync('prlimit', [`--pid=${child.pid}`, what]);
const openPipe = () => fs.openSync('pipe', fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);

for (const source of [[], ['--prof-sampler-thread'], ['--prof-source=posix-thread']]) {
  test(`SIGSTOP and SIGCONT ${source}`, async () => {
    const { out, status } = await run([...source, ...PROFILE], {
      async midway(child) {
        child.kill('SIGSTOP');
        await sleep(200);
        child.kill('SIGCONT');
      },
    });
    assert.deepEqual([out, status], [OUTPUT, 0]);
    assertProfiled();
  });

  for (const signal of ['SIGABRT', 'SIGSEGV', 'SIGHUP']) {
    test(`${signal} leaves the profile ${source}`, async () => {
      const result = await run([...source, ...PROFILE], {
        async midway(child) {
          limit(child, '--core=0');
          child.kill(signal);
          await once(child, 'exit');
        },
      });
      assert.equal(result.signal, signal);
      assertProfiled();
    });
  }
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGSEGV', 'SIGVTALRM']) {
  test(`${signal} leaves a console.profile that is still open`, async () => {
    const result = await run([], {
      args: ['console'],
      async midway(child) {
        limit(child, '--core=0');
        child.kill(signal);
        await once(child, 'exit');
      },
    });
    assert.equal(result.signal, signal);
    assertProfiled(fs.readdirSync('.').find((name) => name.endsWith('.cpuprofile')));
  });
}

test('a second run with the same name for its profile is refused before its script starts', async () => {
  let second;
  const first = await run(PROFILE, {
    midway: () => { second = spawnSync(tickvm, [...PROFILE, SCRIPT], { encoding: 'utf8' }); },
  });
  assert.deepEqual([first.out, first.status, second.stdout, second.status], [OUTPUT, 0, '', 1]);
  assert.match(second.stderr, /another profile is writing p\.cpuprofile/);
  assertProfiled();
});

test('the wall clock shows a blocked host function down to its system call', async () => {
  await run(['--cpu-prof', '--cpu-prof-name=p.folded', '--prof-clock=wall'], { midway: () => sleep(500) });
  assert.match(fs.readFileSync('p.folded', 'utf8'), /;shell\.readFile;.*shell::ReadFile\(.*;\w*(read|open)\w* \d+$/m);
});

test('debug information is read only for the VM\'s frames', async () => {
  const filesOfReadFile = async (...flags) => {
    await run([...PROFILE, '--prof-clock=wall', ...flags], { midway: () => sleep(500) });
    const frames = JSON.parse(fs.readFileSync('p.cpuprofile', 'utf8')).nodes.map((node) => node.callFrame);
    return new Set(frames.filter((frame) => frame.functionName.startsWith('shell::ReadFile('))
      .map((frame) => frame.url.split('/').pop()));
  };
  assert.deepEqual([...await filesOfReadFile()], ['tickvm']);
  assert.deepEqual([...await filesOfReadFile('--prof-vm-frames')], ['io.cc']);
});

test('a full disk is reported', async () => {
  assertReported(await run(['--cpu-prof', '--cpu-prof-name=/dev/full']), /\/dev\/full: No space left/);
  assertReported(await run([...PROFILE, '--prof', '--logfile=/dev/full']), /\/dev\/full: No space left/);
  assertProfiled();
});

test('a profile that does not fit leaves the earlier file as it was', async () => {
  assertReported(await run(PROFILE, {
    before: () => fs.writeFileSync('p.cpuprofile', 'earlier'),
    midway: (child) => limit(child, '--fsize=1000'),
  }), /p\.cpuprofile: File too large/);
  assert.equal(fs.readFileSync('p.cpuprofile', 'utf8'), 'earlier');
  assert.deepEqual(fs.readdirSync('.').sort(), ['go', 'p.cpuprofile', 'pipe']);
});

test('a log whose reader goes away is reported', async () => {
  let reader;
  assertReported(await run([...PROFILE, ...LOG], {
    before: () => { reader = openPipe(); },
    midway: () => fs.closeSync(reader),
  }), /pipe: Broken pipe/);
  assertProfiled();
});

test('a log that nobody reads holds up only the profiler', async () => {
  let reader;
  const { out, err, status } = await run([...PROFILE, ...LOG], {
    before: () => { reader = openPipe(); },
    atEnd: () => fs.createReadStream('pipe').resume(),
  });
  fs.closeSync(reader);
  assert.deepEqual([out, status], [OUTPUT, 0]);
  assert.match(err, /^(tickvm: \d+ ticks were dropped\n)*$/);
  assertProfiled();
});
