// Variables keep their values across joins and back edges, whatever their types become.

function overflows() {
  let value = 2 ** 31 - 250;
  for (let i = 0; i < 300; i++) value++;
  return value;
}
console.log(overflows()); // expect: 2147483698

function accumulates(start, late) {
  const steps = [1, late];
  let value = start;
  for (let i = 0; i < 300; i++) value += steps[+(i === 297)];
  return value;
}
console.log(accumulates(0, 0.5), accumulates(0, '!'), accumulates(0.5, null), accumulates(0.5, undefined)); // expect: 299.5 297!11 299.5 NaN

function reachesNegativeZero() {
  let value = 0;
  for (let i = 0; i < 300; i++) value *= 298 - i;
  return Object.is(value, -0);
}
console.log(reachesNegativeZero()); // expect: true

// A join of a double with something else must not turn that into a number.
function joins(other) {
  let value = 0.5;
  for (let i = 0; i < 300; i++) value = i % 50 === 49 ? other : i / 2;
  return typeof value;
}
console.log([1, undefined, true, '1', null].map(joins).join()); // expect: number,undefined,boolean,string,object

function rotates() {
  let [a, b, c, x, y] = [1, 2, 3, 0.5, 1.5];
  for (let i = 0; i < 301; i++) {
    const held = a;
    a = b;
    b = c;
    c = held;
    if (i % 3 === 0) [x, y] = [y, x];
  }
  return [a, b, c, x, y].join();
}
console.log(rotates()); // expect: 2,3,1,1.5,0.5

// A copy keeps the old value when its source moves on.
function trails() {
  let [current, previous, older] = [0, 0, 0];
  for (let i = 0; i < 300; i++) {
    if (i & 1) older = previous;
    previous = current;
    current += i === 298 ? 0.5 : 1;
  }
  return [current, previous, older].join();
}
console.log(trails()); // expect: 299.5,298.5,298

// What is known of one object's shape says nothing of the object that takes its place.
function swapsShapes() {
  let [p, q] = [{ x: 1, y: 100 }, { y: 100, x: 2 }];
  let sum = p.x;
  for (let i = 0; i < 300; i++) {
    sum += p.x;
    if (i >= 200) [p, q] = [q, p];
  }
  return sum;
}
console.log(swapsShapes()); // expect: 351

// A check that is made ahead of a loop must not fail for a read that never happens.
function sumsField(object, turns, from) {
  let sum = 0;
  for (let i = 0; i < turns; i++) if (i >= from) sum += object.x;
  return sum;
}
for (let i = 0; i < 10; i++) sumsField({ x: 1 }, 40, 0);
console.log(sumsField(null, 0, 0), sumsField(null, 40, 40), sumsField({ pad: 0, x: 2 }, 40, 0)); // expect: 0 0 80

function shrinksWhileRead() {
  const items = Array.from({ length: 300 }, () => 1);
  const shrink = (i) => { if (i === 200) items.length = 250; };
  let missing = 0;
  for (let i = 0; i < 300; i++) {
    if (items[i] === undefined) missing++;
    shrink(i);
  }
  return missing;
}
console.log(shrinksWhileRead()); // expect: 50

// Each turn has its own binding.
function capturesEachTurn() {
  const readers = [];
  const keep = (reader) => readers.push(reader);
  for (let i = 0; i < 300; i++) keep(() => i);
  return [0, 150, 299].map((turn) => readers[turn]()).join();
}
console.log(capturesEachTurn()); // expect: 0,150,299
