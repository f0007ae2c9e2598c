// A bet that is lost deep in a chain of small calls leaves each caller as it was: no effect is lost or
// repeated, and each kind of call still gives its own kind of result.

const operands = [1, 0.5];
let effects = 0;

// Adds an int32 until turn 250.
function risky(i) {
  effects++;
  const result = i + operands[+(i >= 250)];
  effects++;
  return result;
}

// Prints the results just before and at the lost bet, and the count of effects.
function check(call) {
  const results = [];
  effects = 0;
  for (let i = 0; i <= 250; i++) results.push(call(i));
  console.log(results[249], results[250], effects);
}

// Each case gets its own risky(), which has yet to see a double.
let copies = 0;
const withFreshRisky = (makeCall) => check(makeCall(new Function(`return ${risky} // ${copies++}`)()));

withFreshRisky((risky) => {
  const inner = (i, half) => half + risky(i) + half;
  const outer = (i) => { const double = i * 2; return [double, inner(i, i / 2), double].join(); };
  return (i) => outer(i);
}); // expect: 498,499,498 500,500.5,500 502

// An assignment gives the assigned value, not the setter's result.
withFreshRisky((risky) => {
  const object = { set value(i) { this.stored = risky(i); return 'ignored'; } };
  return (i) => `${object.value = i}/${object.stored}`;
}); // expect: 249/250 250/250.5 502

withFreshRisky((risky) => {
  const object = { i: 0, get value() { return risky(this.i); } };
  return (i) => { object.i = i; return 1000 + object.value; };
}); // expect: 1250 1250.5 502

// A constructor gives its object, not its primitive result.
withFreshRisky((risky) => {
  function Box(i) { this.before = i; this.after = risky(i); return 7; }
  return (i) => JSON.stringify(new Box(i));
}); // expect: {"before":249,"after":250} {"before":250,"after":250.5} 502

withFreshRisky((risky) => {
  class Base { constructor(i) { this.value = risky(i); this.kind = new.target.name; } }
  class Derived extends Base { field = 1; constructor(i) { super(i); this.last = i; } }
  return (i) => Object.values(new Derived(i)).join();
}); // expect: 250,Derived,1,249 250.5,Derived,1,250 502

withFreshRisky((risky) => {
  function target(i, missing) { return [risky(i), this.name, missing, arguments.length].join(); }
  function forward() { return `${target.apply(this, arguments)}/${arguments[0]}`; }
  return (i) => forward.call({ name: 'self' }, i);
}); // expect: 250,self,,1/249 250.5,self,,1/250 502

withFreshRisky((risky) => {
  function extra(i) { return risky(i) + arguments[2]; }
  const rest = (i, ...others) => extra(i, 0, 1000) + others[1];
  return (i) => rest(i, 0, 20000);
}); // expect: 21250 21250.5 502

// An object that was made before the exit is still one object after it.
withFreshRisky((risky) => {
  const store = (box, i) => { box.value = risky(i); return box; };
  return (i) => { const box = { value: 0 }; return `${store(box, i) === box}/${box.value}`; };
}); // expect: true/250 true/250.5 502

withFreshRisky((risky) => (i) => [i, 0].map((item) => risky(item)).join()); // expect: 250,1 250.5,1 1004
