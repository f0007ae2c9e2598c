// A generator that calls small hot functions keeps its variables across yields, and sees what changed
// while it was suspended.

const add = (a, b) => a + b;
const settings = { step: 1, scale: (x) => x };

function* totals() {
  let [count, half] = [0, 0.5];
  for (;;) {
    count = add(count, settings.step);
    half = add(half, yield settings.scale(count) + half);
  }
}

function drives() {
  const generator = totals();
  const samples = [];
  for (let i = 0; i < 300; i++) {
    if (i === 200) settings.step = 0.25;
    if (i === 250) settings.scale = (x) => -x;
    const { value } = generator.next(1);
    if (i % 50 === 49) samples.push(value);
  }
  return samples.join();
}
console.log(drives()); // expect: 99.5,199.5,299.5,399.5,462,74.5

// Two generators of one function run by turns.
function* multiples(step) {
  for (let value = 0; ;) yield (value = add(value, step));
}
function interleaves() {
  const generators = [multiples(1), multiples(0.5)];
  let sum = 0;
  for (let i = 0; i < 300; i++) sum += generators[i & 1].next().value;
  return sum;
}
console.log(interleaves()); // expect: 16987.5

const checked = (i) => {
  if (i === 250) throw new RangeError();
  return i;
};
function* guarded(log) {
  let i = 0;
  try {
    for (; ; i++) yield checked(i);
  } catch (error) {
    log.push(`${error.name} at ${i}`);
  } finally {
    log.push(`closed at ${i}`);
  }
}
function consumes(last) {
  const log = [];
  for (const value of guarded(log)) if (value === last) break;
  return log.join();
}
console.log(consumes(200)); // expect: closed at 200
console.log(consumes(300)); // expect: RangeError at 250,closed at 250

async function awaits() {
  let sum = 0.5;
  for (let i = 0; i < 300; i++) sum = add(sum, await add(i, i === 250 ? 0.25 : 0));
  return sum;
}
awaits().then((sum) => console.log(sum)); // expect: 44850.75
