// JSON nested past what the stack holds is a RangeError, and a thousand levels are fine.
// skip: --gc-stress each level's collection visits all the levels above it
const failure = (action) => {
  try {
    action();
  } catch (error) {
    return error.name;
  }
};
const text = '['.repeat(1000) + ']'.repeat(1000);
console.log(JSON.stringify(JSON.parse(text, (key, value) => value)) === text);  // expect: true
console.log(failure(() => JSON.parse('[{"a":'.repeat(1e6))));  // expect: RangeError
let nested = [];
for (let i = 0; i < 1e5; i++) nested = [nested];
console.log(failure(() => JSON.stringify(nested)));  // expect: RangeError
