// Small functions of every kind that the JIT may inline.
//
// Each kind gives the `lines` that declare it, `call(values, body)`, which writes an expression that
// calls it with an object, an int and a double, and `upsets`, statements that change what such a call
// reaches. noteStack() reports the frames of functions named like f12 and constructors like C12.
'use strict';

const { indent } = require('../statements.cjs');

const CALLS_PER_CALLEE = 6;
const SUBSTITUTE = 'function (o, x) { return x ^ 21; }';
const THIS = { name: 'this', type: 'object', constant: true };
const [O, X, Y] = [{ name: 'o', type: 'object' }, { name: 'x', type: 'int' }, { name: 'y', type: 'double' }];

class Callee {
  constructor(world) {
    this.world = world;
    this.random = world.random;
    this.name = world.name('f');
    this.cost = 1;
  }

  // The indented body of a function, which hands a value to `finish` for its last statement.
  body(variables = [O, X, Y], finish = (value) => `return ${value};`) {
    const { random } = this;
    const body = this.world.body([...variables], CALLS_PER_CALLEE);
    const isTiny = random.oneIn(3);
    const lines = isTiny ? [] : [...random.times(0, 2, () => body.declare(body.numberType())), ...body.statements(1, 2, 1)];
    const value = random.oneIn(2) ? body.call() : body.number(body.numberType(), 1);
    lines.push(finish(isTiny ? value : `${value} - ${body.digest()}`));
    this.cost = Math.max(this.cost, 1 + CALLS_PER_CALLEE - body.budget.left);
    return indent(lines);
  }

  // For a function that takes any receiver.
  callAnyHow(target) {
    return (values, body) => this.random.choose([
      [8, () => `${target}(${values.join(', ')})`],
      [2, () => `${target}.call(${[body.object(), ...values].join(', ')})`],
      [1, () => `${target}.apply(null, [${values.join(', ')}])`],
      [1, () => `${target}(...[${values.join(', ')}])`],
    ]);
  }

  plain() {
    const { random, name } = this;
    const parameters = random.pick(['o, x, y', 'o, x, y', 'o, x = 4, y = x / 8']);
    const [head, end, upsets] = random.pick([
      [`function ${name}(${parameters}) {`, '}', [`${name} = ${SUBSTITUTE};`, `${name}.call = ${SUBSTITUTE};`]],
      [`let ${name} = (${parameters}) => {`, '};', [`${name} = ${SUBSTITUTE};`, `${name} = ${name}.bind(null, first);`]],
      [`const ${name} = (${parameters}) => {`, '};', []],
    ]);
    return { lines: [head, ...this.body(), end], call: this.callAnyHow(name), upsets };
  }

  global() {
    // A second one would replace the first, and might then call itself.
    if (this.world.callees.some(({ isGlobal }) => isGlobal)) return this.plain();
    return {
      isGlobal: true,
      lines: [`globalFunction = function ${this.name}(o, x, y) {`, ...this.body(), '};'],
      call: this.callAnyHow('globalFunction'),
      upsets: [`globalFunction = ${SUBSTITUTE};`, `globalThis.globalFunction = ${SUBSTITUTE};`],
    };
  }

  // Closures that share their code but not their variables.
  closure() {
    const { name } = this;
    const captured = [{ name: 'count', type: 'int' }, { name: 'step', type: 'int', constant: true }];
    const inner = [`return function ${name}(o, x, y) {`, '  count = (count + step) & 255;', ...this.body([O, X, Y, ...captured]), '};'];
    return {
      lines: [`function make${name}(step) {`, '  let count = 0;', ...indent(inner), '}', `const ${name}s = [make${name}(1), make${name}(2)];`],
      call: (values) => `${this.random.pick([`${name}s[0]`, `${name}s[clock & 1]`, `make${name}(clock)`])}(${values.join(', ')})`,
      upsets: [`${name}s[0] = make${name}(3);`, `${name}s[0] = make${name}(0.5);`, `${name}s.reverse();`],
    };
  }

  // Its parameters live in a context, which a closure outlives.
  capturing() {
    const { name } = this;
    const finish = (value) => `const result = ${value}; last${name} = () => x++; return result - earlier() + last${name}() - x;`;
    return {
      lines: [`let last${name} = () => 0;`, `function ${name}(o, x, y) {`, `  const earlier = last${name};`, ...this.body([O, X, Y], finish), '}'],
      call: this.callAnyHow(name),
      upsets: [],
    };
  }

