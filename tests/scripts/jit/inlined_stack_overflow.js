// The stack may overflow in a chain of small hot calls, and the program goes on from its handler.

class Step {
  constructor(n) { this.depth = walker.descend(n); }
}
const walker = {
  remaining: 0,
  get below() { return plain(this.remaining); },
  descend(n) { this.remaining = n - 1; return this.below + 1; },
};
function plain(n) { return n === 0 ? 0 : forward(n); }
function forward() { return walker.descend.apply(walker, arguments); }

function survives(start) {
  let [sum, half, caught] = [0, 0.5, 'nothing'];
  for (let i = 0; i < 300; i++) {
    try {
      half += 1;
      sum += start(i === 250 ? -1 : 3);
    } catch (error) {
      caught = `${error.name} at ${i}`;
    }
  }
  return [sum, half, caught].join();
}
console.log(survives(plain)); // expect: 897,300.5,RangeError at 250
console.log(survives((n) => new Step(n).depth)); // expect: 897,300.5,RangeError at 250

// The deepest frame that can catch does so, and every frame that was entered is left once.
let open = 0;
const enter = (n, value) => guarded(n - 1, value);
function guarded(n, value) {
  const mine = value * 2;
  open++;
  try {
    return n === 0 ? value : enter(n, value);
  } catch {
    return mine;
  } finally {
    open--;
  }
}
console.log(survives((n) => guarded(n, 1.5)), open); // expect: 451.5,300.5,nothing 0
