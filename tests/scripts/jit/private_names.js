// Each evaluation of a class has its own private names, though all share one function's code.

const makeClass = () => class {
  #count = 0;
  static bump(counter) { return ++counter.#count; }
};
const [First, Second] = [makeClass(), makeClass()];
const [first, second] = [new First(), new Second()];
const attempt = (bump, counter) => {
  try {
    return bump(counter);
  } catch (error) {
    return error.name;
  }
};

for (let i = 0; i < 300; i++) attempt(First.bump, first);
console.log(attempt(Second.bump, first), attempt(First.bump, second)); // expect: TypeError TypeError
console.log(attempt(First.bump, first), attempt(Second.bump, second)); // expect: 301 1
for (let i = 0; i < 300; i++) attempt(i % 2 ? First.bump : Second.bump, i % 2 ? first : second);
console.log(attempt(First.bump, first), attempt(Second.bump, second)); // expect: 452 152

// A private field is not inherited, passes through no proxy, and is not frozen.
console.log(attempt(First.bump, Object.create(first))); // expect: TypeError
console.log(attempt(First.bump, new Proxy(first, {}))); // expect: TypeError
console.log(attempt(First.bump, Object.freeze(first))); // expect: 453
