// A throw from a chain of small hot calls reaches the nearest handler, which sees current values.

// Throws from the start, so that compiled code has handlers that have run, or only once it is hot.
for (const throwsAt of [(i) => i % 50 === 1, (i) => i === 251]) {
  const thrower = (i, catcher) => {
    try {
      if (throwsAt(i)) throw i;
    } catch (error) {
      if (catcher !== 'thrower') throw error;
      return -1;
    }
    return 0;
  };
  let cleanups = 0;
  const object = {
    middle(i, catcher) {
      let progress = 0.5;
      try {
        progress += i;
        return thrower(i, catcher);
      } catch (error) {
        if (catcher !== 'middle') throw error;
        return progress;
      } finally {
        cleanups++;
      }
    },
  };
  class Outer {
    constructor(i, catcher) {
      this.value = 1000;
      try {
        this.value = object.middle(i, catcher);
      } catch (error) {
        if (catcher !== 'constructor') throw error;
      }
    }
  }
  const total = (catcher) => {
    let sum = 0;
    for (let i = 0; i < 300; i++) {
      let stage = 1;
      try {
        stage = 10000;
        sum += new Outer(i, catcher).value;
        stage = 2;
      } catch (error) {
        sum += stage + error;
      }
    }
    return sum;
  };
  console.log(['thrower', 'middle', 'constructor', 'loop'].map(total).join(), cleanups);
}
// expect: -6,759,6000,60756 1200
// expect: -1,251.5,1000,10251 1200

// The engine's own errors, with stores before and after the failing read.
function readsNull() {
  const state = { before: 0, after: 0 };
  const read = (object) => { state.before++; const { x } = object; state.after++; return x; };
  const objects = [{ x: 1 }, null];
  try {
    for (let i = 0; i < 300; i++) read(objects[+(i === 250)]);
  } catch (error) {
    return [error.name, state.before, state.after].join();
  }
}
console.log(readsNull()); // expect: TypeError,251,250

function overridden(i) {
  try {
    if (i % 3 === 0) throw i;
    return 1;
  } finally {
    if (i % 3 !== 1) return 100;
  }
}
function finallyWins() {
  let sum = 0;
  for (let i = 0; i < 300; i++) sum += overridden(i);
  return sum;
}
console.log(finallyWins()); // expect: 20100

// A handler gets back its own function's variables, not those of the closure that threw.
function restoresScope() {
  const failing = ((name) => (i) => { if (i % 50 === 1) throw name; })('callee');
  const seen = new Set();
  for (let i = 0; i < 300; i++) {
    const name = 'caller';
    const readName = () => name;
    try {
      failing(i);
    } catch (error) {
      seen.add(`${error} ${name} ${readName()}`);
    }
  }
  return [...seen].join();
}
console.log(restoresScope()); // expect: callee caller caller
