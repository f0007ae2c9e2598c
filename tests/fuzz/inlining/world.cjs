// What the functions of one program share: its variables, objects and callees, and the ways to change
// them under hot code. `clock` counts the turns of the program's main loop.
'use strict';

const { Body } = require('./body.cjs');

const SHARED_STATE = [
  'let clock = 0, stage = 0, enabled = true, key = "a", steady = 5, sharedInt = 3, sharedDouble = 0.75;',
  'class Point {',
  '  constructor(a, b) { this.a = a; this.b = b; this.next = this; }',
  '  get viaAccessor() { return this.a; }',
  '  set viaAccessor(value) { this.a = value; }',
  '}',
  'Point.prototype.k = 4;',
  'let first = new Point(1, 0.5), second = new Point(2, 1.5), third = first;',
  'first.next = second;',
  'let list = [1, 2, 3, 4, 5], sameList = list, floats = new Float64Array(4);',
  'let words = new Int32Array(4), bytes = new Uint8Array(words.buffer);',
  'const kept = [];',
];

const SHARED_VARIABLES = [
  ...['clock', 'steady'].map((name) => ({ name, type: 'int', constant: true })),
  ...['sharedInt', 'globalNumber', 'lexicalNumber'].map((name) => ({ name, type: 'int' })),
  { name: 'sharedDouble', type: 'double' },
  ...['first', 'second', 'third'].map((name) => ({ name, type: 'object' })),
];

// The ways to reach disturb(). The JIT cannot inline through a proxy, so that way changes the world
// while the caller's compiled code waits on the stack.
const DISTURBANCES = ['disturb();', 'disturbUnseen();', 'disturbUnseen();', '+disturbing;', 'disturbing.now;'];

class World {
  constructor(random, turns) {
    this.random = random;
    this.turns = turns;
    this.variables = SHARED_VARIABLES;
    // Each is {cost, call(values, body), upsets}, and may call only those before it.
    this.callees = [];
    this.names = 0;
  }

  name(prefix) {
    return prefix + this.names++;
  }

  body(variables, calls) {
    return new Body(this, { variables, budget: { left: calls } });
  }

  lateTurn() {
    return this.random.between(this.turns >> 1, this.turns - 4);
  }

  disturbance() {
    return this.random.pick(DISTURBANCES);
  }

  // A statement that breaks something on which compiled code may rely.
  upset() {
    const { random } = this;
    const body = this.body([], 0);
    const object = body.variable('object');
    const holder = random.pick([object, 'Point.prototype']);
    const field = random.pick(['a', 'b', 'k', 'viaAccessor']);
    const value = random.oneIn(2) ? body.surprise() : body.literal('int');
    const calleeUpsets = this.callees.flatMap(({ upsets }) => upsets);
    return random.choose([
      [calleeUpsets.length > 0 ? 16 : 0, () => random.pick(calleeUpsets)],
      [4, () => `${random.pick(['steady', 'steady', 'sharedInt', 'sharedDouble', 'globalNumber', 'lexicalNumber'])} = ${value};`],
      [2, () => random.pick(['enabled = !enabled;', 'key = "b";', 'key = "k";'])],
      [4, () => `Reflect.set(${holder}, "${field}", ${value});`],
      [2, () => random.pick([`Reflect.set(${object}, "extra", 1);`, `Reflect.deleteProperty(${holder}, "${field}");`])],
      [3, () => `redefine(${holder}, "${field}", { get() { return sharedInt++; }, set(x) { steady = x; } });`],
      [1, () => `redefine(${holder}, "${field}", { value: ${value}, writable: ${!random.oneIn(4)} });`],
      [2, () => `reparent(${holder}, { k: 9, viaAccessor: 1.5 });`],
      [2, () => `${object} = ${random.pick(['{ b: 2.5, next: first, a: 6, k: 1 }', 'Object.create(first)', 'new Proxy(new Point(3, 0.25), {})'])};`],
      [2, () => random.pick([`list[1] = ${value};`, 'list.length = 2;', 'delete list[2];', 'list = [0.5, 1.5, 2.5, 3.5];', 'list.push(...words, ...bytes);'])],
      [1, () => random.pick(['words = new Uint32Array(3);', 'floats = new Float32Array(4);', 'bytes = [9, 8, 7, 6];'])],
      [1, () => `Math.${random.pick(['abs', 'floor', 'max'])} = (x) => x & 7;`],
    ]);
  }

  // Declares the shared state, and disturb(), which makes each of a few upsets when its time has come.
  declarations() {
    const times = this.random.times(2, 5, () => this.lateTurn()).sort((a, b) => a - b);
    return [
      ...SHARED_STATE,
      'function disturb() {',
      ...times.map((time, i) => `  if (stage <= ${i} && clock >= ${time}) { stage = ${i + 1}; ${this.upset()} }`),
      '}',
      'const disturbUnseen = new Proxy(disturb, {});',
      'const disturbing = { valueOf: disturbUnseen, get now() { return disturbUnseen(); } };',
    ];
  }

  // Statements that report the final state.
  report() {
    return [
      ...this.variables.filter(({ type }) => type !== 'object').map(({ name }) => `note(${name});`),
      'for (const point of [first, second, third, ...kept]) { note(point?.a); note(point?.b); }',
      'for (const element of [...list, ...words, ...floats]) note(element);',
    ];
  }
}

module.exports = { World };
