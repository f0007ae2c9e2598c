// Random statements and functions, as lines of text. Every loop is bounded.
'use strict';

const { Expressions } = require('./expressions.cjs');

const EXPRESSION_DEPTH = 3;

const indent = (lines) => lines.map((line) => `  ${line}`);

// Beyond what Expressions reads, a scope has the `labels` of the enclosing loops, the type that its
// function `returns`, whether that `yields`, and `names`, which counts the names made so far.
class Statements {
  constructor(random, scope) {
    this.random = random;
    this.scope = scope;
    this.expressions = new Expressions(random, scope);
  }

  nested(changes = {}, variables = []) {
    const { scope } = this;
    return new Statements(this.random, {
      ...scope,
      variables: [...scope.variables, ...variables],
      functions: [...scope.functions],
      generators: [...scope.generators],
      ...changes,
    });
  }

  name(prefix) {
    return prefix + this.scope.names.count++;
  }

  expression(type) {
    return this.expressions.of(type, this.random.between(1, EXPRESSION_DEPTH));
  }

  storable(type) {
    return this.expressions.storable(type, this.random.between(0, EXPRESSION_DEPTH));
  }

  list(low, high, depth) {
    return this.random.times(low, high, () => this.statement(depth)).flat();
  }

  block(depth, changes, variables) {
    return indent(this.nested(changes, variables).list(1, 3, depth - 1));
  }

  statement(depth) {
    const { random, scope, expressions } = this;
    const compound = depth > 0 ? 1 : 0;
    const inLoop = scope.labels.length > 0;
    return random.choose([
      [12, () => [`${expressions.assignment(expressions.anyType(), EXPRESSION_DEPTH - 1)};`]],
      [6, () => [this.declaration()]],
      [3, () => [`note(${this.expression(expressions.anyType())});`]],
      [1, () => [this.destructuring()]],
      [1, () => [this.push()]],
      [1, () => [`if (${this.rareCondition()}) ${this.upset()}`]],
      [1, () => [`if (${this.rareCondition()}) throw ${this.storable('int')};`]],
      [1, () => [`if (${this.expression('bool')}) return ${this.storable(scope.returns)};`]],
      [inLoop ? 3 : 0, () => [`if (${this.expression('bool')}) ${random.pick(['break', 'continue'])} ${random.pick(scope.labels)};`]],
      [scope.yields ? 8 : 0, () => [`${expressions.variable('int', true)} = (yield ${this.storable('int')}) ?? 1;`]],
      [compound * 5, () => this.conditional(depth)],
      [compound * (scope.labels.length < 2 ? 5 : 0), () => this.loop(depth)],
      [compound * 3, () => this.tryStatement(depth)],
      [compound * 1, () => this.switchStatement(depth)],
      [compound * 2, () => this.function(depth - 1)],
    ]);
  }

  // False until the code is hot.
  rareCondition() {
    return `round ${this.random.pick(['===', '===', '>'])} ${this.random.between(this.scope.hotRounds, this.scope.rounds)}`;
  }

  declaration(type = this.expressions.anyType()) {
    const name = this.name('v');
    const keyword = this.random.pick(['let', 'let', 'var', 'const']);
    const line = `${keyword} ${name} = ${this.storable(type)};`;
    this.scope.variables.push({ name, type, constant: keyword === 'const' });
    return line;
  }

  destructuring() {
    const { expressions } = this;
    const [first, second] = [0, 1].map(() => expressions.variable('int', true));
    return this.random.pick([
      `[${first}, ${second}] = [${second}, ${first}];`,
      `[${first}, , ${second} = 4] = ${expressions.variable('array')};`,
      `({ ${expressions.field()}: ${first}, e: ${second} = 6 } = ${expressions.variable('object')});`,
    ]);
  }

  push() {
    const array = this.expressions.variable('array');
    return `if (${array}.length < 20) ${array}.push(${this.storable('int')});`;
  }

  // Breaks something that compiled code may have come to rely on.
  upset() {
    const { random, expressions } = this;
    const value = () => (random.oneIn(2) ? expressions.odd() : expressions.literal(expressions.anyType()));
    const object = () => expressions.variable('object');
    const array = () => expressions.variable('array');
    const holder = () => random.pick([object(), 'Base.prototype', 'Derived.prototype', 'Plain.prototype']);
    const key = () => random.pick([expressions.field(), expressions.field(), 'e', 'g']);
    const type = () => expressions.anyType();
    const retype = (wanted) => `${expressions.variable(wanted, true)} = ${expressions.literal(wanted)};`;
    return random.choose([
      [8, () => `${expressions.place(type(), 0)} = ${value()};`],
      [4, () => retype(random.pick(['object', 'array', 'typed']))],
      [3, () => `${holder()}.${key()} = ${value()};`],
      [3, () => `delete ${holder()}.${key()};`],
      [2, () => `${holder()}.m = function (x) { return ${random.pick(['x', 'this.b', '0.5', '"m"'])}; };`],
      [2, () => `redefine(${holder()}, "${key()}", { get() { return sly - 1; }, set(x) { note(x); } });`],
      [1, () => `redefine(${holder()}, "${key()}", { value: ${value()}, writable: false });`],
      [2, () => `reparent(${object()}, ${random.pick(['Plain.prototype', 'Derived.prototype', 'null', '{ e: 8 }'])});`],
      [1, () => `reparent(${random.pick(['Plain', 'Derived'])}.prototype, { e: 9, c: 1.5, m: (x) => x });`],
      [1, () => `Plain.prototype = { e: 3, m() { return this.a; } };`],
      [1, () => `Object.${random.pick(['freeze', 'seal', 'preventExtensions'])}(${random.pick([object(), array()])});`],
      [2, () => `${array()}.length = ${random.below(12)};`],
      [2, () => `delete ${array()}[${random.below(4)}];`],
      [1, () => `${expressions.variable('object', true)} = new Proxy(new Base(1), { get: (t, k) => t[k] });`],
      [1, () => `globalFunction = ${random.pick(['(x) => -x', 'Math.abs', 'String', 'undefined', 'Base'])};`],
      [1, () => `${random.pick(['Math.abs', 'Math.floor', 'Math.max', 'Array.prototype.pop', 'String.prototype.charAt'])} = () => 6;`],
      [1, () => `${random.pick(['Object', 'Array', 'Number', 'String'])}.prototype.${random.pick(['a', 'c', 'e'])} = 11;`],
      [this.scope.spoilsProcess ? 8 : 0, () => `${random.pick(['Object', 'Array', 'String'])}.prototype[${random.pick([1, 5])}] = 12;`],
    ]);
  }

