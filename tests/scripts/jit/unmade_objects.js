// An object that the JIT leaves unmade is there, whole and only once, whenever anything looks.

class Pair {
  constructor(left, right) { this.left = left; this.right = right; }
  plus(other) { return new Pair(this.left + other.left, this.right + other.right); }
}
const TURNS = 300;

// The last turn loses a bet while three objects are unmade.
function sumOfPairs(last) {
  let sum = 0;
  for (let i = 0; i < TURNS; i++) {
    const pair = new Pair(i, 1).plus(new Pair(1, i === TURNS - 1 ? last : 0));
    sum += pair.left + pair.right;
  }
  return sum;
}
console.log(sumOfPairs(0), sumOfPairs(0.5), sumOfPairs('!')); // expect: 45450 45450.5 451493001!

// Two variables hold one object, which must still be one after an exit.
function aliases(i, change) {
  const first = { count: i };
  const second = first;
  first.count += change;
  return second.count;
}
for (let i = 0; i < TURNS; i++) aliases(i, 1);
console.log(aliases(1, 'x'), aliases(2 ** 31 - 1, 1)); // expect: 1x 2147483648

// It escapes only on a path that has not yet run.
let kept;
function keepsRarely(i) {
  const record = { index: i, half: i / 2 };
  record.index++;
  if (i === TURNS) kept = record;
  record.half++;
  return record.index;
}
for (let i = 0; i <= TURNS; i++) keepsRarely(i);
console.log(JSON.stringify(kept)); // expect: {"index":301,"half":151}

// An exit in the middle of a constructor finds only the fields that were set.
class Late {
  constructor(value) {
    this.first = value;
    if (value < 0) kept = Object.keys(this);
    this.second = value;
  }
}
const second = (value) => new Late(value).second;
for (let i = 0; i < TURNS; i++) second(i);
console.log(second(-1), kept.join()); // expect: -1 first

// A handler sees the fields as they were at the throw.
function caught(i) {
  const state = { step: 0 };
  try {
    state.step = 1;
    if (i % 100 === 99) throw new Error();
    state.step = 2;
  } catch {
    state.step += 10;
  }
  return state.step;
}
let steps = 0;
for (let i = 0; i < TURNS; i++) steps += caught(i);
console.log(steps); // expect: 627

// Arrays that are taken apart at once, also past their end and with a changed iterator.
const halves = (n) => [n >> 1, n & 1];
function joined(n) {
  const [high, low, absent = 7] = halves(n);
  return high * 100 + low * 10 + absent;
}
for (let i = 0; i < TURNS; i++) joined(i);
console.log(joined(5)); // expect: 217
const values = Array.prototype[Symbol.iterator];
Array.prototype[Symbol.iterator] = function* () { yield this[1]; yield this[0]; yield this.length; };
const reversed = joined(5);
Array.prototype[Symbol.iterator] = values;
console.log(reversed); // expect: 122

// Each turn's object is another.
function countsRepeats() {
  let previous = null;
  let repeats = 0;
  for (let i = 0; i < TURNS; i++) {
    const current = { value: 1 };
    if (current === previous) repeats++;
    previous = current;
  }
  return repeats;
}
console.log(countsRepeats()); // expect: 0