  // One call site with up to five targets, which is one more than the JIT inlines.
  method() {
    const { random, name } = this;
    const classes = random.times(1, random.pick([1, 2, 5]), () => this.world.name('Kind'));
    const override = (i) => random.choose([
      [1, () => []],
      [2, () => [`${name}(o, x, y) { return super.${name}(o, x - ${i}, y) - ${i}; }`]],
      [2, () => [`${name}(o, x) { return (this.a = x ^ ${i}); }`]],
      [1, () => [`${name}(o, x, y) {`, ...this.body([THIS, O, X, Y]), '}']],
    ]);
    const lines = classes.flatMap((kind, i) => [
      `class ${kind} extends ${i === 0 ? 'Point' : classes[0]} {`,
      ...indent(i === 0 ? [`${name}(o, x, y) {`, ...this.body([THIS, O, X, Y]), '}'] : override(i)),
      '}']);
    return {
      lines: [...lines, `const ${name}s = [${classes.map((kind, i) => `new ${kind}(${i}, 0.5)`).join(', ')}];`],
      call: (values) => `${name}s[clock % ${classes.length}]${random.pick(['.', '.', '?.'])}${name}(${values.join(', ')})`,
      upsets: [
        `${random.pick(classes)}.prototype.${name} = ${SUBSTITUTE};`,
        `${name}s[0].${name} = ${SUBSTITUTE};`,
        `${name}s[0] = { ${name}: ${SUBSTITUTE} };`,
        `reparent(${name}s[0], ${classes.at(-1)}.prototype);`,
        classes.length > 1 ? `delete ${classes[1]}.prototype.${name};` : `${name}s[0].extra = 1;`,
        `reparent(${classes.at(-1)}.prototype, { k: 3, ${name}: ${SUBSTITUTE} });`,
      ],
    };
  }

  boundMethod() {
    const { name } = this;
    const bound = `bound${name}`;
    return {
      lines: [`function ${name}(o, x, y) {`, ...this.body([THIS, O, X, Y]), '}', `let ${bound} = ${name}.bind(first);`],
      call: this.callAnyHow(bound),
      upsets: [`${name}.bind(second)`, `${name}.bind(second, first)`, `${bound}.bind(null)`, `(${SUBSTITUTE}).bind(5)`, SUBSTITUTE]
        .map((other) => `${bound} = ${other};`),
    };
  }

  privateMethod() {
    const { name } = this;
    const kind = this.world.name('Kind');
    const members = [
      '#count = 0;',
      `#${name}(o, x, y) {`, ...this.body([THIS, O, X, Y, { name: 'this.#count', type: 'int' }]), '}',
      `static run(self, o, x, y) { return self.#${name}(o, x, y); }`];
    return {
      lines: [`class ${kind} extends Point {`, ...indent(members), '}', `let the${kind} = new ${kind}(1, 0.5);`],
      call: (values) => `${kind}.run(the${kind}, ${values.join(', ')})`,
      upsets: [`${kind}.run = ${SUBSTITUTE};`, `the${kind} = new ${kind}(0.5, 1);`, `the${kind} = new Point(1, 0.5);`],
    };
  }

  accessor() {
    const { random, name } = this;
    const kind = this.world.name('Kind');
    const members = [
      `get ${name}() {`, ...this.body([THIS]), '}',
      `set ${name}(x) {`, ...this.body([THIS, X], (value) => `return (this.a = ${value}) ^ 1;`), '}'];
    const property = `the${kind}.${name}`;
    return {
      lines: [`class ${kind} extends Point {`, ...indent(members), '}', `const the${kind} = new ${kind}(1, 0.5);`],
      call: ([, x = '1']) => random.pick([property, property, `(${property} = ${x})`, `(${property} ^= ${x})`, `${property}++`]),
      upsets: [`${kind}.prototype`, `the${kind}`].flatMap((holder) => [
        `redefine(${holder}, "${name}", { get() { return 8; }, set(x) { steady = x; } });`,
        `redefine(${holder}, "${name}", { value: 9, writable: true });`]),
    };
  }

  // What a constructor may end with: only an object replaces `this`.
  constructorEnd(value) {
    const other = this.random.pick(['o', '{ a: x, b: 0.5 }', '5', 'undefined']);
    const condition = this.random.pick(['false', 'true', 'x & 1', `clock >= ${this.world.lateTurn()}`]);
    return `this.a = ${value}; if (${condition}) return ${other};`;
  }

