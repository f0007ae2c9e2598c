// JIT code checks all its caches once between calls. Each loop's callee spoils one on a late turn.

const LATE = 250;
function run(read, spoil) {
  let total = 0;
  for (let turn = 0; turn < 300; turn++) {
    total += read();
    if (turn === LATE) spoil();
    total += read();
  }
  return total;
}
const fresh = () => new Function(`const LATE = ${LATE}; return ${run}`)();

// 501 reads give 1, and the other 99 give 2.
globalThis.plain = 1;
console.log(fresh()(() => plain, () => Object.defineProperty(globalThis, 'plain', { get: () => 2 }))); // expect: 699
globalThis.shadowed = 1;
Object.prototype.shadowed = 2;
console.log(fresh()(() => shadowed, () => delete globalThis.shadowed)); // expect: 699
delete Object.prototype.shadowed;

class Base { size() { return 1; } }
class Derived extends Base {}
const derived = new Derived();
console.log(fresh()(() => derived.size(), () => { Derived.prototype.size = () => 2; })); // expect: 699

// A declared function is a variable like any other.
function declares() {
  function helper() { return 1; }
  return [() => helper(), () => { helper = () => 2; }];
}
console.log(fresh()(...declares())); // expect: 699

// Closures of one function share their code, but not the helper that each has declared.
function makeReader(value) {
  function helper() { return value; }
  return () => helper();
}
let reader = makeReader(1);
console.log(fresh()(() => reader(), () => { reader = makeReader(2); })); // expect: 699

globalThis.doomed = 1;
try {
  fresh()(() => doomed, () => delete globalThis.doomed);
} catch (error) {
  console.log(error.name); // expect: ReferenceError
}
