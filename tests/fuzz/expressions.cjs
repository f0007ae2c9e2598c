// Random expressions. Each is meant to have a type, so that the JIT has something to speculate on;
// the program later breaks those promises on purpose.
//
// Nothing generated depends on what the language leaves to the engine: messages, `**`, the
// transcendental functions, stack depth, or the longest string.
'use strict';

const TYPES = ['int', 'int', 'int', 'double', 'double', 'bool', 'string', 'object', 'array', 'typed'];
const FIELDS = ['a', 'b', 'c', 'd'];
const TYPED_ARRAYS = ['Int8', 'Uint8', 'Uint8Clamped', 'Int16', 'Uint16', 'Int32', 'Uint32', 'Float32', 'Float64'];

const LITERALS = {
  int: ['0', '1', '1', '2', '3', '5', '7', '(-1)', '(-2)', '31', '32', '255', '1000', '65536'],
  edge: ['2147483647', '2147483646', '(-2147483648)', '1073741824', '46341', '(-1073741825)'],
  double: ['0.5', '1.5', '(-2.25)', '0.1', '1e10', '2147483648', '4294967295', '(-0)', '1e-7', '3.0'],
  bool: ['true', 'false'],
  string: ['""', '"a"', '"b"', '"7"', '"1.5"', '"hello"', '"\\u20acx"', '"a string that is long enough to share"'],
  odd: ['undefined', 'null', 'NaN', 'Infinity', '(-Infinity)', '(-0)', 'true', '"3"', '"x"', '0.5', '1n',
    '9007199254740992', '(-2147483649)', 'Symbol.iterator', 'sly', 'sly', '[]', '({})', 'new Number(4)'],
};

// What is in reach: `variables` of {name, type, constant}, and the `functions` and `generators`
// that may be called, of {name, types, returns}. None can lead back to the caller.
class Expressions {
  constructor(random, scope) {
    this.random = random;
    this.scope = scope;
  }

  anyType() {
    return this.random.pick(TYPES);
  }

  field() {
    return this.random.pick(FIELDS);
  }

  odd() {
    return this.random.pick(this.random.oneIn(4) ? LITERALS.edge : LITERALS.odd);
  }

  literal(type) {
    const { random } = this;
    const number = () => this.literal(random.oneIn(5) ? 'double' : 'int');
    switch (type) {
      case 'object':
        return random.choose([
          [3, () => `({ ${FIELDS.map((field) => `${field}: ${number()}`).join(', ')} })`],
          [1, () => `({ d: ${number()}, b: ${number()}, a: ${number()}, m: Base.prototype.m })`],
          [5, () => `new ${random.pick(['Base', 'Derived', 'Plain'])}(${number()})`],
        ]);
      case 'array':
        return `[${random.times(4, 9, () => (random.oneIn(20) ? '' : number())).join(', ')}]`;
      case 'typed':
        return `new ${random.pick(TYPED_ARRAYS)}Array([${random.times(8, 8, number).join(', ')}])`;
      default:
        return random.pick(LITERALS[type === 'int' && random.oneIn(12) ? 'edge' : type]);
    }
  }

  variable(type, writable = false) {
    const found = this.scope.variables.filter((v) => v.type === type && !(writable && v.constant));
    // The latest ones are the function's own, which live in registers.
    return this.random.pick(this.random.oneIn(3) ? found : found.slice(-3)).name;
  }

  // Small, so that no array grows long.
  index(depth) {
    return this.random.choose([
      [8, () => `${this.of('int', depth)} & ${this.random.pick([3, 3, 7, 15])}`],
      [3, () => `${this.of('int', depth)} % 9`],
      [3, () => String(this.random.below(6))],
      [1, () => this.random.pick(['-1', '1.5', '"2"', '"a"', '-0', '20'])],
    ]);
  }

  // Something to assign a value of this type to.
  place(type, depth) {
    if (type !== 'int' && type !== 'double') return this.variable(type, true);
    return this.random.choose([
      [8, () => this.variable(type, true)],
      [3, () => `${this.variable('object')}.${this.field()}`],
      [1, () => `${this.variable('object')}[keys[${this.of('int', depth)} & 3]]`],
      [2, () => `${this.variable('array')}[${this.index(depth)}]`],
      [2, () => `${this.variable('typed')}[${this.index(depth)}]`],
    ]);
  }

