// Makes the program for a seed: shared state, some functions, and a loop that calls them until they
// are hot and then changes types, shapes and prototypes under them. Other programs aim at inlining,
// or try regular expressions.
'use strict';

const { inliningStatements } = require('./inlining/program.cjs');
const { patternStatements } = require('./patterns.cjs');
const { Random } = require('./random.cjs');
const { Statements, indent } = require('./statements.cjs');

// Programs run in batches that share a process. Only the last few of a batch may put elements on a
// built-in prototype, because that turns off some fast paths for good.
const BATCH_SIZE = 100;
const SPOILING_PROGRAMS = 3;

function classes(statements) {
  const { random, expressions } = statements;
  const number = () => expressions.literal(random.oneIn(4) ? 'double' : 'int');
  return [
    'class Base {',
    `  #hidden = ${number()};`,
    `  constructor(x) { this.a = x; this.b = ${number()}; this.c = ${number()}; this.d = x; }`,
    `  m(x) { return ${random.pick(['this.a - x', 'x & this.b', '(this.c = x)', 'this.d++', 'x'])}; }`,
    `  get g() { return ${random.pick(['this.#hidden++', 'this.b', '#hidden in this'])}; }`,
    '}',
    'class Derived extends Base {',
    `  constructor(x) { super(x); this.e = ${number()}; }`,
    `  m(x) { return super.m(x) - ${random.pick(['1', 'this.e', 'super.g'])}; }`,
    '}',
    `function Plain(x) { this.b = x; this.a = ${number()}; if (x !== ${number()}) this.c = 1; this.d = 2; }`,
    `Plain.prototype.m = function (x) { return this.b ${random.pick(['-', '|', '%'])} x; };`,
  ];
}

function sharedState(statements) {
  const { expressions, scope } = statements;
  return ['int', 'int', 'double', 'bool', 'string', 'object', 'object', 'array', 'array', 'typed', 'typed'].map((type) => {
    const name = statements.name('s');
    scope.variables.push({ name, type });
    return `let ${name} = ${expressions.literal(type)};`;
  });
}

// An object whose conversion to a number has an effect in the middle of an expression.
function slyObject({ random, expressions }) {
  const effect = random.pick([
    `${expressions.variable('int', true)} = ${expressions.literal('double')}`,
    `${expressions.variable('array')}.length = 1`,
    `delete ${expressions.variable('object')}.${expressions.field()}`,
    `${expressions.variable('typed')} = new Uint8Array(2)`,
  ]);
  return `const sly = { valueOf() { note(round); ${effect}; return ${expressions.literal('int')}; } };`;
}

function mainLoop(statements) {
  const { random, expressions, scope } = statements;
  const guarded = (line) => `try { ${line} } catch (error) { note(error); }`;
  const argument = (type) => {
    const usual = type === 'int' && random.oneIn(2) ? 'round' : expressions.storable(type, 1);
    return random.oneIn(3) ? `(${statements.rareCondition()} ? ${expressions.odd()} : ${usual})` : usual;
  };
  const call = ({ name, types }) => `${name}(${types.map(argument).join(', ')})`;
  const calls = [
    ...scope.functions.slice(-2).map((callee) => `note(${call(callee)});`),
    ...scope.generators.slice(-1).map((callee) =>
      `const it = ${call(callee)}; note(it.next().value); note(it.next(round).value); note(it.${random.pick(['next', 'return', 'throw'])}(3).done);`),
  ];
  const upsets = random.times(2, 5, () =>
    `if (round === ${random.between(scope.hotRounds, scope.rounds - 2)}) ${guarded(statements.upset())}`);
  return [`for (; round < ${scope.rounds}; round++) {`, ...indent([...calls.map(guarded), ...upsets]), '}'];
}

function hotCodeStatements(random, spoilsProcess) {
  // Most are short, for --always-jit; the long ones become hot by themselves.
  const hotRounds = random.pick([2, 2, 10, 40, 150]);
  const statements = new Statements(random, {
    variables: [
      { name: 'globalNumber', type: 'int' }, { name: 'lexicalNumber', type: 'int' },
      { name: 'round', type: 'int', constant: true }],
    functions: [],
    generators: [],
    labels: [],
    names: { count: 0 },
    hotRounds,
    rounds: hotRounds + random.between(8, 20),
    spoilsProcess,
  });
  return [
    ...(random.oneIn(2) ? ['"use strict";'] : []),
    'let round = 0;',
    'const keys = ["a", "b", "c", "e"];',
    ...classes(statements),
    ...sharedState(statements),
    slyObject(statements),
    ...random.times(0, 2, () => statements.function(1)).flat(),
    ...statements.function(2, 'function'),
    ...mainLoop(statements),
    ...statements.scope.variables.map(({ name }) => `note(${name});`),
  ];
}

// The lines of a statement that runs the program and prints its seed and checksum.
function generateProgram(seed) {
  const random = new Random(seed);
  const spoilsProcess = seed % BATCH_SIZE >= BATCH_SIZE - SPOILING_PROGRAMS;
  const body = random.choose([
    [1, () => patternStatements(random)],
    [9, () => hotCodeStatements(random, spoilsProcess)],
    [10, () => inliningStatements(random)],
  ]);
  return [`run(${seed}, function () {`, ...indent(body), '});'];
}

module.exports = { BATCH_SIZE, generateProgram };
