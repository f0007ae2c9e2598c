// The JIT inlines the loops of forEach, map and their kin. Each is warmed on a plain array first.

const visits = (array) => {
  const seen = [];
  array.forEach((item, at) => seen.push(`${at}:${item}`));
  return seen.join(' ');
};
const doubled = (array) => array.map((item) => item * 2);
const odd = (array) => array.filter((item) => item & 1);
const total = (array) => array.reduce((sum, item) => sum + item, 0);
const searches = (array) => [
  array.find((item) => !(item < 2)), array.findIndex((item) => !(item < 2)),
  array.some((item) => !(item < 2)), array.every((item) => item < 4)].join();
const each = (array, callback, self) => array.forEach(callback, self);
const harmless = () => {};
for (let i = 0; i < 300; i++) {
  for (const use of [visits, doubled, odd, total, searches]) use([1, 2, 3]);
  each([1, 2, 3], harmless);
}
console.log(visits([1, 2, 3]), searches([1, 2, 3]), searches([])); // expect: 0:1 1:2 2:3 2,1,true,true ,-1,false,true

// Only find and findIndex visit holes, and map keeps them.
console.log(visits([1, , 3]), total([1, , 3]), searches([1, , 0])); // expect: 0:1 2:3 4 ,1,false,true
console.log(1 in doubled([1, , 3]), doubled([1, , 3]).length, odd([1, , 3]).join()); // expect: false 3 1,3
console.log(visits([undefined]), total([0.5, 1, 'a'])); // expect: 0:undefined 1.5a

// The length is read once, and each element when its turn comes.
const changing = (array, change) => {
  const seen = [];
  array.forEach((item, at) => {
    seen.push(item);
    if (at === 0 && change) change(array);
  });
  return seen.join();
};
for (let i = 0; i < 300; i++) changing([1, 2, 3], harmless);
console.log(changing([1, 2, 3], (array) => array.push(4))); // expect: 1,2,3
console.log(changing([1, 2, 3], (array) => array.pop())); // expect: 1,2
console.log(changing([1, 2, 3], (array) => (array[2] = 0.5))); // expect: 1,2,0.5
console.log(changing([1, 2, 3], (array) => delete array[1])); // expect: 1,3
console.log(changing([1, 2, 3], (array) => Object.defineProperty(array, 1, { get: () => 7 }))); // expect: 1,7,3

// A subclass makes the result, and any receiver with a length will do.
class List extends Array {}
console.log(doubled(List.of(1, 2)) instanceof List, odd(List.of(1, 2)) instanceof List); // expect: true true
console.log(doubled(new Uint8Array([1, 200])).join()); // expect: 2,144
console.log(visits({ length: 2, 1: 'b', forEach: Array.prototype.forEach })); // expect: 1:b
const sparse = [];
sparse[1e6] = 1;
console.log(visits(sparse)); // expect: 1000000:1

// The callback's receiver, its errors and its stack are as ever.
each([1], function () { console.log(this.tag); }, { tag: 'self' }); // expect: self
try {
  each([], 5);
} catch (error) {
  console.log(error.name); // expect: TypeError
}
const thrower = (array) => array.map(function callback(item) {
  if (item < 0) throw new Error();
  return item;
});
for (let i = 0; i < 300; i++) thrower([1, 2]);
try {
  thrower([1, -1]);
} catch (error) {
  const callers = error.stack.split('\n').slice(1, 4).map((line) => line.trim().split(' ')[1]);
  console.log(callers.join(' ')); // expect: callback Array.map thrower
}

// A hole shows what a prototype has there.
Array.prototype[1] = 10;
console.log(visits([1, , 3]), total([1, , 3]), Object.hasOwn(doubled([1, , 3]), 1)); // expect: 0:1 1:10 2:3 14 true
delete Array.prototype[1];
Array.prototype.map = () => 'replaced';
console.log(doubled([1])); // expect: replaced
