// A hot method call or accessor follows changes to its receiver and to the receiver's prototypes.

// Each case compiles its own copy, so that no case learns from an earlier one. The change comes from
// behind a proxy, between two uses in turn 200: that leaves 401 old results and 199 new ones.
let copies = 0;
const sumWith = (use, change) => new Function(`
  class Base {
    method() { return 1; }
    get value() { return 1; }
    set value(x) { this.stored = 1; }
  }
  class Middle extends Base {}
  class Leaf extends Middle {
    stored = 0;
    viaSuper() { return super.method(); }
  }
  const object = new Leaf();
  const define = (holder, descriptor) => Object.defineProperty(holder, 'value', descriptor);
  const change = new Proxy((i) => { if (i === 200) { ${change}; } }, {});
  let sum = 0;
  for (let i = 0; i < 300; i++) {
    sum += ${use};
    change(i);
    sum += ${use};
  }
  return sum; // ${copies++}`)();

for (const use of ['object.method()', 'object.viaSuper()']) {
  console.log(
    sumWith(use, 'Base.prototype.method = () => 1000'),
    sumWith(use, 'Middle.prototype.method = () => 1000'),
    sumWith(use, 'Object.setPrototypeOf(Middle.prototype, { method: () => 1000 })'),
    sumWith(use, 'Object.setPrototypeOf(Leaf.prototype, { method: () => 1000 })'),
    sumWith(use, 'object.method = () => 1000'));
}
// expect: 199401 199401 199401 199401 199401
// expect: 199401 199401 199401 199401 600

const read = 'object.value';
console.log(sumWith(read, 'define(Base.prototype, { get: () => 1000 })')); // expect: 199401
console.log(sumWith(read, 'define(Base.prototype, { value: 1000 })')); // expect: 199401
console.log(sumWith(read, 'define(object, { value: 1000 })')); // expect: 199401
console.log(sumWith(`${read} ?? 1000`, 'delete Base.prototype.value')); // expect: 199401
console.log(sumWith('object.stored + 1', 'Object.defineProperty(object, "stored", { get: () => 999 })')); // expect: 199401

const write = '(object.stored = 0, object.value = i, object.stored)';
console.log(sumWith(write, 'define(Base.prototype, { set(x) { this.stored = 1000; } })')); // expect: 199401
console.log(sumWith(write, 'define(Middle.prototype, { value: 0, writable: true })')); // expect: 401
console.log(sumWith('(object.stored = 1, object.stored)', 'object.stored = 1000; Object.freeze(object)')); // expect: 199401
console.log(sumWith('+(object instanceof Base)', 'Object.setPrototypeOf(Middle.prototype, null)')); // expect: 401

// A prototype's property that keeps changing is read from its slot, which may move or be hidden.
{
  class Counter {}
  class Child extends Counter {}
  for (let i = 0; i < 300; i++) Counter[`filler${i}`] = i;
  Counter.count = 0;
  const read = () => Child.count;
  let total = 0;
  for (let i = 0; i < 1000; i++) {
    Counter.count++;
    total += read();
  }
  console.log(total); // expect: 500500
  for (let i = 0; i < 300; i++) delete Counter[`filler${i}`];
  console.log(read()); // expect: 1000
  Object.defineProperty(Counter, 'count', { get: () => 'got' });
  console.log(read()); // expect: got
  delete Counter.count;
  console.log(read()); // expect: undefined
}
