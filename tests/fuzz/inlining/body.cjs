// Random code for the body of a hot function, as lines of text.
//
// Unlike ../expressions.cjs, it keeps to the types that it promises until something upsets them, so
// that the JIT has time to bet on them. It also seldom calls note(), whose stores would make the JIT
// forget what it has loaded. No `+` has the last word on operands that may have become strings, so
// no value grows without bound.
'use strict';

const { indent } = require('../statements.cjs');

const INTS = ['0', '1', '2', '3', '7', '(-1)', '31', '255', '1000'];
const DOUBLES = ['0.5', '1.5', '(-2.25)', '0.1', '1000.75'];
const SURPRISES = ['0.5', '(-0)', '2147483647', '(-2147483648)', '4294967296', '"3"', 'true', 'null', 'undefined', 'NaN'];

// `world` is the program's World. `variables` are of {name, type, constant}, where a type is 'int',
// 'double' or 'object'. `budget.left` is how many calls and loop turns one run of the function may
// still make, and `repeats` how often this code runs in it. `labels` name the enclosing loops.
class Body {
  constructor(world, { variables, budget, repeats = 1, labels = [] }) {
    this.world = world;
    this.random = world.random;
    this.variables = variables;
    this.budget = budget;
    this.repeats = repeats;
    this.labels = labels;
  }

  nested(changes = {}, variables = []) {
    return new Body(this.world, { ...this, variables: [...this.variables, ...variables], ...changes });
  }

  canAfford(cost) {
    return cost * this.repeats <= this.budget.left;
  }

  spend(cost) {
    this.budget.left -= cost * this.repeats;
  }

  numberType() {
    return this.random.oneIn(3) ? 'double' : 'int';
  }

  literal(type) {
    return this.random.pick(type === 'int' ? INTS : DOUBLES);
  }

  surprise() {
    return this.random.pick(SURPRISES);
  }

  variable(type, writable = false) {
    const among = (variables) => variables.filter((v) => v.type === type && !(writable && v.constant));
    const own = among(this.variables);
    return this.random.pick(own.length === 0 || this.random.oneIn(5) ? among(this.world.variables) : own).name;
  }

  object() {
    return this.variable('object') + (this.random.oneIn(6) ? '.next' : '');
  }

  newObject() {
    const [a, b] = [this.operand('int'), this.operand('double')];
    return this.random.oneIn(4) ? `({ a: ${a}, b: ${b}, next: ${this.object()}, k: 2 })` : `new Point(${a}, ${b})`;
  }

  index() {
    return this.random.oneIn(3) ? String(this.random.below(4)) : `${this.variable('int')} & 3`;
  }

  // Memory, which other names may reach too.
  cell(type) {
    const { random } = this;
    if (type === 'double') return random.oneIn(4) ? `floats[${this.index()}]` : `${this.object()}.b`;
    return random.choose([
      [6, () => `${this.object()}.a`],
      [1, () => `${this.object()}.viaAccessor`],
      [1, () => `${this.object()}[key]`],
      [1, () => 'globalThis.globalNumber'],
      [3, () => `${random.pick(['list', 'list', 'sameList', 'words', 'bytes'])}[${this.index()}]`],
    ]);
  }

  place(type) {
    return this.random.oneIn(3) ? this.cell(type) : this.variable(type, true);
  }

  operand(type) {
    return this.random.choose([
      [8, () => this.variable(type)],
      [3, () => this.cell(type)],
      [2, () => this.literal(type)],
      [type === 'int' ? 1 : 0, () => this.random.pick([`${this.object()}.k`, 'list.length', 'words.length'])],
    ]);
  }

  // A call of `callee`, or of any that the budget allows, sometimes with too few or too many arguments.
  call(callee = this.affordableCallee()) {
    if (!callee) return this.operand('int');
    const { random } = this;
    this.spend(callee.cost);
    const values = [random.oneIn(8) ? this.newObject() : this.object(), this.operand('int'), this.operand('double')];
    if (random.oneIn(6)) values[1] = this.number('int', 1);
    if (random.oneIn(10)) values.length = random.between(1, 2);
    else if (random.oneIn(10)) values.push(...random.times(1, 4, () => this.operand('int')));
    return callee.call(values, this);
  }

  // The latest are preferred, which makes chains.
  affordableCallee() {
    const callees = this.world.callees.filter(({ cost }) => this.canAfford(cost));
    return callees.length === 0 ? null : this.random.pick(this.random.oneIn(2) ? callees : callees.slice(-2));
  }

