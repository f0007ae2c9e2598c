// Error.stack names each small hot function with its own line, on every turn.

// Engines differ on the prefixes of a name, and on the frames of built-ins.
const FRAME = /at (?:new |\w+\.)?(?:[gs]et )?(\w+) .*:(\d+):\d+\)$/gm;
Error.stackTraceLimit = 20;

// The distinct stacks of every tenth turn from `firstTurn` on, down to `call`.
function stacks(call, firstTurn = 0) {
  const seen = new Set();
  for (let i = 0; i < 300; i++) {
    let error;
    try {
      error = call(i >= firstTurn && i % 10 === 0);
    } catch (thrown) {
      error = thrown;
    }
    if (!error) continue;
    const frames = [...error.stack.matchAll(FRAME)].map(([, name, line]) => `${name}:${line}`);
    seen.add(frames.slice(0, frames.findIndex((frame) => frame.startsWith('stacks:'))).join(' '));
  }
  return [...seen].join(' | ');
}

function leaf(wanted) {
  return wanted ? new Error() : null;
}
function middle(wanted) {
  leaf(false);
  return leaf(wanted);
}
const arrow = (wanted) => middle(wanted);
console.log(stacks(arrow)); // expect: leaf:25 middle:29 arrow:31

class Base {
  constructor(wanted) {
    this.wanted = wanted;
    this.error = this.method();
  }
  method() {
    return this.reading;
  }
  get reading() {
    return leaf(this.wanted);
  }
  set writing(wanted) {
    this.error = leaf(wanted);
  }
}
class Derived extends Base {
  constructor(wanted) {
    super(wanted);
  }
  method() {
    return super.method();
  }
}
function constructs(wanted) {
  return new Derived(wanted).error;
}
console.log(stacks(constructs)); // expect: leaf:25 reading:43 method:40 method:54 Base:37 Derived:51 constructs:58

const base = new Base(false);
function assigns(wanted) {
  base.writing = wanted;
  return base.error;
}
console.log(stacks(assigns)); // expect: leaf:25 writing:46 assigns:64

function applies() {
  return leaf.apply(this, arguments);
}
function calls(wanted) {
  return applies.call(null, wanted);
}
console.log(stacks(calls)); // expect: leaf:25 applies:70 calls:73

function maps(wanted) {
  return [wanted].map(arrow)[0];
}
console.log(stacks(maps)); // expect: leaf:25 middle:29 arrow:31 maps:78

// One function, called from two lines, and by itself.
let turn = 0;
function twice(wanted, depth = 1) {
  if (depth > 0) return twice(wanted, depth - 1);
  if (turn++ % 20 === 0) return leaf(wanted);
  return leaf(wanted);
}
console.log(stacks(twice)); // expect: leaf:25 twice:86 twice:85 | leaf:25 twice:87 twice:85

// The engine's own error, first thrown when the code is already hot.
function reads(object) {
  return object.missing;
}
function passes(wanted) {
  return reads([base, null][+wanted]);
}
console.log(stacks(passes, 250)); // expect: reads:93 passes:96

function* generates(wanted) {
  yield middle(wanted);
}
function resumes(wanted) {
  return generates(wanted).next().value;
}
console.log(stacks(resumes)); // expect: leaf:25 middle:29 generates:101 resumes:104
