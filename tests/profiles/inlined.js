// Each kind of inlined call, for inlined_steps_test.cc. `round(turn)` loses a bet or throws deep inside
// one of them, a different one for each turn from 1 on.
function twice(value) {
  return value + value;
}
function viaCall(value) {
  return twice.call(null, value);
}
function viaApply() {
  return viaCall.apply(this, arguments);
}

class Point {
  constructor(x) {
    this.x = twice(x);
  }
  get doubled() {
    return twice(this.x);
  }
  set doubled(value) {
    this.x = twice(value);
  }
  size() {
    return Math.floor(this.x * 1.5);
  }
}
class Mark extends Point {
  constructor(x) {
    super(x);
    this.marked = true;
  }
  size() {
    return super.size() + 1;
  }
}

function sum(values) {
  let total = 0;
  for (let i = 0; i < values.length; i++) {
    total += twice(values[i]);
  }
  return total;
}
function rest(...values) {
  return sum(values);
}
function record(list, value) {
  list.push(twice(value));
}
function check(value) {
  if (value < 0) throw value;
  return value;
}
function checked(value) {
  try {
    return check(value);
  } catch {
    return twice(1);
  }
}
function callsHost(value) {
  return callBack(function calledBack() { return value; });
}

function eachOf(values) {
  return values.reduce(function add(total, value) {
    return total + twice(value);
  }, 0);
}

const boundSize = Point.prototype.size.bind(new Point(1));
const either = [new Point(1), new Mark(2)];
let callee = twice;
function callsGlobal(value) {
  return callee(value);
}

function round(turn) {
  const odd = (at) => (turn === at ? 0.25 : 1);
  let total = viaApply(odd(1));
  const mark = new Mark(odd(2));
  mark.doubled = odd(3);
  total += mark.doubled;
  for (let i = 0; i < 2; i++) total += either[i].size();
  total += rest(1, odd(4));
  record([], odd(5));
  total += checked(turn === 6 ? -1 : 1);
  total += boundSize();
  total += eachOf([1, odd(8)]);
  callee = turn === 7 ? check : twice;
  return total + callsGlobal(turn) + callsHost(1);
}
