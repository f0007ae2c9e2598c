// Makes a program that aims at the bets of the JIT's thorough compilation: a hot loop with many live
// variables calls chains of small functions, while the world changes under it.
'use strict';

const { indent } = require('../statements.cjs');
const { declareCallee } = require('./callees.cjs');
const { World } = require('./world.cjs');

const CALLS_PER_TURN = 14;

// How often the main function is called, and the turns of each of its nested loops. With few calls it
// is compiled while a loop runs, and entered there.
const SCHEDULES = [
  { calls: 1, loops: [100] }, { calls: 1, loops: [2, 50] }, { calls: 1, loops: [20, 5] }, { calls: 1, loops: [3, 4, 9] },
  { calls: 2, loops: [45] }, { calls: 6, loops: [14] }, { calls: 8, loops: [3, 3] }, { calls: 30, loops: [2] },
];

function turn(body) {
  const { random, world } = body;
  const work = [[body.accumulate(body.call(world.callees.at(-1)))], ...random.times(2, 5, () => body.statement(2))];
  work.splice(random.below(work.length + 1), 0, [world.disturbance()]);
  const lines = [...work.flat(), `hash = (Math.imul(hash, 31) + ${body.number('int', 1)}) | 0;`];
  return ['clock++;', ...(random.oneIn(3) ? lines : ['try {', ...indent(lines), '} catch (error) {', '  note(error);', '}'])];
}

function nestedLoops(body, [turns, ...innerLoops]) {
  const { random, world } = body;
  const i = world.name('i');
  const inner = body.nested({}, [{ name: i, type: 'int', constant: true }]);
  const lines = innerLoops.length === 0 ? turn(inner) : [inner.shuffle(), ...nestedLoops(inner, innerLoops), ...inner.statement(0)];
  if (random.oneIn(2)) lines.push(inner.shuffle());
  const [head, end] = random.pick([
    [`for (let ${i} = 0; ${i} < ${turns}; ${i}++) {`, '}'],
    [`var ${i} = ${turns}; while (${i}-- > 0) {`, '}'],
    [`let ${i} = 0; do {`, `} while (++${i} < ${turns});`],
    [`for (const ${i} of Array(${turns}).keys()) {`, '}'],
  ]);
  return [head, ...indent(lines), end];
}

function mainFunction(world, name, loops) {
  const { random } = world;
  const body = world.body([], 0);
  // At most, more of each than either CPU has registers.
  const [ints, doubles] = random.pick([[2, 1], [2, 1], [4, 3], [8, 4], [30, 2], [3, 34], [16, 17]]);
  const declare = (type, count) => random.times(count, count, () => body.declare(type));
  const declarations = [...declare('object', 2), ...declare('int', ints), ...declare('double', doubles)];
  body.budget.left = CALLS_PER_TURN;
  const numbers = body.variables.filter(({ type }) => type !== 'object').map((variable) => variable.name);
  const lines = ['let hash = 0;', ...declarations, ...nestedLoops(body, loops), `[hash, ${numbers.join(', ')}].forEach(note);`];
  return [`function ${name}() {`, ...indent(lines), '}'];
}

function inliningStatements(random) {
  const { calls, loops } = random.pick(SCHEDULES);
  const world = new World(random, loops.reduce((product, turns) => product * turns, calls));
  const callees = random.times(2, 6, () => declareCallee(world)).flat();
  const main = world.name('f');
  return [
    ...(random.oneIn(2) ? ['"use strict";'] : []),
    ...world.declarations(),
    ...callees,
    ...mainFunction(world, main, loops),
    // A throw or return may cut a call short, so calls go on until the clock has run.
    `for (let calls = 0; calls < ${calls + 15} && clock < ${world.turns}; calls++) {`,
    `  try { note(${main}()); } catch (error) { note(error); }`,
    '}',
    ...world.report(),
  ];
}

module.exports = { inliningStatements };