  number(type, depth) {
    if (depth <= 0) return this.operand(type);
    const { random } = this;
    const sub = (wanted = type) => this.number(wanted, depth - random.between(1, 2));
    const common = [
      [2, () => `(${this.condition()} ? ${sub()} : ${sub()})`],
      [1, () => `(${this.place(type)} = ${sub()})`],
      [1, () => `Math.${random.pick(['min', 'max'])}(${sub()}, ${sub()})`],
      [1, () => `Math.abs(${sub()})`],
    ];
    if (type === 'double') {
      return random.choose([
        ...common,
        [6, () => `(${sub()} * 0.5 ${random.pick(['+', '-'])} ${sub()} * 0.25)`],
        [3, () => `((${sub('int')} & 1023) / 8 - ${this.literal('double')})`],
        [2, () => `(${this.call()} / 4096)`],
        [2, () => `(${sub()} || 1.5)`],
      ]);
    }
    return random.choose([
      ...common,
      [5, () => `((${sub()} ${random.pick(['+', '-'])} ${sub()}) ${random.pick(['| 0', '& 65535', '% 1009'])})`],
      [3, () => `(${sub()} ${random.pick(['-', '^', '&', '|', '>>'])} ${sub()})`],
      [1, () => `((${sub()} & 255) * ${this.literal('int')})`],
      [1, () => random.pick([`((${sub('double')} * 8) | 0)`, `Math.floor(${sub('double')})`])],
      [1, () => `${this.place('int')}${random.pick(['++', '--'])}`],
      [4, () => this.call()],
    ]);
  }

  condition() {
    const { random } = this;
    const type = this.numberType();
    return random.choose([
      [4, () => `(${this.variable('int')} & ${random.pick([1, 2, 3])})`],
      [4, () => `${this.operand(type)} ${random.pick(['<', '<=', '>', '!=='])} ${this.operand(type)}`],
      [1, () => `${this.object()} === ${this.object()}`],
      [1, () => `${this.object()} instanceof Point`],
      [1, () => `typeof ${this.operand(type)} === "number"`],
      [1, () => `${this.variable(type)} === undefined`],
      [1, () => random.pick(['enabled', '!enabled', 'true', 'false'])],
      [1, () => this.seldom()],
    ]);
  }

  // What first holds once the code is hot makes the JIT's code leave. What has held all along, now and
  // then, runs inside that code.
  seldom() {
    const { random, world } = this;
    return random.oneIn(2) ? `clock === ${world.lateTurn()}` : `clock % ${random.pick([13, 17, 29])} === ${random.between(1, 2)}`;
  }

  declare(type, value = type === 'object' ? this.object() : this.number(type, 1)) {
    const name = this.world.name('v');
    this.variables.push({ name, type });
    return `${this.random.pick(['let', 'let', 'var'])} ${name} = ${value};`;
  }

  // An int32 that depends on each of the function's own variables, which keeps them all alive.
  digest() {
    const terms = this.variables.map(({ name, type }) => ({ int: name, double: `${name} * 64`, object: `${name}.a` })[type]);
    return terms.reduce((sum, term, i) => `(${sum} ${i % 2 ? '^' : '-'} (${term} & ${0xffff >> i % 3}))`, '1');
  }

  statements(low, high, depth) {
    return this.random.times(low, high, () => this.statement(depth)).flat();
  }

  block(depth) {
    return indent(this.nested().statements(1, 2, depth - 1));
  }

  statement(depth) {
    const { random, world } = this;
    const type = this.numberType();
    const compound = depth > 0 ? 1 : 0;
    return random.choose([
      [8, () => [`${this.place(type)} = ${this.number(type, 2)};`]],
      [6, () => [this.accumulate(this.call())]],
      [2, () => [`${this.variable('object', true)} = ${random.oneIn(3) ? this.newObject() : this.object()};`]],
      [4, () => [this.shuffle()]],
      [5, () => this.readTwice(type)],
      [2, () => [world.disturbance()]],
      [4, () => [this.event()]],
      [1, () => [`note(${this.variable(type)});`]],
      [this.labels.length > 0 ? 2 : 0, () => [`if (${this.condition()}) ${random.pick(['break', 'continue'])} ${random.pick(this.labels)};`]],
      [compound * 5, () => this.conditional(depth)],
      [compound * 3, () => this.tryStatement(depth)],
      [compound * 1, () => this.switchStatement()],
      [this.canAfford(3) ? compound * 4 : 0, () => this.loop(depth)],
    ]);
  }

  accumulate(value) {
    const sum = this.variable('int', true);
    return `${sum} = (${sum} + ${value}) & 1048575;`;
  }

