const failure = (f) => { try { f(); } catch (error) { return error.name; } };
class Shape {
  static count = 0;
  static { this.ready = Shape.count === 0; }
  #sides;
  ['la' + 'bel'] = () => `${this.#sides} sides`;
  constructor(...sides) { this.#sides = sides.length; this.made = new.target.name; Shape.count++; }
  get #double() { return this.#sides * 2; }
  set #double(n) { this.#sides = n / 2; }
  #grow() { this.#double += 2; return this; }
  grow() { return this.#grow(); }
  get kind() { return this.made; }
  static owns(value) { return #sides in value; }
}
class Polygon extends Shape {}
class Square extends Polygon {
  corner = 90;
  constructor() { const start = () => super(1, 1, 1, 1); start(); }
  get kind() { return `${super.kind}/${super['ki' + 'nd']}`; }
}
const square = new Square();
console.log(square.grow().label(), square.label.name, square.kind, square.corner, Shape.ready);
// expect: 5 sides label Square/Square 90 true
console.log([0, 1, 4, 5, 9].map((n) => new Polygon(...Array(n)).label()).join());
// expect: 0 sides,1 sides,4 sides,5 sides,9 sides
console.log(Shape.owns(square), Shape.owns({}), failure(() => square.grow.call({})), failure(() => Shape()));
// expect: true false TypeError TypeError

const derived = (body) => failure(() => new (eval(`(class extends Shape { constructor() { ${body} } })`))());
console.log(['', 'this', 'super(); super()', 'super(); return 1', 'return {}', 'try { return } finally { super() }']
    .map(derived).join());  // expect: ReferenceError,ReferenceError,ReferenceError,TypeError,,

class Stack extends Array { top() { return this.at(-1); } }
console.log(Stack.of(1, 2).top(), new Stack(3).length);  // expect: 2 3
const base = {greet: () => 'hello'};
console.log({__proto__: base, greet() { return super.greet() + '!'; }}.greet());  // expect: hello!
console.log({[Symbol.iterator]: class {}}[Symbol.iterator].name, String(class  A { }));
// expect: [Symbol.iterator] class  A { }

// `super()` runs the fields of its own class, wherever it stands.
const superIn = (fields, code) =>
  JSON.stringify(new (eval(`(class extends Object { ${fields} constructor() { ${code} } })`))());
for (const code of ['class C { y = 2; [super()]() {} }', 'class C { [(() => super())()]() {} }',
                    'class C { y = 2; [eval("super()")]() {} }']) {
  console.log(superIn('', code), superIn('x = 1;', code));
}
// expect: {} {"x":1}
// expect: {} {"x":1}
// expect: {} {"x":1}
