const attempt = (f) => { try { return f(); } catch (error) { return `${error.name}: ${error.message}`; } };
console.log(attempt(() => { early; let early; }));
// expect: ReferenceError: Cannot access 'early' before initialization
console.log(attempt(() => { read(); const late = 1; function read() { return late; } }));
// expect: ReferenceError: Cannot access 'late' before initialization
console.log(attempt(() => { const fixed = 1; fixed++; }));
// expect: TypeError: Assignment to constant variable.
console.log(attempt(() => { for (let i = 0; i < 2; i++) { if (i) again; let again = i; } }));
// expect: ReferenceError: Cannot access 'again' before initialization
console.log(attempt(() => { switch (1) { case 0: let skipped; case 1: skipped = 1; } }));
// expect: ReferenceError: Cannot access 'skipped' before initialization
console.log((function self() { self = 1; return typeof self; })());  // expect: function

// Each turn of a loop has its own variables.
const closures = [];
for (let i = 0, first = () => i; i < 3; i++) closures.push(() => i, first);
for (const name in {a: 1, b: 2}) closures.push(() => name);
for (const [value] of [[8], [9]]) closures.push(() => value);
console.log(closures.map((f) => f()).join(''));  // expect: 001020ab89

function defaults(a, read = () => a, b = a + 1) {
  var a;
  const before = a;
  a = 5;
  return [before, a, read(), b].join();
}
console.log(defaults(1));  // expect: 1,5,1,2

function hoisting() {
  const before = typeof inner;
  { function inner() {} }
  return `${before} ${typeof inner}`;
}
console.log(hoisting());  // expect: undefined function