  constructorFunction() {
    const kind = this.world.name('C');
    return {
      lines: [
        `function ${kind}(o, x, y) {`,
        '  if (!new.target) return { a: x };',
        '  this.a = x; this.b = y; this.next = o;',
        ...this.body([THIS, O, X, Y], (value) => this.constructorEnd(`${value} - this.k`)),
        '}',
        `${kind}.prototype.k = 6;`],
      call: (values) => `${this.random.oneIn(6) ? '' : 'new '}${kind}(${values.join(', ')}).a`,
      upsets: [`${kind}.prototype = { k: 7 };`, `redefine(${kind}.prototype, "b", { get: () => 1.5, set(x) { steady = x; } });`],
    };
  }

  derivedClass() {
    const { random, world } = this;
    const [base, middle, derived] = ['C', 'Implicit', 'C'].map((prefix) => world.name(prefix));
    const constructor = (...lines) => indent(['constructor(o, x, y) {', ...lines, '}']);
    const superCall = random.pick(['super(o, x, y);', 'super(...arguments);', 'if (x & 1) super(o, 1, y); else super(o, x);', '(() => super(o, x, y))();']);
    return {
      lines: [
        `class ${base} extends Point {`,
        '  static tag = 1;',
        ...constructor('  super(x, y);', ...this.body([THIS, O, X, Y], (value) => this.constructorEnd(`${value} - new.target.tag`))),
        '}',
        `class ${middle} extends ${base} {}`,
        `class ${derived} extends ${random.pick([base, middle])} {`,
        '  static tag = 2;',
        ...(random.oneIn(2) ? ['  extra = steady;'] : []),
        ...constructor(`  ${superCall}`, `  ${this.constructorEnd('this.a ^ this.extra')}`),
        '}'],
      call: (values) => `new ${random.pick([derived, derived, middle, `(clock & 1 ? ${base} : ${derived})`])}(${values.join(', ')}).a`,
      upsets: [`reparent(${derived}, function (o, x) { this.a = x ^ 3; });`, `${derived}.tag = 0.5;`, `reparent(${middle}, Point);`],
    };
  }

  usingArguments() {
    const { random, name } = this;
    const use = random.pick([
      'arguments.length', '(arguments[1] | 0)', '(arguments[clock % 5 + 1] | 0)', '(arguments[1] = 9, x)', '(x = 9, arguments[1])',
      'Array.prototype.slice.call(arguments, 1).length', `(clock === ${this.world.lateTurn()} ? [...arguments].length : 0)`]);
    return {
      lines: [`function ${name}(o, x, y) {`, ...this.body([O, X, Y], (value) => `return ${value} - ${use};`), '}'],
      call: this.callAnyHow(name),
      upsets: [`${name} = ${SUBSTITUTE};`],
    };
  }

  usingRest() {
    const { random, name } = this;
    const use = random.pick(['rest.length', '(rest[1] | 0)', 'Math.max(0, ...rest)', 'rest.push(x)']);
    return {
      lines: [`function ${name}(o, ...rest) {`, '  let [x = 1, y = 0.5] = rest;', ...this.body([O, X, Y], (value) => `return ${value} - ${use};`), '}'],
      call: this.callAnyHow(name),
      upsets: [`${name} = ${SUBSTITUTE};`],
    };
  }

  // A wrapper that hands on its receiver and arguments.
  forwarding() {
    const { random, name, world } = this;
    const target = world.name('f');
    const wrapper = random.pick([
      `(o, x) { return ${target}.apply(this, arguments); }`,
      `() { return ${target}.apply(this, arguments) - arguments.length; }`,
      `(o, x) { x = 2; return ${target}.apply(this, arguments); }`,
      `(...all) { return ${target}.call(this, ...all); }`]);
    return {
      lines: [`function ${target}(o, x, y) {`, ...this.body([THIS, O, X, Y]), '}', `function ${name}${wrapper}`, `Point.prototype.${name} = ${name};`],
      call: (values, body) => random.pick([`${name}.call(${body.object()}, `, `new Point(1, 0.5).${name}(`]) + `${values.join(', ')})`,
      upsets: [`${target} = ${SUBSTITUTE};`, `${target}.apply = (self, all) => all.length;`],
    };
  }

