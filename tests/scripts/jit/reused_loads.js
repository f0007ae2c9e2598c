// A second read of a field, element or variable sees whatever was stored since the first.

// Sums `difference(a, b)` over distinct objects, and then with one object under both names.
function aliased(difference, make) {
  const [a, b] = [make(), make()];
  let sum = 0;
  for (let i = 0; i < 300; i++) sum += difference(a, i < 200 ? b : a);
  return sum;
}
const point = () => ({ x: 1 });
const bump = (object) => { object.x++; };
const key = ['x'][0];

console.log(aliased((a, b) => { const old = a.x; b.x++; return a.x - old; }, point)); // expect: 100
console.log(aliased((a, b) => { const old = a.x; b.x += 0.5; return a.x - old; }, () => ({ x: 0.5 }))); // expect: 50
console.log(aliased((a, b) => { const old = a.x; b[key]++; return a.x - old; }, point)); // expect: 100
console.log(aliased((a, b) => { const old = a.x; bump(b); return a.x - old; }, point)); // expect: 100
console.log(aliased((a, b) => { a.x = 0; b.x = 1; return a.x; }, point)); // expect: 100
console.log(aliased((a, b) => { a.x = 0; Object.assign(b, { x: 1 }); return a.x; }, point)); // expect: 100
console.log(aliased((a, b) => { a.x = 0; delete b.x; return a.x ?? 1; }, point)); // expect: 100
console.log(aliased((a, b) => { const old = a[0]; b[0]++; return a[0] - old; }, () => [1])); // expect: 100
console.log(aliased((a, b) => { const old = a.length; b.push(0); return a.length - old; }, () => [])); // expect: 100
console.log(aliased((a, b) => { a[0] = 0; b.length = 0; return a[0] ?? 1; }, () => [1])); // expect: 100

// Two views of one buffer.
function overlapping() {
  const words = new Int32Array(1);
  const bytes = new Uint8Array(words.buffer);
  let changes = 0;
  for (let i = 0; i < 300; i++) {
    const old = words[0];
    bytes[0]++;
    if (words[0] !== old) changes++;
  }
  return changes;
}
console.log(overlapping()); // expect: 300

// A conversion runs code in the middle of an expression.
function changedByValueOf() {
  const object = { x: 0 };
  const operands = [0, { valueOf() { object.x++; return 0; } }];
  let sum = 0;
  for (let i = 0; i < 300; i++) sum += -object.x + operands[+(i >= 200)] * 2 + object.x;
  return sum;
}
console.log(changedByValueOf()); // expect: 100

// The store is on one branch only, and reaches the read by the loop's back edge.
function changedOnOneBranch(object, alias) {
  let sum = object.x;
  for (let i = 0; i < 300; i++) {
    sum += object.x;
    if (i % 100 === 1) alias.x *= 10;
  }
  return sum;
}
const shared = point();
console.log(changedOnOneBranch(shared, shared)); // expect: 109003

var globalVariable = 0;
let globalLexical = 0;
function changedVariables() {
  let captured = 0;
  const advance = () => {
    captured += 1;
    globalThis.globalVariable += 10;
    globalLexical += 100;
  };
  const advanceUnseen = new Proxy(advance, {});
  let sum = 0;
  for (let i = 0; i < 300; i++) {
    const old = captured + globalVariable + globalLexical;
    advance();
    const middle = captured + globalVariable + globalLexical;
    advanceUnseen();
    sum += (middle - old) + (captured + globalVariable + globalLexical - middle);
  }
  return sum;
}
console.log(changedVariables()); // expect: 66600

// Variables that have never changed are no constants.
var scale = 1;
let isEnabled = true;
function readsSettings() {
  const change = new Proxy((i) => {
    if (i === 200) scale = 0.5;
    if (i === 250) isEnabled = false;
  }, {});
  let sum = 0;
  for (let i = 0; i < 300; i++) {
    change(i);
    if (isEnabled) sum += scale;
  }
  return sum;
}
console.log(readsSettings()); // expect: 225