  // A value that may be kept: feeding it back to itself cannot make it grow exponentially.
  storable(type, depth) {
    const code = this.of(type, depth);
    if (!/ [+*] |\$\{|concat|replace/.test(code)) return code;
    if (type !== 'int' && type !== 'double') return `cap(${code})`;
    return this.random.pick([`(+${code})`, `(${code} - 0)`, `cap(${code})`, `(${code} ${type === 'int' ? '| 0' : '/ 3'})`]);
  }

  assignment(type, depth) {
    const { random } = this;
    const place = this.place(type, depth);
    const numeric = type === 'int' || type === 'double';
    return random.choose([
      [6, () => `${place} = ${this.storable(type, depth)}`],
      [1, () => `${place} ${random.pick(['||=', '&&=', '??='])} ${this.storable(type, depth)}`],
      [numeric ? 5 : 0, () => `${place} ${random.pick(['+=', '+=', '-=', '*=', '|=', '^=', '&=', '%=', '>>='])} +${this.of(type, depth)}`],
      [numeric ? 3 : 0, () => random.pick([`${place}++`, `${place}--`, `++${place}`, `--${place}`])],
    ]);
  }

  argumentsFor({ types }, depth) {
    const values = types.map((type) => this.storable(type, depth));
    if (this.random.oneIn(12)) values.pop();
    if (this.random.oneIn(12)) values.push(this.literal('int'));
    return values.join(', ');
  }

  call(type, depth) {
    const candidates = this.scope.functions.filter(({ returns }) => returns === type);
    if (candidates.length === 0) return this.variable(type);
    const callee = this.random.pick(candidates);
    const list = this.argumentsFor(callee, depth);
    return this.random.choose([
      [8, () => `${callee.name}(${list})`],
      [1, () => `${callee.name}.call(${this.variable('object')}, ${list})`],
      [1, () => `${callee.name}.apply(null, [${list}])`],
      [1, () => `${callee.name}(...[${list}])`],
    ]);
  }

  of(type, depth) {
    const { random } = this;
    const isPrimitive = type in LITERALS;
    if (depth <= 0) return random.oneIn(isPrimitive ? 4 : 12) ? this.literal(type) : this.variable(type);
    const next = () => depth - random.between(1, 2);
    const sub = (wanted) => this.of(wanted, next());
    return random.choose([
      [24, () => this[type](sub, next)],
      [2, () => `(${sub('bool')} ? ${sub(type)} : ${sub(type)})`],
      [1, () => `(${sub(type)} ${random.pick(['||', '&&', '??'])} ${sub(type)})`],
      [2, () => `(${this.assignment(type, next())})`],
      [3, () => this.call(type, next())],
      [1, () => `note(${sub(type)})`],
    ]);
  }

  int(sub, next) {
    const { random } = this;
    const number = () => sub(random.oneIn(4) ? 'double' : 'int');
    return random.choose([
      [12, () => `(${sub('int')} ${random.pick(['+', '+', '-', '-', '*', '%'])} ${sub('int')})`],
      [4, () => `(${sub('int')} ${random.pick(['+', '-', '*', '%', '&', '>>', '>>>', '<<'])} ${this.literal('int')})`],
      [5, () => `(${number()} ${random.pick(['&', '|', '^'])} ${number()})`],
      [2, () => `(${number()} ${random.pick(['<<', '>>', '>>>'])} +${sub('int')})`],
      [2, () => `(${random.pick(['-', '~', '+'])}${sub('int')})`],
      [8, () => this.place('int', next())],
      [1, () => `${this.variable(random.pick(['array', 'typed']))}[${sub('int')}]`],
      [2, () => `${sub(random.pick(['array', 'typed', 'string']))}.length`],
      [2, () => `Math.${random.pick(['abs', 'floor', 'ceil', 'trunc', 'round', 'clz32', 'sign'])}(${number()})`],
      [2, () => `Math.${random.pick(['min', 'max', 'imul'])}(${number()}, ${number()})`],
      [1, () => `${sub('string')}.charCodeAt(${this.index(next())})`],
      [1, () => `${sub('string')}.indexOf(${sub('string')})`],
      [2, () => `${sub('object')}.m(${this.storable('int', next())})`],
      [1, () => `${sub('object')}${random.pick(['.', '?.'])}${random.pick(['g', 'e', this.field()])}`],
      [1, () => `${sub('array')}.${random.pick(['pop()', `indexOf(${sub('int')})`, `at(${sub('int')})`])}`],
      [1, () => `globalFunction(${sub('int')})`],
      [1, () => `(+${sub('bool')})`],
    ]);
  }

  double(sub, next) {
    const { random } = this;
    const number = () => sub(random.oneIn(3) ? 'int' : 'double');
    return random.choose([
      [12, () => `(${number()} ${random.pick(['+', '+', '-', '*', '*', '/', '/', '%'])} ${number()})`],
      [1, () => `(-${number()})`],
      [3, () => `Math.${random.pick(['abs', 'sqrt', 'fround', 'floor', 'ceil', 'trunc', 'round'])}(${number()})`],
      [1, () => `Math.${random.pick(['min', 'max'])}(${number()}, ${number()})`],
      [4, () => this.place('double', next())],
    ]);
  }

  bool(sub, next) {
    const { random } = this;
    const relation = () => random.pick(['<', '<=', '>', '>=', '==', '!=', '===', '!==']);
    const compare = (type) => `(${sub(type)} ${relation()} ${sub(type)})`;
    return random.choose([
      [8, () => compare('int')],
      [3, () => compare('double')],
      [2, () => compare(this.anyType())],
      [3, () => `(${sub(this.anyType())} ${relation()} ${random.oneIn(2) ? this.odd() : this.literal('int')})`],
      [3, () => `(!${sub(this.anyType())})`],
      [2, () => `(typeof ${sub(this.anyType())} === "${random.pick(['number', 'string', 'object', 'undefined', 'function', 'boolean'])}")`],
      [1, () => `(${sub('object')} instanceof ${random.pick(['Base', 'Derived', 'Plain', 'Object'])})`],
      [1, () => `("${this.field()}" in ${sub('object')})`],
      [1, () => `((${this.index(next())}) in ${sub('array')})`],
      [1, () => `Array.isArray(${sub(this.anyType())})`],
    ]);
  }

  string(sub, next) {
    const { random } = this;
    return random.choose([
      [4, () => `(${sub('string')} + ${sub(random.pick(['string', 'int', 'double', 'bool']))})`],
      [1, () => `\`<\${${sub('int')}}\${${sub('string')}}>\``],
      [1, () => `(typeof ${sub(this.anyType())})`],
      [2, () => `${sub('string')}.charAt(${this.index(next())})`],
      [1, () => `(${sub('string')}[${this.index(next())}] ?? "")`],
      [1, () => `${sub('string')}.${random.pick(['slice', 'substring'])}(${sub('int')})`],
      [1, () => `${sub('string')}.replace(/[a-l](.)/${random.pick(['', 'g'])}, "$1")`],
      [1, () => `String.fromCharCode(${sub('int')})`],
    ]);
  }

  object(sub, next) {
    const value = () => this.storable('int', next());
    return this.random.choose([
      [4, () => this.variable('object')],
      [3, () => `new ${this.random.pick(['Base', 'Derived', 'Plain'])}(${value()})`],
      [2, () => `({ ${FIELDS.map((field) => `${field}: ${value()}`).join(', ')}, m: Base.prototype.m })`],
      [1, () => `({ ...${this.variable('object')}, ${this.field()}: ${value()} })`],
    ]);
  }

  array(sub, next) {
    const value = () => this.storable(this.random.oneIn(4) ? 'double' : 'int', next());
    return this.random.choose([
      [4, () => this.variable('array')],
      [3, () => `[${this.random.times(1, 4, value).join(', ')}]`],
      [1, () => `${sub('array')}.slice(${this.random.below(2)})`],
      [1, () => `${sub('array')}.map((x) => (x - ${this.of('int', 0)}))`],
    ]);
  }

  typed() {
    return this.variable('typed');
  }
}

module.exports = { Expressions, FIELDS };