  // Sloppy functions box a primitive receiver, and replace a missing one.
  inspectingThis() {
    const { name } = this;
    return {
      lines: [`function ${name}(o, x, y) {`, ...this.body([O, X, Y], (value) => `return ${value} - (typeof this).length - (this === globalThis);`), '}'],
      call: (values, body) => `${name}.call(${[this.random.pick(['undefined', 'null', 'true', body.operand('int')]), ...values].join(', ')})`,
      upsets: [],
    };
  }

  // The JIT inlines the built-in's loop too. The array is new, or one that the callback may change.
  arrayCallback() {
    const { random, name } = this;
    const items = `${name}Items`;
    const loop = () => random.pick([
      `reduce((sum, item) => sum ^ ${name}(item), 0)`, `map(${name})[1]`, `filter(${name}).length`, `findIndex(${name})`, `some(${name}) * 2`,
      `every(${name}) * 2`, `find(${name}) | 0`, `forEach((item, at) => { sharedInt = (sharedInt + ${name}(item) + at) & 255; }) ?? 1`,
      `map(function (item) { return this.a - ${name}(item); }, first).length`]);
    const change = random.pick([`${items}.length = 1`, `${items}.push(x)`, `delete ${items}[1]`, `${items}[1] = 0.5`, `${items}.shift()`]);
    const lines = [
      `let ${items} = [1, 2];`,
      `function ${name}(x) {`, `  if (clock === ${this.world.lateTurn()} && ${items}.length < 3) ${change};`, ...this.body([X]), '}'];
    this.cost *= 3;
    return {
      lines,
      call: ([, x = '1']) => `(${random.pick([items, `[${x}, clock]`])}.${loop()})`,
      upsets: [
        `${name} = (x) => x & 1;`, `${items} = [, 3];`, `${items} = new Int32Array([4, 5]);`, `${items} = (class extends Array {}).of(1, 2);`,
        `${items} = [0.5, 2]; ${items}.length = 3;`, `${items}.constructor = undefined;`],
    };
  }

  generator() {
    const { random, name } = this;
    const body = this.body([O, X, Y], (value) => `x = (yield ${value}) ?? x;`);
    this.cost *= 2;
    const consumer = random.pick([
      `let sum = 0; for (const item of ${name}(o, x, y)) sum ^= item; return sum;`,
      `const [item] = ${name}(o, x, y); return item;`,
      `let step = running${name}?.next(x); if (!step || step.done) step = (running${name} = ${name}(o, x, y)).next(); return step.value;`]);
    return {
      lines: [
        `function* ${name}(o, x, y) {`, '  for (let turn = 0; turn < 2; turn++) {', ...indent(body), '  }', '}',
        `let running${name};`, `function consume${name}(o, x, y) { ${consumer} }`],
      call: this.callAnyHow(`consume${name}`),
      upsets: [`running${name} = undefined;`],
    };
  }

  // A recursion that is shallow but for one call, which overflows the stack. It has no effects and
  // its result is the same at any depth, since engines differ in how deep they go.
  overflowing() {
    const { random, name, world } = this;
    const descend = random.pick([`step${name}(n - 1, x)`, `step${name}.call(null, n - 1, x, 0)`, `helper${name}.step(n - 1, x)`]);
    const guarded = random.oneIn(2) ? `try { return ${descend}; } catch { return mine; }` : `return ${descend};`;
    this.cost = 3;
    return {
      lines: [
        `function dive${name}(n, x) { const mine = x ^ 5; if (n === 0) return x; ${guarded} }`,
        `function step${name}(n, x) { return dive${name}(n, x); }`,
        `const helper${name} = { step: step${name} };`,
        `let dives${name} = 0;`,
        `function ${name}(o, x) { return dive${name}(++dives${name} === ${world.lateTurn() >> 1} ? -1 : 2, x | 0); }`],
      call: this.callAnyHow(name),
      upsets: [],
    };
  }
}

const KINDS = Object.entries({
  plain: 8, global: 2, closure: 3, capturing: 1, method: 8, boundMethod: 2, privateMethod: 1, accessor: 4, constructorFunction: 3,
  derivedClass: 3, usingArguments: 2, usingRest: 2, forwarding: 3, inspectingThis: 1, arrayCallback: 2, generator: 2,
  overflowing: 1,
});

// Adds a callee to the world, and returns the lines that declare it.
function declareCallee(world) {
  const callee = new Callee(world);
  const { lines, ...uses } = world.random.choose(KINDS.map(([kind, weight]) => [weight, () => callee[kind]()]));
  world.callees.push({ ...uses, cost: callee.cost });
  return lines;
}

module.exports = { declareCallee };