  // Moves values among variables, which the JIT may do by renaming registers.
  shuffle() {
    const { random } = this;
    const type = random.pick(['int', 'int', 'double', 'object']);
    const [a, b, c] = [0, 1, 2].map(() => this.variable(type, true));
    return random.pick([
      `${a} = ${b};`,
      `${a} = ${b} = ${c};`,
      `[${a}, ${b}] = [${b}, ${a}];`,
      `{ const held = ${a}; ${a} = ${b}; ${b} = ${c}; ${c} = held; }`,
      `if (${this.condition()}) ${a} = ${b}; else ${b} = ${c};`,
    ]);
  }

  // Reads one place before and after something that may change it.
  readTwice(type) {
    const { random, world } = this;
    const shared = () => random.pick(world.variables.filter((v) => v.type === type)).name;
    const source = random.choose([[4, () => this.cell(type)], [2, shared], [1, () => `${this.object()}.k`], [1, () => 'list.length']]);
    const between = random.choose([
      [5, () => `${this.cell(type)} = ${this.number(type, 1)};`],
      [1, () => `if (${this.condition()}) ${this.cell(type)}++;`],
      [1, () => 'if (sameList.length > 5) sameList.pop(); else sameList.push(clock);'],
      [3, () => `${this.call()};`],
      [3, () => world.disturbance()],
    ]);
    const before = world.name('before');
    return [`const ${before} = ${source};`, between, this.accumulate(`(${source} * 8 - ${before} * 4)`)];
  }

  // Something that needs the frames of inlined functions, or that changes a variable's type.
  event() {
    const { random, world } = this;
    const once = () => `clock === ${world.lateTurn()}`;
    const local = () => this.variable(this.numberType(), true);
    return random.choose([
      [4, () => `if (${this.seldom()}) throw ${random.oneIn(4) ? 'new RangeError()' : this.variable('int')};`],
      [3, () => `if (${this.seldom()}) noteStack(new Error());`],
      [1, () => `try { (${this.seldom()} ? null : ${this.object()}).a; } catch (error) { noteStack(error); }`],
      [3, () => `if (${this.seldom()}) ${local()} = ${this.surprise()};`],
      [1, () => `${local()} = [${this.operand('int')}, ${this.surprise()}][+(${once()})];`],
      [1, () => `if (${this.seldom()}) return ${random.oneIn(3) ? this.surprise() : this.operand('int')};`],
      [2, () => `kept[clock & 7] = ${this.newObject()};`],
      [1, () => `if (${this.seldom()}) churn(${this.object()});`],
      [1, () => `if (${once()}) ${world.upset()}`],
    ]);
  }

  conditional(depth) {
    const lines = [`if (${this.condition()}) {`, ...this.block(depth)];
    return this.random.oneIn(2) ? [...lines, '}'] : [...lines, '} else {', ...this.block(depth), '}'];
  }

  switchStatement() {
    const cases = ['case 0', 'case 1', 'default'].flatMap((label) =>
      [`${label}: {`, ...this.block(0), ...(this.random.oneIn(3) ? [] : ['  break;']), '}']);
    return [`switch (${this.index()}) {`, ...indent(cases), '}'];
  }

  tryStatement(depth) {
    const { random } = this;
    const lines = ['try {', `  ${this.accumulate(this.call())}`, ...this.block(depth)];
    const hasCatch = !random.oneIn(4);
    if (hasCatch) lines.push('} catch (error) {', '  note(error);', ...this.block(0), ...(random.oneIn(4) ? ['  throw error;'] : []));
    if (!hasCatch || random.oneIn(4)) lines.push('} finally {', ...this.block(0));
    return [...lines, '}'];
  }

  // A short loop. Some make no turn at times, so a check that is hoisted out of them must not throw.
  loop(depth) {
    const { random, world } = this;
    const [label, i] = [world.name('loop'), world.name('i')];
    const turns = 3;
    this.spend(turns);
    const inner = this.nested({ repeats: this.repeats * turns, labels: [...this.labels, label] }, [{ name: i, type: 'int', constant: true }]);
    const head = random.pick([
      `for (let ${i} = 0; ${i} < ${turns}; ${i}++)`,
      `for (let ${i} = ${this.variable('int')} & 3; ${i} > 0; ${i}--)`,
      `for (let ${i} = 3; ${i} < list.length && ${i} < 6; ${i}++)`,
      `for (var ${i} = 0; ${i} < 1.5; ${i} += 0.5)`,
      `for (let ${i} = 2147483644 + (clock >> 5); ${i} < 2147483647 + (clock >> 5); ${i}++)`,
      `for (const ${i} of [${this.operand('int')}, ${this.operand('int')}])`,
    ]);
    return [`${label}: ${head} {`, ...inner.block(depth), '}'];
  }
}

module.exports = { Body };
