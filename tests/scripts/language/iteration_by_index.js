// Loops and patterns read an array by index, with no iterator, only while no script could tell.
const ArrayIterator = Object.getPrototypeOf([].values());
const {next} = ArrayIterator, {values} = Array.prototype;
const loop = (iterable) => {
  const seen = [];
  for (const value of iterable) seen.push(value);
  return seen.join();
};
const unpack = ([a, b = 'default', ...rest]) => `${a} ${b} ${rest.length}`;
const swap = (a, b) => {
  [a, b] = [b, a];
  return `${a}${b}`;
};
const all = () => [loop([1, 2, 3]), unpack([1, 2, 3]), swap(1, 2)].join(' | ');
for (let i = 0; i < 200; i++) all();

console.log(loop([1, , 3]), unpack([1]), unpack([, , , ,]), unpack(new Set([1, 2, 3])));
// expect: 1,,3 1 default 0 undefined default 2 1 2 1
const arrayLike = {length: '2', 0: 'a', 1: 'b', 2: 'c', [Symbol.iterator]: values};
console.log(loop(arrayLike), unpack(arrayLike), (function() { return unpack(arguments); })(1, 2, 3, 4));
// expect: a,b a b 0 1 2 2
Number.prototype[Symbol.iterator] = values;
console.log(unpack(5));  // expect: undefined default 0

const growing = [1];
for (const value of growing) if (value < 4) growing.push(value + 1);
const shrinking = [undefined, 2, 3];
const [first = shrinking.length = 1, second, third = shrinking.push(5, 6)] = shrinking;
console.log(growing.join(), first, second, third);  // expect: 1,2,3,4 1 undefined 3

try {
  loop({[Symbol.iterator]: () => ({next: 0, length: 1, 0: 'element'})});
} catch (error) {
  console.log(error.name);  // expect: TypeError
}

// The program's own `next` is called by the loop itself. An iterator that fails is not closed.
const failing = (step) => ({[Symbol.iterator]: () => ({next: step, return: () => console.log('closed')})});
for (const step of [() => 5, () => ({get value() { throw new Error('no value'); }})]) {
  try {
    loop(failing(step));
  } catch (error) {
    console.log(error.message);
  }
}
// expect: Iterator result 5 is not an object
// expect: no value

Array.prototype[Symbol.iterator] = function*() { yield 'x'; };
console.log(all());  // expect: x | x default 0 | xundefined
Array.prototype[Symbol.iterator] = values;
ArrayIterator.next = function() {
  const result = next.call(this);
  return {done: result.done, value: result.value * 2};
};
console.log(all());  // expect: 2,4,6 | 2 4 1 | 42
ArrayIterator.next = next;
console.log(all());  // expect: 1,2,3 | 1 2 1 | 21

// A `return` method that appears in mid-iteration gets an iterator that has come as far.
const closings = [];
const addReturn = () => {
  Object.prototype.return = function() {
    delete Object.prototype.return;
    closings.push(this.next().value);
    return {};
  };
};
const target = {
  set quiet(value) { addReturn(); },
  set loud(value) { addReturn(); throw value; },
};
for (const value of ['a', 'b']) if (!addReturn(value)) break;
[target.quiet] = 'c d'.split(' ');
[target.quiet] = ['e', 'f'];
try {
  [target.loud, target.other] = ['g', 'h'];
} catch (error) {
  closings.push(error);
}
console.log(closings.join());  // expect: b,d,f,h,g

// All values are read before any is assigned, and the targets are assigned in order.
let index = 0, a = 1, b = 2, c;
const cells = [10, 20];
[index, cells[index]] = [1, index];
[a, b, c = a] = [b, a, undefined, a++];
[, [a]] = [0, [a + b + c]];
console.log(cells.join(), a, b, c);  // expect: 10,0 5 1 2
