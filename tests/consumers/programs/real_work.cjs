// Usage: node real_work.cjs PACKAGES_FOLDER NAME SECONDS
// Warms up one of five programs, and then has it use SECONDS of CPU time under `measured`.
// Prints how many milliseconds passed there.
const { fork } = require('child_process');
const { once } = require('events');
const fs = require('fs');
const http = require('http');
const { createRequire } = require('module');
const path = require('path');
const { setTimeout: sleep } = require('timers/promises');

const [folder, name, seconds] = process.argv.slice(2);
const load = createRequire(path.join(folder, 'package.json'));
const textOf = (file) => fs.readFileSync(path.join(folder, 'node_modules', file), 'utf8');
const records = (count) => Array.from({ length: count }, (_, id) =>
  ({ id, title: `Item <${id}>`, tags: ['a', `t${id % 7}`], price: id * 1.25, stock: { left: id % 3 } }));

// Each returns a function that does one round of work.
const PROGRAMS = {
  acorn() {
    const [acorn, source] = [load('acorn'), textOf('acorn/dist/acorn.js')];
    return () => acorn.parse(source, { ecmaVersion: 2022 });
  },
  'markdown-it'() {
    const module = load('markdown-it');
    const [markdown, text] = [new (module.default ?? module)(), textOf('acorn/CHANGELOG.md')];
    return () => markdown.render(text);
  },
  'js-yaml'() {
    const [yaml, data] = [load('js-yaml'), records(300)];
    return () => yaml.load(yaml.dump(data));
  },
  pako() {
    const [pako, bytes] = [load('pako'), Buffer.from(textOf('acorn/dist/acorn.js'))];
    return () => pako.inflate(pako.deflate(bytes));
  },
  server() {
    const page = load('handlebars').compile(
      '{{#each items}}<li id="{{id}}">{{title}} {{#if stock.left}}{{price}}{{/if}}{{#each tags}}<b>{{this}}</b>{{/each}}{{/each}}');
    const items = records(600);
    return () => page({ items });
  },
};

const cpuSeconds = () => process.cpuUsage().user / 1e6;

let measuredMs = 0;

// Marks the stacks that count.
function measured(work) {
  const start = performance.now();
  const result = work();
  measuredMs += performance.now() - start;
  return result;
}

async function serve(work) {
  const end = cpuSeconds() + Number(seconds);
  const server = http.createServer((request, response) => {
    const page = measured(work);
    if (cpuSeconds() > end) response.statusCode = 410;
    response.end(page);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  await once(fork(__filename, [folder, 'client', server.address().port], { execArgv: [] }), 'exit');
  server.close();
}

// The pauses make the server wait for much longer than it works.
async function request(port) {
  for (let status = 200; status === 200; await sleep(6)) {
    const [response] = await once(http.get({ host: '127.0.0.1', port }), 'response');
    status = response.resume().statusCode;
  }
}

if (name === 'client') {
  request(seconds);
} else {
  process.on('exit', () => console.log(measuredMs));
  const work = PROGRAMS[name]();
  for (const end = cpuSeconds() + 1; cpuSeconds() < end; ) work();
  if (name === 'server') serve(work);
  else for (const end = cpuSeconds() + Number(seconds); cpuSeconds() < end; ) measured(work);
}