  conditional(depth) {
    const lines = [`if (${this.expression(this.random.oneIn(6) ? this.expressions.anyType() : 'bool')}) {`, ...this.block(depth)];
    return this.random.oneIn(2) ? [...lines, '}'] : [...lines, '} else {', ...this.block(depth), '}'];
  }

  loop(depth) {
    const { random, expressions, scope } = this;
    const [label, i, item] = ['loop', 'i', 'v'].map((prefix) => this.name(prefix));
    const count = random.between(2, 4);
    const body = (...names) => this.block(depth, { labels: [...scope.labels, label] },
      names.map((name) => ({ name, type: 'int', constant: true })));
    const iterate = (iterable) => [
      `var ${i} = 0; ${label}: for (const ${item} of ${iterable}) {`,
      `  if (++${i} > ${count}) break;`, ...body(i, item), '}'];
    const generator = () => {
      const callee = random.pick(scope.generators);
      return iterate(`${callee.name}(${expressions.argumentsFor(callee, 1)})`);
    };
    return random.choose([
      [5, () => [`${label}: for (${random.pick(['let', 'var'])} ${i} = 0; ${i} < ${count}; ${i}++) {`, ...body(i), '}']],
      [2, () => [`${label}: for (let ${i} = 0; ${i} < ${expressions.variable('array')}.length && ${i} < 4; ${i}++) {`, ...body(i), '}']],
      [1, () => [`var ${i} = ${count}; ${label}: while (${i}-- > 0) {`, ...body(i), '}']],
      [1, () => [`var ${i} = 2147483645; ${label}: do {`, ...body(i), `} while (++${i} < 2147483649);`]],
      [2, () => iterate(expressions.variable(random.pick(['array', 'array', 'typed', 'string'])))],
      [scope.generators.length > 0 ? 4 : 0, generator],
      [1, () => [`for (const ${item} in ${expressions.variable(random.pick(['object', 'array']))}) note(${item});`]],
    ]);
  }

  tryStatement(depth) {
    const lines = ['try {', ...this.block(depth)];
    const hasCatch = !this.random.oneIn(4);
    if (hasCatch) lines.push('} catch (error) {', '  note(error);', ...this.block(depth));
    if (!hasCatch || this.random.oneIn(4)) lines.push('} finally {', ...this.block(depth));
    return [...lines, '}'];
  }

  switchStatement(depth) {
    const { random } = this;
    const cases = random.times(2, 6, (i) => [
      `${i === 3 ? 'default' : `case ${random.oneIn(12) ? this.expressions.odd() : i}`}: {`,
      ...this.block(0), ...(random.oneIn(4) ? [] : ['  break;']), '}']);
    return [`switch (${this.expressions.index(depth)}) {`, ...indent(cases.flat()), '}'];
  }

  // Declares a function, which later statements of this scope may call.
  function(depth, kind = this.random.pick(['function', 'function', 'arrow', 'generator'])) {
    const { random, expressions, scope } = this;
    const name = this.name('f');
    const yields = kind === 'generator';
    const returns = random.oneIn(2) ? 'int' : expressions.anyType();
    const parameters = random.times(1, 4, () => ({ name: this.name('p'), type: expressions.anyType() }));
    const list = parameters
      .map((p) => (random.oneIn(15) ? `${p.name} = ${expressions.literal(p.type)}` : p.name)).join(', ');
    const inner = this.nested({ labels: [], returns, yields }, parameters);
    const body = [inner.declaration('int'), inner.declaration(random.pick(['int', 'double']))];
    if (kind !== 'arrow' && random.oneIn(6)) {
      body.push(`note(arguments.length + (arguments[${random.below(4)}] === ${parameters[0].name}));`);
    }
    body.push(...inner.list(1, 2 + depth, depth));
    const numbers = inner.scope.variables.slice(scope.variables.length).filter((v) => v.type === 'int' || v.type === 'double');
    body.push(`note(${random.pick(numbers).name});`, `return ${inner.storable(returns)};`);
    scope[yields ? 'generators' : 'functions'].push({ name, types: parameters.map((p) => p.type), returns });
    const head = kind === 'arrow' ? `(${list}) =>` : `function${yields ? '*' : ''} (${list})`;
    return [`let ${name} = ${head} {`, ...indent(body), '};'];
  }
}

module.exports = { Statements, indent };
