// Millions of additions and deletions in a heap that could hold a fraction of them. Each container
// is also listed as it goes, which would take minutes if that cost what it had ever held.
// flags: --max-heap-size=4
const TURNS = 1e6, WINDOW = 10;

function churn(name, add, remove, count) {
  for (let i = 0; i < TURNS; i++) {
    add(i);
    if (i >= WINDOW) remove(i - WINDOW);
    if (i % 500 === 0) count();
  }
  console.log(name, count());
}

function churnProperties(name, object, keyOf) {
  const before = Reflect.ownKeys(object).length;
  churn(name, (i) => { object[keyOf(i)] = i; }, (i) => delete object[keyOf(i)],
    () => Reflect.ownKeys(object).length - before);
}

churnProperties("integers", {}, (i) => i); // expect: integers 10
churnProperties("strides", {}, (i) => i * 200); // expect: strides 10
churnProperties("array", [], (i) => i); // expect: array 10
churnProperties("names", {}, (i) => "key" + i); // expect: names 10
churnProperties("globals", globalThis, (i) => "key" + i); // expect: globals 10
churnProperties("prototype", Object.getPrototypeOf(new (class {})()), (i) => "key" + i); // expect: prototype 10

const map = new Map(), set = new Set(), queue = [], pushed = [];
churn("Map", (i) => map.set(i, i), (i) => map.delete(i), () => [...map].length); // expect: Map 10
churn("Set", (i) => set.add("" + i), (i) => set.delete("" + i), () => [...set].length); // expect: Set 10
churn("shift", (i) => queue.push(i), () => queue.shift(), () => Object.keys(queue).length); // expect: shift 10
churn("push", (i) => pushed.push(i), (i) => delete pushed[i], () => Object.keys(pushed).length); // expect: push 10

const weak = new WeakMap(), keys = [];
churn("WeakMap", (i) => weak.set(keys[i % WINDOW] = {}, i), () => {},
  () => keys.filter((key) => weak.has(key)).length); // expect: WeakMap 10

// Containers that were each large once.
const emptied = [];
for (let round = 0; round < 40; round++) {
  const names = {}, integers = {}, spliced = new Array(3e4).fill(0);
  for (let i = 0; i < 15000; i++) names["key" + i] = integers[i] = i;
  for (let i = 1; i < 15000; i++) delete names["key" + i], delete integers[i];
  spliced.splice(1);
  const popped = new Array(3e4).fill(0);
  while (popped.length > 1) popped.pop();
  emptied.push(names, integers, spliced, popped);
}
console.log(emptied.flatMap(Object.values).join("") === "0".repeat(160)); // expect: true
