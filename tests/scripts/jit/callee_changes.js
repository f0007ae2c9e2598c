// A hot call reaches whatever function its callee is now, however and whenever that changed.

// No JIT sees through a proxy, so the change happens while the caller's code waits on the stack.
const unseen = (action) => new Proxy(action, {});

function globalCallee() { return 1; }
function replacesGlobal() {
  const change = unseen((i) => { if (i === 200) globalThis.globalCallee = () => 1000; });
  let sum = 0;
  for (let i = 0; i < 300; i++) {
    sum += globalCallee();
    change(i);
    sum += globalCallee();
  }
  return sum;
}
console.log(replacesGlobal()); // expect: 199401

function replacesItself() {
  let calls = 0;
  let callee = () => {
    if (++calls === 200) callee = () => 1000;
    return 1;
  };
  let sum = 0;
  for (let i = 0; i < 300; i++) sum += callee();
  return sum;
}
console.log(replacesItself()); // expect: 100200

// The callee is read before its arguments are evaluated.
function replacedByArgument() {
  let callee = () => 1;
  const change = unseen((i) => { if (i === 200) callee = () => 1000; });
  let sum = 0;
  for (let i = 0; i < 300; i++) sum += callee(change(i));
  return sum;
}
console.log(replacedByArgument()); // expect: 99201

// Closures share their code, but not their variables.
const counter = (step, count = 0) => () => (count += step);
function changesClosure() {
  const counters = [counter(1), counter(1000)];
  let last;
  for (let i = 0; i < 300; i++) last = counters[+(i >= 200)]();
  return [last, counters[0]()].join();
}
console.log(changesClosure()); // expect: 100000,201

function callsUntilItFails(replacement) {
  const callees = [(x) => x, replacement];
  let i = 0;
  try {
    for (; i < 300; i++) callees[+(i >= 200)](i);
  } catch (error) {
    return `${error.name} at ${i}`;
  }
  return 'no error';
}
console.log(callsUntilItFails(undefined)); // expect: TypeError at 200
console.log(callsUntilItFails(class {})); // expect: TypeError at 200
console.log(callsUntilItFails(Math.abs)); // expect: no error

function shadows(name) {
  function callee() { return 1; }
  const change = unseen((i) => { if (i === 200) callee[name] = () => 1000; });
  function forward() { return callee.apply(this, arguments); }
  let sum = 0;
  for (let i = 0; i < 300; i++) {
    change(i);
    sum += callee.call(null, i) + forward(i);
  }
  return sum;
}
console.log(shadows('call'), shadows('apply')); // expect: 100500 100500

// A bound method is inlined, whatever it is bound to.
{
  function size(extra) { return this.size + extra; }
  function Made(extra) { this.size = extra; }
  const call = (callee) => callee(1);
  const bound = size.bind({ size: 1 });
  for (let i = 0; i < 300; i++) call(bound);
  console.log(call(bound), call(size.bind({ size: 0.5 })), call(size.bind({ size: 1 }, 5))); // expect: 2 1.5 6
  console.log(call(bound.bind(null)), call(((x) => -x).bind(null)), call(Math.sqrt)); // expect: 2 -1 1
  const receiver = {};
  console.log(new (Made.bind(receiver))(3).size, receiver.size); // expect: 3 undefined
}
