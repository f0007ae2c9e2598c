// Pages whose every number is known. Each is written when first asked for.
const fs = require('fs');
const { makeLog } = require('../made_log.cjs');
const { convert, read, scratch } = require('../support.cjs');

function once(make) {
  let made;
  return () => (made ??= make());
}

// Writes a .cpuprofile. A run is a count of samples 1 ms apart, then their stack from the root.
// A frame is a name, or has `name` and any of `url`, `line`, `column` and `positionTicks`.
function writeProfile(name, runs) {
  const nodes = [{ id: 1, callFrame: { functionName: '(root)', url: '' }, children: [] }];
  const samples = runs.flatMap(([count, ...stack]) => Array(count).fill(stack.reduce((caller, frame) => {
    const { name = frame, url = '/made/gone.js', line = 1, column = 1, positionTicks } = frame;
    let node = caller.children.map((id) => nodes[id - 1]).find(({ callFrame }) => callFrame.functionName === name);
    if (!node) {
      const callFrame = { functionName: name, url, lineNumber: line - 1, columnNumber: column - 1 };
      caller.children.push(nodes.push((node = { id: nodes.length + 1, callFrame, children: [], positionTicks })));
    }
    return node;
  }, nodes[0]).id));
  const timeDeltas = samples.map((_, i) => (i ? 1000 : 0));
  fs.writeFileSync(scratch(name), JSON.stringify({ nodes, startTime: 0, endTime: samples.length * 1000, samples, timeDeltas }));
  return name;
}

function writeFile(name, text) {
  fs.writeFileSync(scratch(name), text);
  return scratch(name);
}

const pageOf = (name, runs) => convert('html', writeProfile(name, runs));
const inPackage = (name, file) => ({ name, url: `/made/node_modules/${file}` });
const LINES = 'function work() {\n  first();\n  second();\n}\n';
const workIn = (url) => ({ name: 'work', url, column: 14, positionTicks: [{ line: 2, ticks: 30 }, { line: 3, ticks: 70 }] });

module.exports = {
  made: once(() => convert('html', makeLog('made.log'))),
  slower: once(() => convert('html', '--compare', makeLog('before.log'), makeLog('after.log', { renderTicks: 450 }))),
  empty: once(() => pageOf('idle.cpuprofile', [[10, { name: '(idle)', url: '' }]])),

  // `wrapper` had all its time in a callee, and `fresh` took its place in the file.
  rewritten: once(() => {
    const url = writeFile('rewritten.js', 'function main() {}\nfunction fresh() {}\nfunction shared() {}\n');
    const [main, wrapper, fresh, shared] =
      [['main', 1], ['wrapper', 2], ['fresh', 2], ['shared', 3]].map(([name, line]) => ({ name, url, line, column: 10 + name.length }));
    const others = Array.from({ length: 60 }, (_, i) => [5, main, `other${i}`]);
    return convert('html', '--compare',
      writeProfile('before.cpuprofile', [[420, main, wrapper, shared], [280, main, shared], ...others]),
      writeProfile('after.cpuprofile', [[100, main, fresh], [280, main, shared], ...others]));
  }),

  packages: once(() => pageOf('packages.cpuprofile', [
    [60, 'main', inPackage('route', 'web/index.js'), inPackage('match', 'web/path.js')],
    [30, 'main', inPackage('route', 'web/index.js'), inPackage('log', '@team/log/index.js')],
    [10, 'main'],
  ])),

  // Two matches for "needle" are under a pixel wide and far below the first screen.
  haystack: once(() => {
    const deep = Array.from({ length: 80 }, (_, i) => `level${i}`);
    return pageOf('haystack.cpuprofile', [[5000, ...deep], [3, ...deep, 'needleA'], [2, ...deep.slice(0, 40), 'needleB'],
      ...Array.from({ length: 100 }, (_, i) => [1, `straw${i}`])]);
  }),

  emoji: once(() => pageOf('emoji.cpuprofile', Array.from({ length: 12 }, (_, i) => [i + 1, `${'👩‍🔬'.repeat(60)}${i}`]))),

  minified: once(() => {
    const filler = 'var a=1;'.repeat(25_000);
    const url = writeFile('minified.js', `${filler}function hot(n){return n*42}${filler}`);
    return pageOf('minified.cpuprofile', [[10, { name: 'hot', url, column: filler.length + 13 }]]);
  }),

  lines: once(() => pageOf('lines.cpuprofile', [[100, workIn(writeFile('lines.js', LINES))]])),
  edited: once(() => pageOf('edited.cpuprofile', [[100, workIn(writeFile('edited.js', '// Gone.\n'))]])),

  counts: once(() => {
    const { nodes, samples, startTime, endTime } = JSON.parse(read(writeProfile('counts.cpuprofile', [[70, 'main', 'hot'], [30, 'main']])));
    for (const node of nodes) node.hitCount = samples.filter((id) => id === node.id).length;
    return convert('html', writeFile('counts.cpuprofile', JSON.stringify({ nodes, startTime, endTime })));
  }),

  // The made log, in which parse's code on line 4 was left twice and has a megamorphic load.
  sites: once(() => {
    const log = read(makeLog('sites.log'));
    const [, address] = [...log.matchAll(/^code-creation,JS,0,0,(\w+),16,parse /gm)].at(-1);
    const deopt = `code-deopt,1000,16,${address},-1,40,deopt-eager,</made/app.js:4:3>,wrong map\n`;
    const load = `LoadIC,${address},1000,4,3,P,N,0x1234,size,,\n`;
    writeFile('sites.log', log.replace(/^marker,/m, `${deopt}${deopt}${load}marker,`));
    return convert('html', 'sites.log');
  }),
};
