// Every way into and out of a frame, for single_step_test.cc. The host provides `callBack`, `fail`
// and `moveCode`.
function add(a, b) { return a + b; }
function count() { return arguments.length; }
function rest(first, ...others) { return others.length + add(first, 1); }
function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

function oddCalls(i) {
  add(i);
  add(i, 1, 2, 3, 4);
  return count(i, i) + rest(i, 1, 2) + add.call(null, i, 2) + add.apply(null, [i, 3]) + add(...[1, i]);
}

const boundAdd = add.bind(null, 5);
const proxied = new Proxy(add, { apply: function trap(target, self, args) { return target(args[0], 1); } });

class Shape {
  constructor(size) { this.size = size; }
  get double() { return add(this.size, this.size); }
  set double(value) { this.size = value / 2; }
  area() { return this.size * this.size; }
  valueOf() { return this.size; }
}
class Square extends Shape {
  area() { return super.area() + 1; }
}
const kept = [];
function objects(i) {
  const square = new Square(i);
  square.double = square.double + 2;
  kept[i & 7] = { square };
  return square.area() + square * 2;
}

function thrower(depth) {
  if (depth === 0) throw depth;
  try { return thrower(depth - 1); } finally { add(1, 2); }
}
function throwThroughBuiltin() { [1].forEach(function element() { thrower(0); }); }
function catcher(action) {
  try { action(2); } catch { return 1; }
}

function* numbers(n) { for (let i = 0; i < n; i++) yield add(i, 1); }
function* twice(n) { yield* numbers(n); }
function generators() {
  let total = 0;
  for (const number of twice(2)) total += number;
  return total;
}
async function waiter(i) { return add(await i, 1); }

// Changes its types once it is hot, and so leaves its JIT code.
function fickle(value) { return value + value; }
function hotLoop(turns) {
  let h = 0;
  for (let i = 0; i < turns; i++) h = (h * 31 + i) & 0xffff;
  return h;
}

function builtins(i) {
  return [3, 1, 2].sort(function compare(a, b) { return a - b; }).map(boundAdd)[0] +
    /b+/.exec('abbc').index + Math.max(i, 2) + Math.pow(i, 0.5);
}
function data(i) {
  const record = { a: i, b: 'x' + i };
  const [first] = [record.b.length, i % 2.5];
  for (const key in record) if (key in record && record[key] < 'y') record[key] = first;
  return record instanceof Shape || new (Shape.bind(null, i))();
}
function underMovingCode(depth) { return depth === 0 ? moveCode() : add(underMovingCode(depth - 1), 1); }

function round(n) {
  for (let i = 0; i < 60; i++) oddCalls(i), fickle(n < 2 ? i : i + 0.5), boundAdd(i);
  for (let i = 0; i < 8; i++) {
    objects(i), generators(), proxied(i), builtins(i), data(i), waiter(i);
    catcher(thrower), catcher(throwThroughBuiltin);
    callBack(function calledBack() { return callBack(count); });
  }
  catcher(fail), catcher(function callsANumber(number) { number(); });
  hotLoop(1500), fib(10);
  if (n === 1) callBack(function beforeMove() { return underMovingCode(2); });
}
