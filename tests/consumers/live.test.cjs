// Clients record a process that is stuck in a loop, over loopback.
const assert = require('assert/strict');
const { spawn } = require('child_process');
const http = require('http');
const { once } = require('events');
const { test } = require('node:test');
const { setTimeout: sleep } = require('timers/promises');
const { launchChromium, requirePackage } = require('./packages.cjs');
const { TICKVM, program, sum } = require('./support.cjs');
const { pprofTop, readWithDevTools } = require('./viewers.cjs');

const CDP = requirePackage('chrome-remote-interface');
const host = '127.0.0.1';

async function recordWithProtocol(port) {
  const client = await CDP({ host, port });
  try {
    const { Profiler } = client;
    await Profiler.enable();
    await Profiler.setSamplingInterval({ interval: 100 });
    await Profiler.start();
    await sleep(1000);
    return (await Profiler.stop()).profile;
  } finally {
    await client.close();
  }
}

async function checkRecording(profile) {
  const { samples, top } = await readWithDevTools(profile);
  assert.equal(top, 'stuck');
  assert.ok(samples > 100, `${samples} samples`);
}

test('tickvm --inspect', { timeout: 400_000 }, async (t) => {
  const child = spawn(TICKVM, ['--inspect=0', '--inspect-allow-host=app.internal', program('stuck.js')]);
  t.after(() => child.kill('SIGKILL'));
  const [[announcement]] = await Promise.all([once(child.stderr, 'data'), once(child.stdout, 'data')]);
  const port = Number(/ws:\/\/127\.0\.0\.1:(\d+)\//.exec(announcement)[1]);

  await t.test('serves two clients of the DevTools protocol at once', async () => {
    for (const profile of await Promise.all([port, port].map(recordWithProtocol))) await checkRecording(profile);
  });

  await t.test('answers to an allowed DNS name, and to no other', async () => {
    const statusAs = async (name) => {
      const request = http.get({ host, port, path: '/json/version', headers: { Host: `${name}:${port}` } });
      return (await once(request, 'response'))[0].resume().statusCode;
    };
    assert.deepEqual([await statusAs('app.internal'), await statusAs('other.internal')], [200, 400]);
  });

  await t.test('serves pprof', () => {
    const rows = pprofTop(`http://${host}:${port}/debug/pprof/profile?seconds=1`);
    assert.equal(rows[0][0], 'stuck');
    assert.ok(rows[0][1] > 0.9 * sum(rows.map(([, samples]) => samples)));
  });

  const browser = await launchChromium();
  t.after(() => browser.close());

  await t.test("serves Chromium's Performance panel", async () => {
    const [target] = await CDP.List({ host, port });
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    await page.goto(target.devtoolsFrontendUrl);
    await page.getByRole('button', { name: 'Record', exact: true }).first().click();
    await sleep(1500);
    await page.getByRole('button', { name: 'Stop', exact: true }).last().click();
    // A click could land on the dialog that greets a first recording.
    await page.getByRole('tab', { name: 'Bottom-up' }).dispatchEvent('mousedown');
    // Time that a busy machine gave to other processes shows as idle.
    assert.equal(await page.locator('.activity-name', { hasNotText: '(idle)' }).first().textContent(), 'stuck');
  });

  await t.test('refuses a web page', async () => {
    const [target] = await CDP.List({ host, port });
    const page = await browser.newPage();
    await page.goto(`http://${host}:${port}/json/version`);
    const outcome = await page.evaluate((url) => new Promise((resolve) => {
      const socket = new WebSocket(url);
      socket.onopen = socket.onerror = ({ type }) => resolve(type);
    }), target.webSocketDebuggerUrl);
    assert.equal(outcome, 'error');
  });
});
